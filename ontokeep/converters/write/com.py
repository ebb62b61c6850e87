"""The COM as JSON or YAML, and the JSON Schema of COM files."""

from typing import Any

from pydantic_core import to_json

from ontokeep.converters.conversion import Written
from ontokeep.model.ontology import Ontology

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def json_text(data: Any) -> str:
    return to_json(data, indent=2).decode() + "\n"  # the standard encoder is slow when it indents


def write_json(ontology: Ontology) -> Written:
    return Written(json_text(ontology.to_json()))


def write_yaml(ontology: Ontology) -> Written:
    import yaml

    from ontokeep.converters.safe_yaml import NO_BREAK_SPACES

    class Dumper(yaml.SafeDumper):
        def represent_str(self, data: str) -> yaml.ScalarNode:
            # Only double quotes keep the line breaks that are not a line feed, and take escapes.
            style = '"' if any(character in data for character in "\x85\u2028\u2029" + NO_BREAK_SPACES) else None
            return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    Dumper.add_representer(str, Dumper.represent_str)
    text = yaml.dump(ontology.to_json(), Dumper=Dumper, sort_keys=False, allow_unicode=True, width=120)
    # Escaped, a no-break space cannot be taken for layout.
    return Written(text.translate({ord(space): f"\\u{ord(space):04x}" for space in NO_BREAK_SPACES}))


def write_com_schema(_: Ontology) -> Written:
    """The schema of the files that `write_json` writes, with a bare name allowed for an element."""
    schema = Ontology.model_json_schema()
    schema["properties"]["$schema"] = {"type": "string"}
    for model in (schema, *schema["$defs"].values()):
        for field in model["properties"].values():
            if "$ref" in field.get("items", {}):
                field["items"] = {"anyOf": [{"type": "string", "minLength": 1}, field["items"]]}
            elif field.get("items") == {"type": "string"}:
                field["type"] = ["array", "string"]
    return Written(json_text({"$schema": DIALECT, **schema}))
