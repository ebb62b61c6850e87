"""Subproperties, transitivity and equivalence, in SPARQL, in an Intent and in Neo4j."""

import pytest

from tests.intent.world import at, select, step, triples
from tests.support import Keep, edge, node

ONTOLOGY = {
    "types": [{"name": "Person", "properties": ["name"]}, "Firm", {"name": "Business", "equivalent_to": "Firm"}],
    "relations": [
        {"name": "worksFor", "endpoints": [["Person", "Firm"]]},
        {"name": "ceoOf", "endpoints": [["Person", "Firm"]], "subproperty_of": "worksFor"},
        {"name": "partOf", "endpoints": [["Firm", "Firm"]], "transitive": True},
    ],
}
RECORDS = [
    *(node(name, "Person") for name in ("Ida", "Olaf", "Wei")),
    *(node(name, "Firm") for name in ("Kestrel", "Zephyr")),
    node("Norvik", "Business"),
    edge("Ida", "ceoOf", "Norvik"),
    edge("Olaf", "worksFor", "Norvik"),
    edge("Wei", "ceoOf", "Kestrel", valid_from="2010", valid_to="2012"),
    edge("Norvik", "partOf", "Kestrel"),
    edge("Kestrel", "partOf", "Zephyr"),
]


def intent(kind, relation, **more):
    pattern = {"start": at("a", kind), "traverse": [step(relation, "b", "Firm")]}
    return pattern | {"return": [{"alias": "a", "property": "name", "as_name": "who"}], **more}


INTENTS = {
    "subproperty": (intent("Person", "worksFor"), ["Ida", "Olaf"]),
    "not upwards": (intent("Person", "ceoOf"), ["Ida"]),
    "in the past": (intent("Person", "worksFor", at="2011"), ["Ida", "Olaf", "Wei"]),
    "transitive": (intent("Firm", "partOf"), ["Kestrel", "Norvik", "Norvik"]),
}


@pytest.fixture
def keep(tmp_path):
    keep = Keep(tmp_path, ontology=ONTOLOGY)
    keep.feed(*RECORDS)
    return keep


def test_plain_sparql(keep):
    query = """PREFIX : <urn:ontokeep:ontology#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
        SELECT ?who WHERE { ?a :worksFor [ a :Firm ] ; rdfs:label ?who } ORDER BY ?who"""
    assert [row["who"] for row in select(triples(keep), query)] == ["Ida", "Olaf"]


@pytest.mark.parametrize(("asked", "names"), INTENTS.values(), ids=INTENTS)
def test_an_intent(keep, asked, names):
    assert sorted(row["who"] for row in keep.run_intent(asked).rows) == names


def test_cypher_for_another_graph_names_the_subproperties(keep):
    compiled = keep.compile_intent(INTENTS["subproperty"][0], ontology=keep.file(ONTOLOGY))
    assert ":worksFor|ceoOf]" in compiled.query


@pytest.mark.slow
def test_neo4j_follows_a_change_of_the_ontology(keep, neo4j):
    def workers():
        keep.publish(neo4j.uri)
        assert keep.verify(neo4j.uri) == []
        return [row["a.name"] for row in neo4j.run("MATCH (a)-[:worksFor]->(:Firm) RETURN a.name ORDER BY a.name")]

    assert workers() == ["Ida", "Olaf"]
    for asked, names in INTENTS.values():
        compiled = keep.compile_intent(asked, language="cypher")
        assert sorted(row["who"] for row in neo4j.run(compiled.query, **compiled.to_json()["params"])) == names
    apart = [{key: value for key, value in one.items() if key != "subproperty_of"} for one in ONTOLOGY["relations"]]
    keep.import_schemas(keep.file(ONTOLOGY | {"relations": apart}, "seed.json"))
    assert workers() == ["Olaf"]
