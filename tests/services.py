"""Starts the real services that tests need, on loopback."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(command, ready, log, seconds=180, **options):
    """Runs a command until the block ends. `ready` raises OSError, or returns false, until it answers."""
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True, **options)
    try:
        deadline = time.monotonic() + seconds
        while True:
            with contextlib.suppress(OSError):
                if ready():
                    break
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{command[0]} did not start:\n{log.read_text(errors='replace')[-3000:]}")
            time.sleep(0.2)
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGINT)
            process.wait(20)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextlib.contextmanager
def postgres():
    """Yields the URL of a new server's `postgres` database."""
    with stopped_postgres() as (url, start), start():
        yield url


@contextlib.contextmanager
def stopped_postgres():
    """Yields that URL, and what runs the server for the length of a block."""
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), *os.environ["PATH"].split(os.pathsep)]
    initdb = shutil.which("initdb", path=os.pathsep.join(map(str, folders)))
    if initdb is None:
        pytest.skip("PostgreSQL's server programs (initdb) are not installed")
    programs, port = Path(initdb).resolve().parent, str(free_port())
    user = {"user": "nobody"} if os.geteuid() == 0 else {}  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory(prefix="ontokeep-postgres-") as folder:
        if user:
            shutil.chown(folder, user["user"])
        data, options = f"{folder}/data", {"cwd": folder, **user}
        subprocess.run(
            [initdb, "-D", data, "-U", "ontokeep", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"],
            check=True,
            capture_output=True,
            **options,
        )
        command = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        ask = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", port]
        yield (
            f"postgresql://ontokeep@127.0.0.1:{port}/postgres",
            lambda: running(command, lambda: subprocess.run(ask).returncode == 0, Path(folder, "log"), **options),
        )


@contextlib.contextmanager
def prefect_server(home):
    """Yields the environment that points a client at a new server."""
    port = free_port()
    url = f"http://127.0.0.1:{port}/api"
    env = {**os.environ, "PREFECT_HOME": str(home), "PREFECT_API_URL": url, "PREFECT_SERVER_UI_ENABLED": "false"}
    env |= {"PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "2", "PREFECT_RUNNER_POLL_FREQUENCY": "1"}
    command = [BIN / "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    with running(
        command, lambda: urllib.request.urlopen(f"{url}/health", timeout=5).status == 200, home / "log", env=env
    ):
        yield env
