"""No entity has two disjoint types, however they arrive."""

import pytest

from tests.support import Keep, decision, edge, node

TYPES = ["Person", {"name": "Actor", "parents": ["Person"]}, "Pet"]
FREE, DISJOINT = ({"types": [*TYPES, {"name": "Firm", "disjoint_with": others}]} for others in ([], ["Person"]))


def types(keep):
    return sorted(entity["types"] for entity in keep.rows("entity"))


@pytest.mark.parametrize(
    ("labels", "waits"), [(["Person", "Firm"], True), (["firm", "ACTOR", "Other"], True), (["Pet", "Firm"], False)]
)
def test_a_node_of_disjoint_types_waits_until_they_may_go_together(tmp_path, labels, waits):
    keep = Keep(tmp_path, ontology=DISJOINT)
    keep.feed(node("Halvard", labels))
    assert keep.waiting() == [("disjoint-types", "node")] * waits
    keep.import_schemas(keep.file(FREE, "seed.json"))
    assert (keep.waiting(), len(types(keep))) == ([], 1)


ACTOR, FIRM = node("Halvard", "Actor", id="1"), node("Halvard", "Firm", id="1")
REST = [node("Ida", "Pet"), edge("Ida", "", "1")]


@pytest.mark.parametrize("batches", [[[ACTOR, FIRM, *REST]], [[ACTOR], [ACTOR, FIRM, *REST]]], ids=["one run", "two"])
def test_one_id_with_disjoint_types_is_two_things(tmp_path, batches):
    keep = Keep(tmp_path, ontology=DISJOINT)
    for batch in batches:
        keep.feed(*batch)
    assert (types(keep), keep.waiting()) == ([["Actor"], ["Firm"], ["Pet"]], [("ambiguous-end", "edge")])


def test_a_disjointness_declared_later_holds_for_what_is_stored(tmp_path):
    keep = Keep(tmp_path, ontology=FREE)
    keep.feed(ACTOR, FIRM, node("Norvik", ["Person", "Firm"]))
    run = keep.import_schemas(keep.file(DISJOINT, "seed.json"))
    assert (types(keep), keep.waiting()) == ([["Actor"], ["Firm"]], [("disjoint-types", "node")])
    keep.undo(decision(run, "import"))
    assert (types(keep), keep.waiting()) == ([["Actor", "Firm"], ["Firm", "Person"]], [])
