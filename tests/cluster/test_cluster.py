"""Runs on a real cluster of worker processes."""

import contextlib
import json
import os
import random
import signal
import sys
import time
from functools import partial
from types import SimpleNamespace

import pytest

from ontokeep import InputError, UnavailableError
from ontokeep.embeddings import load_embedder
from ontokeep.flows.cluster import with_workers
from ontokeep.model.matching_settings import EmbeddingSettings
from ontokeep.partitions import parts
from ontokeep.readers import pieces
from ontokeep.resolution import scoring
from tests.cluster.processes import dask_cluster
from tests.core.test_prefect import command, completed_tasks, last_flow_run, recorded
from tests.llm.test_extraction import FLEET, vessels
from tests.services import BIN, free_port, wait_for
from tests.support import Keep, edge, made_up, node

pytestmark = pytest.mark.slow

EXTRACTION = {"proposer": False, "skeptic": "off", "merges": "off", "chunk_characters": 200, "concurrency": 1}


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster, monkeypatch):
    monkeypatch.setattr(pieces, "_PIECE_BYTES", 20_000)
    monkeypatch.setattr(parts, "ROWS", 100)
    monkeypatch.setattr(scoring, "_PAIRS_A_PIECE", 100)
    return shared_cluster.with_workers(2)


def keep_in(folder, **settings):
    folder.mkdir()
    return Keep(folder, **settings)


def messy(seed):
    chance, records = random.Random(seed), []
    for number in range(150):
        given, family, firm = (made_up(f"{part}{chance.randrange(25)}") for part in "gfo")
        person = chance.choice([f"{given} {family}", f"{given[0]}. {family}", family, f"{given} {family}n"])
        firm += chance.choice(["", " Ltd", " Group", " Labs"])
        born, source = {"born": str(chance.randrange(1960, 1963))} if number % 3 else {}, f"{seed}/{number}"
        records += [
            node(person, "Person", source, properties=born),
            node(firm, chance.choice(["Company", "Startup"]), source),
            edge(person, "WORKS_AT", firm, source),
            *[{"kind": "node"}] * (number % 50 == 49),
        ]
    return records


def outcome(keep):
    """Of a first run on a file and a second on a folder, which meets the store's entities."""
    (keep.folder / "in").mkdir()
    keep.batch(messy(2), "in/more.jsonl")
    keep.file("name,type\nNorvik,Company\n", "in/nodes.csv")
    runs = [keep.feed(*messy(1)), keep.ingest(keep.folder / "in")]
    assert [(run.status, run.changes.merges > 0, run.open_items > 0) for run in runs] == [("published", True, True)] * 2
    return json.dumps([[run.to_json() | {"at": ""} for run in runs], list(keep.export()), keep.review_items()])


@pytest.fixture(scope="module")
def local_outcome(tmp_path_factory):
    return outcome(Keep(tmp_path_factory.mktemp("local")))


def test_the_result_is_a_local_runs(tmp_path, cluster, local_outcome):
    before = cluster.done()
    assert outcome(Keep(tmp_path, dask=cluster.settings)) == local_outcome
    spread = "read files", "score pairs", "judge records", "date claims"
    assert all(cluster.done()[name] - before.get(name, 0) > 2 for name in spread), cluster.done()


def test_a_worker_killed_while_it_scores_changes_nothing(tmp_path, cluster, local_outcome):
    def arm(marker):
        from ontokeep.resolution import scoring

        compare, calls = scoring.compare, iter(range(10**9))

        def fatal(*arguments):
            if next(calls) == 150:
                with contextlib.suppress(FileExistsError):
                    marker.touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)
            return compare(*arguments)

        scoring.compare = fatal

    cluster.client.run(arm, tmp_path / "killed")
    assert outcome(Keep(tmp_path, dask=cluster.settings)) == local_outcome
    assert len(cluster.client.nthreads()) == 1


def test_extraction_keeps_its_budget_and_its_count_through_a_killed_worker(tmp_path, cluster, scripted):
    pids = cluster.client.run(os.getpid)

    def script(asked):
        if len(scripted.asked) == 3:
            (holder,) = (worker for worker, keys in cluster.client.processing().items() if keys)
            os.kill(pids[holder], signal.SIGKILL)
        return vessels(asked)

    scripted.script, llm = script, scripted.settings | EXTRACTION
    keep = keep_in(tmp_path / "spread", dask=cluster.settings, llm=llm | {"most_calls": 5})
    with pytest.raises(UnavailableError, match=r"budget of 5 .* after the 4 of 6 chunks done"):
        keep.ingest(keep.file(FLEET, "fleet.md"))
    assert (len(scripted.asked), len(cluster.client.nthreads()), list(keep.export())) == (5, 1, [])
    usage = keep.ingest(keep.folder / "fleet.md").llm
    assert (usage.calls, usage.cached, usage.output_tokens > 0) == (2, 4, True)

    local = keep_in(tmp_path / "local", llm=llm)
    local.ingest(local.file(FLEET, "fleet.md"))
    assert (list(keep.export()), len(keep.groups())) == (list(local.export()), 6)


