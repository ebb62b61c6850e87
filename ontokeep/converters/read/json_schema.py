"""JSON Schema, and the schemas of OpenAPI 2 and 3: an object is a type, and a field that holds one a relation."""

import re
from dataclasses import dataclass, field
from typing import Any

from ontokeep.converters.constraints import add_limit
from ontokeep.converters.conversion import Conversion
from ontokeep.converters.datatypes import FOREIGN_DATATYPE, SEVERAL_DATATYPES, common_datatype, datatype_named
from ontokeep.converters.draft import Draft, Fields
from ontokeep.converters.read.json_references import References, Schema, file_name, mappings
from ontokeep.converters.source import Source, listed
from ontokeep.converters.vocabulary import JSON_LIMITS
from ontokeep.model.names import pascal_case
from ontokeep.model.ontology import Scalar

_SHARED = (
    "type", "title", "description", "deprecated", "$ref", "allOf", "$schema", "$id", "id", "$anchor", "$defs",
    "definitions", "nullable", "x-nullable",
)  # fmt: skip
_OF_OBJECTS = (*_SHARED, "properties", "required", "additionalProperties")
_OF_VALUES = (*_SHARED, "oneOf", "anyOf", "enum", "const", "items", "format")
_FORMATS = {
    "date": "date",
    "date-time": "datetime",
    "time": "time",
    "duration": "duration",
    "uri": "uri",
    "url": "uri",
    "iri": "uri",
}
_UNRESOLVED = "the reference is to nothing in a local file, and is never fetched"


def read(source: Source) -> Conversion:
    reader, root = _Reader(source), Schema(source.data, source)
    reader.draft.describe(name=source.data.get("title"), description=source.data.get("description"))
    reader.add_definitions(root, *(source.data.get(key) for key in ("$defs", "definitions")))
    reader.add_definitions(root, (source.data.get("components") or {}).get("schemas"))
    title = pascal_case(source.data["title"]) if re.search(r"[^\W_]", source.data.get("title") or "") else ""
    reader.gather(root, title or file_name(source), "the root", _Values())
    return reader.finish("json-schema")


def read_openapi(source: Source) -> Conversion:
    reader, root, data = _Reader(source), Schema(source.data, source), source.data
    info = data.get("info") or {}
    reader.draft.describe(name=info.get("title"), description=info.get("description"))
    reader.add_definitions(root, data.get("definitions"), (data.get("components") or {}).get("schemas"))
    for path, operations in (data.get("paths") or {}).items():
        reader.draft.lose(path, "an API's operations have no place in the COM")
        for each in mappings(operations):
            for inner in mappings(each.get("schema")):
                if isinstance(inner.get("$ref"), str) and not inner["$ref"].startswith("#"):
                    reader.gather(root.inner(inner), "", path, _Values())
    return reader.finish("openapi")


