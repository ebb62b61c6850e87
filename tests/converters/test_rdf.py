import socket

import pytest
import rdflib

from ontokeep.converters import read_schema, read_schema_text
from ontokeep.model.errors import InputError

PREFIXES = """@prefix : <http://example.org/o#> . @prefix other: <http://example.org/other#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix schema: <https://schema.org/> .
"""
CASES = {
    "a restriction makes no class": (
        "owl",
        """:A a owl:Class ; rdfs:subClassOf :B, [ a owl:Restriction ; owl:onProperty :r ; owl:someValuesFrom :B ] .
        :r a owl:ObjectProperty ; rdfs:domain :A .""",
        "A < B; B; A -r-> Thing",
        [],
    ),
    "a restriction on data is mapped": (
        "owl",
        """:A a owl:Class ; owl:hasKey (:p) ; rdfs:subClassOf [ owl:onProperty :p ; owl:cardinality 1 ] .
        :p a owl:DatatypeProperty ; rdfs:domain :A ; rdfs:range [ a rdfs:Datatype ; owl:oneOf (1 2) ] .""",
        "A; A.p: integer required key [1, 2]",
        [],
    ),
    "unions, traits and inverses": (
        "owl",
        """:r a owl:ObjectProperty, owl:FunctionalProperty ; rdfs:domain [ owl:unionOf (:A :B) ] ; rdfs:range :C .
        :s owl:inverseOf :r . :t a owl:SymmetricProperty, owl:TransitiveProperty .""",
        "A; B; C; A -r-> C one; B -r-> C one; C -s-> A; C -s-> B; * -t-> * symmetric",
        [],
    ),
    "schema.org's text or thing": (
        "owl",
        """schema:Thing a rdfs:Class . schema:Text a schema:DataType, rdfs:Class .
        schema:Person a rdfs:Class ; rdfs:subClassOf schema:Thing .
        schema:knows a rdf:Property ; schema:domainIncludes schema:Person ;
            schema:rangeIncludes schema:Person, schema:Text .""",
        "Person; Person -knows-> Person; Person.knows: string[]",
        [],
    ),
    "a cycle is broken": ("owl", ":A rdfs:subClassOf :B . :B rdfs:subClassOf :A .", "A < B; B", ["B > A"]),
    "one local name, two classes": (
        "owl",
        ":A a owl:Class ; rdfs:subClassOf other:A . :B a owl:Class .",
        "A < other_A; other_A; B",
        [],
    ),
    "a prefix that is no word, and a version in the namespace": (
        "owl",
        """@prefix ns1: <http://example.org/lexicon/1.6/> . :A a owl:Class ; rdfs:subClassOf ns1:A, ns1:A-3, ns1:B-2 .
        :C a owl:Class . :C-3 a owl:Class .""",
        "A < B-2, example_A, lexicon_A; lexicon_A; example_A; B-2; C; C-3",
        [],
    ),
    "a data property has many values unless it is limited": (
        "owl",
        """:A a owl:Class ; rdfs:subClassOf [ owl:onProperty :r ; owl:maxCardinality 1 ] .
        :B rdfs:subClassOf :A, [ owl:onProperty :r ; owl:minCardinality 1 ] .
        :p a owl:DatatypeProperty ; rdfs:domain :A . :r a owl:DatatypeProperty ; rdfs:domain :A .
        :q a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:domain :A .""",
        "A; B < A; A.p: any[]; A.q: any; A.r: any; B.r: any required",
        [],
    ),
    "two domains are read as either, and schema.org's mean that": (
        "owl",
        """:r a owl:ObjectProperty ; rdfs:domain :A, :B ; rdfs:range :A .
        :s a owl:ObjectProperty ; schema:domainIncludes :A, :B ; rdfs:range :A .""",
        "A; B; A -r-> A; B -r-> A; A -s-> A; B -s-> A",
        ["r"],
    ),
    "two paths with one local name": (
        "shacl",
        ":S sh:targetClass :A ; sh:property [ sh:path :r ; sh:class :A ], [ sh:path other:r ; sh:class :B ] .",
        "A; B; A -r-> A; A -other_r-> B",
        [],
    ),
    "individuals and annotations": ("owl", ':A a owl:Class ; :note "x" . :a a :A .', "A", ["A", "a"]),
    "skos": (
        "skos",
        ":a a skos:Concept ; skos:narrower :b . :c skos:broader :a ; skos:related :b .",
        "a; b < a; c < a",
        ["c"],
    ),
    "shacl": (
        "shacl",
        """:S a sh:NodeShape ; sh:targetClass :A ; sh:node :T ;
            sh:property [ sh:path :p ; sh:datatype xsd:date ], [ sh:path :p ; sh:minCount 1 ; sh:maxCount 1 ],
                [ sh:path :q ; sh:in ("x" "y") ; sh:pattern "." ],
                [ sh:path :r ; sh:or ([ sh:class :B ] [ sh:class :C ]) ; sh:maxCount 1 ],
                [ sh:path :s ; sh:node :T ] .
        :T sh:targetClass :B .""",
        "A < B; B; C; A.p: date required; A.q: string[] ['x', 'y']; A -r-> B one; A -r-> C one; A -s-> B",
        [],
    ),
}


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(*args, **kwargs):
        pytest.fail("a schema made the converter reach for the network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)


@pytest.mark.parametrize(("format", "body", "expected", "lost"), CASES.values(), ids=CASES)
def test_constructs(converts, format, body, expected, lost):
    assert [loss.place for loss in converts(PREFIXES + body, format, expected).losses] == lost


@pytest.mark.parametrize("syntax", ["xml", "nt", "json-ld"])
@pytest.mark.parametrize("case", ["unions, traits and inverses", "a cycle is broken", "skos", "shacl"])
def test_syntax_order_and_blank_node_names_do_not_matter(case, syntax):
    text = PREFIXES + CASES[case][1]
    other = rdflib.Graph().parse(data=text, format="turtle").serialize(format=syntax)
    if syntax == "nt":
        other = "\n".join(sorted(other.splitlines(), reverse=True))
    assert read_schema_text(other).ontology == read_schema_text(text).ontology


def test_texts_in_every_language():
    text = """:X_001 a owl:Class ; rdfs:label "Firma"@de, "firm"@en, "business"@en ; skos:altLabel "company" ;
        rdfs:comment "Ein Betrieb."@de ; owl:deprecated true ; owl:disjointWith :B ."""
    _, firm = read_schema_text(PREFIXES + text).ontology.types
    assert (firm.label, firm.labels, firm.aliases) == (
        "business",
        {"de": "Firma", "en": "business"},
        ("company", "firm"),
    )
    assert (firm.descriptions, firm.deprecated, firm.disjoint_with) == ({"de": "Ein Betrieb."}, True, ("B",))
    assert firm.iri == "http://example.org/o#X_001"


@pytest.mark.parametrize("by", ["http://example.org/b", "b.ttl"])
def test_local_imports_load_once_and_remote_ones_are_reported(tmp_path, outline, by):
    (tmp_path / "a.ttl").write_text(
        f"{PREFIXES} <http://example.org/a> a owl:Ontology ; owl:imports <{by}>, <http://example.invalid/c> ."
        ":A a owl:Class ."
    )
    (tmp_path / "b.ttl").write_text(
        f"{PREFIXES} <http://example.org/b> a owl:Ontology ; owl:imports <http://example.org/a> . :B a owl:Class ."
    )
    (tmp_path / "c.ttl").write_text(f"{PREFIXES} <http://example.org/unrelated> a owl:Ontology . :C a owl:Class .")
    conversion = read_schema(tmp_path / "a.ttl")
    assert outline(conversion.ontology) == {"A", "B"}
    assert [loss.place for loss in conversion.losses] == ["http://example.invalid/c"]


def test_a_catalog_locates_an_import(tmp_path, outline):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "x.ttl").write_text(f"{PREFIXES} :B a owl:Class .")
    (tmp_path / "catalog-v001.xml").write_text('<catalog><uri name="http://example.org/b" uri="lib/x.ttl"/></catalog>')
    (tmp_path / "a.ttl").write_text(f"{PREFIXES} : a owl:Ontology ; owl:imports <http://example.org/b> .")
    assert outline(read_schema(tmp_path / "a.ttl").ontology) == {"B"}


