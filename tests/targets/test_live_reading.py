"""Reading the graph and the schema of a real Neo4j."""

import pytest

from ontokeep import converters, readers
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import Ontology
from tests.support import Keep
from tests.targets.samples import careers

pytestmark = pytest.mark.slow

# Each writer's graph of "Ida works at Norvik", with the relation that is read and the nodes and edges skipped.
WRITERS = {
    "plain": ("CREATE (:Person {name: 'Ida'})-[:WORKS_AT]->(:Company {name: 'Norvik'})", "WORKS_AT", (0, 0)),
    "LangChain": (
        """CREATE (a:__Entity__:Person {id: 'Ida'})-[:WORKS_AT]->(b:__Entity__:Company {id: 'Norvik'}),
        (a)<-[:MENTIONS]-(:Document {id: 'c1', text: 'Ida works at Norvik.'})-[:MENTIONS]->(b)""",
        "WORKS_AT",
        (1, 2),
    ),
    "neo4j-graphrag": (
        """CREATE (a:__KGBuilder__:__Entity__:Person {name: 'Ida', embedding: [0.1, 0.2]})
        -[:WORKS_AT]->(b:__KGBuilder__:__Entity__:Company {name: 'Norvik'}),
        (a)-[:FROM_CHUNK]->(c:__KGBuilder__:Chunk {text: 'Ida works.', index: 0})<-[:FROM_CHUNK]-(b),
        (c)-[:FROM_DOCUMENT]->(:__KGBuilder__:Document {path: 'a.pdf'})""",
        "WORKS_AT",
        (2, 3),
    ),
    "LLM Graph Builder": (
        """CREATE (a:__Entity__:Person {id: 'Ida'})-[:WORKS_AT]->(b:__Entity__:Company {id: 'Norvik'}),
        (a)<-[:HAS_ENTITY]-(c:Chunk {id: 'c1', text: 'Ida works.'})-[:PART_OF]->(:Document {fileName: 'a.pdf'}),
        (b)-[:IN_COMMUNITY]->(:__Community__ {id: '0-1'})""",
        "WORKS_AT",
        (3, 3),
    ),
    "Graphiti": (
        """CREATE (a:Entity:Person {uuid: 'u1', group_id: '', name: 'Ida', created_at: datetime()})
        -[:RELATES_TO {name: 'WORKS_AT', uuid: 'u3', group_id: '', valid_at: datetime('2020-06-01T02:00+02:00')}]->
        (:Entity:Company {uuid: 'u2', group_id: '', name: 'Norvik', name_embedding: [0.1, 0.2]}),
        (:Episodic {uuid: 'u4', group_id: '', name: 'chat'})-[:MENTIONS]->(a)""",
        "WORKS_AT",
        (1, 1),
    ),
    "LightRAG": (
        """CREATE (:base:Person {entity_id: 'Ida', entity_type: 'Person', source_id: 'c1'})
        -[:DIRECTED {source_id: 'c1'}]->(:base:Company {entity_id: 'Norvik', entity_type: 'Company'})""",
        "",
        (0, 0),
    ),
}


@pytest.mark.parametrize(("graph", "relation", "skipped"), WRITERS.values(), ids=WRITERS)
def test_each_writers_bookkeeping_is_skipped(neo4j, graph, relation, skipped):
    neo4j.run(graph)
    batch = readers.read([neo4j.uri])
    assert sorted((n.name, n.types, n.properties) for n in batch.nodes) == [
        ("Ida", ("Person",), None),
        ("Norvik", ("Company",), None),
    ]
    assert [(e.tail, e.type, e.head, e.properties) for e in batch.edges] == [("Ida", relation, "Norvik", None)]
    assert batch.edges[0].valid_from == ("2020-06-01T00:00:00Z" if "valid_at" in graph else None)
    assert (batch.skipped_nodes, batch.skipped_edges) == skipped


