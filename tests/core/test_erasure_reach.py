"""Erasure reaches all that is about a thing, wherever it is held, and nothing of anything else."""

import re

import pytest

import ontokeep
from ontokeep import InputError
from tests.support import ONTOLOGY, Keep, edge, everything_in, node, things

NAME = "Quillon Zabriskie"
JOB = ("Olaf Lund", "WORKS_AT", "Norvik", None, None)


def block(keep, *records):
    strict = Keep(keep.folder, keep._store.place, None, gate={"severity": {"large-quarantine": "fail"}})
    run = strict.feed(*records, *things("Gadget", range(len(records) + 4), "gadgets"))
    assert run.status == "blocked"
    return run.run


def kept_batch(keep, run):
    return keep._store.journal.blocked_request(run).decode()


def job(id, source="b"):
    return [
        node("Olaf Lund", "Person", source, id=id),
        node("Norvik", "Company", source),
        edge(id, "WORKS_AT", "Norvik", source),
    ]


@pytest.mark.parametrize("source", ["b", None])
@pytest.mark.parametrize(("name", "id"), [("May", "may"), ("May", "hired-may-2020"), (NAME, f"heir of {NAME}")])
def test_an_edge_stays_whose_end_has_the_name_only_in_its_id(tmp_path, name, id, source):
    keep = Keep(tmp_path)
    keep.feed(node(name, "Person", "a"), *job(id, source))
    assert (keep.erase(name).edges, keep.facts()) == (0, [JOB])


def test_an_edge_stays_whose_id_has_passed_to_another(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node(NAME, "City", "b", id="p1"), *job("p1")[1:])
    keep.feed(*job("p1"), edge("p1", "KNOWS", "p9", "b"))
    keep.erase("e1")
    assert (keep.facts(), keep.facts(known_at=2), keep.waiting()) == ([JOB], [], [("missing-end", "edge")])
    assert "Zabriskie" not in everything_in(keep)


@pytest.mark.parametrize("source", ["b", None])
def test_an_end_with_no_node_counts_only_as_the_whole_name(tmp_path, source):
    keep = Keep(tmp_path)
    ends = ["quillon_zabriskie", f"{NAME} Trust"]
    keep.feed(
        node(NAME, "Person", "a"),
        node("Olaf Lund", "Person", source),
        *(edge("Olaf Lund", "KNOWS", end, source) for end in ends),
    )
    assert keep.erase(NAME).remaining == (f"x4 {NAME} Trust",)
    assert [row["record"]["to"] for row in keep.rows("quarantined")] == [f"{NAME} Trust"]


def test_a_blocked_batch_keeps_what_is_of_others(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node(NAME, "Person", "b", id="p1"))
    others = [*job(f"heir of {NAME}"), node(f"{NAME} Trust", "Charity", "b")]
    run = block(keep, *others, edge("p1", "ADVISES", "Norvik", "b"))
    done = keep.erase(NAME)
    assert (done.blocked, f"{NAME} Trust in run {run}'s batch" in done.remaining) == (1, True)
    assert "ADVISES" not in kept_batch(keep, run)
    keep.override(run, reason="fine")
    assert (keep.facts(), [f"{NAME} Trust"] in keep.groups()) == ([JOB], True)


def test_a_name_of_one_word_is_blanked_only_in_related_records(tmp_path):
    keep = Keep(tmp_path, governance={"review_things": 1})
    keep.feed(
        node("May", "Person", "a"),
        node("Olaf Lund", "Person", "a", context="A friend of May."),
        node("Ida Brandt", "Person", "b", context="She taught May."),
        node("Norvik", "Company", "c", context="Founded in May.", properties={"audit": "May"}),
        edge("May", "KNOWS", "Ida Brandt", "d"),
        {"kind": "node", "text": "due in May"},
    )
    keep.reject(keep.item("property"), reason="not before May")
    keep.run_query('SELECT ?x { ?x ?p "May" }')
    keep.run_query('SELECT ?x { ?x ?p "due in May" }')
    run = block(keep, node("Fulmar", "Company", "e", context="Sold in May."))
    done = keep.erase("May", reason="May asked")
    held = everything_in(keep) + kept_batch(keep, run)
    assert [text for text in ("friend of [erased]", "taught [erased]", "[erased] asked") if text not in held] == []
    assert [t for t in ("Founded in May", '"audit":"May"', "due in May", "Sold in May") if t not in held] == []
    assert keep.runs()[2].reason == "not before May"
    assert [entry["query"] for entry in keep.query_audit()] == ['SELECT ?x { ?x ?p "due in May" }', "[erased]"]
    assert set(done.remaining) == {
        "the text of x4", "the text of x6", f"the text of run {run}'s batch", "the report of run 3", "decision d2",
        "1 of the audit's queries",
    }  # fmt: skip


