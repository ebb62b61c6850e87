"""GraphQL SDL, with the directives of the Neo4j GraphQL Library and of its forerunner."""

import re
from collections import defaultdict
from typing import Any

import graphql
from graphql.language import ast

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.datatypes import FOREIGN_DATATYPE, datatype_named
from ontokeep.converters.draft import Draft, Fields
from ontokeep.converters.source import Source, listed
from ontokeep.model.errors import InputError

_COMPUTED = ("cypher", "customResolver", "computed", "ignore", "neo4j_ignore")
_READ = ("relationship", "relation", "relationshipProperties", "node", "id", "unique", "alias", "deprecated")
_OBJECTS = (
    ast.ObjectTypeDefinitionNode, ast.ObjectTypeExtensionNode,
    ast.InterfaceTypeDefinitionNode, ast.InterfaceTypeExtensionNode,
)  # fmt: skip


def read(source: Source) -> Conversion:
    reader = _Reader(Draft(source))
    for file in (source, *source.companions):
        try:
            document = graphql.parse(_modern(file.text), no_location=True)
        except graphql.GraphQLSyntaxError as error:
            line, column = error.locations[0] if error.locations else (None, None)
            raise InputError(f"broken GraphQL: {error.description}", file=file.name, line=line, column=column) from None
        for definition in document.definitions:
            reader.collect(definition)
    return reader.read()


def _modern(sdl: str) -> str:
    """Before 2018 a type's interfaces were parted by commas."""
    return re.sub(r"(?m)^\s*type \w+ implements [\w, ]+", lambda head: head[0].replace(",", "&"), sdl)


def _directives(node: Any) -> dict[str, dict[str, Any]]:
    return {
        directive.name.value: {
            each.name.value: graphql.value_from_ast_untyped(each.value) for each in directive.arguments or ()
        }
        for directive in node.directives or ()
    }


def _description(node: Any) -> str | None:
    return description.value if (description := getattr(node, "description", None)) else None


