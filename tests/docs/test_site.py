"""The site builds without a warning, documents every public name, and loads nothing from elsewhere."""

import html
import re
import subprocess
import sys

import pytest

import ontokeep
from tests.docs.pages import ROOT
from tests.promises.surface import PINNED

pytestmark = pytest.mark.slow

PAGES = {
    "command": ["reference/commands"],
    "code query": ["reference/commands"],
    "code quarantine": ["reference/commands"],
    "code health": ["reference/checks"],
    "tool": ["reference/tools"],
    "flow": ["reference/python"],
    "python": ["reference/python", "reference/settings"],
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    return folder


def text(site, page):
    return html.unescape(re.sub(r"<[^>]*>", " ", (site / f"{page}.html").read_text(encoding="utf-8")))


@pytest.mark.parametrize("kind", PAGES)
def test_the_reference_has_every_promised_name(site, kind):
    words = {word for page in PAGES[kind] for word in re.findall(r"[\w-]+", text(site, page))}
    lines = [line.removeprefix(kind) for line in PINNED.read_text("utf-8").splitlines() if line.startswith(f"{kind} ")]
    names = {name for line in lines for name in re.findall(r"[\w-]+", re.sub(r"=.*|ARGUMENT( \d)?", "", line))}
    assert len(names) > 5
    assert names - words == set()


def test_every_setting_has_a_description(site):
    """The page leaves out a setting that has none."""
    defaults = ontokeep.Settings().model_dump()
    names = [f"{key}.{own}" for key, table in defaults.items() if isinstance(table, dict) for own in table]
    words = text(site, "reference/settings").split()
    assert [name for name in names if name not in words] == []


def test_no_page_loads_anything_from_elsewhere(site):
    for page in site.rglob("*.html"):
        assert (
            re.findall(r"<(?:script|link|img|iframe)\b[^>]*(?:src|href)=\"(?:\w+:)?//.*", page.read_text("utf-8")) == []
        )
