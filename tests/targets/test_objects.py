"""`ingest` and `govern` on the real objects of each library."""

import asyncio
import copy

import networkx
import pandas
import pytest

from ontokeep import InputError, RefusedError
from tests.support import Keep, edge, node

NODES = [("Norvik Limited", "company"), ("Norvik Ltd.", "Company"), ("Ida Brandt", "person"), ("X1", "Gadget")]
EDGES = [
    ("Ida Brandt", "works at", "Norvik Ltd."),
    ("Norvik Limited", "ADVISES", "Ida Brandt"),
    ("Ida Brandt", "OWNS", "X1"),
]
GOVERNED = (
    [("Ida Brandt", "Person"), ("Norvik Limited", "Company")],
    [("Ida Brandt", "ADVISES", "Norvik Limited"), ("Ida Brandt", "WORKS_AT", "Norvik Limited")],
)


def dicts():
    def read(records):
        names = {one["id"]: one["name"] for one in records if one["kind"] == "node"}
        links = [(names[one["from"]], one["type"], names[one["to"]]) for one in records if one["kind"] == "edge"]
        return {(one["name"], one["type"]) for one in records if one["kind"] == "node"}, links

    return [*(node(*one) for one in NODES), *(edge(*one) for one in EDGES)], read


def langchain():
    from langchain_community.graphs.graph_document import GraphDocument, Node, Relationship
    from langchain_core.documents import Document

    def read(documents):
        (document,) = documents
        assert document.source.page_content == "A text"
        links = [(one.source.id, one.type, one.target.id) for one in document.relationships]
        return [(one.id, one.type) for one in document.nodes], links

    nodes = {name: Node(id=name, type=kind) for name, kind in NODES}
    links = [Relationship(source=nodes[a], type=kind, target=nodes[b]) for a, kind, b in EDGES]
    return [GraphDocument(nodes=[*nodes.values()], relationships=links, source=Document("A text"))], read


def neo4j_graphrag():
    from neo4j_graphrag.components.types import Neo4jGraph, Neo4jNode, Neo4jRelationship

    def read(graph):
        names = {one.id: one.properties.get("name") for one in graph.nodes}
        links = [(names[one.start_node_id], one.type, names[one.end_node_id]) for one in graph.relationships]
        assert {tail for tail, kind, _ in links if kind == "FROM_CHUNK"} == set(names.values()) - {None}
        assert graph.nodes[-1].embedding_properties == {"embedding": [0.5]}
        return [(names[one.id], one.label) for one in graph.nodes[:-1]], [one for one in links if one[2]]

    nodes = [Neo4jNode(id=f"n {name}", label=kind, properties={"name": name}) for name, kind in NODES]
    chunk = Neo4jNode(id="n c", label="Chunk", properties={"text": "A"}, embedding_properties={"embedding": [0.5]})
    links = [*EDGES, *((name, "FROM_CHUNK", "c") for name, _ in NODES)]
    links = [Neo4jRelationship(start_node_id=f"n {a}", type=kind, end_node_id=f"n {b}") for a, kind, b in links]
    return Neo4jGraph(nodes=[*nodes, chunk], relationships=links), read


def llama_index():
    from llama_index.core.graph_stores.types import EntityNode, Relation

    def read(items):
        links = [(one.source_id, one.label, one.target_id) for one in items if isinstance(one, Relation)]
        return [(one.name, one.label) for one in items if isinstance(one, EntityNode)], links

    links = [Relation(source_id=a, label=kind, target_id=b) for a, kind, b in EDGES]
    return [*(EntityNode(name=name, label=kind) for name, kind in NODES), *links], read


def llama_index_texts():
    from llama_index.core.schema import TextNode

    items, read = llama_index()
    text = TextNode(text="A text", metadata={"nodes": items[:4], "relations": items[4:], "file_name": "a.txt"})
    return [text], lambda texts: read(texts[0].metadata["nodes"] + texts[0].metadata["relations"])


def graph():
    def read(found):
        links = [(found.nodes[a]["name"], kind, found.nodes[b]["name"]) for a, b, kind in found.edges(data="relation")]
        return [(one["name"], one["type"]) for _, one in found.nodes(data=True)], links

    made = networkx.MultiDiGraph()
    made.add_nodes_from((name, {"type": kind}) for name, kind in NODES)
    made.add_edges_from((a, b, {"relation": kind}) for a, kind, b in EDGES)
    return made, read


def frame():
    def read(found):
        assert list(found["page"]) == [0, 1]
        nodes = {pair for end in ("head", "tail") for pair in zip(found[end], found[f"{end}_type"], strict=True)}
        return nodes, list(zip(found["head"], found["relation"], found["tail"], strict=True))

    rows = [(a, dict(NODES)[a], kind, b, dict(NODES)[b], page) for page, (a, kind, b) in enumerate(EDGES)]
    return pandas.DataFrame(rows, columns=["head", "head_type", "relation", "tail", "tail_type", "page"]), read


