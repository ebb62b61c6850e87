"""Admission, quarantine, promotion and placement of types, relations and properties."""

import pytest

from tests.support import Keep, decision, edge, made_up, node, recurring, things


def pairs_of(relation, count, tail="Company", head="Company", start=0):
    """Distinct edges of a relation, each from a source of its own."""
    records = []
    for number in range(start, start + count):
        one, other, source = made_up(f"tail{number}"), made_up(f"head{number}"), f"doc{number}"
        records += [node(one, tail, source), node(other, head, source), edge(one, relation, other, source)]
    return records


@pytest.mark.parametrize("spelling", ["PERSON", '"person"', "<Person>", "Persons", "people", " person: "])
def test_spellings_of_a_type_are_admitted(tmp_path, spelling):
    keep = Keep(tmp_path)
    keep.feed(node("Ida Brandt", spelling))
    assert keep.entity("Ida Brandt")["type"] == "Person"


@pytest.mark.parametrize("spelling", ["works at", "worksAt", "WORK_AT", "<works_at>", "is working at"])
def test_spellings_of_a_relation_are_admitted(tmp_path, spelling):
    keep = Keep(tmp_path)
    keep.feed(node("Ida", "Person"), node("Norvik", "Company"), edge("Ida", spelling, "Norvik"))
    assert keep.facts() == [("Ida", "WORKS_AT", "Norvik", None, None)]


def test_declared_twins_are_never_folded(tmp_path):
    keep = Keep(tmp_path, ontology={"types": ["Model", "Models", "model"]})
    keep.feed(node("Ka", "Model"), node("Lo", "Models"), node("Mu", "model"), node("Ny", "MODEL"))
    assert [entity["type"] for entity in keep.rows("entity")] == ["Model", "Models", "model"]
    assert keep.waiting() == [("ambiguous-type", "node")]


def test_a_type_with_an_opaque_id_answers_to_its_labels(tmp_path):
    keep = Keep(tmp_path, ontology={"types": [{"name": "Q515", "label": "city", "labels": {"de": "Stadt"}}]})
    keep.feed(node("Oslo", "City"), node("Bonn", "STADT"))
    assert [entity["type"] for entity in keep.rows("entity")] == ["Q515", "Q515"]


def test_one_file_five_times_is_as_once(keep):
    batch = [node("Ida", "Person", "a"), *things("Gadget", range(2), "a"), *things("Gadget", range(2, 4), "b")]
    keep.feed(*batch)
    once = list(keep.export())
    assert [keep.feed(*batch).records.repeated for _ in range(4)] == [5] * 4
    assert list(keep.export()) == once
    assert "Gadget" not in keep.types()


def test_candidates_debris_and_placeholders(keep):
    types = ["PHONE_NO", "Phone No", "Person/Org", "", None]
    keep.feed(*(node(made_up(number), type) for number, type in enumerate(types)))
    assert [(g["reason"], g["name"], g["records"]) for g in keep.quarantine()] == [
        ("unknown-type", "PhoneNo", 2),
        ("debris", "Person/Org", 1),
    ]
    assert [entity["type"] for entity in keep.rows("entity")] == ["Thing", "Thing"]


@pytest.mark.parametrize(
    ("records", "promoted"),
    {
        "five things from two sources": (things("Gadget", range(4), "a") + things("Gadget", [4], "b"), True),
        "four things": (things("Gadget", range(2), "a") + things("Gadget", range(2, 4), "b"), False),
        "one source": (things("Gadget", range(9), "a"), False),
        "a cloned source": (things("Gadget", range(9), "a") + things("Gadget", range(9), "b"), False),
        "the same things said anew": (
            things("Gadget", range(5), "a") + things("Gadget", range(5), "b", context="new"),
            True,
        ),
        "one thing in many sources": ([node("X1", "Gadget", f"s{n}", context=str(n)) for n in range(9)], False),
        "no source is named": (things("Gadget", range(5), None), True),
    }.values(),
)
def test_what_counts_as_recurring(tmp_path, records, promoted):
    keep = Keep(tmp_path)
    keep.feed(*records)
    assert ("Gadget" in keep.types()) is promoted


@pytest.mark.parametrize("name", ["UNKNOWN", "other", "Entity", "Nodes", 'geo"<|"A small town', "Hyper%28Rate"])
def test_placeholders_and_debris_never_become_types(tmp_path, name):
    keep = Keep(tmp_path)
    assert keep.feed(*recurring(name)).ontology_version == 1


