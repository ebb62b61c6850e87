"""Folders, options, and files that are refused."""

import pytest

from ontokeep.model.errors import InputError
from ontokeep.readers import ReadOptions, input_files, read
from ontokeep.readers.files import LONGEST_LINE

IDA = '{"kind": "node", "type": "Person", "name": "Ida", "role": "Pilot"}\n'
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
ONTOLOGY = "@prefix owl: <http://www.w3.org/2002/07/owl#> . <urn:x:A> a owl:Class ."


def nested(depth):
    return '{"kind": "node", "name": "X", "properties": {"a": ' + "[" * depth + "]" * depth + "}}\n"


REFUSED = {
    "empty": ("", "input: the file is empty"),
    "blank": ("\ufeff\n \n", "the file is empty"),
    "prose": ("this is no batch\n", "not recognised (tried apoc, graphml"),
    "other JSON": ({"a": 1}, "not recognised"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0", "not recognised"),
    "UTF-16": (IDA.encode("utf-16"), "not UTF-8"),
    "Latin-1 table": ("name,type\nA,T\nMüller,T\n".encode("latin-1"), "input:3: the file is not UTF-8"),
    "no good record": ('{"kind": "node"}\n', "no record could be read as native; at input:1, the node has no name"),
    "only a header": ("name,type\n", "holds no record"),
    "cut lines": (IDA + IDA[:20], "input:2: the file is cut off"),
    "cut array": (f"[\n{IDA},", "cut off"),
    "cut document": ('{"nodes": [{"id": "Ida"}, {"i', "cut off"),
    "cut GraphML": ('<graphml><graph><node id="a"/>', "cut off"),
    "cut parquet": (b"PAR1\x15\x04", "not a whole parquet file"),
    "cut quote": ('name,type\nA,T\n"B', "input:3: a quote opens and never closes"),
    "cut row": ("name,type,n\nA,T,1\nB,", "input:3: the file is cut off"),
    "cut Turtle": ("@prefix : <urn:x:> .\n:a a :B ;\n :c", "cut off"),
    "broken JSON": ('{\n"nodes": [1 2],\n"relationships": []}', "input:2:13: not valid JSON"),
    "ontology": (ONTOLOGY, "ontokeep init --ontology"),
    "entity in GraphML": ('<!DOCTYPE graphml [<!ENTITY a "b">]><graphml>&a;</graphml>', "never expanded"),
    "entity in RDF": (f'<!DOCTYPE rdf:RDF [<!ENTITY a SYSTEM "other.txt">]>{RDF}&a;</rdf:RDF>', "never expanded"),
    "outside DTD": ('<!DOCTYPE graphml SYSTEM "other.dtd"><graphml/>', "never expanded"),
    "context elsewhere": ({"@context": "context.jsonld", "@id": "a", "name": "A"}, "never fetched"),
    "deep line": (IDA + nested(70), "input:2: the data is nested more than 64"),
    "very deep line": (IDA + nested(100_000), "input:2: the data is nested more than 64"),
    "deep document": ("[" * 100_000, "nested more than 64"),
    "deep XML": ("<graphml>" + "<a>" * 100, "nested more than 64"),
    "deep Turtle": ("@prefix : <urn:x:> . :a :b " + "[ :b " * 100, "nested more than 64"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_refused_file_gets_one_clear_line(load, content, message):
    with pytest.raises(InputError) as caught:
        load(content)
    assert message in str(caught.value)


def test_limits_lie_above_real_files(load):
    assert len(load(IDA + nested(50) + IDA.replace("Ida", "a" * 1_000_000)).nodes) == 3
    for before, line in ((IDA, 2), ("", 1)):
        with pytest.raises(InputError, match=f"input:{line}: the line is longer than 16 MiB"):
            load(before + IDA.replace("Ida", "a" * LONGEST_LINE))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mapping": {"typ": "role"}}, "no key 'typ'. Did you mean 'type'?"),
        ({"mapping": {"type": "rolle"}}, "no field 'rolle'. Did you mean 'role'?"),
        ({"format": "graphmL2"}, "Did you mean 'graphml'?"),
        ({"format": "langchain"}, "no record could be read as langchain"),
        ({"format": "graphml"}, "not valid XML"),
        ({"format": "graphrag"}, "not a whole parquet file"),
        ({"format": "rdf"}, "not valid RDF"),
        ({"format": "table"}, "has no header"),
        ({"format": "neo4j-csv"}, "has no header"),
    ],
)
def test_wrong_options(load, options, message):
    with pytest.raises(InputError) as caught:
        load(IDA, **options)
    assert message in str(caught.value)


def test_map_and_name_keys(load):
    assert load(IDA, mapping={"type": "role"}).nodes[0].types == ("Pilot",)
    assert load('{"kind": "node", "tên": "Ida"}', name_keys=("tên",)).nodes[0].name == "Ida"
    with pytest.raises(InputError, match="Its columns are who, what: name them with --map"):
        load("who,what\nIda,Person\n", "a.csv")


def test_text_without_a_model_asks_for_one(tmp_path):
    (notes := tmp_path / "notes.md").write_text("Ida works in Oslo.\n")
    with pytest.raises(InputError, match=r"notes\.md: it holds text.*llm\.model"):
        read([notes], ReadOptions())


def test_a_wrong_path_suggests_the_right_one(write):
    with pytest.raises(InputError, match=r"no such file or folder\. Did you mean 'batch\.jsonl'"):
        read([write("batch.jsonl", IDA).with_name("bach.jsonl")])


def test_a_folder_passes_over_foreign_files_but_not_broken_ones(tmp_path, write):
    write("README.md", "name | type\n--- | ---\n")
    write("kv_store_full_docs.json", {"doc-1": {"content": "T"}})
    write("schema.ttl", ONTOLOGY)
    write(".ontokeep/batch.jsonl", IDA)
    with pytest.raises(InputError, match="no file in the folder holds graph data"):
        read([tmp_path])
    path = write("sub/a.jsonl", IDA)
    batch = read([tmp_path, path], ReadOptions())
    assert ([node.source for node in batch.nodes], len(batch.warnings)) == (["sub/a.jsonl"], 1)
    assert [file.name for file in input_files(tmp_path)] == [
        "README.md",
        "kv_store_full_docs.json",
        "schema.ttl",
        "a.jsonl",
    ]
    write("sub/b.json", '{"nodes": [')
    with pytest.raises(InputError, match=r"b\.json:1: the file is cut off"):
        read([tmp_path])


def test_files_of_one_name_keep_their_ids_apart(write):
    batch = read([write("mon/batch.jsonl", IDA), write("tue/batch.jsonl", IDA), write("tue/other.jsonl", IDA)])
    assert [node.source for node in batch.nodes] == ["mon/batch.jsonl", "tue/batch.jsonl", "other.jsonl"]
