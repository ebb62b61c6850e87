"""Each output is given to the tool that consumes it."""

import json
import os
import shutil
import subprocess

import jsonschema
import pyshacl
import pytest
import rdflib

from ontokeep.converters import read_schema_text, write_schema
from ontokeep.model.ontology import Ontology

SH = rdflib.SH
GOOD = ':acme a :Bank ; :name "Acme" ; :id "1" ; :tags "a", "b" ; :LOCATED_IN :oslo . :oslo a :City . :no a :Country .'
VIOLATIONS = {
    "nothing": ("", None),
    "a required value is missing": (":b a :Firm .", SH.MinCountConstraintComponent),
    "a subtype lacks it": (":b a :Bank .", SH.MinCountConstraintComponent),
    "it lacks it in data with a hierarchy": (
        f":b a :Bank . :Bank <{rdflib.RDFS.subClassOf}> :Firm .",
        SH.MinCountConstraintComponent,
    ),
    "a wrong datatype": (':acme :founded "long ago" .', SH.OrConstraintComponent),
    "a value outside the set": (':acme :size "huge" .', SH.InConstraintComponent),
    "a key is shared": (':b a :Firm ; :name "B" ; :id "1" .', SH.QualifiedMaxCountConstraintComponent),
    "a pair that is not implied": (':b a :Firm ; :name "B" ; :LOCATED_IN :no .', SH.ClassConstraintComponent),
    "the other pair": (":oslo :LOCATED_IN :no .", None),
    "a wrong start": (":no :OWNS :acme .", SH.NodeConstraintComponent),
    "a subtype as an end": (":acme :OWNS :acme .", None),
    "two objects of a single-valued relation": (":acme :LOCATED_IN [ a :City ] .", SH.MaxCountConstraintComponent),
    "disjoint types": (':b a :Firm, :City ; :name "B" .', SH.NotConstraintComponent),
}


@pytest.mark.parametrize(("more", "violated"), VIOLATIONS.values(), ids=VIOLATIONS)
def test_pyshacl_finds_exactly_one_violation(firms, more, violated):
    data = rdflib.Graph().parse(data=f"@prefix : <urn:ontokeep:ontology#> . {GOOD} {more}")
    _, report, _ = pyshacl.validate(data, shacl_graph=rdflib.Graph().parse(data=write_schema(firms, "shacl").text))
    found = [report.value(result, SH.sourceConstraintComponent) for result in report.objects(None, SH.result)]
    assert found == ([violated] if violated else [])


def test_a_subtype_may_redefine_a_property():
    ontology = Ontology.model_validate(
        {
            "types": [
                {"name": "A", "properties": [{"name": "p", "datatype": "integer"}]},
                {"name": "B", "parents": "A", "properties": [{"name": "p", "datatype": "string"}]},
            ]
        }
    )
    shapes = rdflib.Graph().parse(data=write_schema(ontology, "shacl").text)
    for kind, conforms in (("A", False), ("B", True)):
        data = rdflib.Graph().parse(data=f'@prefix : <urn:ontokeep:ontology#> . :x a :{kind} ; :p "text" .')
        assert pyshacl.validate(data, shacl_graph=shapes, meta_shacl=True)[0] is conforms


@pytest.mark.parametrize(
    ("bank", "faults"),
    [
        ({"name": "Acme", "tags": ["a"], "LOCATED_IN": {}, "OWNS": [{"name": "Sub"}]}, []),
        ({}, ["required"]),
        ({"name": "Acme", "size": "huge"}, ["enum"]),
        ({"name": "Acme", "founded": "1900"}, ["type"]),
        ({"name": "Acme", "OWNS": [{}]}, ["required"]),
    ],
)
def test_jsonschema_enforces_the_schema(firms, bank, faults):
    schema = json.loads(write_schema(firms, "json-schema").text)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator({**schema, "$ref": "#/$defs/Bank"})
    assert [error.validator for error in validator.iter_errors(bank)] == faults


def test_a_writer_reports_exactly_what_does_not_come_back(firms, outline):
    written = write_schema(firms, "json-schema")
    assert outline(firms) - outline(read_schema_text(written.text).ontology) == {
        "Firm.id: string key",
        "OWNS.share: float",
    }
    assert list(map(str, written.losses)) == [
        "Firm: JSON Schema has no place for a type's `disjoint_with`",
        "Firm.id: JSON Schema has no place for a property's `key`",
        "OWNS: JSON Schema has no place for a relation's `properties`",
    ]


def test_the_com_schema_describes_com_files(firms):
    validator = jsonschema.Draft202012Validator(json.loads(write_schema(Ontology(), "com-schema").text))
    assert validator.is_valid(firms.to_json())
    assert validator.is_valid({"types": ["A", {"name": "B", "parents": "A"}]})
    assert not validator.is_valid({"types": [{"name": "B", "parent": "A"}]})


