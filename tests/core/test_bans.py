"""What was erased stays out, whatever the next batches hold, until a person lifts that."""

import pytest

from ontokeep import InputError
from tests.support import Keep, edge, everything_in, node

NAME = "Zoltana Quibble"


def night(name=NAME):
    return [
        node(name, "Person", "a"),
        node("Norvik Ltd", "Company", "a", context=f"Run by {name}."),
        node("Norvik", "Company", "b"),
        node("Norvik Shipping", "Company", "b"),
        edge(name, "WORKS_AT", "Norvik Ltd", "a"),
        edge(name, "ADVISES", "Norvik", "b"),
    ]


def test_the_same_input_brings_nothing_back_until_the_erasure_is_lifted(keep):
    keep.feed(*night())
    erasure = keep.erase(NAME).run.run
    before = list(keep.export())
    run = keep.feed(*night())
    assert (run.records.erased, run.records.skipped, run.records.repeated) == (3, 3, 3)
    assert (list(keep.export()), "quibble" in everything_in(keep).lower()) == (before, False)
    assert f"--lift {erasure}" in run.warnings[0]

    keep.rollback(2)
    assert keep.feed(*night()).records.erased == 3
    keep.lift_erasure(erasure)
    assert (keep.feed(*night()).records.erased, len(keep.entity(NAME)["facts"])) == (0, 2)
    with pytest.raises(InputError, match="no erasure"):
        keep.lift_erasure(erasure)


LATER = {
    "another source": (node(NAME, "Person", "z"), 1),
    "another spelling": (node("ZOLTANA-QUIBBLE", None, "z"), 1),
    "without its space": (node("ZoltanaQuibble", "Gadget", "z"), 1),
    "in a description": (node("Olaf", "Person", "z", context="He met zoltana quibble."), 0),
    "in a value": (node("Olaf", "Person", "z", properties={"boss": [NAME]}), 0),
    "in an edge's phrase": (edge("Norvik", f"hired {NAME} from", "Norvik Shipping", "b"), 0),
    "in a broken line": ({"kind": "edge", "from": NAME}, 1),
}


@pytest.mark.parametrize(("record", "held_out"), LATER.values(), ids=LATER)
def test_no_later_record_stores_the_name(tmp_path, record, held_out):
    keep = Keep(tmp_path)
    keep.feed(*night())
    keep.erase(NAME)
    run = keep.feed(record, node("Zoltana Berg", "Person", "z"))
    assert (run.records.erased, "quibble" in everything_in(keep).lower()) == (held_out, False)
    assert keep.entity("Zoltana Berg")


def test_a_namesake_that_stays_goes_on_arriving(tmp_path):
    keep = Keep(tmp_path)
    both = node("Mercury", "Person", "music"), node("Mercury", "Planet", "sky")
    keep.feed(*both)
    keep.erase(next(one["id"] for one in keep.show("Mercury") if one["type"] == "Person"))
    assert keep.feed(*both, node("Mercury", "Planet", "atlas")).records.erased == 1
    assert [(one["type"], len(one["mentions"])) for one in keep.show("Mercury")] == [("Planet", 2)]


@pytest.mark.parametrize(("source", "held_out"), [("leak", 2), (None, 1)])
def test_a_source_stays_out_but_a_file_name_is_no_source(tmp_path, source, held_out):
    keep = Keep(tmp_path)
    keep.feed(node("Ida", "Person", source), node("Olaf", "Person", "b"))
    keep.erase(source=source or "batch.jsonl")
    run = keep.feed(node("Ida", "Person", source), node("Per", "Person", source), node("Ida", "Person", "b"))
    assert (run.records.erased, run.records.admitted) == (held_out, 3 - held_out)


def test_a_property_of_the_ontology_keeps_its_values_though_its_name_was_erased(keep):
    records = [node("Founded", "Person", "a"), node("Norvik", "Company", "a", properties={"founded": 1949})]
    keep.feed(*records)
    keep.erase("Founded")
    keep.feed(*records)
    assert keep.entity("Norvik")["properties"] == {"founded": 1949} and not keep.waiting()