def _unwrapped(field: ast.FieldDefinitionNode) -> tuple[str, bool]:
    """The name of a field's type, and whether the field is a list."""
    kind: Any = field.type
    many = False
    while not isinstance(kind, ast.NamedTypeNode):
        many = many or isinstance(kind, ast.ListTypeNode)
        kind = kind.type
    return kind.name.value, many


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.parts: dict[str, list[Any]] = defaultdict(list)
        """The definition and the extensions of each object type and interface."""
        self.fields: dict[str, dict[str, ast.FieldDefinitionNode]] = defaultdict(dict)
        self.enums: dict[str, list[str]] = defaultdict(list)
        self.unions: dict[str, list[str]] = defaultdict(list)
        self.roots = {"query": "Query", "mutation": "Mutation", "subscription": "Subscription"}

    def collect(self, definition: Any) -> None:
        name = definition.name.value if getattr(definition, "name", None) else "the document"
        if isinstance(definition, _OBJECTS):
            self.parts[name].append(definition)
            self.fields[name].update({field.name.value: field for field in definition.fields or ()})
        elif isinstance(definition, ast.EnumTypeDefinitionNode | ast.EnumTypeExtensionNode):
            self.enums[name] += [value.name.value for value in definition.values or ()]
        elif isinstance(definition, ast.UnionTypeDefinitionNode | ast.UnionTypeExtensionNode):
            self.unions[name] += [member.name.value for member in definition.types or ()]
        elif isinstance(definition, ast.SchemaDefinitionNode):
            self.roots = {each.operation.value: each.type.name.value for each in definition.operation_types}
        elif not isinstance(definition, ast.ScalarTypeDefinitionNode):
            self.draft.lose(name, "an input, a directive or an operation belongs to the API, not to the data")

    def read(self) -> Conversion:
        qualifiers = {
            _directives(field).get("relationship", {}).get("properties")
            for fields in self.fields.values()
            for field in fields.values()
        }
        results = {_unwrapped(field)[0] for field in self.fields.get(self.roots.get("mutation", ""), {}).values()}
        for name, parts in self.parts.items():
            is_plumbing = name == "PageInfo" or self._node_of(name) or (name.endswith("Payload") and name in results)
            if is_plumbing or name in self.roots.values():
                self.draft.lose(name, "a root, paging or payload type belongs to the API, not to the data")
            elif link := self._relation_type(name):
                relation = self.draft.add_relation(link, description=_description(parts[0]))
                starts, ends = (self._ends(_unwrapped(self.fields[name][end])[0]) for end in self._end_fields(name))
                self.draft.add_relation(link, *((start, end) for start in starts for end in ends))
                self._add_qualifiers(relation, name, self._end_fields(name))
            elif name not in qualifiers:
                self._add_type(name, parts)
        return self.draft.finish("graphql")

    def _type_directives(self, name: str) -> dict[str, dict[str, Any]]:
        return {key: value for part in self.parts.get(name, ()) for key, value in _directives(part).items()}

    def _end_fields(self, name: str) -> tuple[str, str]:
        link = self._type_directives(name).get("relation", {})
        return link.get("from", "from"), link.get("to", "to")

    def _relation_type(self, name: str) -> str | None:
        """The relation that an object type with `from` and `to` stands for, in the older library."""
        link = self._type_directives(name).get("relation")
        return (
            link.get("name", name)
            if link is not None and self.fields[name].keys() >= set(self._end_fields(name))
            else None
        )

    def _node_of(self, name: str) -> str | None:
        """What a Relay connection or edge leads to."""
        fields = self.fields.get(name, {})
        if name.endswith("Edge") and "node" in fields:
            return _unwrapped(fields["node"])[0]
        if name.endswith("Connection") and "nodes" in fields:
            return _unwrapped(fields["nodes"])[0]
        if (
            name.endswith("Connection")
            and "edges" in fields
            and (edge := _unwrapped(fields["edges"])[0]).endswith("Edge")
        ):
            return self._node_of(edge)
        return None

    def _ends(self, name: str) -> list[str]:
        name = self._node_of(name) or name
        return self.unions.get(name) or ([name] if name in self.parts else [])

    def _add_type(self, name: str, parts: list[Any]) -> None:
        directives = self._type_directives(name)
        node = directives.get("node", {})
        owner = self.draft.add_type(
            name,
            description=next(filter(None, map(_description, parts)), None),
            parents=[interface.name.value for part in parts for interface in part.interfaces or ()],
            aliases=[label for label in listed(node.get("labels") or node.get("label"))[:1] if label != name],
        )
        if node.get("additionalLabels") or len(listed(node.get("labels"))) > 1:
            self.draft.lose(name, "the further labels of @node have no place in the COM")
        self._report_directives(name, directives)
        for field in self.fields[name].values():
            self._add_field(owner, field)

    def _report_directives(self, place: str, directives: dict[str, Any]) -> None:
        for directive in directives:
            if directive not in _READ:
                self.draft.lose(place, f"@{directive} has no place in the COM")

    def _add_qualifiers(self, relation: Fields, name: str, skipped: tuple[str, ...] = ()) -> None:
        for key, field in self.fields.get(name, {}).items():
            if key not in skipped:
                self._add_property(relation, field)

    def _add_field(self, owner: Fields, field: ast.FieldDefinitionNode) -> None:
        name, directives, (kind, many) = field.name.value, _directives(field), _unwrapped(field)
        place = f"{owner['name']}.{name}"
        if directives.keys() & set(_COMPUTED):
            self.draft.lose(place, "a computed field is not stored in the graph")
            return
        self._report_directives(place, directives)
        if self._relation_type(kind) or "declareRelationship" in directives:
            return
        link = directives.get("relationship") or directives.get("relation") or {}
        if not (ends := self._ends(kind) or ([kind] if link else [])):
            self._add_property(owner, field)
            return
        direction = str(link.get("direction", "OUT")).upper()
        pairs = [(end, owner["name"]) if direction == "IN" else (owner["name"], end) for end in ends]
        fields: Fields = {"symmetric": direction == "BOTH"}
        if direction != "IN":  # a field that reads a relation from its far end says nothing of the near one
            single = not many and not (self._node_of(kind) and kind.endswith("Connection"))
            fields |= {
                "single_valued": single,
                "description": _description(field),
                "deprecated": "deprecated" in directives,
            }
        relation = self.draft.add_relation(link.get("type") or link.get("name") or name, *pairs, **fields)
        self._add_qualifiers(relation, link.get("properties", ""))
        if isinstance(field.type, ast.NonNullTypeNode) and not many and not self._node_of(kind):
            if direction == "IN":
                self.draft.lose(place, "that an incoming relation is required has no place in the COM")
            else:
                self.draft.add_cardinality(relation["name"], owner["name"], 1)

    def _add_property(self, owner: Fields, field: ast.FieldDefinitionNode) -> None:
        name, directives, (kind, many) = field.name.value, _directives(field), _unwrapped(field)
        datatype = "string" if kind in self.enums else datatype_named(kind)
        if datatype is None:
            self.draft.lose(f"{owner['name']}.{name}", FOREIGN_DATATYPE)
        self.draft.add_property(
            owner,
            name,
            datatype=datatype,
            many=many,
            required=isinstance(field.type, ast.NonNullTypeNode),
            key="id" in directives or "unique" in directives,
            values=self.enums.get(kind),
            description=_description(field),
            aliases=listed(directives.get("alias", {}).get("property")),
            deprecated="deprecated" in directives,
        )
