"""LangChain, GraphRAG and GraphML."""

import pyarrow
import pyarrow.parquet
import pytest

from ontokeep.model.records import Edge, Node, content
from ontokeep.readers import read

IDA, NORVIK = {"id": "Ida", "type": "Person"}, {"id": "Norvik", "type": "Company"}


def document(source=None, text="Ida works.", start=IDA, end=NORVIK):
    origin = {"source": {"page_content": text, "metadata": {"source": source}}} if source else {}
    return {"nodes": [IDA], "relationships": [{"source": start, "target": end, "type": "WORKS_AT"}], **origin}


LANGCHAIN = {
    "list": ([document()], ("Norvik", "Company")),
    "single": (document(), ("Norvik", "Company")),
    "lines": ((document(),), ("Norvik", "Company")),
    "serialised": ([{"lc": 1, "type": "constructor", "kwargs": document()}], ("Norvik", "Company")),
    "bare ends": ([document(start="Ida", end="Norvik")], ("Norvik",)),
    "number": ([document(end={"id": 1984, "type": "Book"})], ("1984", "Book")),
}


@pytest.mark.parametrize(("content", "implied"), LANGCHAIN.values(), ids=LANGCHAIN)
def test_langchain_implies_the_end_that_is_not_among_its_nodes(load, outline, content, implied):
    batch = load(content)
    assert outline(batch) == ([("Ida", "Person"), implied], [("Ida", "WORKS_AT", implied[0])])
    assert batch.files == [("input", "langchain")]


def test_langchain_counts_chunks_only_within_one_document(load):
    def origins(*documents):
        return [(e.source, e.anonymous, len(e.witnesses)) for e in load(list(documents)).edges]

    assert origins(document("a.pdf"), document("b.pdf")) == [("a.pdf", False, 0), ("b.pdf", False, 0)]
    assert origins(document(), document()) == [("input", True, 0)] * 2
    assert origins(document("a.pdf", "One."), document("a.pdf", "Two.")) == [("a.pdf", False, 1)] * 2
    first, second = load([document("a.pdf", "One."), document("a.pdf", "Two.")]).edges
    assert first.witnesses != second.witnesses
    assert load([document("a.pdf", "Two."), document("a.pdf", "One.")]).edges == [second, first]


def test_a_bad_element_waits_with_its_path(load):
    batch = load(({"nodes": [IDA, {"type": "Person"}], "relationships": [{"source": "Ida"}]},))
    assert [bad.place for bad in batch.malformed] == ["input:1 nodes[1]", "input:1 relationships[0]"]
    assert len(batch.nodes) == 1


@pytest.fixture
def parquet(tmp_path):
    return lambda name, *rows: pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / name)


@pytest.mark.parametrize(("prefix", "title"), [("", "title"), ("create_final_", "name")])
def test_graphrag(tmp_path, parquet, prefix, title):
    noise = {"id": "5f0c", "human_readable_id": 3, "degree": 1, "x": 0.5, "description_embedding": [0.1, 0.2]}
    ida = {title: "IDA", "type": "PERSON", "description": "A pilot.", "text_unit_ids": ["u2", "u1"]}
    link = {"source": "IDA", "target": "OSLO", "description": "Born there.", "weight": 2.0, "text_unit_ids": ["u1"]}
    parquet(f"{prefix}entities.parquet", ida | noise)
    parquet(f"{prefix}relationships.parquet", link | noise)
    parquet(f"{prefix}nodes.parquet", {"title": "IDA", "type": "PERSON", "level": 0})
    batch = read([tmp_path])
    scope = {"source": f"{prefix}entities.parquet", "anonymous": True}
    both, first = ({"witnesses": units, "chunks": units, **scope} for units in [("u1", "u2"), ("u1",)])
    assert batch.nodes == [
        Node(id="IDA", name="IDA", types=("PERSON",), prose="A pilot.", native_key="5f0c", **both),
        Node(id="OSLO", name="OSLO", **first),
    ]
    first["native_key"] = "5f0c"
    assert batch.edges == [
        Edge(tail="IDA", head="OSLO", undirected=True, prose="Born there.", properties={"weight": 2.0}, **first)
    ]
    assert len(batch.warnings) == 1

    parquet("text_units.parquet", {"id": "u1", "document_ids": ["d1"]}, {"id": "u2", "document_ids": ["d2"]})
    parquet("documents.parquet", {"id": "d1", "title": "a.txt", "text_unit_ids": ["u1"]})
    assert read([tmp_path]).nodes[0].witnesses == ("a.txt", "d2")


