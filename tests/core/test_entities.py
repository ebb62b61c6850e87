"""Entities through whole runs: merging across batches, people's rulings, and the ends of edges."""

import pytest

from ontokeep import InputError
from tests.support import Keep, decision, edge, made_up, node

NORVIKS = ["NORVIK", "Norvik Limited", "Norvik Ltd."]


def test_one_name_in_two_batches_is_one_entity(keep):
    keep.feed(node("KTRA", "Organization", "a", context="A radio station in the north."))
    keep.feed(node("KTRA", "Organization", "b", context="Signed a lease on a warehouse."))
    assert [len(entity["mentions"]) for entity in keep.rows("entity")] == [2]


def test_legal_forms_are_spellings_and_the_merge_explains_itself(keep):
    for at, name in enumerate(NORVIKS):
        keep.feed(node(name, "Company", f"doc{at}"))
    assert keep.groups() == [NORVIKS]
    merges = keep.explain("NORVIK")[0]["decisions"]
    assert [(merge["decision"], merge["by"], bool(merge["evidence"]["signals"])) for merge in merges] == [
        ("merge", "rule", True)
    ] * 2


def test_a_shared_surname_bridges_nothing(keep):
    keep.feed(*(node(name, "Person") for name in ("Ida Brandt", "Olaf Brandt", "Dr. Brandt")))
    assert len(keep.groups()) == 3
    assert all("Dr. Brandt" in item["names"] for item in keep.review_items())
    assert keep.review_items()


def test_types_keep_equal_names_apart_even_without_ids_or_sources(keep):
    keep.feed(
        node("Mercury", "Planet", None),
        node("Mercury", "Element", None),
        node("Ida", "Person", None),
        edge("Ida", "", "Mercury", None),
    )
    assert [entity["type"] for entity in keep.show("Mercury")] == ["Planet", "Element"]
    assert keep.waiting() == [("ambiguous-end", "edge")]


def test_a_type_and_its_parent_are_one_entity(keep):
    keep.feed(node("Norvik", "Organization", "a"))
    keep.feed(node("Norvik", "Company", "b"))
    assert keep.entity("Norvik")["types"] == ["Company"]


def test_sibling_types_are_two_entities_and_a_question(keep):
    keep.feed(node("Norvik", "Company", "a"), node("Norvik", "Charity", "b"))
    assert len(keep.groups()) == 2
    keep.accept(keep.item("merge"))
    assert keep.entity("Norvik")["types"] == ["Charity", "Company"]


def test_many_names_split_by_one_pair_of_types_are_one_question(keep):
    keep.feed(*(node(made_up(n), type, type) for n in range(4) for type in ("Actor", "Director")))
    assert [(item["kind"], item["things"]) for item in keep.review_items()] == [("type-pair", 4)]
    overlap = decision(keep.accept(keep.item("type-pair")), "overlap")
    keep.feed(node("Ida Brandt", "Actor", "a"), node("Ida Brandt", "Director", "b"))
    assert len(keep.groups()) == 5
    keep.undo(overlap)
    assert len(keep.groups()) == 9


@pytest.mark.parametrize(
    "records",
    [[node("Ida", ["Actor", "Director"])], [node("Ida", "Actor", id="n1"), node("Ida B.", "Director", id="n1")]],
    ids=["two labels", "one id"],
)
def test_one_node_with_two_types_is_one_entity(keep, records):
    keep.feed(*records)
    assert [entity["types"] for entity in keep.rows("entity")] == [["Actor", "Director"]]


def test_undoing_the_first_of_two_merges_gives_back_exactly_its_own(keep):
    people = ("Ada", "Bix", "Cyr")
    keep.feed(
        *(
            r
            for n in people
            for r in (node(n, "Person", n), node(f"{n}co", "Company", n), edge(n, "WORKS_AT", f"{n}co", n))
        )
    )
    ada = keep.entity("Ada")
    first = decision(keep.merge("Ada", "Bix"))
    keep.merge("Bix", "Cyr")
    assert keep.entity("e3")["id"] == keep.entity("Cyr")["id"] == ada["id"]
    keep.undo(first)
    assert {**keep.entity("Ada"), "run": 0} == {**ada, "run": 0}
    assert (keep.entity("Bix")["spellings"], len(keep.entity("Bix")["facts"])) == (["Bix", "Cyr"], 2)
    assert keep.entity("e5")["id"] == "e3"


def test_a_split_stands_when_the_data_comes_again(keep):
    batch = [node(name, "Company", f"doc{at}") for at, name in enumerate(NORVIKS)]
    first = keep.feed(*batch).run
    keep.split("NORVIK", "NORVIK")
    apart = [["NORVIK"], ["Norvik Limited", "Norvik Ltd."]]
    keep.feed(*batch, node("NORVIK", "Company", "elsewhere"))
    assert keep.groups() == apart
    keep.rollback(first)
    assert keep.groups() == apart
    keep.rollback(1)
    keep.feed(*batch)
    assert keep.groups() == apart


