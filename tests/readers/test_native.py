import json

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontokeep.model.records import Edge, Node

IDA = {"kind": "node", "type": "Person", "name": "Ida"}
KNOWS = {"kind": "edge", "type": "KNOWS", "from": "Ida", "to": "Olaf"}
LINES = f"{json.dumps(IDA)}\n{json.dumps(KNOWS)}\n"
LAYOUTS = {
    "lines": LINES,
    "Windows": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "no last line break": LINES.rstrip(),
    "array": [IDA, KNOWS],
    "array on one line": json.dumps([IDA, KNOWS]),
    "objects end to end": json.dumps(IDA, indent=2) + json.dumps(KNOWS, indent=2),
    "fenced": f"```json\n{LINES}```\n",
    "fenced array": f"```json\n{json.dumps([IDA, KNOWS], indent=1)}\n```\n",
    "quarantined rows": tuple({"kind": "quarantined", "reason": "x", "record": row} for row in (IDA, KNOWS)),
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_records_and_no_implied_end(load, content):
    batch = load(content)
    assert batch.nodes == [Node(id="Ida", name="Ida", types=("Person",), source="input", anonymous=True, bare=True)]
    assert batch.edges == [Edge(tail="Ida", head="Olaf", type="KNOWS", source="input", anonymous=True)]
    assert (batch.malformed, batch.files) == ([], [("input", "native")])


NODES = {
    "several types": ({"type": ["Actor", "Director"]}, "types", ("Actor", "Director")),
    "null type": ({"type": None}, "types", ()),
    "spelling is kept": ({"type": '"PERSON"'}, "types", ('"PERSON"',)),
    "number as id": ({"id": 7}, "id", "7"),
    "quoted name": ({"name": '"Ida"'}, "name", "Ida"),
    "two quotations": ({"name": '"A" and "B"'}, "name", '"A" and "B"'),
    "title": ({"name": None, "title": "Dune"}, "name", "Dune"),
    "title as a property": ({"name": None, "properties": {"title": "Dune"}}, "name", "Dune"),
    "named source": ({"source": "doc"}, "anonymous", False),
    "unknown key": ({"colour": "red"}, "properties", {"colour": "red"}),
    "clashing key": ({"a": 1, "properties": {"a": 2}}, "properties", {"a": 2, "record_a": 1}),
    "nested": (
        {"properties": {"spec": {"w": 3}, "tags": [1, "a"]}},
        "properties",
        {"spec": {"w": 3}, "tags": [1, "a"]},
    ),
    "null and NaN": ({"properties": {"a": None, "b": float("nan")}}, "properties", None),
    "confidence as text": ({"confidence": "90%"}, "confidence", 0.9),
    "confidence as a word": ({"confidence": "high"}, "properties", {"confidence": "high"}),
    "year": ({"valid_from": 2020}, "valid_from", "2020"),
    "open end": ({"valid_to": "present"}, "valid_to", None),
}


@pytest.mark.parametrize(("change", "field", "value"), NODES.values(), ids=NODES)
def test_node_fields(load, change, field, value):
    assert getattr(load((IDA | change,)).nodes[0], field) == value


BAD_LINES = {
    "broken": (b'{"kind": "node", "na', "not valid JSON"),
    "not an object": (b"42", "must be an object"),
    "no kind": (b'{"name": "X"}', "no 'kind'"),
    "other kind": (b'{"kind": "nod"}', "not 'nod'"),
    "no name": (b'{"kind": "node", "id": "n1", "name": " "}', "no name"),
    "list as name": (b'{"kind": "node", "name": ["X"]}', "'name' must be text"),
    "no end": (b'{"kind": "edge", "from": "X"}', "no 'to' end"),
    "bad date": (b'{"kind": "node", "name": "X", "valid_from": "soon"}', "valid_from: 'soon' is not a date"),
    "ambiguous date": (b'{"kind": "node", "name": "X", "valid_to": "01/02/2024"}', "--date-order"),
    "not UTF-8": (b'{"kind": "node", "name": "M\xfcller"}', "not valid UTF-8"),
    "half a character": (b'{"kind": "node", "name": "\\ud800"}', "not valid UTF-8"),
}


@pytest.mark.parametrize(("line", "cause"), BAD_LINES.values(), ids=BAD_LINES)
def test_a_bad_line_waits_alone(load, line, cause):
    batch = load(line + b"\n" + LINES.encode() + line + b"\n")
    assert (len(batch.nodes), len(batch.edges)) == (1, 1)
    assert [(bad.place, bad.text) for bad in batch.malformed] == [
        (place, line.decode(errors="surrogateescape").encode(errors="backslashreplace").decode())
        for place in ("input:1", "input:4")
    ]
    assert cause in batch.malformed[0].cause


def test_a_stored_record_reads_back_as_itself(load):
    edge = Edge(
        tail="a", head="b", source="f", anonymous=True, undirected=True, witnesses=("w",), chunks=("c",),
        end_names=("A", "B"), confidence=0.5, valid_from="2020",
    )  # fmt: skip
    assert load(msgspec.json.encode(edge)).edges == [edge]


texts = st.text(alphabet='ab "é', max_size=4)
shared = {
    "type": texts,
    "source": texts,
    "context": texts,
    "confidence": st.floats(-1, 2),
    "valid_from": st.sampled_from([2020, "2020-06", "", "soon", None]),
    "properties": st.dictionaries(st.sampled_from(["name", "description", "confidence"]), texts | st.none()),
}
rows = st.fixed_dictionaries({"kind": st.just("node"), "name": texts}, optional=shared | {"id": texts})
rows |= st.fixed_dictionaries({"kind": st.just("edge"), "from": texts, "to": texts}, optional=shared)


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(rows, max_size=8))
def test_the_fast_path_agrees_with_the_lenient_one_and_loses_nothing(load, rows):
    fast, lenient = load((IDA, *rows)), load([IDA, *rows])
    assert msgspec.json.encode([fast.nodes, fast.edges]) == msgspec.json.encode([lenient.nodes, lenient.edges])
    assert len(fast.nodes) + len(fast.edges) + len(fast.malformed) == len(rows) + 1


@pytest.mark.parametrize(
    ("properties", "kept"),
    [
        ({"embedding": [0.1, 0.2], "textEmbeddings": "[0.1, 0.2, 0.3]"}, None),
        ({"vector": [0.1] * 64, "name_emb": [0.1] * 64, "embedding_v2": [0.1] * 64}, None),
        ({"ada": [0.0625, -0.0625] * 128}, None),
        ({"meta": {"embedding": [0.1, 0.2], "page": 3}}, {"meta": {"page": 3}}),
        ({"wind_vector": [0.5, 1.5, 0.1]}, {"wind_vector": [0.5, 1.5, 0.1]}),
        ({"readings": [0.5, -1.5] * 128}, {"readings": [0.5, -1.5] * 128}),
        ({"embedding": "in resin"}, {"embedding": "in resin"}),
    ],
)
def test_embeddings_are_no_properties_but_other_numbers_are(load, properties, kept):
    line = {"kind": "node", "name": "Ida", "properties": properties}
    assert [node.properties for node in load((line, line | {"type": ["Person"]})).nodes] == [kept, kept]


def test_several_descriptions_stay_apart(load):
    (node,) = load(({"kind": "node", "name": "Ida", "context": ["A pilot.", "", "Tall."]},)).nodes
    assert (node.descriptions, node.context) == (("A pilot.", "Tall."), "A pilot. Tall.")
