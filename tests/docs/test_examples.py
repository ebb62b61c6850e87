"""Every example in the manual runs, and prints what the page shows. CONTRIBUTING.md gives the conventions."""

import re
import shutil
from functools import cache

import pytest

from ontokeep import Settings
from ontokeep.embeddings import load_embedder
from tests.docs import stand_ins
from tests.docs.pages import PAGES, ROOT, Block, blocks
from tests.docs.reader import NEO4J, OLD_NEO4J, POSTGRES, Reader

MAKE_THEIR_OWN_DEMO = ("README.md", "docs/tutorial.md")
ASKS_A_MODEL = re.compile(r"ontokeep (ask|skeptic)\b|--questions\b")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    load_embedder(Settings().embeddings, None, pytest.skip).embed(["the pages show what the default model gives"])
    folder = tmp_path_factory.mktemp("docs")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(folder)
        Reader(monkeypatch, {}).follow(Block("the demo", "sh", "", "ontokeep demo"))
    return folder / "ontokeep-demo"


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)])
def test_the_examples_work(page, demo, tmp_path, monkeypatch, request):
    if page not in MAKE_THEIR_OWN_DEMO:
        shutil.copytree(demo, tmp_path, dirs_exist_ok=True)
    stand_ins.write_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    edits_the_code = page == "CONTRIBUTING.md"
    if edits_the_code:
        # Another process may be writing bytecode, through files that are gone a moment later.
        shutil.copytree(ROOT / "ontokeep", tmp_path / "ontokeep", ignore=shutil.ignore_patterns("__pycache__"))
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    servers = {
        OLD_NEO4J: lambda: stand_ins.with_a_foreign_graph(request.getfixturevalue("neo4j")),
        NEO4J: cache(lambda: stand_ins.emptied(request.getfixturevalue("neo4j"))),
        POSTGRES: cache(lambda: request.getfixturevalue("new_database")()),
    }
    reader = Reader(monkeypatch, servers, in_process=not edits_the_code)
    for block in blocks(page):
        if ASKS_A_MODEL.search(block.text):
            scripted = request.getfixturevalue("scripted")
            scripted.script = stand_ins.model
            for name in ("model", "api_base"):
                monkeypatch.setenv(f"ONTOKEEP_LLM__{name.upper()}", scripted.settings[name])
        reader.follow(block)


WRONG = {
    "another output": ("console", "$ ontokeep --version\nontokeep, version 0.0\n", "prints"),
    "a failure": ("sh", "ontokeep ingest absent.jsonl", "exits 2"),
    "no failure": ("sh", "ontokeep --version  # exits 1", "exits 0"),
    "a flag of a command that is not run": ("sh", "ontokeep serve --prot 80", "No such option"),
    "a flag of a recorded run": ("console recorded", "$ ontokeep clean x --yse\nApplied.\n", "No such option"),
    "a program under no rule": ("sh", "frobnicate", "neither run nor"),
    "a server that is not the tests'": ("sh", "echo neo4j://elsewhere.invalid", "no server of the tests"),
    "an unknown setting": ("toml", "stoer = 'x'", "stoer"),
    "output that no command printed": ("text", "Run 2 published.", "nothing checks"),
    "an unknown language": ("bash", "ontokeep status", "nothing checks"),
}


@pytest.mark.parametrize(("language", "text", "said"), WRONG.values(), ids=WRONG)
def test_a_wrong_example_is_noticed(tmp_path, monkeypatch, language, text, said):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Exception, match=said):
        Reader(monkeypatch, {}).follow(Block("here", language, "", text))
