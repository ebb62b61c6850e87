"""The package runs the demo and cleans a graph when it is installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.services import BIN
from tests.targets.extractors import GraphRag, LightRag
from tests.targets.test_cleaning import FIRST, SECOND, VARIANT


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo_and_cleans_a_graph(tmp_path, pytestconfig, source):
    root, uv = pytestconfig.rootpath, BIN / "uv"
    if source == "wheel":
        call(uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, root)
        (requirement,) = tmp_path.glob("*.whl")
        files = [path for path in (root / "ontokeep").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        packed = {name for name in zipfile.ZipFile(requirement).namelist() if ".dist-info/" not in name}
        assert packed == {path.relative_to(root).as_posix() for path in files}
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
    for tool in (LightRag(tmp_path / "lightrag"), GraphRag(tmp_path / "graphrag")):
        tool.add(FIRST)
        tool.add(SECOND)
        if isinstance(tool, GraphRag):
            call(uv, "pip", "install", "--quiet", "--python", tmp_path / "venv/bin/python", "lancedb")
        call(
            tmp_path / "venv/bin/ontokeep",
            "clean",
            ".",
            "--yes",
            "--store",
            f"{tool.folder}.store",
            cwd=tool.folder,
            env=env,
        )
        assert (VARIANT in tool.graph()[0], tool.dangling()) == (False, [])
