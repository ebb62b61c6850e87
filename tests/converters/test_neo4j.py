import json

import pytest

from ontokeep.converters import read_schema_text

TOOLS = "Tool; Maker; Tool.name: string; Tool.sizes: any[]; MADE_BY.year: integer; Tool -MADE_BY-> Maker"
TEXTS = {
    "bullets": """Node properties:
- **Tool**
  - `name`: STRING Example: "(:Not)-[:A]->(:Pattern) {"
  - `sizes`: LIST Min Size: 1, Max Size: 3
Relationship properties:
- **MADE_BY**
  - `year: INTEGER` Min: 1900, Max:  2000
The relationships:
(:Tool)-[:MADE_BY]->(:Maker)""",
    "lines": """Node properties:
Tool {name: STRING, sizes: LIST}
Relationship properties:
MADE_BY {year: INTEGER}
The relationships:
(:Tool)-[:MADE_BY]->(:Maker)""",
    "commas": """Graph schema: Node properties are the following:
Tool {name: STRING, sizes: LIST},Maker {}
Relationship properties are the following:
MADE_BY {year: INTEGER}
The relationships are the following:
(:Tool)-[:MADE_BY]->(:Maker),(:Tool)-[:MADE_BY]->(:Maker)""",
    "one line": "Node properties are the following: Tool {name: STRING, sizes: LIST} Relationship properties are the "
    "following: MADE_BY {year: INTEGER} The relationships are the following: (:Tool)-[:MADE_BY]->(:Maker)",
    "relevant": """Relevant node labels and their properties (with datatypes) are:
Tool {name: STRING, sizes: LIST}

Relevant relationships are:
{'start': Tool, 'type': MADE_BY, 'end': Maker }

Relevant relationship properties (with datatypes) are:
MADE_BY {year: INTEGER}""",
    "printed rows": """
    Node properties are the following:
    [{'properties': [{'property': 'name', 'type': 'STRING'}, {'property': 'sizes', 'type': 'LIST'}], 'labels': 'Tool'}]
    Relationship properties are the following:
    [{'type': 'MADE_BY', 'properties': [{'property': 'year', 'type': 'INTEGER'}]}]
    The relationships are the following:
    ['(:Tool)-[:MADE_BY]->(:Maker)']""",
    "wrapped, fenced and reversed": """```
Node properties:
`Tool` {name: STRING,
        sizes: LIST}
Relationship properties:
MADE_BY {year: INTEGER}
The relationships:
(m:Maker)<-[r:MADE_BY]-(t:`Tool`)
```""",
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text_dialects_agree(converts, text):
    assert converts(text, "neo4j-text", TOOLS).losses == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(:Tool)-[:made by]->(:Tool Maker)", "Tool; Tool Maker; Tool -made by-> Tool Maker"),
        ("(:A)-[:R]->(:B)-[:S]->(:C)", "A; B; C; A -R-> B; B -S-> C"),
        ("(:`a:b`)-[:R|S]->(:B)", "a:b; B; a:b -R-> B; a:b -S-> B"),
        ("Relevant node labels and their properties  are:\nA {x}\nB", "A; A.x: any; B"),
        ("Node properties:\\nA {{x: STRING}}\\nThe relationships:\\n(:A)-[:R]->(:A)", "A; A.x: string; A -R-> A"),
        ("Node properties:\n- **a:b**\nThe relationships:\n(:a:b)-[:R]->(:a:b)", "a:b; a:b -R-> a:b"),
        ("Node properties:\nNode {id, `first name`}", "Node; Node.id: any; Node.first name: any"),
        ("Node properties:\n- **Relationships**\n  - `a: b`: DATE_TIME", "Relationships; Relationships.a: b: datetime"),
        (
            "(:Firm)-[:LOCATED_IN]->(:City)\n(:City)-[:LOCATED_IN]->(:Country)",
            "Firm; City; Country; Firm -LOCATED_IN-> City; City -LOCATED_IN-> Country",
        ),
    ],
)
def test_names_are_read_whole_and_no_pair_is_implied(converts, text, expected):
    converts(text, "neo4j-text", expected)


def test_sampled_options_and_stray_lines_are_reported(converts):
    text = "Node properties:\n- **A**\n  - `kind`: STRING Available options: ['x']\nwhat is this?"
    assert [loss.place for loss in converts(text, "neo4j-text", "A; A.kind: string").losses] == ["A.kind", "line 4"]


