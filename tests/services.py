"""Starts the real services that tests need, on loopback."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
import pytest

BIN = Path(sys.executable).parent
PATIENCE = 600
"""Seconds for any wait that ends as soon as its condition holds. Only a test that fails waits so long."""

_held = []


def free_port():
    """Linux hands it to nobody else while it is held here. It refuses connections until a server listens on it."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    if sys.platform == "linux":
        for option in (socket.SO_REUSEADDR, socket.SO_REUSEPORT):
            holder.setsockopt(socket.SOL_SOCKET, option, 1)
        _held.append(holder)
    else:
        holder.close()
    return port


def wait_for(condition, told=lambda: ""):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"it did not happen in {PATIENCE} s. {told()}"
        time.sleep(0.2)
    return found


def without_progress(text):
    """A command tells its steps once it has taken some seconds, as any may on a busy machine."""
    return re.sub(r"(?m)^\[ *\d+ s\].*\n", "", text)


def kill(processes):
    """Returns when none of them holds a file, a lock or memory any more."""

    def has_ended(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    wait_for(lambda: all(map(has_ended, processes)))


@contextlib.contextmanager
def running(command, ready, log, **options):
    """Runs a command until the block ends. `ready` raises OSError, or returns false, until it answers."""
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True, **options)

    def told():
        return f"{command[0]} did not start:\n{log.read_text(errors='replace')[-3000:]}"

    def has_started():
        if process.poll() is not None:
            pytest.fail(told())
        with contextlib.suppress(OSError):
            return ready()

    def descendants():
        return psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []

    try:
        wait_for(has_started, told)
        yield process
    finally:
        started = descendants()  # some have process groups of their own
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGINT)
            process.wait(20)
        started += descendants()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        kill(started)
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
        command += ["-c", "autovacuum=off"]  # at any moment it may change a plan, or keep VACUUM from removing rows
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
    env |= {f"PREFECT_SERVER_DATABASE_{name}": str(PATIENCE) for name in ("TIMEOUT", "CONNECTION_TIMEOUT")}
    command = [BIN / "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    with running(
        command, lambda: urllib.request.urlopen(f"{url}/health", timeout=5).status == 200, home / "log", env=env
    ):
        yield env