@pytest.mark.parametrize(
    "context",
    [
        '"http://example.invalid/c"',
        '["http://example.invalid/c", {}]',
        '{"@import": "http://example.invalid/c"}',
        '{"p": {"@id": "http://example.org/p", "@context": "http://example.invalid/c"}}',
        '{"ctx": "@context", "p": {"@id": "http://example.org/p", "@context": [["http://example.invalid/c"]]}}',
    ],
)
def test_json_ld_contexts_are_never_fetched(converts, context):
    text = f'{{"@context": {context}, "@id": "http://example.org/A", "@type": "http://www.w3.org/2002/07/owl#Class"}}'
    assert [loss.place for loss in converts(text, "owl", "A").losses] == ["http://example.invalid/c"]


def xml_with(entities, about="&o;A"):
    return f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE rdf:RDF [ {entities} ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#">
<owl:Class rdf:about="{about}"/></rdf:RDF>"""


def test_internal_entities_work(converts):
    converts(xml_with('<!ENTITY b "http://example.org/"> <!ENTITY o "&b;o#">', "&o;Café"), "owl", "Café")


def test_external_entities_are_refused(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    with pytest.raises(InputError, match=r"<stdin>:2: the XML entity 'o' is external"):
        read_schema_text(xml_with(f'<!ENTITY o SYSTEM "{private.as_uri()}">'))


def test_entities_cannot_blow_up():
    entities = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(InputError, match="'e3' expands to over 4096"):
        read_schema_text(xml_with(entities, "&e9;"))
