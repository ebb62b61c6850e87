"""JSON Schema with one definition for each type. A relation is a field that holds its other end."""

from typing import Any
from urllib.parse import quote

from ontokeep.converters.conversion import Loss, Written
from ontokeep.converters.write.com import DIALECT, json_text
from ontokeep.converters.write.losses import unsaid
from ontokeep.converters.write.turtle import ends_by_start
from ontokeep.model.ontology import ROOT, Element, Ontology, Property
from ontokeep.model.taxonomy import Taxonomy

Json = dict[str, Any]

_TYPES = {"string": "string", "integer": "integer", "float": "number", "boolean": "boolean"}
_FORMATS = {"date": "date", "datetime": "date-time", "time": "time", "duration": "duration", "uri": "uri"}
_TEXTS = "label description deprecated"


def write(ontology: Ontology) -> Written:
    taxonomy = Taxonomy(ontology)
    losses = unsaid(
        ontology,
        "JSON Schema",
        types=f"{_TEXTS} parents properties",
        relations=f"{_TEXTS} endpoints single_valued",
        properties=f"{_TEXTS} datatype many required values",
    )
    definitions: dict[str, Json] = {}
    for entity_type in ontology.types:
        definition = definitions[entity_type.name] = _texts(entity_type) | _object()
        definition["properties"] = {own.name: _values(own) for own in entity_type.properties}
        if required := [own.name for own in entity_type.properties if own.required]:
            definition["required"] = required
    for relation in ontology.relations:
        for start, ends in ends_by_start(taxonomy, relation.endpoints or [(ROOT, ROOT)]).items():
            options = [_reference(end) if end in taxonomy.types else {"type": "object"} for end in ends]
            one = options[0] if len(options) == 1 else {"anyOf": options}
            field = _texts(relation) | (one if relation.single_valued else {"type": "array", "items": one})
            fields = definitions.setdefault(start, _object())["properties"]
            fields[relation.name] = {"anyOf": [fields[relation.name], field]} if relation.name in fields else field
    for entity_type in ontology.types:
        for parent in entity_type.parents:
            if parent != ROOT and (parent not in definitions or taxonomy.is_a(parent, entity_type.name)):
                losses.append(Loss(f"{entity_type.name} > {parent}", "the parent is missing or closes a cycle"))
            elif parent in definitions and entity_type.name != ROOT:
                definitions[entity_type.name].setdefault("allOf", []).append(_reference(parent))
    header = {"$schema": DIALECT, "title": ontology.name, "description": ontology.description}
    return Written(
        json_text({key: value for key, value in header.items() if value} | {"$defs": definitions}), tuple(losses)
    )


def _object() -> Json:
    return {"type": "object", "properties": {}}


def _reference(name: str) -> Json:
    return {"$ref": "#/$defs/" + quote(name.replace("~", "~0").replace("/", "~1"), safe="")}


def _texts(element: Element) -> Json:
    texts = {"title": element.label, "description": element.description, "deprecated": element.deprecated}
    return {key: value for key, value in texts.items() if value}


def _values(own: Property) -> Json:
    one: Json = {}
    if own.datatype in _FORMATS:
        one = {"type": "string", "format": _FORMATS[own.datatype]}
    elif own.datatype in _TYPES:
        one = {"type": _TYPES[own.datatype]}
    if own.values:
        one["enum"] = list(own.values)
    return _texts(own) | ({"type": "array", "items": one} if own.many else one)
