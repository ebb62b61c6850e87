"""JSON Schema, OpenAPI, LinkML and GraphQL."""

import json

import pytest

from ontokeep.converters import read_schema

DEFINITIONS = """
    Named: {properties: {name: {type: string}}, required: [name]}
    Country: {type: string, enum: [NO, SE]}
    Pet:
      allOf:
        - $ref: "#/HERE/Named"
        - properties:
            born: {type: [string, "null"], format: date}
            from: {$ref: "#/HERE/Country"}
            friends: {type: array, items: {$ref: "#/HERE/Pet"}}
            owner: {anyOf: [{$ref: "#/HERE/Named"}, {type: "null"}]}
            collar: {type: object, properties: {size: {type: number, minimum: 0}}}
"""
PETS = """Named; Named.name: string required; Pet < Named; Pet.born: date; Pet.from: string ['NO', 'SE'];
    Pet -friends-> Pet; Pet -owner-> Named one; Pet_collar; Pet -collar-> Pet_collar one; Pet_collar.size: float"""


@pytest.mark.parametrize(
    ("format", "head", "here"),
    [
        ("json-schema", "$defs:", "$defs"),
        ("openapi", "swagger: '2.0'\ndefinitions:", "definitions"),
        ("openapi", "openapi: 3.1.0\ncomponents:\n  schemas:", "components/schemas"),
    ],
)
def test_definitions(converts, format, head, here):
    assert not converts(head + DEFINITIONS.replace("HERE", here), format, PETS).losses


def test_references_reach_local_files_only(tmp_path, outline):
    fields = {"b": {"$ref": "b.json"}, "far": {"$ref": "https://example.invalid/c.json"}, "loop": {"$ref": "#/$defs/x"}}
    root = {"title": "An order", "properties": fields, "$defs": {"x": {"$ref": "#/$defs/x"}}}
    (tmp_path / "a.json").write_text(json.dumps(root))
    (tmp_path / "b.json").write_text(json.dumps({"properties": {"back": {"$ref": "a.json"}}}))
    conversion = read_schema(tmp_path / "a.json")
    expected = {"AnOrder", "b", "AnOrder -b-> b one", "b -back-> AnOrder one", "AnOrder.far: any", "AnOrder.loop: any"}
    assert outline(conversion.ontology) == expected
    assert [loss.place for loss in conversion.losses] == ["AnOrder.far (https://example.invalid/c.json)"]


def test_graphql(converts):
    sdl = '''
    """Anything with an id."""
    interface Node { id: ID! }
    type Film implements Node { id: ID!, rating: Rating, cast: CastConnection, about: Topic, tags: [String!] }
    type Person
    extend type Person { born: Date }
    union Topic = Film | Person
    enum Rating { G, R }
    type CastConnection { edges: [CastEdge] }
    type CastEdge { node: Person }
    type Query { film: Film }
    '''
    expected = """Node; Node.id: string required; Film < Node; Film.id: string required; Film.rating: string ['G', 'R'];
        Film.tags: string[]; Person; Person.born: date; Film -cast-> Person; Film -about-> Film one;
        Film -about-> Person one"""
    assert [loss.place for loss in converts(sdl, "graphql", expected).losses] == ["CastConnection", "CastEdge", "Query"]


@pytest.mark.parametrize(
    "sdl",
    [
        """type Film { title: String @unique, cast: [Actor!]! @relationship(type: "IN", direction: IN, properties: "P")
            n: Int @cypher(statement: "MATCH (a)-[:X]->(b) RETURN 1") }
        type Actor type P @relationshipProperties { role: String }""",
        """type Film { title: String @id, cast: [P] } type Actor
        type P @relation(name: "IN") { from: Actor, to: Film, role: String }""",
    ],
)
def test_neo4j_directives(converts, sdl):
    converts(sdl, "graphql", "Film; Actor; Film.title: string key; Actor -IN-> Film; IN.role: string")


LINKML = """
id: https://example.org/zoo
name: zoo
prefixes: {linkml: "https://w3id.org/linkml/", zoo: "https://example.org/zoo/"}
default_prefix: zoo
imports: [linkml:types, base]
default_range: string
types: {Age: {typeof: integer}}
enums: {Diet: {permissible_values: {plants: , meat: }}}
classes:
  Animal:
    is_a: Named
    mixins: [Aged]
    slots: [eats, preys on]
    attributes: {diet: {range: Diet, required: true}}
  Aged: {mixin: true, attributes: {age: {range: Age}}}
  Lion: {is_a: Animal, slot_usage: {eats: {range: Animal}}}
slots:
  eats: {range: Named, multivalued: true}
  preys on: {is_a: eats}
"""
BASE = """
id: https://example.org/base
name: base
default_range: string
classes: {Named: {slots: [id]}}
slots: {id: {identifier: true}}
"""


@pytest.fixture
def zoo(tmp_path):
    (tmp_path / "base.yaml").write_text(BASE)
    (tmp_path / "zoo.yaml").write_text(LINKML)
    return tmp_path / "zoo.yaml"


def test_linkml(zoo, outline):
    assert outline(read_schema(zoo).ontology) == {
        *("Named", "Aged", "Animal < Named, Aged", "Lion < Animal"),
        *("Named.id: string required key", "Aged.age: integer", "Animal.diet: string required ['plants', 'meat']"),
        *("Animal -eats-> Named", "Animal -preys on-> Named", "Lion -eats-> Animal"),
    }


def test_linkml_agrees_with_its_own_schema_view(zoo):
    runtime = pytest.importorskip("linkml_runtime", reason="linkml-runtime is not installed")
    view, ontology = runtime.SchemaView(str(zoo)), read_schema(zoo).ontology
    assert {each.name: set(each.parents) - {"Thing"} for each in ontology.types} == {
        name: set(view.class_parents(name)) for name in view.all_classes()
    }
    for relation in ontology.relations:
        for start, end in relation.endpoints:
            slot = view.induced_slot(relation.name, start)
            assert (end, relation.single_valued) == (slot.range, not slot.multivalued)
    for owner in ontology.types:
        for own in owner.properties:
            slot = view.induced_slot(own.name, owner.name)
            assert (own.required, own.key, own.many) == tuple(
                map(bool, (slot.required, slot.identifier, slot.multivalued))
            )
