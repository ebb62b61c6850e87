"""A schedule on a real Prefect server feeds a real Neo4j."""

import os
import re
import subprocess
import sys

import pytest

from tests.core.test_prefect import command, recorded
from tests.services import BIN, free_port, running, wait_for
from tests.support import Keep, edge, made_up, node
from tests.targets.extractors import LightRag
from tests.targets.test_cleaning import FIRST, NORVIK, SECOND, VARIANT

pytestmark = pytest.mark.slow

PEOPLE = [made_up(f"person{number}") for number in range(120)]
ENDED = ["COMPLETED", "FAILED", "CRASHED"]
NOW = "MATCH (:Person {name: $name})-[:ASSIGNED_TO]->(p) RETURN p.name AS project"
THEN = """
MATCH (:Person {name: $name})-[f:ASSIGNED_TO|__HISTORY__ {ok_type: 'ASSIGNED_TO'}]->(p)
WHERE f.valid_from <= datetime($at) AND (f.valid_to IS NULL OR datetime($at) < f.valid_to)
  AND f.known_from <= $run AND (f.known_to IS NULL OR $run < f.known_to)
RETURN p.name AS project
"""


def assigned(people, project, since):
    nodes = [node(project, "Project", since), *(node(name, "Person", since) for name in people)]
    return nodes + [edge(name, "ASSIGNED_TO", project, since, valid_from=since) for name in people]


def ended(env, name):
    """The flow runs of a schedule that have ended, the last one first."""
    wanted = {"deployments": {"name": {"any_": [name]}}, "flow_runs": {"state": {"type": {"any_": ENDED}}}}
    return recorded(env, "flow_runs", sort="END_TIME_DESC", **wanted)


def test_three_nights_of_which_the_second_is_blocked(tmp_path, prefect_env, neo4j):
    keep, log = Keep(tmp_path), tmp_path / "schedule.log"
    (tmp_path / "inbox").mkdir()
    keep.file(f'[neo4j]\nuri = "{neo4j.uri}"\n[embeddings]\nenabled = false\n', "ontokeep.toml")

    def night(number, records):
        """Drops a file in, and returns the state of the scheduled flow run that took it."""
        keep.batch(records, "staged").rename(tmp_path / f"inbox/night{number}.jsonl")
        said = f"Run {number + 1}"
        (flow_run,) = wait_for(
            lambda: [one for one in ended(prefect_env, "nights") if said in str(one["state"]["message"])],
            lambda: log.read_text()[-3000:],
        )
        assert flow_run["auto_scheduled"]
        return flow_run["state_type"]

    def everything():
        return neo4j.run(
            "MATCH (a) OPTIONAL MATCH (a)-[r]->(b) RETURN a {.*} AS a, r {.*} AS r ORDER BY a.ok_id, r.ok_id"
        )

    serve = [BIN / "ontokeep", "schedule", "inbox", "--store", "store", "--name", "nights", "--cron", "* * * * * */10"]
    with running(serve, lambda: True, log, cwd=tmp_path, env={**os.environ, **prefect_env}):
        assert night(1, assigned(PEOPLE, "Apollo", "2020")) == "COMPLETED"
        before = everything()
        assert len(before) > len(PEOPLE)
        assert night(2, assigned(PEOPLE, "Zephyr", "2021")) == "FAILED"
        assert everything() == before
        assert night(3, assigned(PEOPLE[:1], "Kestrel", "2022")) == "COMPLETED"

    def projects(query, **params):
        return [row["project"] for row in neo4j.run(query, name=PEOPLE[0], **params)]

    assert [run.status for run in keep.runs()] == ["published", "published", "blocked", "published"]
    assert projects(NOW) == ["Kestrel"]
    assert projects(THEN, at="2021-06-01", run=4) == ["Apollo"]
    assert projects(THEN, at="2023-01-01", run=4) == ["Kestrel"]
    assert projects(THEN, at="2023-01-01", run=2) == ["Apollo"]


def test_a_schedule_cleans_a_folder_and_the_change_can_be_undone(tmp_path, prefect_env):
    keep, tool, log = Keep(tmp_path), LightRag(tmp_path / "graph"), tmp_path / "schedule.log"
    tool.add(FIRST)
    tool.add(SECOND)
    before, env = tool.exact(), {**prefect_env, "ONTOKEEP_EMBEDDINGS__ENABLED": "false", "ONTOKEEP_STORE": "store"}
    serve = [BIN / "ontokeep", "schedule", "graph", "--clean", "--name", "tidy", "--cron", "* * * * * */10"]
    with running(serve, lambda: ended(env, "tidy"), log, cwd=tmp_path, env=env):
        first = ended(env, "tidy")[-1]
    assert (first["state_type"], first["state"]["message"]) == ("COMPLETED", "Clean: applied; 5 nodes, then 4.")
    assert (NORVIK in tool.graph()[0], VARIANT in tool.graph()[0], tool.dangling()) == (True, False, [])
    assert "Norvik" not in str([recorded(env, kind) for kind in ("flow_runs", "task_runs", "logs", "artifacts")])
    assert (keep.undo_clean(tool.place).status, tool.exact()) == ("undone", before)


def test_only_a_passing_fault_is_retried(tmp_path, prefect_env):
    keep = Keep(tmp_path)
    keep.file(f'retry_seconds = [0, 0]\n[neo4j]\nuri = "bolt://127.0.0.1:{free_port()}"\n', "ontokeep.toml")
    script = """
from ontokeep.flows.deployable import ingest, publish
print(publish(return_state=True).type.value, ingest(["none.jsonl"], return_state=True).type.value)
"""
    env = {**prefect_env, "ONTOKEEP_STORE": "store", "NEO4J_PASSWORD": "unused"}
    done = subprocess.run([sys.executable, "-c", script], env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["FAILED", "FAILED"], done.stderr
    assert re.findall(r"Task run '(read|publish to Neo4j)-\w+' - Finished", done.stderr) == [
        *["publish to Neo4j"] * 3,
        "read",
    ]


def test_the_health_flow_attaches_its_report(tmp_path, prefect_env):
    keep = Keep(tmp_path)
    script = "from ontokeep.flows.deployable import health; print(health(return_state=True).message)"
    assert command(keep, prefect_env, sys.executable, "-c", script).stdout == "Health: warn.\n"
    (artifact,) = recorded(prefect_env, "artifacts", artifacts={"key": {"any_": ["ontokeep-health"]}})
    assert "nothing-checked" in artifact["data"]


def test_a_schedule_that_cannot_be_is_one_line(tmp_path, prefect_env):
    done = command(Keep(tmp_path), prefect_env, BIN / "ontokeep", "schedule", ".", "--cron", "nightly")
    assert (done.returncode, done.stderr.count("\n"), "'nightly'" in done.stderr) == (2, 1, True)


def test_prefect_yaml_deploys(tmp_path, prefect_env, pytestconfig):
    keep = Keep(tmp_path)
    keep.file((pytestconfig.rootpath / "deploy/prefect.yaml").read_text(encoding="utf-8"), "prefect.yaml")
    assert (
        command(keep, prefect_env, BIN / "prefect", "work-pool", "create", "ontokeep", "--type", "process").returncode
        == 0
    )
    done = command(keep, prefect_env, BIN / "prefect", "--no-prompt", "deploy", "--all")
    assert done.returncode == 0, done.stdout + done.stderr
    deployed = recorded(prefect_env, "deployments", work_pools={"name": {"any_": ["ontokeep"]}})
    assert sorted(one["entrypoint"].rpartition(".")[2] for one in deployed) == ["health", "ingest_folder", "publish"]
