"""Limits, counts, keys and the traits of relations: read from each format, and written again."""

import json

import jsonschema
import pytest
import rdflib

from ontokeep.converters import read_schema_text, write_schema
from ontokeep.model.ontology import Ontology
from ontokeep.model.taxonomy import Taxonomy

RDF = """@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix ok: <urn:ontokeep:annotation#> .
"""
LINKML = "id: http://example.org/o\nname: o\nimports: [linkml:types]\n"


def rules(ontology):
    found = {f"{t.name}.{p.name} {k}={v}" for t in ontology.types for p in t.properties for k, v in p.limits.items()}
    found |= {f"{t.name} key {'+'.join(key)}" for t in ontology.types for key in t.keys}
    for one in ontology.relations:
        found |= {f"{one.name} {count}" for count in one.cardinalities}
        found |= {f"{one.name} < {parent}" for parent in one.subproperty_of}
        found |= {f"{one.name} {flag}" for flag in ("transitive", "irreflexive", "acyclic") if getattr(one, flag)}
    return found


def shape(text):
    return f"{RDF} :S a sh:NodeShape ; sh:targetClass :A ; sh:property [ sh:path :p ; {text} ] ."


def json_field(required=False, **keywords):
    a = {"properties": {"p": keywords}, "required": ["p"] * required}
    return json.dumps({"$schema": "https://json-schema.org/schema", "$defs": {"A": a, "B": {"properties": {}}}})


def table(*entries):
    return f"CREATE TABLE B (id int); CREATE TABLE A ({', '.join(entries)});"


