"""Each format shows the verdict, and keeps users' text as text."""

import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ontokeep import InputError, Ontology
from ontokeep.reports import drawing, formats
from ontokeep.reports.markdown import findings_markdown, run_markdown
from ontokeep.reports.page import page
from tests.support import Keep, node, recurring

NAME = '<img src="x"> `@all` [a](b) & \x1b\n# Co'
TYPE = "<b>Firm</b>"


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    keep = Keep(tmp_path_factory.mktemp("reports"), ontology={"types": [TYPE]})
    keep.feed(*recurring("Gadget"))
    baseline = keep.file(keep.health().to_json())
    keep.feed(node(NAME, TYPE), node("Rex", "Dog"))
    return keep.findings(baseline=baseline)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text.append(data.strip())


def test_the_page_stands_alone_and_draws_the_taxonomy_and_the_trends(findings):
    html = page(findings)
    parsed = Parsed(html)
    names = [tag for tag, _ in parsed.tags]
    assert not {"img", "script", "link", "iframe"} & set(names)
    assert [a["href"] for _, a in parsed.tags if "href" in a] == ["#orphans"]
    assert not re.search(r"url\(|@import|https?:", html)
    assert {TYPE, "Gadget", "run 3: 7"} <= set(parsed.text)
    assert any(text.startswith(NAME) for text in parsed.text)
    assert (names.count("rect"), names.count("polyline")) == (3, 4)


def test_junit_has_a_case_for_each_check(findings):
    suite = ElementTree.fromstring(formats.junit(findings)).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == (str(len(findings.health.checks)), "1")
    assert [case.get("name") for case in suite if case.find("failure") is not None] == ["orphans"]
    assert '+ <img src="x">' in suite.find("testcase/failure").text


def test_markdown_marks_what_is_new_and_quotes_it(findings):
    lines = findings_markdown(findings).splitlines()
    assert "### Fail: `orphans` (7 found, 1 new or worse)" in lines
    assert f"- **new** `` {' '.join(NAME.split())} ({TYPE}, e7) ``" in lines


def test_the_terminal_ends_on_the_verdict(findings):
    *lines, last = formats.terminal(findings)
    assert re.fullmatch(r"Health: fail\. \d+ of \d+ checks pass\. New or worse since the baseline: 1\.", last)
    assert {"  1 for unknown-type Dog", "  - and 2 more"} <= set(lines)


def test_a_blocked_run_as_markdown(tmp_path):
    keep = Keep(tmp_path, gate={"severity": {"large-quarantine": "fail"}})
    lines = run_markdown(keep.feed(node("Rex", "Dog"))).splitlines()
    assert lines[0] == "## Run 2 (ingest) was blocked, and published nothing"
    assert {"| quarantined | 1 |", "### Fail: `large-quarantine` (1 found)"} <= set(lines)


def test_an_unknown_suffix_is_refused():
    with pytest.raises(InputError, match=r"report\.pdf: .* Use \.html"):
        formats.writer_for(Path("report.pdf"))


TREES = {
    "two parents": (["A", "B", {"name": "C", "parents": ["A", "B"]}], 4, 0),
    "a cycle": (["A", {"name": "B", "parents": ["C"]}, {"name": "C", "parents": ["B"]}], 2, 2),
    "too many": ([f"T{n}" for n in range(250)], 201, 50),
}


@pytest.mark.parametrize(("types", "drawn", "left_out"), TREES.values(), ids=TREES)
def test_each_type_is_drawn_once_in_a_place_of_its_own(types, drawn, left_out):
    tree = drawing.tree(Ontology.model_validate({"types": types}), {})
    assert (len(tree.boxes), len({(box.x, box.y) for box in tree.boxes}), tree.left_out) == (drawn, drawn, left_out)


def test_an_entity_with_two_types_counts_once_in_their_ancestor():
    tree = drawing.tree(Ontology.model_validate({"types": ["A", "B"]}), {("A", "B"): 2, ("A",): 1, (): 1})
    assert [(box.name, box.count) for box in tree.boxes] == [("Thing", 4), ("A", 3), ("B", 2)]
