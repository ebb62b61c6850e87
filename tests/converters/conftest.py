import pytest

from ontokeep.converters import read_schema_text
from ontokeep.model.ontology import Ontology


def _outline(ontology):
    """An ontology as short lines: `Child < Parent`, `A -REL-> B`, `Owner.property: datatype flags`."""
    lines = set()
    for each in ontology.types:
        lines.add(each.name if each.parents in ((), ("Thing",)) else f"{each.name} < {', '.join(each.parents)}")
    for each in ontology.relations:
        flags = " one" * each.single_valued + " symmetric" * each.symmetric
        lines.update(f"{start} -{each.name}-> {end}{flags}" for start, end in each.endpoints or [("*", "*")])
    for owner in (*ontology.types, *ontology.relations):
        for own in owner.properties:
            flags = "[]" * own.many + " required" * own.required + " key" * own.key
            lines.add(
                f"{owner.name}.{own.name}: {own.datatype}{flags}" + (f" {list(own.values)}" if own.values else "")
            )
    return lines


@pytest.fixture
def outline():
    return _outline


@pytest.fixture
def converts():
    """Asserts the detected format and the exact outline of a text, and returns its conversion."""

    def check(text, format, expected):
        conversion = read_schema_text(text)
        assert conversion.format == format
        assert _outline(conversion.ontology) == {line.strip() for line in expected.split(";")}
        assert read_schema_text("\ufeff" + text.replace("\n", "\r\n")) == conversion
        return conversion

    return check


@pytest.fixture
def firms():
    return Ontology.model_validate(
        {
            "types": [
                {
                    "name": "Firm",
                    "description": "A business.",
                    "disjoint_with": ["City"],
                    "properties": [
                        {"name": "name", "datatype": "string", "required": True},
                        {"name": "id", "datatype": "string", "key": True},
                        {"name": "size", "datatype": "string", "values": ["small", "large"]},
                        {"name": "founded", "datatype": "integer"},
                        {"name": "tags", "datatype": "string", "many": True},
                    ],
                },
                {"name": "Bank", "parents": ["Firm"]},
                "City",
                "Country",
            ],
            "relations": [
                {"name": "LOCATED_IN", "endpoints": [["Firm", "City"], ["City", "Country"]], "single_valued": True},
                {
                    "name": "OWNS",
                    "endpoints": [["Firm", "Firm"]],
                    "properties": [{"name": "share", "datatype": "float"}],
                },
            ],
        }
    )