def test_values_arrive_as_json_and_what_we_published_is_skipped(tmp_path, neo4j):
    keep = Keep(tmp_path)
    careers(keep)
    keep.publish(neo4j.uri)
    neo4j.run("""MATCH (ida:Person) CREATE (ida)<-[:SERVES]-(:Shop {name: 'Kiosk', since: date('2020-06-30'),
        at: point({latitude: 1.5, longitude: 2}), open: duration('PT8H'), tags: ['a', 'b']})""")
    (totals,) = neo4j.run("RETURN COUNT { () } AS nodes, COUNT { ()-->() } AS edges")

    batch = readers.read([neo4j.uri.replace("bolt:", "neo4j:")])
    assert [node.properties for node in batch.nodes] == [
        {"at": {"latitude": 1.5, "longitude": 2.0}, "open": "PT8H", "since": "2020-06-30", "tags": ["a", "b"]}
    ]
    assert (batch.edges, batch.skipped_nodes, batch.skipped_edges) == ([], totals["nodes"] - 1, totals["edges"])
    assert [each.name for each in converters.read_schema(neo4j.uri).ontology.types] == ["Shop"]


def test_an_empty_database_is_refused(neo4j):
    with pytest.raises(InputError, match="is empty"):
        readers.read([neo4j.uri])
    with pytest.raises(InputError, match="holds no node"):
        converters.read_schema(neo4j.uri)


def test_one_rare_edge_among_thousands_is_found_and_no_pattern_is_invented(neo4j):
    neo4j.run("""
        CREATE (city:City {name: 'Oslo'})-[:LOCATED_IN]->(:Country {name: 'Norway', codes: ['NO']})
        FOREACH (n IN range(1, 4500) | CREATE (:Firm {name: 'F' + n, staff: n, code: n})-[:LOCATED_IN]->(city))
        CREATE (:Firm:Bank {name: 'Rare', staff: 0.5, code: 'x'})-[:SUED {on: date('2020-01-02')}]->(city)
    """)
    neo4j.run("CREATE CONSTRAINT FOR (n:Country) REQUIRE n.name IS UNIQUE")
    ontology = converters.read_schema(neo4j.uri).ontology

    assert {relation.name: relation.endpoints for relation in ontology.relations} == {
        "LOCATED_IN": (("City", "Country"), ("Firm", "City")),
        "SUED": (("Bank", "City"), ("Firm", "City")),
    }
    found = {
        f"{owner.name}.{own.name}": (own.datatype, own.many, own.key)
        for owner in (*ontology.types, *ontology.relations)
        for own in owner.properties
    }
    assert [found[name] for name in ("Firm.staff", "Firm.code", "Country.codes", "Country.name", "SUED.on")] == [
        ("float", False, False), ("any", False, False), ("string", True, False), ("string", False, True),
        ("date", False, False),
    ]  # fmt: skip
    batch = readers.read([neo4j.uri])
    assert (len(batch.nodes), len(batch.edges)) == (4503, 4502)
    assert [(edge.tail, edge.head) for edge in batch.edges if edge.type == "SUED"] == [("Rare", "Oslo")]


def test_the_written_constraints_run_and_read_back(neo4j):
    key = [{"name": "tax `id", "key": True}]
    ontology = Ontology.model_validate({
        "types": [{"name": "Legal `Body", "properties": key}, {"name": "Firm", "parents": "Legal `Body"}],
        "relations": [{"name": "PAID", "properties": key}],
    })  # fmt: skip
    for statement in converters.write_schema(ontology, "neo4j-constraints").text.splitlines():
        neo4j.run(statement)
    neo4j.run("CREATE (:Firm {`tax ``id`: 1})")
    with pytest.raises(Exception, match="already exists"):
        neo4j.run("CREATE (:Firm {`tax ``id`: 1})")
    read = converters.read_schema(neo4j.uri).ontology
    keys = [(owner.name, own.name) for owner in (*read.types, *read.relations) for own in owner.properties if own.key]
    assert keys == [("Firm", "tax `id"), ("Legal `Body", "tax `id"), ("PAID", "tax `id")]
