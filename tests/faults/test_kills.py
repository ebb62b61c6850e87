"""A server is killed in the middle of a run. Nothing is lost, and the same command then finishes the work."""

import contextlib
import os
import signal

import psutil
import pytest
from distributed import SchedulerPlugin, WorkerPlugin

from tests import services
from tests.cluster.processes import dask_cluster
from tests.faults.conftest import ending
from tests.faults.test_store_faults import sql
from tests.support import Keep, edge, made_up, node

pytestmark = pytest.mark.slow


def prepared(folder, place=None):
    """A store with one run, and its export. The next batch is `batch.jsonl`."""
    keep, records = Keep(folder, place), []
    keep.feed(node(f"{made_up(0)} Limited", "Company", "first"))
    for number in range(600):
        person, firm, source = f"Ida {made_up(-1 - number // 2)}", made_up(number % 50) + " Ltd" * (number % 2), number
        records += [node(person, "Person", f"{source}"), node(firm, "Company", f"{source}")]
        records += [edge(person, "WORKS_AT", firm, f"{source}", valid_from=str(2000 + number % 20))]
    keep.batch(records)
    return keep, list(keep.export())


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    keep, before = prepared(tmp_path_factory.mktemp("undisturbed"))
    keep.ingest(keep.folder / "batch.jsonl")
    after = list(keep.export())
    assert len(after) > len(before) + 600
    return after


def test_a_dask_worker_and_then_the_scheduler(tmp_path, start, new_database, undisturbed):
    class WorkerDies(WorkerPlugin):
        """The first worker that starts a task after one has been finished."""

        def transition(self, key, start, finish, **_):
            if finish == "memory":
                (tmp_path / "finished").touch()
            elif finish == "executing" and (tmp_path / "finished").exists():
                with contextlib.suppress(FileExistsError):
                    (tmp_path / "killed").touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)

    class SchedulerDies(SchedulerPlugin):
        def transition(self, key, start, finish, *_, **__):
            if (start, finish) == ("processing", "memory"):
                os.kill(os.getpid(), signal.SIGKILL)

    def ingest(cluster):
        env = {"ONTOKEEP_DASK__ADDRESS": cluster.settings["address"]}
        return ending(start("ingest", "batch.jsonl", "--store", url, env=env))

    keep, before = prepared(tmp_path, url := new_database())
    with dask_cluster(tmp_path) as cluster:
        cluster.with_workers(1).client.register_plugin(SchedulerDies())
        status, (line,) = ingest(cluster)
        assert cluster.scheduler.wait(services.PATIENCE) == -signal.SIGKILL
    assert (status, "the Dask scheduler at" in line, list(keep.export())) == (3, True, before)
    with dask_cluster(tmp_path) as cluster:
        cluster.with_workers(2).client.register_plugin(WorkerDies())
        assert (ingest(cluster)[0], len(cluster.client.nthreads())) == (0, 1)
    assert list(keep.export()) == undisturbed


MOMENTS = {
    "while facts are written": ("TRIGGER pause AFTER INSERT ON fact", "pg_sleep(300)", False),
    "as the commit begins": (
        "CONSTRAINT TRIGGER pause AFTER INSERT ON run INITIALLY DEFERRED FOR EACH ROW",
        "pg_sleep(300)",
        False,
    ),
    # The commit is then on disk, and its answer waits for a standby server that does not exist.
    "before the commit is answered": (
        "TRIGGER pause AFTER INSERT ON run",
        "set_config('synchronous_commit', 'on', true)",
        True,
    ),
}


@pytest.mark.parametrize(("trigger", "pause", "is_whole"), MOMENTS.values(), ids=MOMENTS)
def test_postgres(tmp_path, start, undisturbed, trigger, pause, is_whole):
    with services.stopped_postgres() as (url, serving):
        with serving() as server:
            keep, before = prepared(tmp_path, url)
            body = f"BEGIN PERFORM {pause}; RETURN NULL; END"
            sql(
                url,
                f"CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS $${body}$$",
                f"CREATE {trigger} EXECUTE FUNCTION pause()",
                "ALTER SYSTEM SET synchronous_commit = local",
                "ALTER SYSTEM SET synchronous_standby_names = absent",
                "SELECT pg_reload_conf()",
            )
            services.wait_for(lambda: sql(url, "SHOW synchronous_standby_names") == [("absent",)])
            sql(url, "CHECKPOINT")  # the process that answers this is the one that puts that setting into force
            process = start("ingest", "batch.jsonl", "--store", url)
            paused = "SELECT 1 FROM pg_stat_activity WHERE wait_event IN ('PgSleep', 'SyncRep')"
            services.wait_for(lambda: process.poll() is not None or sql(url, paused))
            assert process.poll() is None, process.stderr.read()
            server.send_signal(signal.SIGSTOP)  # so that it starts no more processes, and warns none
            main = psutil.Process(server.pid)
            services.wait_for(lambda: main.status() == psutil.STATUS_STOPPED)
            services.kill([*main.children(), main])
            status, (line,) = ending(process)
        assert (status, "PostgreSQL cannot be used" in line) == (3, True)
        with serving():
            sql(url, "DROP FUNCTION pause CASCADE")
            assert list(keep.export()) == (undisturbed if is_whole else before)
            assert ending(start("ingest", "batch.jsonl", "--store", url))[0] == 0
            assert list(keep.export()) == undisturbed