def test_undoing_a_rules_merge_and_then_the_undo(keep):
    keep.feed(node("Norvik Ltd.", "Company", "a"), node("NORVIK", "Company", "b"))
    split = decision(keep.undo(keep.explain("NORVIK")[0]["decisions"][0]["id"]))
    assert len(keep.groups()) == 2
    keep.undo(split)
    assert len(keep.groups()) == 1


def test_a_persons_merge_survives_retraction(keep):
    batch = [node("Big Blue", "Company", "a"), node("Norvik", "Company", "b")]
    keep.feed(*batch)
    keep.merge("Big Blue", "Norvik")
    keep.retract(source="a")
    keep.feed(*batch)
    assert keep.groups() == [["Big Blue", "Norvik"]]


def test_an_item_that_an_earlier_one_settled_is_no_error(keep):
    keep.feed(node("Norvik", "Company", "a"), node("Norvik", "Charity", "b"))
    item = keep.item("merge")
    keep.reject(item)
    runs, answered = keep.runs(), keep.accept(item)
    assert (answered.status, keep.runs()) == ("dry-run", runs)
    (warning,) = answered.warnings
    assert warning.startswith("passed over, since ")
    assert f" {item} " in warning
    assert len(keep.groups()) == 2
    with pytest.raises(InputError, match="no review item r99"):
        keep.accept("r99")


def test_disjoint_types_cannot_be_merged_even_by_a_person(keep):
    keep.feed(node("Paris", "City", "a"), node("Paris", "Person", "b"))
    with pytest.raises(InputError, match="declared disjoint"):
        keep.merge("e1", "e2")


def test_duplicates_whose_owners_succeed_each_other_merge_without_conflict(keep):
    for source, firm, owner, since in (
        ("a", "Norvik Ltd.", "Ida Brandt", "2010"),
        ("b", "Norvik Limited", "Per Solberg", "2020"),
    ):
        keep.feed(
            node(firm, "Company", source),
            node(owner, "Person", source),
            edge(firm, "OWNED_BY", owner, source, valid_from=since),
        )
    assert [(f["to_name"], f["valid_to"], f["disputed"]) for f in keep.entity("Norvik Ltd.")["facts"]] == [
        ("Ida Brandt", "2020", False),
        ("Per Solberg", None, False),
    ]


def test_batches_in_reverse_order_give_the_same_entities(tmp_path):
    names = [*NORVIKS, "Север Банк", "север банк", "Юг Банк", "Rollout plan phase 2", "Rollout plan phase 3"]
    found = []
    for order in (1, -1):
        (folder := tmp_path / str(order)).mkdir()
        keep = Keep(folder)
        for name in names[::order]:
            keep.feed(node(name, "Company", name))
        found.append(keep.groups())
    assert found[0] == found[1]
    assert len(found[0]) == 5


def test_a_later_node_with_the_same_source_and_id_supersedes(keep):
    keep.feed(
        node("Ida", "Person", id="p"),
        node("Norvik", "Company", id="c", properties={"founded": 1949}),
        edge("p", "WORKS_AT", "c"),
    )
    before = keep.entity("Norvik")["id"]
    keep.feed(node("Zenith", "Company", id="c", properties={"founded": 1950}))
    assert (keep.entity(before)["name"], keep.entity(before)["properties"]) == ("Zenith", {"founded": 1950})
    assert keep.facts() == [("Ida", "WORKS_AT", "Zenith", None, None)]
    assert keep.facts(known_at=2) == [("Ida", "WORKS_AT", "Norvik", None, None)]


def test_a_file_that_names_no_source_may_reuse_its_ids(keep):
    for person, firm in (("Ida", "Norvik"), ("Per", "Zenith")):
        keep.feed(
            node(person, "Person", None, id="1"), node(firm, "Company", None, id="2"), edge("1", "WORKS_AT", "2", None)
        )
    assert keep.facts() == [("Ida", "WORKS_AT", "Norvik", None, None), ("Per", "WORKS_AT", "Zenith", None, None)]


def test_a_mended_file_leaves_no_stale_edge_behind(keep):
    records = [node("Ida", "Person", None, id="1"), edge("1", "WORKS_AT", "2", None)]
    keep.feed(*records)
    keep.feed(*records, node("Norvik", "Company", None, id="2"))
    assert (len(keep.facts()), keep.waiting()) == (1, [])