CASES = {
    "SHACL bounds": (shape("sh:minInclusive 0 ; sh:maxExclusive 1.5"), "A.p minimum=0; A.p exclusive_maximum=1.5"),
    "SHACL date": (shape('sh:minInclusive "2020-01-01"^^xsd:date'), "A.p minimum=2020-01-01"),
    "SHACL text": (shape('sh:pattern "^a" ; sh:flags "i" ; sh:maxLength 3'), "A.p pattern=(?i)^a; A.p max_length=3"),
    "SHACL counts": (shape("sh:minCount 2 ; sh:maxCount 3"), "A.p min_count=2; A.p max_count=3"),
    "SHACL warning": (shape("sh:minInclusive 0 ; sh:severity sh:Warning"), ""),
    "SHACL alternatives": (shape("sh:or ( [ sh:maxInclusive 0 ] [ sh:minInclusive 9 ] )"), ""),
    "SHACL bad pattern": (shape('sh:pattern "("'), ""),
    "SHACL links": (shape("sh:class :B ; sh:minCount 1 ; sh:maxCount 2"), "p at least 1 and at most 2 for each A"),
    "SHACL qualified": (
        shape("sh:qualifiedValueShape [ sh:class :B ] ; sh:qualifiedMinCount 2"),
        "p at least 2 B for each A",
    ),
    "SHACL one for only one type": (
        shape("sh:class :B ; sh:maxCount 1") + ":T sh:targetClass :B ; sh:property [ sh:path :p ; sh:class :B ] .",
        "p at most 1 for each A",
    ),
    "SHACL subclass": (
        shape("sh:minInclusive 0") + ":B rdfs:subClassOf :A . :T sh:targetClass :B ; sh:property [ sh:path :p ] .",
        "A.p minimum=0; B.p minimum=0",
    ),
    "OWL facets": (
        RDF + ":p rdfs:domain :A ; rdfs:range [ owl:onDatatype xsd:string ; "
        'owl:withRestrictions ( [ xsd:pattern "a+" ] ) ] .',
        "A.p pattern=^(?:a+)$",
    ),
    "OWL sign": (RDF + ":p rdfs:domain :A ; rdfs:range xsd:positiveInteger .", "A.p minimum=1"),
    "OWL traits": (
        RDF + ":p a owl:TransitiveProperty, owl:IrreflexiveProperty ; ok:acyclic true . "
        ":q a owl:ObjectProperty ; rdfs:subPropertyOf :p, :elsewhere .",
        "p transitive; p irreflexive; p acyclic; q < p",
    ),
    "OWL counts": (
        RDF + ":p a owl:ObjectProperty . :A rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :B ], "
        "[ owl:onProperty :p ; owl:maxCardinality 3 ] .",
        "p at least 1 B for each A; p at most 3 for each A",
    ),
    "OWL key": (
        RDF + ":p a owl:DatatypeProperty . :q a owl:DatatypeProperty . :A a owl:Class ; owl:hasKey ( :p :q ) .",
        "A key p+q",
    ),
    "JSON bounds": (json_field(type="number", minimum=0, exclusiveMaximum=9), "A.p minimum=0; A.p exclusive_maximum=9"),
    "JSON draft 4": (json_field(type="number", minimum=0, exclusiveMinimum=True), "A.p exclusive_minimum=0"),
    "JSON list": (json_field(items={"pattern": "a"}, minItems=0, maxItems=2), "A.p pattern=a; A.p max_count=2"),
    "JSON or null": (json_field(anyOf=[{"type": "string", "maxLength": 2}, {"type": "null"}]), "A.p max_length=2"),
    "JSON alternatives": (json_field(anyOf=[{"type": "string", "maxLength": 2}, {"type": "string"}]), ""),
    "JSON link": (json_field(True, **{"$ref": "#/$defs/B"}), "p at least 1 for each A"),
    "JSON list may be empty": (json_field(True, items={"$ref": "#/$defs/B"}), ""),
    "LinkML": (
        LINKML + "types: {Age: {typeof: integer, minimum_value: 0, maximum_value: 200}}\n"
        "slots: {r: {range: A, transitive: true}, s: {is_a: r, required: true}}\n"
        "classes: {A: {slots: [r, s], attributes: {p: {range: Age, maximum_value: 9}, q: {pattern: a}},\n"
        "  unique_keys: {k: {unique_key_slots: [p, q]}}}}",
        "A.p minimum=0; A.p maximum=9; A.q pattern=a; A key p+q; r transitive; s < r; s at least 1 for each A",
    ),
    "SQL length": (table("p varchar(8) CHECK (length(p) > 2)"), "A.p max_length=8; A.p min_length=3"),
    "SQL bounds": (
        table("p int CHECK (p BETWEEN -1 AND 5)", "q int", "CHECK ((0 < q) AND (q <= (9)::numeric))"),
        "A.p minimum=-1; A.p maximum=5; A.q exclusive_minimum=0; A.q maximum=9",
    ),
    "SQL pattern": (
        table("p text CHECK (p ~ '^a')", "q text CHECK (q LIKE 'a%')"),
        "A.p pattern=^a; A.q pattern=(?is)^a.*$",
    ),
    "SQL no limits": (
        table("p int CHECK (p < 0 OR p > 9)", "q text CHECK (q NOT LIKE 'a%')", "r int CHECK (r > p)"),
        "",
    ),
    "SQL dropped": (table("p int CONSTRAINT c CHECK (p > 0)") + "ALTER TABLE A DROP CONSTRAINT c;", ""),
    "SQL keys": (
        table("p int", "q int", "b_id int NOT NULL REFERENCES B", "UNIQUE (p, q)"),
        "A key p+q; b at least 1 for each A",
    ),
    "GraphQL": ("type A { b: B!, c: B } type B { id: ID }", "b at least 1 for each A"),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_read(text, expected):
    assert rules(read_schema_text(text).ontology) == {rule.strip() for rule in expected.split(";") if rule}


FIRMS = Ontology.model_validate(
    {
        "types": [
            {
                "name": "Firm",
                "keys": [["vat", "staff"]],
                "properties": [
                    {"name": "vat", "datatype": "string", "pattern": "^(?:NO[0-9]+)$", "max_length": 11},
                    {"name": "staff", "datatype": "integer", "minimum": 0, "exclusive_maximum": 100},
                    {
                        "name": "tags",
                        "datatype": "string",
                        "many": True,
                        "required": True,
                        "min_count": 2,
                        "max_count": 3,
                    },
                ],
            },
            "City",
        ],
        "relations": [
            {"name": "IN", "endpoints": [["Firm", "City"]], "cardinalities": [{"type": "Firm", "min": 1, "max": 2}]},
            {"name": "SEAT", "endpoints": [["Firm", "City"]], "subproperty_of": ["IN"]},
            {"name": "OWNS", "endpoints": [["Firm", "Firm"]], "transitive": True, "irreflexive": True},
        ],
    }
)


@pytest.mark.parametrize(
    ("format", "lost"),
    [
        ("owl", set()),
        ("shacl", {"Firm key vat+staff", "SEAT < IN", "OWNS transitive"}),
        ("json-schema", {"Firm key vat+staff", "SEAT < IN", "OWNS transitive", "OWNS irreflexive"}),
    ],
)
def test_a_round_trip_keeps_all_that_it_does_not_report(format, lost):
    written = write_schema(FIRMS, format)
    text = written.text
    if format == "owl":  # other tools do not read Ontokeep's notes
        graph = rdflib.Graph().parse(data=text)
        graph.remove((None, rdflib.URIRef("urn:ontokeep:annotation#exact"), None))
        text = graph.serialize()
    assert rules(read_schema_text(text).ontology) == rules(FIRMS) - lost
    assert len(written.losses) == len(lost)


def test_the_json_schema_refuses_what_the_com_does():
    validator = jsonschema.Draft202012Validator(
        json.loads(write_schema(FIRMS, "json-schema").text) | {"$ref": "#/$defs/Firm"}
    )
    good = {"vat": "NO1", "staff": 0, "tags": ["a", "b"], "IN": [{}]}
    assert validator.is_valid(good)
    assert not any(validator.is_valid(good | bad) for bad in ({"vat": "x"}, {"staff": -5}, {"tags": ["a"]}, {"IN": []}))


def test_equivalent_classes_and_properties_stand_for_each_other():
    text = """:A a owl:Class ; owl:equivalentClass :B . :B a owl:Class . :C rdfs:subClassOf :B . :D a owl:Class .
        :p a owl:ObjectProperty ; owl:equivalentProperty :q . :q a owl:ObjectProperty .
        :r a owl:ObjectProperty ; rdfs:subPropertyOf :q ."""
    conversion = read_schema_text(RDF + text)
    taxonomy = Taxonomy(conversion.ontology)
    assert not conversion.losses and taxonomy.subtree("A") == taxonomy.subtree("B") == {"A", "B", "C"}
    assert taxonomy.is_a("C", "A") and not taxonomy.is_a("A", "C") and not taxonomy.conflict(("A",), ("B",))
    assert taxonomy.subrelations("p") == ("p", "q", "r") and taxonomy.implied_relations("r") == ("r", "p", "q")
