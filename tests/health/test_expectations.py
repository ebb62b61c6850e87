"""Great Expectations judges the data, and is loaded only when it must be."""

import subprocess
import sys

import pytest

from ontokeep import InputError
from tests.support import Keep, node, overwrite_ontology

PROPERTIES = [
    {"name": "code", "key": True},
    {"name": "weight", "datatype": "integer", "required": True},
    {"name": "colour", "datatype": "string", "values": ["red", "blue"]},
    {"name": "tags", "datatype": "string", "many": True},
]
PARTS = {"types": [{"name": "Part", "properties": PROPERTIES}, {"name": "Bolt", "parents": ["Part"]}, "Person"]}


def part(name, type="Part", source="doc", **properties):
    return node(name, type, source, properties=properties)


def suite(tmp_path, *expectations):
    listed = [{"type": kind, "kwargs": kwargs} for kind, kwargs in expectations]
    return str(Keep(tmp_path, ontology=None).file({"name": "parts", "expectations": listed}, "suite.json"))


LIGHT = "expect_column_values_to_be_between", {"column": "weight", "max_value": 10}
LIGHT_TITLE = 'expect_column_values_to_be_between(column="weight", max_value=10)'


def test_a_required_value_holds_for_subtypes_and_only_warns(keep, tmp_path, found):
    keep.import_schemas(keep.file(PARTS))
    run = keep.feed(part("Axle", weight=3, colour="red", tags=["a"]), part("Lug", "Bolt"), node("Ida", "Person"))
    expected = ["Lug (Bolt, e2): Part.weight is required"]
    assert (run.status, found(run.health, "implied-expectations")) == ("published", expected)
    assert found(keep.health(), "implied-expectations") == expected
    assert found(keep.feed(part("Cam", weight=1)).health, "implied-expectations") == []


def test_severity_makes_it_block_even_a_large_run(tmp_path, found):
    gate = {"most_expected_in_run": 0}
    report = Keep(tmp_path, ontology=PARTS, gate=gate).feed(part("Lug")).health
    assert found(report, "implied-expectations") is None
    assert found(report, "not-checked") == ["implied-expectations, since the run judged over 0 records"]
    strict = Keep(tmp_path, ontology=None, gate={**gate, "severity": {"implied-expectations": "fail"}})
    assert strict.feed(part("Cam")).status == "blocked"


def test_values_that_the_ontology_no_longer_allows(tmp_path, found):
    keep = Keep(tmp_path, ontology={"types": [{"name": "Part", "properties": ["code", "weight", "colour"]}]})
    run = keep.feed(
        part("Axle", code="A1", weight="heavy", colour="red"), part("Lug", code="A1", weight=2, colour="tan")
    )
    overwrite_ontology(keep, PARTS, run)
    assert found(keep.health(), "implied-expectations") == [
        "Axle (Part, e1): Part.code is a key; found 'A1'",
        "Axle (Part, e1): Part.weight has the datatype integer; found 'heavy'",
        "Lug (Part, e2): Part.code is a key; found 'A1'",
        "Lug (Part, e2): Part.colour has a value set; found 'tan'",
    ]


def test_a_users_suite_judges_rows_in_a_run_and_the_whole_in_health(tmp_path, found):
    file = suite(tmp_path, LIGHT, ("expect_table_row_count_to_be_between", {"min_value": 5}))
    keep = Keep(tmp_path, ontology=PARTS, gate={"suites": {"Part": file, "Prat": [file]}})
    run = keep.feed(part("Axle", weight=30), part("Lug", "Bolt", weight=10))
    heavy = f"Axle (Part, e1): {LIGHT_TITLE}; found 30"
    unknown = "gate.suites names Prat, which is not one type of the ontology"
    assert found(run.health, "suite-expectations") == [heavy, unknown]
    assert found(keep.health(), "suite-expectations") == [
        heavy,
        "the entities of Part: expect_table_row_count_to_be_between(min_value=5); found 2",
        unknown,
    ]


def test_a_new_value_of_an_old_entity_is_judged_and_a_persons_choice_stands(tmp_path, found):
    keep = Keep(tmp_path, ontology=PARTS, gate={"suites": {"Part": suite(tmp_path, LIGHT)}})
    keep.feed(part("Axle", code="A1", weight=3))
    run = keep.feed({**part("Axle", source="later", code="A1", weight=30), "valid_from": "2024"})
    assert found(run.health, "suite-expectations") == [f"Axle (Part, e1): {LIGHT_TITLE}; found 30"]
    keep.choose("Axle", "weight", "3")
    assert found(keep.health(), "suite-expectations") == []