def shown(given):
    return repr(networkx.node_link_data(given) if isinstance(given, networkx.Graph) else given)


KINDS = [dicts, langchain, neo4j_graphrag, llama_index, llama_index_texts, graph, frame]


@pytest.fixture
def keep(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node("Norvik Limited", "Company", "earlier"))
    return keep


@pytest.mark.parametrize("kind", KINDS)
def test_objects_are_ingested(keep, kind):
    keep.ingest(kind()[0])
    assert keep.groups() == [["Ida Brandt"], ["Norvik Limited", "Norvik Ltd."]]
    assert [fact[1] for fact in keep.facts()] == ["ADVISES", "WORKS_AT"]


@pytest.mark.parametrize("kind", KINDS)
def test_governed_objects_are_of_the_same_kind_and_the_given_ones_stay(keep, kind):
    given, read = kind()
    before, governed = copy.deepcopy(given), keep.govern(given)
    assert type(governed) is type(given)
    assert tuple(map(sorted, read(governed))) == GOVERNED
    assert shown(given) == shown(before)
    assert [reason for reason, part in keep.waiting() if part == "node"] == ["unknown-type"]


def test_a_runnable_and_a_component_govern_inside_their_pipelines(keep):
    from langchain_core.runnables import RunnableLambda
    from neo4j_graphrag.experimental.pipeline import Pipeline

    documents, read = langchain()
    assert tuple(map(sorted, (keep.as_runnable() | RunnableLambda(read)).invoke(documents))) == GOVERNED
    (given, read), pipeline = neo4j_graphrag(), Pipeline()
    pipeline.add_component(keep.as_component(), "govern")
    result = asyncio.run(pipeline.run({"govern": {"graph": given.model_dump()}})).result["govern"]
    assert tuple(map(sorted, read(type(given).model_validate(result)))) == GOVERNED


def test_llama_indexs_saved_graph_is_read_without_its_chunks(keep, tmp_path):
    from llama_index.core.graph_stores import SimplePropertyGraphStore
    from llama_index.core.schema import TextNode

    (items, _), store = llama_index(), SimplePropertyGraphStore()
    for item in items:
        item.properties = {"triplet_source_id": "c1", "file_name": "a.txt", "born": "1970"}
    store.upsert_llama_nodes([TextNode(id_="c1", text="A text", metadata={"file_name": "a.txt"})])
    store.upsert_nodes(items[:4])
    store.upsert_relations(items[4:])
    store.persist(str(tmp_path / "property_graph_store.json"))
    keep.ingest(tmp_path / "property_graph_store.json")
    assert keep.groups() == [["Ida Brandt"], ["Norvik Limited", "Norvik Ltd."]]
    assert (len(keep.facts()), keep.entity("Ida Brandt")["properties"]) == (2, {"born": "1970"})


def test_a_run_that_fails_its_gate_gives_nothing_back(keep, tmp_path):
    keep.feed(node("Ida Brandt", "Person"), node("Ole Sunde", "Person"))
    settings = {"gate": {"least_regression": 1}, "resolution": {"aliases": [["Ida Brandt", "Ole Sunde"]]}}
    with pytest.raises(RefusedError, match="failed its gate"):
        Keep(tmp_path, None, None, **settings).govern([node("Ole Sunde", "Person", "new")])


def test_other_objects_are_refused_by_name(keep):
    with pytest.raises(InputError, match="a float is no input"):
        keep.ingest([1.5])
    with pytest.raises(InputError, match="cannot be governed in one call"):
        keep.govern([dicts()[0], graph()[0]])
    assert keep.govern([]) == []


def test_what_waits_or_was_erased_is_not_given_back(keep):
    keep.feed(node("Ole Sunde", "Person"))
    keep.erase("Ole Sunde")
    said = {"context": "run by Ole Sunde", "properties": {"founded": "banana"}}
    given = [node("Ole Sunde", "Person"), node(" ", "Person"), node("Acme", ["Company", "Charity"], **said)]
    (acme,) = keep.govern([*given, edge("Ole Sunde", "WORKS_AT", "Acme")])
    assert (acme["context"], list(acme["properties"])) == ("run by [erased]", ["ontokeep_id"])
    assert sorted(acme["type"]) == ["Charity", "Company"]


def test_an_erased_name_is_not_given_back_in_an_edges_phrase(keep):
    keep.feed(node("Ole Sunde", "Person"))
    keep.erase("Ole Sunde")
    given = [node("Ida", "Person"), node("Acme", "Company"), edge("Ida", "replaced Ole Sunde at", "Acme")]
    assert "Sunde" not in str(keep.govern(given))