@dataclass
class _Values:
    """What a field may hold."""

    types: list[str] = field(default_factory=list)
    datatypes: list[str] = field(default_factory=list)
    allowed: list[Scalar] = field(default_factory=list)
    is_open: bool = False
    """Some branch takes values outside `allowed`."""
    many: bool = False
    limits: Fields = field(default_factory=dict)
    description: str | None = None
    seen: set[int] = field(default_factory=set)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.draft, self.references = Draft(source), References(source)
        self.names: dict[int, str] = {}
        """The type of each object schema, by the schema's identity."""
        self.pending: list[tuple[str, Schema]] = []
        self.named_values: list[Schema] = []
        self.used: set[int] = set()

    def finish(self, format: str) -> Conversion:
        for name, schema in self.pending:  # it grows as fields name more objects
            self._add_object(self.draft.add_type(name, label=_label(schema, name), **_texts(schema)), schema, set())
        for schema in self.named_values:
            if id(schema.keywords) not in self.used and id(schema.keywords) not in self.names:
                self.draft.lose(
                    schema.name, "a definition that is no object, and that no field uses, has no place in the COM"
                )
        return self.draft.finish(format)

    def add_definitions(self, parent: Schema, *sections: Any) -> None:
        found = [parent.inner(keywords, name) for section in sections for name, keywords in (section or {}).items()]
        for schema in sorted(found, key=lambda each: "$ref" in each.keywords):
            if "$ref" not in schema.keywords and id(schema.keywords) in self.names:
                schema = parent.inner(dict(schema.keywords), schema.name)  # a YAML alias of another definition
            target = self._follow(schema, schema.name) if schema.keywords.keys() == {"$ref"} else schema
            if target and self._is_object(target, set()):
                name = self._type_of(target, schema.name)
                self.draft.add_type(name, aliases=[schema.name] if target is not schema and name != schema.name else [])
            else:
                self.named_values.append(schema)
        for schema in found:
            self.add_definitions(schema, schema.keywords.get("$defs"), schema.keywords.get("definitions"))

    def _follow(self, schema: Schema, place: str) -> Schema | None:
        if not isinstance(schema.keywords.get("$ref"), str):
            return None
        if (target := self.references.follow(schema)) is None:
            self.draft.lose(f"{place} ({schema.keywords['$ref']})", _UNRESOLVED)
        return target

    def _is_object(self, schema: Schema, seen: set[int]) -> bool:
        if isinstance(schema.keywords.get("properties"), dict):
            return True
        if id(schema.keywords) in seen:
            return False
        seen.add(id(schema.keywords))
        target = self.references.follow(schema) if isinstance(schema.keywords.get("$ref"), str) else None
        return any(self._is_object(part, seen) for part in (*schema.branches("allOf"), *filter(None, [target])))

    def _type_of(self, schema: Schema, wanted: str) -> str:
        if id(schema.keywords) not in self.names:
            name, count = wanted, 1
            while name in self.draft.types:
                count += 1
                name = f"{wanted}_{count}"
            self.draft.add_type(name)
            self.names[id(schema.keywords)] = name
            self.pending.append((name, schema))
        return self.names[id(schema.keywords)]

    def _add_object(self, owner: Fields, schema: Schema, required: set[str], *, optional: bool = False) -> None:
        name, keywords = owner["name"], schema.keywords
        self.draft.lose_keys(name, keywords, _OF_OBJECTS)
        if keywords.get("additionalProperties", True) not in (True, {}):
            self.draft.lose(name, "`additionalProperties` has no place in the COM")
        parts = schema.branches("allOf")
        if not optional:
            required = required.union(*(listed(part.keywords.get("required")) for part in (schema, *parts)))
            parent = self._follow(schema, name)
            if parent and (self._is_object(parent, set()) or parent.keywords.get("type") == "object"):
                self.draft.add_type(name, parents=[self._type_of(parent, parent.name)])
            elif parent:
                self.draft.lose(f"{name} > {parent.name}", "a schema that is no object cannot be a parent")
        for part in parts:
            self._add_object(owner, part, required, optional=optional)
        for key, inner in (keywords.get("properties") or {}).items():
            value = schema.inner(inner)
            self._add_field(owner, key, value, key in required and not self._may_be_null(value, set()))
        for branch in schema.branches("oneOf", "anyOf"):
            self._add_object(owner, branch, set(), optional=True)

    def _may_be_null(self, schema: Schema, seen: set[int]) -> bool:
        """`required` asks only for the key, so a field that may be null need not have a value."""
        keywords = schema.keywords
        if id(keywords) in seen:
            return False
        if keywords.get("nullable") is True or keywords.get("x-nullable") is True:
            return True
        if "enum" in keywords or "const" in keywords:
            return None in (keywords.get("enum") or [keywords.get("const")])
        if "type" in keywords:
            return any(kind in ("null", None) for kind in listed(keywords["type"]) or [None])
        seen = seen | {id(keywords)}
        target = self.references.follow(schema) if isinstance(keywords.get("$ref"), str) else None
        parts = [*schema.branches("allOf"), *filter(None, [target])]
        if parts and all(self._may_be_null(part, seen) for part in parts):
            return True
        return any(self._may_be_null(branch, seen) for branch in schema.branches("oneOf", "anyOf"))

    def _add_field(self, owner: Fields, name: str, schema: Schema, required: bool) -> None:
        place, values = f"{owner['name']}.{name}", _Values()
        self.gather(schema, f"{owner['name']}_{name}", place, values)
        fields = _texts(schema) | {"label": _label(schema, name)}
        if values.types and name:
            pairs = [(owner["name"], end) for end in values.types]
            self.draft.add_relation(name, *pairs, single_valued=not values.many, **fields)
            least = values.limits.get("min_count", 0) if values.many else 1
            is_needed = required and not values.datatypes
            self.draft.add_cardinality(name, owner["name"], least * is_needed, values.limits.get("max_count"))
        if values.datatypes or not values.types:
            if (datatype := common_datatype(values.datatypes)) is None:
                self.draft.lose(place, SEVERAL_DATATYPES)
            fields |= {"description": values.description, "values": [] if values.is_open else values.allowed}
            fields |= values.limits
            is_required = required and not values.types
            self.draft.add_property(owner, name, datatype=datatype, many=values.many, required=is_required, **fields)

    def gather(self, schema: Schema, inline_name: str, place: str, values: _Values, binding: bool = True) -> None:
        """Adds to `values` all that a schema admits. It is not `binding` when it is one alternative of several."""
        keywords = schema.keywords
        if not keywords or id(keywords) in values.seen:
            return
        values.seen.add(id(keywords))
        self.used.add(id(keywords))
        parts = schema.branches("allOf")
        extends = sum(self._is_object(part, set()) for part in parts) > 1
        if id(keywords) in self.names or isinstance(keywords.get("properties"), dict) or extends:
            values.types.append(self._type_of(schema, schema.name or inline_name))
            return
        values.description = values.description or keywords.get("description")
        entries = [keywords.get("additionalProperties"), *(keywords.get("patternProperties") or {}).values()]
        items = listed(keywords.get("items")) + [
            entry for entry in entries if isinstance(entry, dict) and self._is_object(schema.inner(entry), set())
        ]
        kinds = [kind for kind in listed(keywords.get("type")) if isinstance(kind, str) and kind != "null"]
        values.many = values.many or bool(items) or "array" in kinds
        self.draft.lose_keys(place, keywords, (*_OF_VALUES, "required", *(JSON_LIMITS.values() if binding else ())))
        for limit, value in _limits(keywords).items() if binding else ():
            if reason := add_limit(values.limits, limit, value):
                self.draft.lose(place, reason)
        branches, listed_items = schema.branches("oneOf", "anyOf"), list(map(schema.inner, items))
        real = [each for each in branches if each.keywords.get("type") != "null"]
        inner = [
            *((each, binding) for each in (*filter(None, [self._follow(schema, place)]), *parts)),
            *((each, binding and len(real) == 1) for each in branches),
            *((each, binding and len(items) == 1) for each in listed_items),
        ]
        for each, binds in inner:
            self.gather(each, schema.name or inline_name, place, values, binds)
        members = [each for each in keywords.get("enum") or listed(keywords.get("const")) if isinstance(each, Scalar)]
        values.allowed += members
        if inner and not members:
            return
        for kind in kinds or dict.fromkeys(type(member).__name__ for member in members):
            datatype = (kind == "string" and _FORMATS.get(keywords.get("format", ""))) or datatype_named(kind)
            if datatype is None and kind != "array":
                self.draft.lose(place, FOREIGN_DATATYPE)
            elif datatype == "string" and "format" in keywords:
                self.draft.lose(place, "`format` has no place in the COM")
            values.datatypes.append(datatype or "any")
            values.is_open = values.is_open or not members


def _limits(keywords: dict[str, Any]) -> Fields:
    found = {limit: keywords[key] for limit, key in JSON_LIMITS.items() if keywords.get(key) is not None}
    for bound in ("minimum", "maximum"):
        # Draft 4 and OpenAPI 3.0 mark a bound as exclusive with a flag.
        if isinstance(found.get(f"exclusive_{bound}"), bool) and found.pop(f"exclusive_{bound}") and bound in found:
            found[f"exclusive_{bound}"] = found.pop(bound)
    return found


def _texts(schema: Schema) -> Fields:
    return {"description": schema.keywords.get("description"), "deprecated": schema.keywords.get("deprecated") is True}


def _label(schema: Schema, name: str) -> str | None:
    title = schema.keywords.get("title")
    return title if isinstance(title, str) and title != name else None