def test_vectors_are_the_local_ones(tmp_path, shared_cluster):
    texts, cluster = [made_up(number) for number in range(130)], shared_cluster.with_workers(1)
    local = load_embedder(EmbeddingSettings(), None, pytest.skip).embed(texts)
    keep = Keep(tmp_path, dask=cluster.settings, embeddings={})
    with with_workers(keep._runner) as runner:
        assert (
            load_embedder(EmbeddingSettings(), None, pytest.fail, runner.workers).embed(texts).tobytes()
            == local.tobytes()
        )
    assert cluster.done()["embed texts"] == 2
    keep.feed(*(node(made_up(number), "Harbour", f"doc{number}") for number in range(6)))
    assert cluster.done()["embed texts"] > 2


def test_a_bad_file_is_the_same_error(tmp_path, cluster, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keep = Keep(tmp_path, dask=cluster.settings)
    keep.file("".join(json.dumps(record) + "\n" for record in messy(1)) + '{"kind": "no', "cut.jsonl")
    with pytest.raises(InputError) as raised:
        keep.ingest("cut.jsonl")
    assert str(raised.value) == "cut.jsonl:454: the file is cut off in the middle. Write or copy it again."


def test_under_a_prefect_server_each_piece_is_a_task_and_no_data_reaches_it(tmp_path, cluster, prefect_env):
    keep, env = Keep(tmp_path), prefect_env | {"ONTOKEEP_DASK__ADDRESS": cluster.settings["address"]}
    flow = "from ontokeep.flows import deployable; deployable.ingest(['batch.jsonl'])"
    for name, start in (
        ("Qwertz", [BIN / "ontokeep", "ingest", "batch.jsonl"]),
        ("Azerty", [sys.executable, "-c", flow]),
    ):
        keep.batch([node(f"Ida {name}", "Person", "a"), node(f"I. {name}", "Person", "b")])
        assert command(keep, env, *start).returncode == 0
        done = partial(completed_tasks, env, flow_run := last_flow_run(env))
        wait_for(lambda done=done: {"read files", "score pairs"} <= set(done()), done)
        tasks = recorded(env, "task_runs", flow_runs={"id": {"any_": [flow_run["id"]]}})
        assert name in str(keep.groups())
        assert name not in str([tasks, recorded(env, "logs"), recorded(env, "events")])


def failure(keep, address, **variables):
    env = os.environ | {"ONTOKEEP_DASK__ADDRESS": address, **variables}
    done = command(keep, env, BIN / "ontokeep", "ingest", keep.batch([node("Ida", "Person")]))
    assert (done.stderr.count("\n"), keep.groups()) == (1, []), done.stderr
    return done.returncode, done.stderr


def test_a_scheduler_that_is_down_is_one_line_and_exit_3(tmp_path):
    status, line = failure(Keep(tmp_path), address := f"tcp://127.0.0.1:{free_port()}", ONTOKEEP_DASK__WAIT_SECONDS="2")
    assert (status, f"the Dask scheduler at {address} cannot be reached" in line) == (3, True)


def test_another_release_and_a_cluster_that_dies_mid_run_publish_nothing(tmp_path, monkeypatch):
    def lost(process, message):
        def kill(step):
            if step == "resolve entities":
                process.kill()

        keep._progress = kill
        with pytest.raises(UnavailableError, match=message):
            keep.feed(*messy(1))
        assert list(keep.export()) == []

    # A short `wait_seconds` would also cut the wait for the scheduler's answers, so the wait for workers is sped up.
    hurried = SimpleNamespace(monotonic=lambda: 20 * time.monotonic(), sleep=time.sleep)
    monkeypatch.setattr("ontokeep.flows.cluster.time", hurried)
    with dask_cluster(tmp_path) as cluster:
        keep = Keep(tmp_path, dask=cluster.settings)
        other = cluster.add_worker_of_another_release()
        status, line = failure(keep, cluster.settings["address"])
        assert (status, "has ontokeep 99.0 on Python" in line) == (2, True)
        other.kill()
        wait_for(lambda: not cluster.client.nthreads())
        lost(cluster.add_worker(), "has had no workers for 30 s")
        cluster.add_worker()
        lost(cluster.scheduler, "cannot be reached")
    assert Keep(tmp_path, ontology=None).feed(*messy(1)).status == "published"
