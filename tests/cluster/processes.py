"""A Dask scheduler and its workers, each a process of its own on loopback."""

import contextlib
import os
import socket
from importlib.metadata import version

from tests.services import BIN, free_port, running

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster:
    """The workers' folder is not the run's, and holds no store."""

    def __init__(self, folder, stack):
        from distributed import Client

        self.folder, self._stack, self._started, port = folder, stack, 0, free_port()
        self.settings = {"address": f"tcp://127.0.0.1:{port}"}
        self.scheduler = self._start(
            ["scheduler", "--port", str(port)], lambda: not socket.create_connection(("127.0.0.1", port)).close(), {}
        )
        self.client = stack.enter_context(Client(self.settings["address"], set_as_default=False))

    def _start(self, arguments, ready, env):
        self._started += 1
        env = os.environ | {"PREFECT_HOME": str(self.folder / "prefect")} | env
        log = self.folder / f"{self._started}.log"
        process = self._stack.enter_context(
            running([BIN / "dask", *arguments, *LOOPBACK], ready, log, env=env, cwd=self.folder)
        )
        self._stack.callback(process.kill)
        return process

    def add_worker(self, **env):
        before = set(self.client.nthreads())
        arguments = ["worker", self.settings["address"], "--nthreads", "1", "--no-nanny", "--memory-limit", "0"]
        return self._start(arguments, lambda: set(self.client.nthreads()) - before, env)

    def with_workers(self, count):
        while len(self.client.nthreads()) < count:
            self.add_worker()
        return self

    def add_worker_of_another_release(self):
        info = self.folder / "other" / "ontokeep-99.0.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: ontokeep\nVersion: 99.0\n")
        assert version("ontokeep") != "99.0"
        return self.add_worker(PYTHONPATH=str(info.parent))

    def done(self):
        """How many tasks of each name the workers have finished."""

        def count(dask_scheduler):
            return {name: prefix.state_counts["memory"] for name, prefix in dask_scheduler.task_prefixes.items()}

        return self.client.run_on_scheduler(count)


@contextlib.contextmanager
def dask_cluster(folder):
    with contextlib.ExitStack() as stack:
        yield Cluster(folder, stack)
