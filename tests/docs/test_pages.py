"""The manual holds together."""

import os
import re
import tomllib
from pathlib import PurePath

import pytest

from tests.docs.pages import PAGES, ROOT, anchors, blocks, links


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = os.path.normpath(PurePath(page).parent / path) if path else page
    return (ROOT / target).exists() and (not anchor or anchors(target).count(anchor) == 1)


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    assert [link for link in links(page) if "://" not in link and not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - set(links("README.md")) == {"README.md"}


@pytest.mark.parametrize("page", PAGES)
def test_the_text_names_each_file_that_a_page_shows(page):
    """Markdown does not show a block's `file=`."""
    text = (ROOT / page).read_text(encoding="utf-8")
    assert [block.file for block in blocks(page) if block.file and f"`{block.file}`" not in text] == []


@pytest.mark.parametrize("page", [page for page in PAGES if page != "CONTRIBUTING.md"])
def test_examples_import_only_public_names(page):
    code = "".join(block.text for block in blocks(page) if block.language == "python")
    assert set(re.findall(r"(?:from|import) (ontokeep\.[\w.]+)", code)) <= {"ontokeep.flows.deployable"}


def test_the_manual_stays_short():
    """Details belong in `--help` and the docstrings, from which the reference is generated."""
    written = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in written) < 20_000


def test_contributing_lists_the_layers_that_the_linter_holds():
    contract, *_ = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    rows = re.findall(r"(?m)^\| (`\w+/`.*?) \|", (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8"))
    assert [re.findall(r"\w+", row) for row in rows] == [re.findall(r"\w+", layer) for layer in contract["layers"]]