def test_a_value_is_blanked_for_every_record_that_gave_it_or_for_none(tmp_path):
    keep = Keep(tmp_path, ontology={"types": [{"name": "Person", "properties": ["friend", "hired"]}]})
    keep.feed(
        node("May", "Person", "a"),
        node("Olaf Lund", "Person", "a", properties={"friend": "May"}),
        node("Olaf Lund", "Person", "b", properties={"friend": "May"}),
        node("Olaf Lund", "Person", "c", properties={"hired": "in May"}),
    )
    keep.erase("May")
    assert keep.rows("entity")[0]["properties"] == {"friend": "[erased]", "hired": "in May"}
    assert ('"May"' in everything_in(keep), keep.health().status != "fail") == (False, True)


@pytest.mark.parametrize("rejected", [False, True])
def test_a_name_is_blanked_in_the_keys_of_properties(tmp_path, rejected):
    keep = Keep(tmp_path, ontology={"types": ["Person", {"name": "Company", "properties": ["shares"]}]})
    owed = {f"owes {NAME}": 5, f"owes {NAME.upper()}": 6}
    firms = things("Company", range(2), "b", properties={"shares": {NAME: 40, "Olaf": 60}, **owed})
    keep.feed(node(NAME, "Person", "a"), *firms)
    if rejected:
        keep.reject(keep.item("property"))
    keep.erase(NAME)
    assert "zabriskie" not in everything_in(keep).lower()
    assert keep.rows("entity")[0]["properties"] == {"shares": {"Olaf": 60, "[erased]": 40}}
    assert len(keep.waiting()) == 4
    assert keep.feed(node(firms[0]["name"], "Company", "c", properties={"owes [erased]": 7})).status == "published"
    assert keep.rollback(2).status == "published"


def test_a_key_that_the_ontology_has_stays_and_is_listed(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node("Born", "Person"), node("Olaf Lund", "Person", properties={"born": "1980"}))
    done = keep.erase("Born")
    assert (done.rewritten, "the ontology's born" in done.remaining) == (0, True)


HOLDERS = {
    "a node that waits": [node(NAME, "Wizard", context="harpsichord")],
    "an end with no node": [edge(NAME, "PLAYS", "harpsichord")],
    "an unreadable line": [{"kind": "node", "text": f"{NAME}, harpsichord"}],
    "another's text": [node("Olaf Lund", "Person", context=f"He knows {NAME}.")],
}


@pytest.mark.parametrize("blocked", [False, True], ids=["stored", "blocked"])
@pytest.mark.parametrize("records", HOLDERS.values(), ids=HOLDERS)
def test_a_name_that_is_no_entity_is_erased(tmp_path, records, blocked):
    keep = Keep(tmp_path)
    keep.feed(*things("Person", range(10, 13), "others"), *records * (not blocked))
    run = blocked and block(keep, *records)
    assert keep.erase(NAME).run.status == "published"
    held = everything_in(keep) + (kept_batch(keep, run) if run else "")
    assert ("Zabriskie" in held, "harpsichord" in held) == (False, False)
    with pytest.raises(InputError, match=f"the store holds nothing of '{NAME}'"):
        keep.erase(NAME)


def test_a_retracted_entity_is_erased_by_name_with_its_other_spellings(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node(NAME, "Person"), node("The Tuner", "Person"))
    keep.merge(NAME, "The Tuner")
    keep.retract(source="doc")
    assert keep.erase(NAME).records == 2
    assert "Tuner" not in everything_in(keep)


def test_part_of_a_name_is_refused_with_what_bears_it(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node(NAME, "Person"))
    with pytest.raises(InputError, match=f"nothing of 'Quillon'.* e1 {NAME}"):
        keep.erase("Quillon")


def test_a_source_that_was_only_ever_blocked_is_erased(keep):
    run = block(keep, node(NAME, "Person", "leak.pdf"), *job("p1"))
    done = keep.erase(source="leak.pdf")
    assert (done.records, done.blocked, done.sources) == (0, 1, ("leak.pdf",))
    assert [trace for trace in ("Zabriskie", "leak.pdf", "Olaf") if trace in kept_batch(keep, run)] == ["Olaf"]
    with pytest.raises(InputError, match=r"the store holds nothing from 'leak\.pdf'"):
        keep.erase(source="leak.pdf")


