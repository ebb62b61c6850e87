import contextlib
import os
import socket
import subprocess
import threading

import pytest

from tests.services import BIN, PATIENCE


@pytest.fixture
def start(tmp_path):
    """Starts an installed command in the test's folder. `limits` are those of `prlimit`, by name."""

    def start(*arguments, program="ontokeep", env=None, stdout=subprocess.PIPE, **limits):
        limited = ["prlimit", *(f"--{name.lower()}={most}" for name, most in limits.items())] if limits else []
        variables = {**os.environ, "ONTOKEEP_STORE": "store", "ONTOKEEP_EMBEDDINGS__ENABLED": "false", **(env or {})}
        if "FSIZE" in limits:  # Python would keep bytecode that is cut short, and no later process could import it
            variables["PYTHONDONTWRITEBYTECODE"] = "1"
        pipes = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*limited, BIN / program, *map(str, arguments)], cwd=tmp_path, env=variables, **pipes)

    return start


def ending(process):
    """The exit status, and the last thing that it said."""
    output, errors = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors, errors
    return process.returncode, [line for line in errors.splitlines() if line and not line.startswith("[")] or [output]


@contextlib.contextmanager
def cut_after(port, most_bytes):
    """Yields a port that leads to `port` until the clients have sent so much. Then the server is gone."""
    listener, open_sockets, sent = socket.create_server(("127.0.0.1", 0)), [], [0]

    def cut():
        for one in (listener, *open_sockets):
            with contextlib.suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()

    def pipe(source, target, counts):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 14):
                sent[0] += len(data) * counts
                if sent[0] > most_bytes:
                    return cut()
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)
        return None

    def accept():
        with contextlib.suppress(OSError):
            while True:
                client, server = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                open_sockets.extend((client, server))
                for ends in ((client, server, True), (server, client, False)):
                    threading.Thread(target=pipe, args=ends, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    try:
        yield listener.getsockname()[1]
    finally:
        cut()