def test_an_edge_that_tells_of_an_erased_name_of_one_word_is_given_back(keep):
    given = [node("Zoltana", "Person", "a"), node("Ida", "Person", "a"), node("Acme", "Company", "a")]
    keep.feed(*given)
    keep.erase("Zoltana")
    found = keep.govern([*given, edge("Ida", "WORKS_AT", "Acme", "a", context="Zoltana hired her.")])
    assert [(one["from"], one["to"]) for one in found if one["kind"] == "edge"] == [("Ida", "Acme")]


def test_a_simple_graph_loses_no_description_and_no_relation(keep):
    given = networkx.DiGraph()
    given.add_nodes_from((name, {"type": kind, "description": f"On {name}"}) for name, kind in NODES[:3])
    given.add_edge("Ida Brandt", "Norvik Limited", type="WORKS_AT")
    given.add_edge("Ida Brandt", "Norvik Ltd.", type="ADVISES")
    found = keep.govern(given)
    assert found.nodes["Norvik Limited"]["description"] == "On Norvik Limited\nOn Norvik Ltd."
    assert found.edges["Ida Brandt", "Norvik Limited"] == {"type": "WORKS_AT", "parallel": [{"type": "ADVISES"}]}


@pytest.mark.parametrize("dry_run", [False, True])
def test_with_no_declared_ontology_the_first_call_gives_back_new_properties(tmp_path, dry_run):
    given = node("Norvik", "Company", properties={"staff": 12})
    (found,) = Keep(tmp_path, ontology=None).govern([given], dry_run=dry_run)
    assert found["properties"] == {"staff": 12, "ontokeep_id": "e1"}


@pytest.mark.parametrize("blank", [None, "", []])
def test_a_blank_does_not_hide_the_value_of_a_node_that_merges_in(tmp_path, blank):
    given = networkx.Graph()
    given.add_node("Norvik Limited", type="Company", city=blank, note=blank, staff=0)
    given.add_node("Norvik Ltd.", type="Company", city="Oslo", staff=0)
    ((_, found),) = Keep(tmp_path, ontology=None).govern(given).nodes(data=True)
    assert (found["city"], found["note"], found["staff"]) == ("Oslo", blank, 0)


def test_a_multigraph_keeps_its_keys_and_a_merge_makes_no_loop(keep):
    given = networkx.MultiDiGraph()
    given.add_node((0, 1), name="Ida Brandt", type="Person")
    given.add_nodes_from((key, {"name": "Norvik Limited", "type": "Company", "source": key}) for key in "ab")
    given.add_edge((0, 1), "a", "job", type="WORKS_AT")
    given.add_edge((0, 1), "b", "job", type="ADVISES", source="b")
    given.add_edge("a", "b")
    found = list(keep.govern(given).edges(keys=True, data="type"))
    assert found == [((0, 1), "a", "job", "WORKS_AT"), ((0, 1), "a", 1, "ADVISES")]


def test_a_text_in_which_the_extractor_found_nothing_passes_through(keep):
    from langchain_community.graphs.graph_document import GraphDocument
    from langchain_core.documents import Document
    from neo4j_graphrag.components.types import Neo4jGraph

    for given in (
        GraphDocument(nodes=[], relationships=[], source=Document(page_content="Nothing.")),
        Neo4jGraph(),
        networkx.Graph(),
        pandas.DataFrame(),
    ):
        assert keep.govern(given) is given
    frames = [pandas.DataFrame(), pandas.DataFrame({"name": ["Ida"], "type": ["Person"]}), pandas.DataFrame({"id": []})]
    assert [len(frame) for frame in keep.govern(frames)] == [0, 1, 0]


def test_dicts_are_given_back_as_they_are_read(keep):
    norvik = {"kind": "node", "id": 1, "title": "Norvik", "types": ["company"], "source": "doc"}
    unreadable = [node({"first": "Olaf"}, "Person"), node("Wei", "Person", properties="tall"), edge(["x"], "KNOWS", 1)]
    firm, ida, fact = keep.govern([norvik, node("Ida", "Person"), edge("1", "works at", "Ida"), *unreadable])
    assert (firm["name"], firm["types"], ida["name"]) == ("Norvik Limited", ["Company"], "Ida")
    assert (fact["from"], fact["type"], fact["to"]) == ("Ida", "WORKS_AT", "1")


def test_an_erased_name_of_one_word_is_given_back_only_where_the_store_keeps_it(keep):
    keep.feed(node("May", "Person", "a"))
    keep.erase("May")
    found = keep.govern(
        [
            node("May", "Person", "a"),
            node("Ida", "Person", "a", context="A friend of May."),
            node("Acme", "Company", "a"),
            node("Norvik", "Company", "b", context="Founded in May."),
            edge("Ida", "WORKS_AT", "Acme", "a", context="May hired her."),
        ]
    )
    texts = [one.get("context") for one in found]
    assert texts == ["A friend of [erased].", None, "Founded in May.", "[erased] hired her."]