def graphml(body, direction="undirected", **keys):
    declared = "".join(f'<key id="{name}" attr.name="{name}" attr.type="{kind}"/>' for name, kind in keys.items())
    return f'<?xml version="1.0"?>\n<graphml>{declared}<graph edgedefault="{direction}">{body}</graph></graphml>'


def data(**values):
    return "".join(f'<data key="{key}">{text.replace("<", "&lt;")}</data>' for key, text in values.items())


@pytest.mark.parametrize(
    ("paths", "witnesses"),
    [("a.txt<SEP>b.txt", ("a.txt", "b.txt")), ("a.txt", ("c1", "c2")), ("unknown_source", ("c1", "c2"))],
)
def test_lightrag(load, paths, witnesses):
    said = data(entity_type='"PERSON"', description='"A."<SEP>"B."', source_id="c2<SEP>c1", file_path=paths)
    link = f'<edge source="&quot;IDA&quot;" target="OSLO">{data(keywords="birth<SEP>home", created_at="17")}</edge>'
    batch = load(graphml(f'<node id="&quot;IDA&quot;">{said}</node>{link}'))
    scope = {"source": "input", "anonymous": True}
    ida = {"id": "IDA", "name": "IDA", "types": ('"PERSON"',), "witnesses": witnesses, "chunks": ("c1", "c2"), **scope}
    assert batch.nodes[0] == Node(prose=("A.", "B."), native_key='"IDA"', **ida)
    assert content(batch.nodes[0]) == content(Node(prose="A. B.", **ida))
    said = {"properties": {"keywords": "birth, home"}, "native_key": '"IDA"<SEP>OSLO'}
    assert batch.edges == [Edge(tail="IDA", head="OSLO", undirected=True, **said, **scope)]


@pytest.mark.parametrize(
    "marker", ["...truncated...(KEEP Old)", "...more...", "manual_creation", "custom_kg", "UNKNOWN"]
)
def test_the_markers_of_lightrag_are_no_sources(load, marker):
    said = data(entity_type="person", source_id=f"c1<SEP>{marker}", file_path=f"a.txt<SEP>...b.txt<SEP>{marker}")
    (node,) = load(graphml(f'<node id="Ida">{said}</node>')).nodes
    assert (node.witnesses, node.chunks) == (("...b.txt", "a.txt"), ("c1",))


def test_plain_graphml_has_ids_and_so_implies_no_end(load, outline):
    node = f'<node id="n0">{data(label="Ida", type="Person", born="1970", x="1.5")}</node>'
    batch = load(graphml(f'{node}<edge source="n0" target="n9">{data(label="KNOWS")}</edge>', "directed", born="int"))
    assert outline(batch) == ([("n0", "Person")], [("n0", "KNOWS", "n9")])
    assert (batch.nodes[0].name, batch.nodes[0].properties, batch.edges[0].undirected) == ("Ida", {"born": 1970}, False)


def test_graphml_from_neo4j(load, outline):
    node = f'<node id="n7" labels=":Person:__Entity__">{data(labels=":Person:__Entity__", id="Ida")}</node>'
    batch = load(graphml(f'{node}<edge source="n7" target="n7" label="KNOWS"/>'))
    assert outline(batch) == ([("Ida", "Person")], [("Ida", "KNOWS", "Ida")])
