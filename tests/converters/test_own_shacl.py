"""SHACL that Ontokeep wrote reads back as it was meant."""

import pytest

from ontokeep.converters import read_schema_text, write_schema

SCHEMAS = {
    "a key": "CREATE TABLE customer (id int primary key, name text, email text not null);",
    "one name for a type, a relation and a property": """
        CREATE TABLE address (id int primary key, address text);
        CREATE TABLE shop (id int, address_id int REFERENCES address (id));""",
    "a hierarchy": """
types:
  - {name: Firm, disjoint_with: [Place], properties: [{name: code, datatype: string, key: true}]}
  - {name: Bank, parents: [Firm]}
  - {name: Savings bank, parents: [Bank], properties: [{name: code, datatype: integer}]}
  - {name: Place}
  - {name: City, parents: [Place]}
relations:
  - {name: IN, endpoints: [[Firm, Place]], single_valued: true}
  - {name: OWNS, endpoints: [[Bank, Firm]]}
  - {name: NEAR}
""",
}


@pytest.mark.parametrize("text", SCHEMAS.values(), ids=SCHEMAS)
def test_names_and_keys_survive_and_nothing_is_invented(text, outline):
    meant = read_schema_text(text).ontology
    back = read_schema_text(write_schema(meant, "shacl").text)
    assert outline(back.ontology) == outline(meant)
    assert {t.name: t.disjoint_with for t in back.ontology.types} == {t.name: t.disjoint_with for t in meant.types}
    assert back.losses == ()


def test_a_value_that_two_may_hold_is_no_key(outline):
    shapes = write_schema(read_schema_text("CREATE TABLE a (id int primary key);").ontology, "shacl").text
    back = read_schema_text(shapes.replace("sh:qualifiedMaxCount 1", "sh:qualifiedMaxCount 2"))
    assert outline(back.ontology) == {"a", "a.id: integer required"}
    assert [loss.reason for loss in back.losses] == ["a shape that targets no class has no place in the COM"]