STRUCTURED = {
    "node_props": {"Tool": [{"property": "name", "type": "STRING"}]},
    "rel_props": {},
    "relationships": [{"start": "Tool", "type": "MADE_BY", "end": "Maker"}],
    "metadata": {
        "constraint": [
            {"type": "UNIQUENESS", "entityType": "NODE", "labelsOrTypes": [label], "properties": ["name"]}
            for label in ("Tool", "Gone")
        ],
        "index": None,
    },
}
APOC = {
    "Tool": {"type": "node", "properties": {"name": {"type": "STRING", "unique": True}}, "relationships": {}},
    "Maker": {"type": "node", "relationships": {"MADE_BY": {"direction": "in", "labels": ["Tool"]}}},
    "MADE_BY (RELATIONSHIP)": {"type": "relationship"},
}
GRAPH_SCHEMA = {
    "nodeLabels": [
        {"$id": "l1", "token": "Tool", "properties": [{"$id": "p", "token": "name", "type": {"type": "string"}}]},
        {"$id": "l2", "token": "Maker"},
    ],
    "relationshipTypes": [{"$id": "t", "token": "MADE_BY"}],
    "nodeObjectTypes": [{"$id": f"n{n}", "labels": [{"$ref": f"#l{n}"}]} for n in (1, 2)],
    "relationshipObjectTypes": [{"type": {"$ref": "#t"}, "from": {"$ref": "#n1"}, "to": {"$ref": "#n2"}}],
    "constraints": [{"constraintType": "uniqueness", "nodeLabel": {"$ref": "#l1"}, "properties": [{"$ref": "#p"}]}],
}
GRAPH_MODEL = {
    "nodeSchemas": {
        "a": {
            "label": "Tool",
            "properties": [{"property": "name", "type": "string", "identifier": "p"}],
            "key": {"properties": ["p"]},
        },
        "b": {"label": "Maker", "properties": []},
    },
    "relationshipSchemas": {
        "r": {"type": "MADE_BY", "sourceNodeSchema": "a", "targetNodeSchema": "b", "properties": []}
    },
}
ARROWS = {
    "nodes": [
        {"id": "a", "caption": "a hammer", "labels": ["Tool"], "properties": {"name": "column | str | unique"}},
        {"id": "b", "caption": "Maker", "labels": []},
    ],
    "relationships": [{"id": "r", "type": "MADE_BY", "fromId": "a", "toId": "b"}],
}
GRAPHRAG = {
    "node_types": [{"label": "Tool", "properties": [{"name": "name", "type": "STRING"}]}, "Maker"],
    "patterns": [["Tool", "MADE_BY", "Maker"]],
    "constraints": [{"type": "UNIQUENESS", "node_type": "Tool", "property_name": "name"}],
}
ONTOGRAPHIA = """
classes: [{name: Tool}, {name: Maker}]
relationships: [{name: MADE_BY, from_class: Maker, to_class: Tool, direction: in}]
properties: [{name: name, owner_class: Tool, datatype: string, unique: true}]
"""
DOCUMENTS = {
    "structured": ("neo4j-json", json.dumps(STRUCTURED)),
    "structured, as Python prints it": ("neo4j-json", repr(STRUCTURED)),
    "apoc": ("apoc-meta-schema", json.dumps(APOC)),
    "apoc as a row": ("apoc-meta-schema", json.dumps([{"value": APOC}])),
    "importer": (
        "data-importer",
        json.dumps({"dataModel": {"graphSchemaRepresentation": {"graphSchema": GRAPH_SCHEMA}}}),
    ),
    "first importer": ("data-importer", json.dumps({"dataModel": {"graphModel": GRAPH_MODEL}})),
    "arrows": ("arrows", json.dumps(ARROWS)),
    "arrows in its envelope": ("arrows", json.dumps({"graph": ARROWS, "diagramName": "Tools"})),
    "graphrag": ("graphrag", json.dumps(GRAPHRAG)),
    "ontographia": ("ontographia", ONTOGRAPHIA),
}


@pytest.mark.parametrize(("format", "text"), DOCUMENTS.values(), ids=DOCUMENTS)
def test_structured_formats_agree(converts, format, text):
    converts(text, format, "Tool; Maker; Tool.name: string key; Tool -MADE_BY-> Maker")


def test_labels_of_one_node_go_together():
    drawing = {"nodes": [{"id": "a", "labels": ["Actor", "Director"]}], "relationships": []}
    actor, director = read_schema_text(json.dumps(drawing)).ontology.types
    assert (actor.overlaps_with, director.overlaps_with) == (("Director",), ("Actor",))