QUERIES = {
    "an address as a parameter": ("SELECT ?x { ?x ?p $v }", {"v": "QZ@example.org"}, True),
    "an address in the text": ("SELECT ?x { ?x ?p <mailto:qz@example.org> }", {}, True),
    "a number in a list": ("SELECT ?x { ?x ?p $v }", {"v": [1, 44117]}, True),
    "a number in the text": ("SELECT ?x { ?x ?p 44117 }", {}, True),
    "a word that only it had": ("SELECT ?x { ?x ?p 'qzab' }", {}, True),
    "a key that another cites": ("SELECT ?x { ?x ?p $v }", {"v": "B7"}, True),
    "a value that another has": ("SELECT ?x { ?x ?p $v }", {"v": "Oslo"}, False),
    "another's address": ("SELECT ?x { ?x ?p $v }", {"v": "olaf@example.org"}, False),
    "a small number": ("SELECT ?x { ?x ?p ?y } LIMIT 10", {}, False),
}


@pytest.mark.parametrize("what", [{"entity": NAME}, {"source": "a"}], ids=["entity", "source"])
def test_the_audit_forgets_the_values_that_tell_who_it_was(tmp_path, what):
    staff = {"name": "Staff", "parents": ["Person"], "properties": [{"name": "badge", "key": True}]}
    keep = Keep(tmp_path, ontology=ONTOLOGY | {"types": [*ONTOLOGY["types"], staff]})
    own = {"email": "qz@example.org", "number": 44117, "login": "qzab", "badge": "B7", "city": "Oslo", "age": 10}
    others = {"email": "olaf@example.org", "city": "Oslo", "boss": "B7"}
    keep.feed(node(NAME, "Staff", "a", properties=own), node("Olaf Lund", "Staff", "b", properties=others))
    for query, parameters, _ in QUERIES.values():
        keep.run_query(query, parameters=parameters)
    assert keep.erase(**what).queries == 6
    erased = [(entry["query"], entry["parameters"]) == ("[erased]", {}) for entry in reversed(keep.query_audit())]
    assert dict(zip(QUERIES, erased, strict=True)) == {case: goes for case, (_, _, goes) in QUERIES.items()}


def test_its_address_is_blanked_like_its_name(tmp_path):
    keep = Keep(tmp_path)
    writer = node("Olaf Lund", "Person", "b", context="He wrote to qz@example.org.")
    keep.feed(node(NAME, "Person", "a", properties={"email": "qz@example.org"}), writer)
    keep.erase(NAME)
    assert "qz@" not in everything_in(keep)


def test_the_result_is_a_public_value(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node(NAME, "Person"))
    done = keep.erase(NAME)
    assert (type(done), "Erasure" in ontokeep.__all__) == (ontokeep.Erasure, True)
    with pytest.raises(AttributeError, match="immutable"):
        done.records = 0


@pytest.mark.parametrize("in_the_type", [False, True])
def test_a_name_goes_from_a_relation_that_waits(tmp_path, in_the_type):
    keep, people = Keep(tmp_path, ontology=None), [node(name, "Person") for name in ("Ola", "Kari", "Per")]
    said = {"relation": "met Ingrid Aasen with"}
    edges = [
        edge("Ola", said["relation"], other) if in_the_type else edge("Ola", "Relation", other, properties=said)
        for other in ("Kari", "Per")
    ]
    keep.feed(node("Ingrid Aasen", "Person"), *people, *edges)
    assert [group["name"] for group in keep.quarantine()] == ["MET_INGRID_AASEN_WITH"]
    keep.erase("Ingrid Aasen")
    assert "aasen" not in everything_in(keep).lower()


def test_a_phrase_goes_with_its_source(tmp_path):
    keep, people = Keep(tmp_path, ontology=None), ("Ola", "Kari", "Per")
    edges = [edge("Ola", "was treated for gout by", other, "clinic") for other in people[1:]]
    keep.feed(*(node(name, "Person", "clinic") for name in people), *edges)
    keep.erase(source="clinic")
    assert "gout" not in everything_in(keep).lower()


@pytest.mark.parametrize(
    ("name", "others", "left"),
    [
        ("Ngozi Adeyemi", [], "Treated by Dr. [erased]."),
        ("Ngozi Adeyemi", ["Tunde Adeyemi"], "Treated by Dr. Adeyemi."),
        ("Ngozi Baker", [], "Treated by Dr. Baker."),
    ],
)
def test_a_surname_goes_unless_it_may_mean_something_else(tmp_path, name, others, left):
    keep, said = Keep(tmp_path), f"Treated by Dr. {name.split()[-1]}."
    for source in ("ward", "clinic"):  # the second batch comes after the erasure
        people = [node(one, "Person", source) for one in (name, *others)]
        keep.feed(*people, node("Olaf Lund", "Person", source, context=said), edge(name, "KNOWS", "Olaf Lund", source))
        if source == "ward":
            keep.erase(name)
        assert set(re.findall(r"Treated by Dr\. [^.]+\.", everything_in(keep))) == {left}
