"""JSON Schema with one definition for each type. A relation is a field that holds its other end."""

from urllib.parse import quote

from ontokeep.converters.conversion import Loss, Written
from ontokeep.converters.vocabulary import JSON_LIMITS
from ontokeep.converters.write.com import DIALECT, json_text
from ontokeep.converters.write.losses import unsaid
from ontokeep.converters.write.turtle import ends_by_start
from ontokeep.model.json import Json
from ontokeep.model.limits import Cardinality
from ontokeep.model.ontology import ROOT, Element, Ontology, Property, Relation
from ontokeep.model.taxonomy import Taxonomy

_TYPES = {"string": "string", "integer": "integer", "float": "number", "boolean": "boolean"}
_FORMATS = {"date": "date", "datetime": "date-time", "time": "time", "duration": "duration", "uri": "uri"}
_TEXTS = "label description deprecated"


def write(ontology: Ontology) -> Written:
    taxonomy = Taxonomy(ontology)
    losses = unsaid(
        ontology,
        "JSON Schema",
        types=f"{_TEXTS} parents properties",
        relations=f"{_TEXTS} endpoints single_valued cardinalities",
        properties=f"{_TEXTS} datatype many required values {' '.join(JSON_LIMITS)}",
    )
    definitions: dict[str, Json] = {}
    for entity_type in ontology.types:
        definition = definitions[entity_type.name] = _texts(entity_type) | _object()
        definition["properties"] = {own.name: _values(own) for own in entity_type.properties}
        for own in entity_type.properties:
            if any(_is_date_bound(*limit) for limit in own.limits.items()):
                losses.append(Loss(f"{entity_type.name}.{own.name}", "JSON Schema has no bounds for dates"))
        if required := [own.name for own in entity_type.properties if own.required]:
            definition["required"] = required
    for relation in ontology.relations:
        for start, ends in ends_by_start(taxonomy, relation.endpoints or [(ROOT, ROOT)]).items():
            options = [_reference(end) if end in taxonomy.types else {"type": "object"} for end in ends]
            one = options[0] if len(options) == 1 else {"anyOf": options}
            field = _texts(relation) | (one if relation.single_valued else {"type": "array", "items": one})
            fields = definitions.setdefault(start, _object())["properties"]
            fields[relation.name] = {"anyOf": [fields[relation.name], field]} if relation.name in fields else field
        for count in relation.cardinalities:
            if count.to == ROOT and relation.name in definitions.get(count.type, _object())["properties"]:
                _add_count(definitions[count.type], relation, count)
            else:
                losses.append(Loss(relation.name, "JSON Schema has no place for a count of one type, or on a subtype"))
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
    limits = {JSON_LIMITS[limit]: value for limit, value in own.limits.items() if not _is_date_bound(limit, value)}
    counts: Json = {key: limits.pop(key) for key in ("minItems", "maxItems") if key in limits}
    return _texts(own) | ({"type": "array", "items": one | limits, **counts} if own.many else one | limits)


def _is_date_bound(limit: str, value: object) -> bool:
    return limit != "pattern" and isinstance(value, str)


def _add_count(definition: Json, relation: Relation, count: Cardinality) -> None:
    if count.min:
        definition["required"] = list(dict.fromkeys([*definition.get("required", ()), relation.name]))
    if not relation.single_valued:
        limits = {"minItems": count.min or None, "maxItems": count.max}
        definition["properties"][relation.name] |= {key: value for key, value in limits.items() if value is not None}
