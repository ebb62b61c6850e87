"""A schema's constraints are read as no stricter than their format means them."""

import json

import pytest

from ontokeep.converters import read_schema, read_schema_text, write_schema
from ontokeep.model.ontology import Ontology

FIELDS = {
    "a string": ({"type": "string"}, True),
    "a list of types": ({"type": ["string", "null"]}, False),
    "OpenAPI 3.0": ({"type": "string", "nullable": True}, False),
    "a branch": ({"anyOf": [{"type": "string"}, {"type": "null"}]}, False),
    "a reference": ({"$ref": "#/$defs/Maybe"}, False),
    "a value set": ({"enum": ["a", None]}, False),
    "a value set without null": ({"type": ["string", "null"], "enum": ["a"]}, True),
    "only the members": ({"type": "array", "items": {"type": ["string", "null"]}}, True),
}


@pytest.mark.parametrize(("field", "required"), FIELDS.values(), ids=FIELDS)
def test_a_field_that_may_be_null_is_not_required(field, required):
    schema = {"properties": {"p": field}, "required": ["p"], "$defs": {"Maybe": {"type": ["string", "null"]}}}
    assert read_schema_text(json.dumps(schema)).ontology.types[0].properties[0].required is required


@pytest.mark.parametrize(("word", "flags", "losses"), [("identifier", "required key", 0), ("key", "required", 1)])
def test_only_an_identifier_is_unique_everywhere(converts, word, flags, losses):
    text = f"id: urn:x\nclasses:\n  Room:\n    attributes:\n      number: {{{word}: true}}\n"
    assert len(converts(text, "linkml", f"Room; Room.number: string {flags}").losses) == losses


@pytest.mark.parametrize("space", ["\xa0", "\u202f"])
def test_no_break_spaces_lay_out_yaml_as_spaces_do(space):
    text = "types:\n  - name: Person \n    label: Dr_X # a note\n  - { name: Firm, parents: [ Person ] }\n"
    person, firm = read_schema_text(text.replace(" ", space).replace("_", space)).ontology.types
    assert (person.name, person.label, firm.name, firm.parents) == ("Person", f"Dr{space}X", "Firm", ("Person",))


def test_a_written_no_break_space_comes_back():
    ontology = Ontology(description="\xa0Ratio:\u202f1,\xa02\xa0", types=["A"])
    assert read_schema_text(write_schema(ontology, "com-yaml").text).ontology == ontology


def test_a_language_tag_keeps_its_usual_case():
    text = '@prefix r: <http://www.w3.org/2000/01/rdf-schema#> . <urn:A> a r:Class ; r:label "a"@en-GB, "b"@zh-Hans .'
    assert read_schema_text(text).ontology.types[0].labels == {"en-GB": "a", "zh-Hans": "b"}


def test_a_folder_keeps_two_iris_apart(tmp_path, outline):
    for team, parent in (("crm", "Party"), ("ledger", "Item")):
        types = [parent, {"name": "Account", "iri": f"urn:{team}#Account", "parents": [parent]}]
        (tmp_path / f"{team}.json").write_text(json.dumps({"types": types}))
    assert outline(read_schema(tmp_path).ontology) == {"Party", "Item", "Account < Party", "ledger_Account < Item"}