@pytest.mark.parametrize(
    ("earlier", "batch", "waits"),
    {
        "elsewhere in the batch": ([], [node("Ida", "Person", id="p"), node("Norvik", "Company", "b", id="c")], None),
        "twice in the batch": (
            [],
            [node("Ida", "Person", id="p"), *(node(n, "Company", n, id="c") for n in ("Norvik", "Zenith"))],
            "ambiguous-end",
        ),
        "earlier, and the id is a name": ([node("c", "Company", "b")], [node("Ida", "Person", id="p")], None),
        "earlier, under a mere id": (
            [node("Norvik", "Company", "b", id="c")],
            [node("Ida", "Person", id="p")],
            "missing-end",
        ),
        "earlier, for a source without nodes": (
            [node("Norvik", "Company", "b", id="c"), node("Ida", "Person", "b", id="p")],
            [],
            None,
        ),
    }.values(),
)
def test_where_an_end_is_looked_up(keep, earlier, batch, waits):
    if earlier:
        keep.feed(*earlier)
    keep.feed(*batch, edge("p", "WORKS_AT", "c"))
    assert keep.waiting() == ([(waits, "edge")] if waits else [])


def test_an_edge_goes_in_when_its_end_arrives_and_waits_when_it_leaves(keep):
    keep.feed(node("Ida", "Person"), edge("Ida", "WORKS_AT", "Norvik"))
    keep.feed(node("Norvik", "Company", "b"))
    assert len(keep.facts()) == 1
    keep.retract(source="b")
    assert (keep.facts(), keep.waiting()) == ([], [("missing-end", "edge")])


def test_the_value_shown_is_chosen_else_latest_else_best_sourced(keep):
    def says(source, year, **more):
        keep.feed(node("Norvik", "Company", source, properties={"founded": year}, **more))
        return keep.entity("Norvik")["properties"]["founded"]

    assert [says("a", 1949), says("b", 1949), says("c", 1950), says("d", 1951, valid_from="2020")] == [
        1949,
        1949,
        1949,
        1951,
    ]
    choice = decision(keep.choose("Norvik", "founded", "1950"))
    assert says("e", 1952, valid_from="2021") == 1950
    assert [value["value"] for value in keep.entity("Norvik")["values"]["founded"]] == [1949, 1950, 1951, 1952]
    keep.undo(choice)
    assert keep.entity("Norvik", at="2020-06")["properties"] == {"founded": 1951}


@pytest.mark.parametrize("snapshot", [None, "nightly"])
@pytest.mark.parametrize("order", ["3214", "3412", "2143"])
def test_a_source_that_numbers_its_nodes_anew_invents_no_fact(keep, order, snapshot):
    def document(ids):
        named = zip(ids, ("Ida", "Norvik", "Olaf", "Zedco"), ("Person", "Company") * 2, strict=True)
        return [
            *(node(name, type, id=id) for id, name, type in named),
            edge(ids[0], "WORKS_AT", ids[1]),
            edge(ids[2], "WORKS_AT", ids[3]),
        ]

    keep.feed(*document("1234"), snapshot=snapshot)
    before = keep.facts(), [(entity["id"], entity["name"]) for entity in keep.rows("entity")], []
    keep.feed(*document(order), snapshot=snapshot)
    assert (keep.facts(), [(entity["id"], entity["name"]) for entity in keep.rows("entity")], keep.waiting()) == before


def test_an_id_given_to_another_kind_of_thing_inherits_nothing(keep):
    keep.feed(node("Big Blue", "Company", id="1"), node("Norvik", "Company", "b"))
    keep.merge("Big Blue", "Norvik")
    keep.feed(node("Oslo", "City", id="1"))
    assert keep.groups() == [["Norvik"], ["Oslo"]]


@pytest.mark.parametrize("later", [[], [node("Norvik Ltd", "Company", "c"), node("Norvik Limited", "Company", "d")]])
def test_a_split_outlives_the_records_that_it_was_made_on(keep, later):
    keep.feed(node("Norvik Ltd", "Company", "a"), node("Norvik Limited", "Company", "b"))
    keep.split("Norvik Ltd", "Norvik Limited")
    keep.feed(node("Ida", "Person"), *later)
    keep.retract(source="b")
    keep.feed(node("Norvik Ltd", "Company", "e"), node("Norvik Limited", "Company", "f"))
    assert keep.groups() == [["Ida"], ["Norvik Limited"], ["Norvik Ltd"]]


def test_an_untyped_entity_cannot_bridge_disjoint_types(keep):
    keep.feed(node("It"), node("Ida", "Person"), node("Oslo", "City"))
    with pytest.raises(InputError, match="declared disjoint"):
        keep.merge("It", "Ida", "Oslo")


@pytest.mark.parametrize("together", [True, False])
def test_a_short_name_cannot_be_accepted_as_two_people(keep, together):
    keep.feed(*(node(name, "Person", name) for name in ("Ida Brandt", "Olaf Brandt", "Brandt")))
    items = [item["id"] for item in keep.review_items()]
    runs = [keep.accept(*items)] if together else [keep.accept(item) for item in items]
    assert (len(items), len(keep.groups())) == (2, 2)
    assert "would now join" in runs[-1].warnings[0]
    keep.undo(runs[0].decisions[0].id)
    assert sorted(item["id"] for item in keep.review_items()) == sorted(items)