def test_an_expectation_that_cannot_be_judged_is_no_pass(tmp_path, found):
    file = suite(tmp_path, ("expect_column_values_to_not_be_null", {"column": "wieght"}))
    keep = Keep(tmp_path, ontology=PARTS, gate={"suites": {"Part": file}})
    (line,) = found(keep.feed(part("Axle", weight=3)).health, "suite-expectations")
    assert "does not exist" in line


EDITS = {
    "its type is renamed": lambda keep: keep.rename_element("Part", "Piece"),
    "its type is merged": lambda keep: keep.merge_element("Part", "Person"),
    "its column is renamed": lambda keep: keep.rename_element("Part.weight", "mass"),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_suite_still_blocks_after_an_edit(tmp_path, edit):
    gate = {"suites": {"Part": suite(tmp_path, LIGHT)}, "severity": {"suite-expectations": "fail"}}
    keep = Keep(tmp_path, ontology=PARTS, gate=gate)
    edit(keep)
    assert [keep.feed(part("Axle", weight=weight)).status for weight in (30, 3)] == ["blocked", "published"]


def test_a_waiver_follows_a_rename(tmp_path, found):
    waiver = {"check": "implied-expectations", "offender": "Part.weight", "reason": "later", "until": "2999-01-01"}
    keep = Keep(tmp_path, ontology=PARTS, gate={"waivers": [waiver]})
    keep.rename_element("Part", "Piece")
    keep.rename_element("Piece.weight", "mass")
    assert found(keep.feed(part("Lug")).health, "implied-expectations") == []


def test_a_suite_judges_each_member_of_a_list(tmp_path, found):
    file = suite(tmp_path, ("expect_column_values_to_be_in_set", {"column": "tags", "value_set": ["a"]}))
    keep = Keep(tmp_path, ontology=PARTS, gate={"suites": {"Part": file}})
    run = keep.feed(part("Axle", tags=["a", "b"]), part("Lug", tags="a"), part("Cam"))
    assert [(line[:4], line[-9:]) for line in found(run.health, "suite-expectations")] == [("Axle", "found 'b'")]


def test_a_newly_required_value_is_asked_of_the_stored_entities(tmp_path, found):
    keep = Keep(tmp_path, ontology={"types": [{"name": "Part", "properties": ["weight"]}]})
    keep.feed(part("Lug"), part("Axle", weight=3))
    run = keep.import_schemas(keep.file(PARTS, "seed.json"))
    assert found(run.health, "implied-expectations") == ["Lug (Part, e1): Part.weight is required"]


BAD_SUITES = {
    "no JSON": ("{", "not JSON"),
    "no expectations": ({"name": "x", "expectations": []}, "no list of `expectations`"),
    "no type": ({"expectations": [{"kwargs": {}}]}, r"expectations\[0\] needs a `type`"),
    "an unknown type": ({"expectations": [{"type": "expect_luck", "kwargs": {}}]}, "no valid expectation"),
    "a missing argument": ({"expectations": [{"type": LIGHT[0], "kwargs": {}}]}, "no valid expectation"),
}


@pytest.mark.parametrize(("content", "message"), BAD_SUITES.values(), ids=BAD_SUITES)
def test_a_bad_suite_is_refused_by_name(tmp_path, content, message):
    file = Keep(tmp_path, ontology=PARTS).file(content, "suite.json")
    keep = Keep(tmp_path, ontology=None, gate={"suites": {"Part": str(file)}})
    with pytest.raises(InputError, match=rf"suite\.json: .*{message}"):
        keep.feed(part("Axle", weight=3))


def test_only_a_suite_loads_the_library(tmp_path):
    keep = Keep(tmp_path, ontology=PARTS)
    batch = keep.batch([part("Axle", code="A1", weight=3, colour="red"), part("Lug", code="B2")])
    script = (
        "import sys, ontokeep\n"
        "keep = ontokeep.Ontokeep(sys.argv[1], ontokeep.Settings(embeddings={'enabled': False}))\n"
        "print(keep.ingest(sys.argv[2]).health.status, keep.health().status, 'great_expectations' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "store", batch], capture_output=True, text=True)
    assert done.stdout == "warn warn False\n", done.stderr
