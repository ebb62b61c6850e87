"""The files of deploy/ that cannot run here."""

import shlex
import subprocess

import pytest
import yaml

from tests.services import BIN
from tests.support import Keep, node


@pytest.mark.parametrize(
    ("file", "schema"), [("compose.yaml", "compose-spec"), ("github-gate.yaml", "github-workflows")]
)
def test_a_file_fits_its_published_schema(pytestconfig, file, schema):
    command = [
        BIN / "check-jsonschema",
        "--builtin-schema",
        f"vendor.{schema}",
        pytestconfig.rootpath / "deploy" / file,
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_worker_gets_the_key_of_any_provider(pytestconfig):
    services = yaml.safe_load((pytestconfig.rootpath / "deploy/compose.yaml").read_text(encoding="utf-8"))["services"]
    assert {name: one["env_file"] for name, one in services.items() if "env_file" in one} == {"worker": ".env"}


@pytest.mark.slow
def test_the_workflows_commands_gate_a_change(tmp_path, pytestconfig):
    text = (pytestconfig.rootpath / "deploy/github-gate.yaml").read_text(encoding="utf-8")
    (gate,) = [step["run"] for step in yaml.safe_load(text)["jobs"]["audit"]["steps"] if step.get("name") == "Audit"]
    keep = Keep(tmp_path, tmp_path / ".ontokeep")
    (tmp_path / "data").mkdir()
    keep.batch([node("Ida", "Person")], "data/a.jsonl")

    def status(line):
        return subprocess.run(
            f"{shlex.quote(str(BIN))}/{line}", shell=True, cwd=tmp_path, capture_output=True
        ).returncode

    assert [status(line.lstrip("# ")) for line in text.splitlines() if line.startswith("#   ontokeep")] == [0, 0]
    assert status(gate) == 0
    keep.batch([node("X1", "Gadget")], "data/b.jsonl")
    assert status(gate) == 1
    assert "Gadget" in (tmp_path / "audit.md").read_text(encoding="utf-8")