def test_a_node_and_its_edge_wait_then_go_in_together(keep):
    gadget = made_up("thing0")
    first = keep.feed(node("Ida", "Person", "a"), node(gadget, "software product", "a"), edge("Ida", "", gadget, "a"))
    assert keep.waiting() == [("unknown-type", "node"), ("waiting-end", "edge")]
    assert (first.edges_in, first.holdups[0].name) == (0, "software product")
    assert [group["needs"] for group in keep.quarantine() if "needs" in group] == [{"things": 4, "sources": 1}]

    run = keep.feed(*things("SOFTWARE_PRODUCTS", range(1, 5), "b"))
    assert keep.types()["SoftwareProduct"].parents == ("Product",)
    assert (keep.waiting(), run.changes.records_replayed) == ([], 2)
    assert keep.facts() == [("Ida", "RELATED_TO", gadget, None, None)]


def test_types_promoted_together_can_be_each_others_parents(keep):
    keep.feed(*recurring("SmartGadget"), *recurring("Gadget", 10))
    assert keep.types()["SmartGadget"].parents == ("Gadget",)


def test_an_unknown_label_or_property_waits_alone(keep):
    keep.feed(node("Norvik", ["Company", "Unicorn"], properties={"founded": "long ago", "mascot": "elk"}))
    assert keep.entity("Norvik")["properties"] == {}
    assert keep.waiting() == [("ill-typed", "property"), ("unknown-property", "property"), ("unknown-type", "label")]


def test_values_are_fitted_to_their_datatype(keep):
    keep.feed(
        node("Norvik", "Company", properties={"Founded": "1949"}),
        node("Ida", "Actor", properties={"born": "3 March 1980"}),
    )
    assert [entity["properties"] for entity in keep.rows("entity")] == [{"founded": 1949}, {"born": "1980-03-03"}]


def test_nested_values_are_promoted_and_kept_whole(keep):
    values = {"spec": {"w": 3}, "tags": [1, "a"]}
    keep.feed(*recurring("Product", properties=values))
    assert [entity["properties"] for entity in keep.rows("entity")] == [values] * 6


def test_a_promoted_datatype_widens_on_evidence(keep):
    keep.feed(*recurring("Product", properties={"weight": 3}))
    keep.feed(*things("Product", [10], properties={"weight": 2.5}))
    assert keep.waiting() == [("ill-typed", "property")]
    keep.feed(*things("Product", [11], properties={"weight": 0.5}))
    assert (keep.types()["Product"].properties[0].datatype, keep.waiting()) == ("float", [])


def test_an_edge_outside_its_endpoints_waits_or_is_turned(keep):
    nodes = [node("Oslo", "City"), node("Ida", "Person"), node("Norvik", "Company")]
    run = keep.feed(*nodes, edge("Oslo", "EMPLOYS", "Ida"), edge("Ida", "EMPLOYS", "Norvik"))
    assert keep.waiting() == [("wrong-endpoints", "edge")]
    assert (keep.facts(), run.changes.edges_turned) == ([("Norvik", "EMPLOYS", "Ida", None, None)], 1)
    assert "swapped" in keep.explain(keep.rows("fact")[0]["id"])[0]["records"][0]["turned"]


def test_an_untyped_end_fits_until_it_takes_a_type(keep):
    keep.feed(node("Ida", "Person"), node("Mercury", "UNKNOWN"), edge("Ida", "WORKS_AT", "Mercury"))
    assert len(keep.facts()) == 1
    keep.feed(node("Mercury", "Planet", "atlas"))
    assert (keep.entity("Mercury")["type"], keep.waiting()) == ("Planet", [("wrong-endpoints", "edge")])


def test_a_passive_is_the_same_relation_with_its_ends_swapped(keep):
    keep.feed(*pairs_of("ACQUIRED", 3), *pairs_of("ACQUIRED_BY", 2, start=3))
    assert [name for name in keep.relations() if "ACQ" in name] == ["ACQUIRED"]
    assert (made_up("head4"), "ACQUIRED", made_up("tail4"), None, None) in keep.facts()


def test_inflections_fold_but_stems_do_not(keep):
    keep.feed(*pairs_of("produces", 3), *pairs_of("PRODUCED", 2, start=3), *pairs_of("producer", 5, start=5))
    assert {name for name in keep.relations() if "PROD" in name} == {"PRODUCES", "PRODUCER"}


def test_a_promoted_relation_learns_its_endpoints_and_widens_them(keep):
    keep.feed(*pairs_of("FUNDS", 5, "Company", "Project"), *pairs_of("FUNDS", 1, "Person", "Project", 5))
    assert keep.relations()["FUNDS"].endpoints == (("Company", "Project"),)
    keep.feed(*pairs_of("FUNDS", 1, "Person", "Project", 6))
    assert keep.relations()["FUNDS"].endpoints == (("Company", "Project"), ("Person", "Project"))
    assert keep.waiting() == []


def test_only_a_person_widens_a_declared_relation(keep):
    keep.feed(*pairs_of("WORKS_AT", 6, "Person", "City"))
    assert len(keep.waiting()) == 6
    keep.accept(keep.item("endpoints"))
    assert len(keep.facts()) == 6