def test_neo4j_constraints(firms):
    assert write_schema(firms, "neo4j-constraints").text == (
        "CREATE CONSTRAINT IF NOT EXISTS FOR (e:`Bank`) REQUIRE e.`id` IS UNIQUE;\n"
        "CREATE CONSTRAINT IF NOT EXISTS FOR (e:`Firm`) REQUIRE e.`id` IS UNIQUE;\n"
    )


def test_names_stay_text_in_cypher():
    keys = [{"name": "a`b {c}", "key": True}, {"name": "x\\u0060", "key": True}]
    written = write_schema(Ontology.model_validate({"relations": [{"name": "made by", "properties": keys}]}), "cypher")
    assert written.text == "CREATE CONSTRAINT IF NOT EXISTS FOR ()-[e:`made by`]-() REQUIRE e.`a``b {c}` IS UNIQUE;\n"
    assert [loss.place for loss in written.losses] == ["made by.x\\u0060"]


PATTERNS = {
    *((start, "LOCATED_IN", "City") for start in ("Firm", "Bank")),
    ("City", "LOCATED_IN", "Country"),
    *((start, "OWNS", end) for start in ("Firm", "Bank") for end in ("Firm", "Bank")),
}


@pytest.mark.slow
def test_neo4j_graphrag_takes_the_schema(firms):
    module = pytest.importorskip("neo4j_graphrag.components.schema", reason="neo4j-graphrag is not installed")
    schema = module.GraphSchema.model_validate(json.loads(write_schema(firms, "graphrag").text))
    assert set(map(tuple, schema.patterns)) == PATTERNS
    assert schema.node_type_from_label("Bank").property_type_from_name("founded").type == "INTEGER"
    assert [(each.node_type, each.property_names) for each in schema.constraints] == [
        ("Firm", ("id",)),
        ("Bank", ("id",)),
    ]
    back = read_schema_text(schema.model_dump_json())
    assert {(a, each.name, b) for each in back.ontology.relations for a, b in each.endpoints} == PATTERNS


@pytest.mark.slow
def test_langchain_takes_the_allow_lists(firms):
    module = pytest.importorskip(
        "langchain_experimental.graph_transformers", reason="langchain-experimental is not installed"
    )
    from langchain_core.runnables import RunnableLambda

    class Model:
        def with_structured_output(self, schema, **options):
            return RunnableLambda(lambda prompt: None)

    lists = json.loads(write_schema(firms, "langchain").text)
    lists["allowed_relationships"] = [tuple(each) for each in lists["allowed_relationships"]]
    transformer = module.LLMGraphTransformer(Model(), strict_mode=False, **lists)
    assert set(transformer.allowed_relationships) == PATTERNS
    assert lists["node_properties"] == ["name", "size", "founded", "tags"]


def test_allow_lists_use_labels_for_opaque_ids_and_stay_small():
    types = [{"name": f"X_{n:07}", "label": f"kind {n}"} for n in range(80)]
    types += [{"name": "Firm", "label": "a firm"}, {"name": "Old", "deprecated": True}]
    written = write_schema(Ontology.model_validate({"types": types, "relations": ["NEAR"]}), "langchain")
    lists = json.loads(written.text)
    assert (lists["allowed_nodes"][-2:], lists["allowed_relationships"]) == (["kind 79", "Firm"], ["NEAR"])
    assert "endpoints" in [loss.place for loss in written.losses]


def test_mermaid_text():
    ontology = {"types": ["A", {"name": 'B "2"', "parents": "A", "properties": ["p()"]}], "relations": ["R:S"]}
    assert write_schema(Ontology.model_validate(ontology), "mermaid").text.splitlines() == [
        "classDiagram",
        '  class T1["A"]',
        '  class T2["B #34;2#34;"]',
        "  T2 : any p#40;#41;",
        "  T1 <|-- T2",
        '  class T3["Thing"]',
        "  T3 --> T3 : R#58;S",
    ]


PARSE_MERMAID = """
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";
globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  console.log(await mermaid.parse(text).then((parsed) => parsed.warnings?.length ?? 0, () => "refused"));
}
"""


@pytest.mark.slow
def test_mermaid_parses_the_diagram(firms):
    folder = os.environ.get("MERMAID_DIR")
    if not (folder and shutil.which("node")):
        pytest.skip("needs node, and MERMAID_DIR set to a folder where `npm install mermaid jsdom` was run")
    odd = ["class", 'a"b]', "x; click T1", "direction TB", "%%{init}%%", "日本", "a\nb", "~T~", "style a:#f"]
    data = firms.to_json()
    data["types"] += [{"name": name, "properties": [name]} for name in odd]
    data["relations"] += [{"name": name, "endpoints": [[name, "Firm"]], "symmetric": True} for name in odd]
    text = write_schema(Ontology.model_validate(data), "mermaid").text
    command = ["node", "--input-type=module", "--eval", PARSE_MERMAID]
    texts = json.dumps([text, text + '  class T99["a"b]"]\n'])
    parsed = subprocess.run(command, input=texts, cwd=folder, capture_output=True, encoding="utf-8")
    assert parsed.stdout.split() == ["0", "refused"], parsed.stderr
