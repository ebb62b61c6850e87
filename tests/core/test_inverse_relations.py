"""Two declared relations that are each other's inverse say one thing."""

import pytest

from ontokeep import write_schema
from tests.intent.world import at, select, step, triples
from tests.support import Keep, edge, node

RECORDS = [
    node("Ida", "Person"),
    node("Fram", "Ship"),
    node("Gjoa", "Ship"),
    edge("Ida", "servesOn", "Fram", valid_from="2001"),
    edge("Gjoa", "carries", "Ida", valid_from="2009"),
]
ONE_HISTORY = [("Ida", "servesOn", "Fram", "2001", "2009"), ("Ida", "servesOn", "Gjoa", "2009", None)]
APART = [("Gjoa", "carries", "Ida", "2009", None), ("Ida", "servesOn", "Fram", "2001", None)]
PREFIXES = "PREFIX : <urn:ontokeep:ontology#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> "
CARRIERS = PREFIXES + "SELECT ?ship WHERE { ?s :carries ?p . ?s rdfs:label ?ship } ORDER BY ?ship LIMIT 5"


def ontology(serves=None, carries=None):
    return {
        "types": ["Person", "Ship"],
        "relations": [
            {"name": "servesOn", "endpoints": [["Person", "Ship"]], "single_valued": True, **(serves or {})},
            {"name": "carries", "endpoints": [["Ship", "Person"]], **(carries or {})},
        ],
    }


BACK, FORTH = {"inverse": "carries"}, {"inverse": "servesOn"}


@pytest.fixture(params=[(BACK, FORTH), (BACK, None), (None, FORTH)], ids=["both say it", "one", "the other"])
def keep(tmp_path, request):
    keep = Keep(tmp_path, ontology=ontology(*request.param))
    keep.feed(*RECORDS)
    return keep


def test_an_edge_of_the_inverse_closes_the_earlier_fact(keep):
    assert keep.facts() == ONE_HISTORY


@pytest.mark.parametrize(("old", "new"), [("carries", "bears"), ("servesOn", "sailsOn")])
def test_the_two_stay_one_through_a_rename(keep, old, new):
    keep.rename_element(old, new)
    assert keep.facts() == [tuple(new if part == old else part for part in fact) for fact in ONE_HISTORY]
    assert "ok:undefined" not in write_schema(keep.ontology(), "owl").text


def test_every_query_finds_the_facts_under_the_other_name(keep):
    assert [row["ship"] for row in select(triples(keep), CARRIERS)] == ["Gjoa"]
    corrected = keep.guard().check("MATCH (s:Ship)-[:carries]->(p) RETURN s.name LIMIT 5").corrected
    assert corrected == "MATCH (s:Ship)<-[:servesOn]-(p) RETURN s.name LIMIT 5"
    assert keep.guard().check(CARRIERS).corrected == CARRIERS.replace(":carries", "^:servesOn")
    asked = {"start": at("a", "Ship"), "traverse": [step("carries", "b", "Person")], "at": "2005"}
    asked["return"] = [{"alias": "a", "property": "name", "as_name": "ship"}]
    assert keep.run_intent(asked).rows == [{"ship": "Fram"}]


def test_a_fact_said_both_ways_is_one(tmp_path):
    keep = Keep(tmp_path, ontology=ontology(BACK | {"single_valued": False}, FORTH))
    keep.feed(*RECORDS[:2], edge("Ida", "servesOn", "Fram"), edge("Fram", "carries", "Ida"))
    assert keep.facts() == [("Fram", "carries", "Ida", None, None)]


def test_relations_with_rules_of_their_own_keep_their_facts(tmp_path):
    keep = Keep(tmp_path, ontology=ontology(BACK, FORTH | {"single_valued": True}))
    keep.feed(*RECORDS)
    assert keep.facts() == APART
    assert [row["ship"] for row in select(triples(keep), CARRIERS)] == ["Fram", "Gjoa"]


def test_the_facts_follow_the_ontology(tmp_path):
    keep = Keep(tmp_path, ontology=ontology())
    keep.feed(*RECORDS)
    for new, facts in ((ontology(BACK, FORTH), ONE_HISTORY), (ontology(), APART)):
        keep.import_schemas(keep.file(new, "seed.json"))
        assert keep.facts() == facts
