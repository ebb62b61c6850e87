"""Each check for mess fires, and keeps quiet on its near miss."""

from datetime import UTC, datetime, timedelta

import pytest

from ontokeep import health
from ontokeep.engine import publishing
from ontokeep.graph import reading
from tests.support import ONTOLOGY, Keep, edge, made_up, node, overwrite_ontology, things


def promoted(name, parent="Thing"):
    return {"name": name, "parents": [parent], "origin": "promoted"}


TWINS = {
    "a spelling": (["Organization", promoted("Organisation")], ["Organisation and Organization"]),
    "swapped letters": (["Company", promoted("Comapny", "Company")], ["Comapny and Company"]),
    "a filler": (["Company", promoted("CompanyEntity")], ["Company and CompanyEntity"]),
    "a declared plural": (["Person", "Persons"], ["Person and Persons"]),
    "two declared spellings": (["Organization", "Organisation"], []),
    "two roles": (["Employer", promoted("Employee")], []),
    "short words": (["Cat", promoted("Cut")], []),
    "numbers": (["Level1Cache", promoted("Level2Cache")], []),
    "declared disjoint": ([{"name": "Protein", "disjoint_with": ["Protean"]}, promoted("Protean")], []),
}


@pytest.mark.parametrize(("types", "expected"), TWINS.values(), ids=TWINS)
def test_near_twin_types(tmp_path, found, types, expected):
    keep = Keep(tmp_path, ontology=None)
    assert found(keep.health(keep.file({"types": types})), "near-twin-types") == expected


def test_a_waiting_type_can_be_a_twin(keep, found):
    keep.feed(node("Norvik", "organisation"))
    assert found(keep.health(), "near-twin-types") == ["Organisation and Organization"]


@pytest.mark.parametrize(("depth", "expected"), [(8, []), (9, ["T9 lies 9 levels below Thing"])])
def test_deep_tree(tmp_path, found, depth, expected):
    keep = Keep(tmp_path, ontology=None)
    chain = [promoted("T1"), *(promoted(f"T{n + 1}", f"T{n}") for n in range(1, depth))]
    assert found(keep.health(keep.file({"types": chain})), "deep-tree") == expected


def test_suspected_duplicates_last_until_they_are_answered(keep, found):
    keep.feed(node("Mercury", "Planet", "a"), node("Mercury", "Element", "b"))
    assert found(keep.health(), "suspected-duplicates") == [
        "Mercury (Element, e2) and Mercury (Planet, e1): only the types Element and Planet keep them apart (r1)"
    ]
    keep.reject("r1")
    assert found(keep.health(), "suspected-duplicates") == []


@pytest.mark.parametrize(("names", "expected"), [(12, 0), (13, 1)])
def test_an_oversized_merge_is_found_by_its_run_and_by_no_later_one(keep, found, names, expected):
    run = keep.feed(*things("Product", range(names), id="same"))
    assert len(found(run.health, "oversized-merge")) == len(found(keep.health(), "oversized-merge")) == expected
    assert all("has 13 names" in line for line in found(run.health, "oversized-merge"))
    assert found(keep.feed(node("Ida", "Person")).health, "oversized-merge") == []


def test_orphans(keep, found):
    people = things("Person", range(9))
    keep.feed(*people, *(edge(people[0]["name"], "KNOWS", one["name"]) for one in people[1:]), node("Mars", "Planet"))
    assert found(keep.health(), "orphans") == []
    run = keep.feed(node("Norvik", "Company"))
    assert found(run.health, "orphans") is None
    assert found(keep.health(), "orphans") == ["Mars (Planet, e10)", "Norvik (Company, e11)"]


def test_endpoint_violations_wait_or_were_let_in(keep, found):
    nodes = node("Ida", "Person"), node("Mars", "Planet"), node("Norvik", "Company")
    run = keep.feed(*nodes, edge("Ida", "WORKS_AT", "Mars"), edge("Norvik", "WORKS_AT", "Ida"))
    assert found(keep.health(), "endpoint-violations") == ["WORKS_AT from Person to Planet: 1 edge waiting"]
    narrowed = {**ONTOLOGY, "relations": [{"name": "WORKS_AT", "endpoints": [["Actor", "Charity"]]}]}
    overwrite_ontology(keep, narrowed, run)
    assert "WORKS_AT from Person to Company: 1 edge admitted" in found(keep.health(), "endpoint-violations")


WINDOWS = {
    "one after the other": (("2020", "2021"), []),
    "from the same day": (("2020", "2020"), ["Ida (Person, e1) ASSIGNED_TO Apollo from 2020, Zephyr from 2020"]),
    "undated": ((None, None), ["Ida (Person, e1) ASSIGNED_TO Apollo, Zephyr"]),
}


