"""APOC, neo4j-graphrag and neo4j-admin CSV, and the bookkeeping that they share."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontokeep.model.records import content
from ontokeep.readers import ReadOptions, read


def node(key, labels="", /, **properties):
    return {"type": "node", "id": str(key), "labels": labels.split(), "properties": properties}


def rel(start, label, end, /, **properties):
    ends = {"start": {"id": str(start)}, "end": {"id": str(end)}}
    return {"type": "relationship", "id": "0", "label": label, "properties": properties, **ends}


NODES = [node(0, "Actor Person", name="Ida"), node(1, "Movie", title="Dune")]
RELS = [rel(0, "ACTED_IN", 1)]
LAYOUTS = {
    "lines": (*NODES, *RELS),
    "array": NODES + RELS,
    "lists": {"nodes": NODES, "rels": RELS},
    "lists, an element a line": json.dumps({"nodes": NODES, "rels": RELS})
    .replace('{"type"', '\n{"type"')
    .replace("}]", "}\n]"),
    "maps": {"nodes": {n["id"]: n for n in NODES}, "rels": {"0": RELS[0]}},
    "only relationships": (RELS[0] | {"start": NODES[0], "end": NODES[1]},),
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_apoc_layouts(load, outline, content):
    batch = load(content)
    assert outline(batch) == ([("Dune", "Movie"), ("Ida", "Actor", "Person")], [("Ida", "ACTED_IN", "Dune")])
    assert (batch.files, batch.malformed) == ([("input", "apoc")], [])


GRAPHITI = {"uuid": "u", "group_id": ""}
WRITERS = {
    "LangChain": (
        [node(0, "Person __Entity__", id="Ida"), node(1, "Document", id="c", text="T", source="a.pdf"),
         rel(1, "MENTIONS", 0)],
        (1, 1),
    ),
    "LangChain without its marker": (
        [node(0, "Person", id="Ida"), node(1, "Document", id="0f" * 16, text="T", source="a.pdf"),
         rel(1, "MENTIONS", 0)],
        (1, 1),
    ),
    "neo4j-graphrag": (
        [node(0, "Person __Entity__ __KGBuilder__", name="Ida", chunk_index=1),
         node(1, "Chunk __KGBuilder__", text="T"),
         node(2, "Document __KGBuilder__", path="a.pdf"), rel(0, "FROM_CHUNK", 1), rel(1, "FROM_DOCUMENT", 2)],
        (2, 2),
    ),
    "LLM Graph Builder": (
        [node(0, "Person __Entity__", id="Ida", embedding=[0.1]), node(1, "Chunk", id="c"), node(3, "__Community__"),
         node(2, "Document", fileName="a.pdf"), node(4, "Session", id="s"), rel(1, "HAS_ENTITY", 0),
         rel(1, "PART_OF", 2), rel(2, "FIRST_CHUNK", 1), rel(1, "SIMILAR", 1), rel(0, "IN_COMMUNITY", 3)],
        (4, 5),
    ),
    "Graphiti": (
        [node(0, "Entity Person", name="Ida", **GRAPHITI), node(1, "Episodic", name="a.pdf", source="text", **GRAPHITI),
         node(2, "Community", name="C", **GRAPHITI), rel(1, "MENTIONS", 0), rel(2, "HAS_MEMBER", 0)],
        (2, 2),
    ),
    "LightRAG": ([node(0, "base", entity_id="Ida", entity_type="Person", file_path="a.pdf", source_id="c")], (0, 0)),
}  # fmt: skip


@pytest.mark.parametrize(("elements", "skipped"), WRITERS.values(), ids=WRITERS)
def test_bookkeeping_is_counted_and_becomes_provenance(load, outline, elements, skipped):
    batch = load(elements)
    assert outline(batch) == ([("Ida", "Person")], [])
    assert (batch.skipped_nodes, batch.skipped_edges) == skipped
    (ida,) = batch.nodes
    assert (ida.source, ida.anonymous, ida.properties, len(ida.chunks)) == ("a.pdf", False, None, 1)


@pytest.mark.parametrize("marker", ["", "__Entity__"])
def test_the_same_words_are_data_in_a_domain(load, marker):
    labels = ["Document", "Chunk", "Community", "Session", "Person"]
    nodes = [node(at, f"{label} {marker}", name=label, text="T") for at, label in enumerate(labels)]
    batch = load([*nodes, rel(0, "MENTIONS", 4), rel(1, "PART_OF", 0), rel(2, "HAS_MEMBER", 4)])
    assert (len(batch.nodes), len(batch.edges), batch.skipped_nodes, batch.skipped_edges) == (5, 3, 0, 0)


def test_the_real_relation_of_graphiti_and_lightrag(load):
    said = {"name": "KNOWS", "fact": "They met.", "valid_at": "2020-03-01T00:00:00Z", "invalid_at": "2021", "uuid": "r"}
    (edge,) = load([node(0, "Entity", name="Ida", **GRAPHITI), rel(0, "RELATES_TO", 0, **said)]).edges
    assert (edge.type, edge.context, edge.valid_to, edge.properties) == ("KNOWS", "They met.", "2021", None)
    (edge,) = load([node(0, "base", entity_id="Ida", entity_type="person"), rel(0, "DIRECTED", 0)]).edges
    assert (edge.type, edge.undirected) == ("", True)
    (edge,) = load([node(0, "Person", name="Ida"), rel(0, "DIRECTED", 0)]).edges
    assert (edge.type, edge.undirected) == ("DIRECTED", False)


@settings(derandomize=True, deadline=None, database=None, max_examples=30, suppress_health_check=list(HealthCheck))
@given(st.permutations(range(6)), st.permutations(range(10)))
def test_another_export_of_one_graph_gives_the_same_records(load, ids, order):
    def graph(a, b, c, d, e, f):
        return [
            node(a, "Person", name="Ida"), node(b, "Person", name="Ida"), node(c, "City", name="Oslo"),
            node(d, "City", name="Ida #2"), node(e, "Visit"), node(f, "Visit"),
            rel(a, "MADE", e), rel(b, "MADE", f), rel(e, "TO", c), rel(f, "TO", d),
        ]  # fmt: skip

    first, again = load(graph(*range(6))), load([graph(*ids)[at] for at in order])
    assert list(map(content, first.nodes + first.edges)) == list(map(content, again.nodes + again.edges))
    assert len({node.id for node in first.nodes}) == 6


def test_neo4j_graphrag(load, outline):
    nodes = [
        {"id": "c", "label": "Chunk", "properties": {"text": "T", "index": 0}},
        {"id": "d", "label": "Document", "properties": {"path": "a.pdf"}},
        {"id": "c:0", "label": "Person", "properties": {"name": "Ida"}},
        {"id": "c:1", "label": "Document", "properties": {"title": "The Will"}},
    ]
    triples = [
        ("c", "FROM_DOCUMENT", "d"),
        ("c:0", "FROM_CHUNK", "c"),
        ("c:1", "FROM_CHUNK", "c"),
        ("c:0", "SIGNED", "c:1"),
    ]
    links = [{"start_node_id": start, "type": name, "end_node_id": end} for start, name, end in triples]
    batch = load({"nodes": nodes, "relationships": links})
    assert outline(batch) == ([("Ida", "Person"), ("The Will", "Document")], [("Ida", "SIGNED", "The Will")])
    assert (batch.files, batch.edges[0].source, batch.skipped_edges) == ([("input", "neo4j-graphrag")], "a.pdf", 3)


def test_neo4j_csv_with_spaces_options_and_headers_of_their_own(tmp_path, write, outline):
    write(
        "nodes/people.csv", ":ID(P){id-type:long, label:Person},name,born:int,tags:string[],:IGNORE\n1,Ida,1970,a;b,x\n"
    )
    write("nodes/movies-header.csv", ":ID(M),title,:LABEL\n")
    write("nodes/movies-part1.csv", "1,Dune,Movie;Sequel;__Entity__\n")
    write("rels/roles_header.csv", ":START_ID(P)\t:END_ID(M)\t:TYPE\n")
    write("rels/roles.csv", "1\t1\tACTED_IN\n1\t9\tACTED_IN\n")
    batch = read([tmp_path])
    edges = [("Ida", "ACTED_IN", "Dune"), ("Ida", "ACTED_IN", "M:9")]
    assert outline(batch) == ([("Dune", "Movie", "Sequel"), ("Ida", "Person")], edges)
    assert batch.nodes[1].properties == {"born": 1970, "tags": ["a", "b"]}
    assert (len({record.source for record in batch.nodes + batch.edges}), batch.warnings) == (1, [])


def test_a_constant_placeholder_suggests_the_map_that_mends_it(tmp_path, write, outline):
    write("n.csv", "name:ID,type,:LABEL\nIda,person,Node\nOslo,city,Node\n")
    write("e.csv", ":START_ID,:END_ID,relation,:TYPE\nIda,Oslo,born in,Relation\nIda,Olaf,knows,Relation\n")
    batch = read([tmp_path])
    assert [line.rpartition("try ")[2] for line in batch.warnings] == ["--map type=type"]
    assert sorted(edge.phrase for edge in batch.edges) == ["born in", "knows"]
    batch = read([tmp_path], ReadOptions(mapping={"type": "type", "relation": "relation"}))
    edges = [("Ida", "knows", "Olaf"), ("Ida", "born in", "Oslo")]
    assert outline(batch) == ([("Ida", "person"), ("Olaf",), ("Oslo", "city")], edges)
    assert (batch.warnings, batch.nodes[0].properties) == ([], None)


def test_the_sagas_and_reference_times_of_graphiti_are_bookkeeping(load):
    ida, saga = node(7, "Entity", name="Ida", **GRAPHITI), node(1, "Saga", name="Chats", **GRAPHITI)
    batch = load(
        [ida, saga, node(2, "Saga", name="Njal"), rel(7, "RELATES_TO", 7, name="KNOWS", reference_time="2020")]
    )
    assert [(one.name, one.native_key) for one in batch.nodes] == [("Ida", "7"), ("Njal", "2")]
    assert (batch.skipped_nodes, batch.edges[0].properties, batch.edges[0].native_key) == (1, None, "0")
