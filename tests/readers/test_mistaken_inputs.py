"""Files that people give to `ingest` although they are no batch."""

import pytest

from ontokeep.model.errors import InputError

ENTITY = {"kind": "entity", "id": "e1", "types": ["Person"], "name": "Ida", "mentions": []}
FACT = {"kind": "fact", "id": "f1", "type": "KNOWS", "from": "e1", "to": "e1", "disputed": False}
WAITING = {"kind": "quarantined", "record": {"kind": "node", "name": "Olaf", "type": "Person"}}


@pytest.mark.parametrize("layout", [tuple, list])
def test_an_export_gives_its_quarantined_records_and_one_warning(load, layout):
    batch = load(layout([ENTITY, ENTITY, FACT, WAITING]))
    assert ([node.name for node in batch.nodes], batch.edges, batch.malformed) == (["Olaf"], [], [])
    assert batch.warnings == [
        "input: this is an export of Ontokeep, and only its quarantined records are read;"
        " `ontokeep store copy` moves a store"
    ]


def test_an_export_with_no_quarantine_is_refused(load):
    with pytest.raises(InputError, match=r"is an export.*has none.*ontokeep store copy"):
        load((ENTITY, FACT))


def test_an_extractors_line_of_the_kind_entity_still_waits(load):
    batch = load(({"kind": "entity", "id": "e1", "name": "Ida"}, WAITING["record"]))
    assert (len(batch.malformed), batch.warnings) == (1, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("schema.yaml", "types:\n  - Person\n"),
        ("schema.json", '{"types": ["Person"]}'),
        ("schema.sql", "CREATE TABLE a (id int);"),
    ],
)
def test_a_schema_is_pointed_to_init(load, name, text):
    with pytest.raises(InputError, match="ontokeep init --ontology"):
        load(text, name)
