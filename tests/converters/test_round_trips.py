import json

import jsonschema
import pytest
import rdflib
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS

from ontokeep.converters import read_schema_text, write_schema
from ontokeep.model.ontology import Datatype, EntityType, Ontology, Origin, Property, Relation

# A few names, so that elements collide and refer to each other, and any text at all.
texts = st.sampled_from(["", "x", "no", "1.5", 'say "hi"\\', "two\nlines"]) | st.text(max_size=6)
names = st.sampled_from(["A", "B", "C", "Thing", "Text", "a b", "A_", "x/y#z", "é"]) | st.text(min_size=1, max_size=4)
iris = st.none() | texts | st.sampled_from([
    "http://example.org/A", "http://example.org/o#B", "http://example.org/Thing", "https://schema.org/Text",
    "http://www.w3.org/2002/07/owl#Thing", "http://www.w3.org/2004/02/skos/core#Concept", "urn:ontokeep:ontology#A",
    "http://example.org/a/../b", "https://schema.org/",
])  # fmt: skip
by_language = st.dictionaries(st.sampled_from(["en", "de", "pt-BR", "EN", "not a tag", ""]), texts, max_size=2)
name_lists = st.lists(names | texts, max_size=3)
ELEMENT = {
    "label": st.none() | texts,
    "labels": by_language,
    "description": st.none() | texts,
    "descriptions": by_language,
    "aliases": name_lists,
    "related_names": name_lists,
    "iri": iris,
    "equivalent_to": st.lists(names | iris.filter(bool), max_size=2),
    "origin": st.sampled_from(Origin.__args__),
    "deprecated": st.booleans(),
}


def elements(model, **fields):
    assert {"name", *ELEMENT, *fields} == set(model.model_fields), "a field of the COM is not generated"
    one = st.fixed_dictionaries({"name": names}, optional=ELEMENT | fields).map(model.model_validate)
    return st.lists(one, max_size=4, unique_by=lambda element: element.name)


counts = st.none() | st.integers(0, 3)
bounds = st.none() | st.integers(-2, 2) | st.sampled_from([0.5, "2020-01-01"])
properties = elements(
    Property,
    pattern=st.sampled_from([None, "a", "^a$", "(?i)^a|b$", "^[^b]+$"]),
    **dict.fromkeys(["minimum", "maximum", "exclusive_minimum", "exclusive_maximum"], bounds),
    **dict.fromkeys(["min_length", "max_length", "min_count", "max_count"], counts),
    datatype=st.sampled_from(Datatype.__args__),
    many=st.booleans(),
    required=st.booleans(),
    key=st.booleans(),
    values=st.lists(texts | st.integers() | st.floats(allow_nan=False) | st.booleans(), max_size=3),
)
ontologies = st.builds(
    Ontology,
    version=st.integers(0, 9),
    name=st.none() | texts,
    description=st.none() | texts,
    iri=iris,
    types=elements(
        EntityType,
        properties=properties,
        parents=name_lists,
        disjoint_with=name_lists,
        overlaps_with=name_lists,
        keys=st.lists(st.lists(names, max_size=3), max_size=2),
    ),
    relations=elements(
        Relation,
        properties=properties,
        endpoints=st.lists(st.tuples(names, names), max_size=3),
        single_valued=st.booleans(),
        symmetric=st.booleans(),
        inverse=st.none() | names,
        inverse_aliases=name_lists,
        subproperty_of=name_lists,
        **dict.fromkeys(["transitive", "irreflexive", "acyclic"], st.booleans()),
        cardinalities=st.lists(
            st.fixed_dictionaries({"type": names}, optional={"to": names, "min": st.integers(0, 2), "max": counts}),
            max_size=2,
        ),
    ),
)


@pytest.mark.parametrize(("format", "examples"), [("owl", 200), ("com", 30), ("com-yaml", 60)])
def test_any_com_comes_back_the_same(format, examples):
    @settings(derandomize=True, max_examples=examples, deadline=None, suppress_health_check=list(HealthCheck))
    @given(ontologies)
    def check(ontology):
        written = write_schema(ontology, format)
        back = read_schema_text(written.text).ontology
        assert written.losses == ()
        assert back == ontology
        assert [repr(own.values) for each in back.types for own in each.properties] == [
            repr(own.values) for each in ontology.types for own in each.properties
        ]

    check()


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(ontologies)
def test_any_com_gives_well_formed_output(ontology):
    shapes = rdflib.Graph().parse(data=write_schema(ontology, "shacl").text, format="turtle")
    assert len(set(shapes.subjects(RDF.type, rdflib.SH.NodeShape))) >= len(ontology.types)
    jsonschema.Draft202012Validator.check_schema(json.loads(write_schema(ontology, "json-schema").text))
    lists = json.loads(write_schema(ontology, "langchain").text)
    patterns = [each for each in lists["allowed_relationships"] if isinstance(each, list)]
    assert all({start, end} <= set(lists["allowed_nodes"]) for start, _, end in patterns)


def test_the_owl_says_it_in_owl(firms, outline):
    """With every Ontokeep annotation removed, other tools still see the ontology."""
    text = write_schema(firms, "owl").text
    assert read_schema_text(text).losses == ()
    graph, ours = rdflib.Graph().parse(data=text), rdflib.Namespace("urn:ontokeep:ontology#")
    assert {(ours.Bank, RDFS.subClassOf, ours.Firm), (ours.LOCATED_IN, RDF.type, OWL.FunctionalProperty)} <= set(graph)
    for triple in list(graph):
        if triple[1].startswith("urn:ontokeep:annotation#"):
            graph.remove(triple)
    plain = read_schema_text(graph.serialize(format="xml")).ontology
    assert outline(firms) - outline(plain) == {"OWNS.share: float"}
    assert "Firm -LOCATED_IN-> Country one" not in outline(plain)


def test_an_edit_of_the_owl_wins_over_a_note():
    ontology = Ontology(types=[EntityType(name="A", aliases=("z", "y"), origin="promoted")])
    edited = write_schema(ontology, "owl").text + ':A skos:altLabel "x" . :B a owl:Class ; rdfs:subClassOf :A .'
    conversion = read_schema_text(edited)
    a, b = conversion.ontology.types
    assert (a.aliases, a.origin, b.parents) == (("x", "y", "z"), "promoted", ("A",))
    assert [loss.place for loss in conversion.losses] == ["A"]