def test_a_narrative_verb_goes_to_review(keep):
    ends = [("Person", "Company"), ("Company", "City"), ("Product", "Person")]
    keep.feed(*(record for at, pair in enumerate(ends) for record in pairs_of("SAID", 3, *pair, start=3 * at)))
    assert "SAID" not in keep.relations()
    assert keep.item("relation", "SAID")


def test_a_rejected_type_stays_rejected_and_its_count_stays_visible(keep):
    keep.feed(*things("Doodad", range(2)))
    rejection = decision(keep.reject(keep.item("type", "Doodad")))
    keep.feed(*recurring("Doodad", 2))
    assert [(g["name"], g["things"], g["rejected"]) for g in keep.quarantine()] == [("Doodad", 8, True)]
    assert keep.review_items() == []
    keep.undo(rejection)
    assert "Doodad" in keep.types()


def test_a_setting_makes_every_promotion_wait(tmp_path):
    keep = Keep(tmp_path, governance={"require_approval": True})
    keep.feed(*recurring("Gadget"))
    assert "Gadget" not in keep.types()
    keep.accept(keep.item("type"), parent="Product")
    assert (keep.types()["Gadget"].parents, keep.waiting()) == (("Product",), [])


def test_a_candidate_can_be_accepted_as_an_alias(keep):
    keep.feed(*things("Firm", range(2)))
    keep.accept(keep.item("type"), alias="company")
    assert keep.types()["Company"].aliases == ("Firm",)
    assert {entity["type"] for entity in keep.rows("entity")} == {"Company"}


def test_an_undone_promotion_is_not_redone(keep):
    keep.undo(decision(keep.feed(*recurring("Gadget"))))
    keep.feed(*recurring("Gadget", 10))
    assert "Gadget" not in keep.types()
    assert keep.waiting() == [("unknown-type", "node")] * 12


def test_an_undone_acceptance_is_a_question_again(keep):
    keep.feed(*things("Gadget", range(2)))
    keep.undo(decision(keep.accept(keep.item("type"))))
    keep.feed(*recurring("Gadget", 10))
    assert "Gadget" not in keep.types()
    assert keep.item("type", "Gadget")


@pytest.mark.parametrize(
    "text", ["a`b", 'it\'s "so"', "<script>x</script>", "=SUM(A1)", "a\x00b", "x'); DROP TABLE entity; --"]
)
def test_users_text_stays_text(keep, text):
    keep.feed(node(text, "Person", text), node("Ida", text, text))
    assert [(e["name"], e["mentions"][0]["source"]) for e in keep.rows("entity")] == [(text, text)]
    assert keep.rows("quarantined")[0]["record"]["type"] == text
    assert keep.retract(source=text).changes.records_withdrawn == 2


def test_a_name_is_also_the_value_of_the_declared_property_that_gave_it(tmp_path):
    keep = Keep(tmp_path, ontology={"types": [{"name": "Movie", "properties": [{"name": "title"}]}, "Song"]})
    keep.feed(
        {"kind": "node", "type": "Movie", "properties": {"title": "Heat"}},
        {"kind": "node", "type": "Song", "properties": {"title": "Help"}},
        node("Alien", "Movie"),
    )
    assert [(row["name"], row["properties"]) for row in keep.rows("entity")] == [
        ("Heat", {"title": "Heat"}),
        ("Help", {}),
        ("Alien", {}),
    ]
    assert keep.waiting() == []


@pytest.mark.parametrize("others", [0, 40])
def test_an_edge_goes_in_when_its_end_comes_in_a_batch_of_any_size(keep, others):
    keep.feed(node("Ida", "Person"), edge("Ida", "WORKS_AT", "Norvik"), edge("Ida", "ADVISES", "Kvitsand"))
    keep.feed(*things("Product", range(others)), node("Norvik", "Company"))
    assert keep.facts() == [("Ida", "WORKS_AT", "Norvik", None, None)]
    assert keep.waiting() == [("missing-end", "edge")]


def ends_missing(*ends):
    return [node("Ida", "Person"), *(edge("Ida", "WORKS_AT", end, context=str(at)) for at, end in enumerate(ends))]


HEADINGS = {
    "one missing end": (ends_missing("Norvik", "Norvik"), "no node has the id 'Norvik'"),
    "two missing ends": (ends_missing("Norvik", "Kvitsand"), "no node has the id of an end"),
    "two faults": ([node("Ida"), node(["Ola"]), node("Kari", valid_from="soon")], "they cannot be read"),
}


@pytest.mark.parametrize(("records", "why"), HEADINGS.values(), ids=HEADINGS)
def test_a_group_in_quarantine_is_headed_by_what_is_true_of_all_of_it(keep, records, why):
    keep.feed(*records)
    assert [(group["records"], group["why"]) for group in keep.quarantine()] == [(2, why)]
