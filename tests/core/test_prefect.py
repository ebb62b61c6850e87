"""The flows, against a real Prefect server."""

import json
import subprocess
import sys
from functools import partial

import httpx
import pytest

from tests.services import BIN, PATIENCE, free_port, wait_for, without_progress
from tests.support import Keep, node, things

pytestmark = pytest.mark.slow

STEPS = [
    "read",
    "take in",
    "admit types",
    "resolve entities",
    "admit statements",
    "date facts",
    "queue reviews",
    "queue mappings",
    "queue conflicts",
    "gate",
    "publish",
]


def recorded(env, kind, **body):
    return httpx.post(f"{env['PREFECT_API_URL']}/{kind}/filter", json=body, timeout=PATIENCE).raise_for_status().json()


def last_flow_run(env):
    """Another test's schedule may have left runs of its own."""
    unscheduled = {"deployment_id": {"is_null_": True}, "start_time": {"is_null_": False}}
    return recorded(env, "flow_runs", flow_runs=unscheduled, sort="START_TIME_DESC", limit=1)[0]


def completed_tasks(env, flow_run):
    """Their names, in order. The server records tasks from events, a little after they end."""
    tasks = recorded(env, "task_runs", flow_runs={"id": {"any_": [flow_run["id"]]}}, sort="EXPECTED_START_TIME_ASC")
    return [task["name"].rpartition("-")[0] for task in tasks if task["state_type"] == "COMPLETED"]


def command(keep, env, *arguments):
    env = {**env, "ONTOKEEP_STORE": str(keep.folder / "store"), "ONTOKEEP_EMBEDDINGS__ENABLED": "false"}
    done = subprocess.run(arguments, env=env, cwd=keep.folder, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    done.stderr = without_progress(done.stderr)
    return done


def test_an_ingestion_is_a_flow_with_one_task_a_step(tmp_path, prefect_env):
    keep = Keep(tmp_path)
    done = command(keep, prefect_env, BIN / "ontokeep", "ingest", keep.batch([node("Ida", "Person")]), "--json")
    assert (done.returncode, json.loads(done.stdout)["status"], keep.groups()) == (0, "published", [["Ida"]])
    flow_run = last_flow_run(prefect_env)
    assert flow_run["state_type"] == "COMPLETED"
    tasks = partial(completed_tasks, prefect_env, flow_run)
    wait_for(lambda: len(tasks()) >= len(STEPS), tasks)
    (artifact,) = recorded(prefect_env, "artifacts", flow_runs={"id": {"any_": [flow_run["id"]]}})
    assert "Run 2" in artifact["data"]
    assert tasks() == STEPS


def test_a_blocked_run_and_bad_input_show_as_failed(tmp_path, prefect_env):
    keep = Keep(tmp_path)
    keep.file('[gate.severity]\nlarge-quarantine = "fail"\n', "ontokeep.toml")
    for path, status, message in (
        (keep.batch(things("Gadget", range(2))), 1, "was blocked"),
        ("none.jsonl", 2, "none.jsonl"),
    ):
        assert command(keep, prefect_env, BIN / "ontokeep", "ingest", path).returncode == status
        state = last_flow_run(prefect_env)["state"]
        assert (state["type"], message in state["message"]) == ("FAILED", True)


def test_the_deployable_flows_do_what_the_commands_do(tmp_path, prefect_env):
    keep = Keep(tmp_path)
    schema, batch = keep.file({"types": ["Gadget"]}), keep.batch(things("Gadget", range(2)))
    script = (
        f"from ontokeep.flows import deployable as d; d.import_schema([{str(schema)!r}]); d.ingest([{str(batch)!r}])"
    )
    assert command(keep, prefect_env, sys.executable, "-c", script).returncode == 0
    assert [entity["type"] for entity in keep.rows("entity")] == ["Gadget"] * 2


def test_the_skeptic_is_a_flow(tmp_path, prefect_env, scripted):
    keep = Keep(tmp_path)
    keep.feed(*things("Area", range(2)))
    scripted.script = lambda asked: {key: {"verdict": "reject", "reason": "vague"} for key in asked.data["items"]}
    env = prefect_env | {f"ONTOKEEP_LLM__{key.upper()}": scripted.settings[key] for key in ("model", "api_base")}
    command(keep, env, sys.executable, "-c", "from ontokeep.flows import deployable; deployable.skeptic()")
    assert last_flow_run(prefect_env)["state_type"] == "COMPLETED"
    assert [item["advice"]["reason"] for item in keep.review_items()] == ["vague"]


def test_a_server_that_is_down_is_one_line_and_exit_3(tmp_path, prefect_env):
    keep = Keep(tmp_path)
    env = {**prefect_env, "PREFECT_API_URL": f"http://127.0.0.1:{free_port()}/api"}
    done = command(keep, env, BIN / "ontokeep", "ingest", keep.batch([node("Ida", "Person")]))
    assert (done.returncode, done.stderr.count("\n"), keep.groups()) == (3, 1, [])