@pytest.mark.parametrize(("starts", "expected"), WINDOWS.values(), ids=WINDOWS)
def test_overlapping_windows(tmp_path, found, starts, expected):
    keep, projects = Keep(tmp_path), ("Apollo", "Zephyr")
    edges = [edge("Ida", "ASSIGNED_TO", name, valid_from=start) for name, start in zip(projects, starts, strict=True)]
    run = keep.feed(node("Ida", "Person"), *(node(name, "Project") for name in projects), *edges)
    assert found(run.health, "overlapping-windows") == found(keep.health(), "overlapping-windows") == expected


def test_of_a_symmetric_overlap_only_the_shared_end_offends(keep, found):
    people = [node(name, "Person") for name in ("Ida", "Omar", "Pavel")]
    keep.feed(*people, edge("Ida", "MARRIED_TO", "Omar"), edge("Pavel", "MARRIED_TO", "Omar"))
    assert found(keep.health(), "overlapping-windows") == ["Omar (Person, e2) MARRIED_TO Ida, Pavel"]


@pytest.mark.parametrize(
    ("days", "quarantine", "queue"),
    [(29, [], []), (31, ["3 records waiting for over 30 days"], ["1 item open for over 30 days"])],
)
def test_the_age_of_what_waits(keep, found, days, quarantine, queue):
    keep.feed(*things("Gadget", range(3)))
    with reading(keep._store) as view:
        later = datetime.now(UTC) + timedelta(days=days)
        report = health.judge(health.Subject(view.taxonomy, keep.settings.gate, view, now=later))
    assert (found(report, "old-quarantine"), found(report, "old-queue")) == (quarantine, queue)


def test_new_evidence_does_not_make_an_item_young_or_a_record_old(keep, found):
    keep.feed(*things("Gadget", range(3)))
    month_after_the_first = datetime.now(UTC) + timedelta(days=30)
    keep.feed(*things("Gadget", [3]))
    with reading(keep._store) as view:
        report = health.judge(health.Subject(view.taxonomy, keep.settings.gate, view, now=month_after_the_first))
    assert found(report, "old-quarantine") == ["3 records waiting for over 30 days"]
    assert found(report, "old-queue") == ["1 item open for over 30 days"]


SHARES = {
    "more of the same": (things("Person", range(20, 40)), []),
    "a few of another": (things("Product", range(20, 24)), []),
    "many of another": (
        things("Product", range(20, 40)),
        ["Person went from 100% to 50% of the entities", "Product went from 0% to 50% of the entities"],
    ),
}


@pytest.mark.parametrize(("batch", "expected"), SHARES.values(), ids=SHARES)
def test_type_shares(tmp_path, found, batch, expected):
    keep = Keep(tmp_path, gate={"least_regression": 10})
    assert found(keep.feed(*things("Person", range(20))).health, "type-shares") is None
    run = keep.feed(*batch)
    assert (run.status, found(run.health, "type-shares")) == ("published", expected)
    assert found(keep.health(), "type-shares") == expected


def test_deprecated_elements_in_the_store_and_in_a_run(tmp_path, place, found):
    schema = {
        "types": [{"name": "Person", "properties": ["fax", "phone"]}, "Guild", "Pager"],
        "relations": ["JOINED", "LEFT"],
    }
    keep = Keep(tmp_path, place, ontology=schema)
    ida = node("Ida", "Person", properties={"fax": 1, "phone": 2})
    keep.feed(ida, node("Norvik", "Guild"), edge("Ida", "JOINED", "Norvik"), edge("Ida", "LEFT", "Norvik"))
    for name in ("Guild", "Pager", "JOINED", "Person.fax"):
        keep.deprecate_element(name)
    assert found(keep.health(), "deprecated-in-use") == [
        "the property Person.fax has 1 use",
        "the relation JOINED has 1 use",
        "the type Guild has 1 use",
    ]
    assert found(keep.feed(node(made_up(1), "Pager")).health, "deprecated-in-use") == ["the type Pager has 1 use"]


def test_only_health_asks_for_drift_and_only_where_there_is_a_neo4j(tmp_path, found, monkeypatch):
    monkeypatch.setattr(publishing, "drift", lambda store, settings: ["e1 is missing"])
    keep = Keep(tmp_path)
    assert found(keep.feed(node("Ida", "Person")).health, "neo4j-drift") is None
    assert found(keep.health(), "neo4j-drift") is None
    watching = Keep(tmp_path, ontology=None, neo4j={"uri": "neo4j://neo4j.invalid"})
    assert found(watching.health(), "neo4j-drift") == ["e1 is missing"]
