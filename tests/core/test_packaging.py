"""The package runs the demo when it is installed outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.services import BIN


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo(tmp_path, pytestconfig, source):
    root, uv = pytestconfig.rootpath, BIN / "uv"
    if source == "wheel":
        call(uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, root)
        (requirement,) = tmp_path.glob("*.whl")
    elif shutil.which("git") and (root / ".git").exists():
        requirement = f"git+{root.as_uri()}"
    else:
        pytest.skip("this is no git checkout")
    # A new environment, with only the dependencies that the package declares.
    call(uv, "venv", "--quiet", "--python", sys.executable, tmp_path / "venv")
    call(uv, "pip", "install", "--quiet", "--python", tmp_path / "venv/bin/python", requirement)
    env = {**os.environ, "ONTOKEEP_EMBEDDINGS__ENABLED": "false"}
    shown = call(tmp_path / "venv/bin/ontokeep", "demo", cwd=tmp_path, env=env)
    assert "promote type SoftwareProduct under Product" in shown
    assert '"Project"' in call(tmp_path / "venv/bin/schema_convert", "ontokeep-demo/ontology.yaml", cwd=tmp_path)
    for command in (["health", "--report", "health.html"], ["audit", "extraction.jsonl"], ["export", "--to", "rdf"]):
        assert call(tmp_path / "venv/bin/ontokeep", *command, cwd=tmp_path / "ontokeep-demo", env=env)
    assert list((tmp_path / "venv").glob("lib/*/site-packages/ontokeep/py.typed"))
