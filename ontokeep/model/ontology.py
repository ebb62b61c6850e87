"""The Canonical Ontology Model (COM): the one shape that every schema is converted to."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Final, Literal

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ontokeep.model.limits import Cardinality, Limits
from ontokeep.model.validation import Strict

ROOT: Final = "Thing"
"""The root of every taxonomy. It need not be listed among the types."""

RELATED_TO: Final = "RELATED_TO"
"""The built-in, undirected relation of an edge that has no type. It need not be listed either."""

Origin = Literal["declared", "promoted", "builtin"]
Datatype = Literal[
    "string", "integer", "float", "boolean", "date", "datetime", "time", "duration", "point", "uri", "any"
]
Scalar = str | int | float | bool

_DATATYPE_SPELLINGS = {
    "str": "string", "text": "string", "int": "integer", "long": "integer", "number": "float", "double": "float",
    "decimal": "float", "bool": "boolean", "timestamp": "datetime", "url": "uri",
}  # fmt: skip


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else () if value is None else value


def _named(elements: Any) -> Any:
    if isinstance(elements, list | tuple):
        return [{"name": element} if isinstance(element, str) else element for element in elements]
    return () if elements is None else elements


def _refuse_twins(what: str, elements: Iterable["Element"]) -> None:
    for name, count in Counter(element.name for element in elements).items():
        if count > 1:
            raise ValueError(f"the {what} '{name}' is defined {count} times")


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Element(Strict):
    """What types, relations and properties have in common."""

    name: str = Field(min_length=1)
    """The source's local name."""
    label: str | None = None
    """The name for people. Data may use it in place of the name."""
    labels: dict[str, str] = {}
    """Labels by language tag."""
    description: str | None = None
    descriptions: dict[str, str] = {}
    """Descriptions by language tag."""
    aliases: Names = ()
    """Other names that data may use."""
    related_names: Names = ()
    """Names that are close to it, but that data may not use. They help to align it."""
    iri: str | None = None
    equivalent_to: Names = ()
    """The IRIs or names of elements that mean the same, in this schema or another."""
    origin: Origin = "declared"
    deprecated: bool = False

    def spellings(self) -> tuple[str, ...]:
        """Every name that this element answers to, its own first."""
        return (self.name, *self.aliases, *filter(None, [self.label]), *self.labels.values())


class Property(Limits, Element):
    """A value that the entities of a type, or the facts of a relation, may carry."""

    datatype: Datatype = "any"
    many: bool = False
    """The value is a list of the datatype."""
    required: bool = False
    key: bool = False
    """No two entities of the type share a value."""
    values: tuple[Scalar, ...] = ()
    """The allowed values; any value when empty."""

    @field_validator("datatype", mode="before")
    @classmethod
    def _usual_spellings(cls, datatype: Any) -> Any:
        return _DATATYPE_SPELLINGS.get(datatype.lower(), datatype.lower()) if isinstance(datatype, str) else datatype


class Owner(Element):
    """An element that has properties."""

    properties: Annotated[tuple[Property, ...], BeforeValidator(_named)] = ()
    """Its own properties, not inherited ones."""

    @field_validator("properties")
    @classmethod
    def _distinct_properties(cls, properties: tuple[Property, ...]) -> tuple[Property, ...]:
        _refuse_twins("property", properties)
        return properties


class EntityType(Owner):
    """A kind of entity."""

    parents: Names = ()
    """The direct supertypes; `Thing` when left out."""
    disjoint_with: Names = ()
    """No entity has both this type and one of these. It holds both ways, and for their subtypes."""
    overlaps_with: Names = ()
    """Types known to go together with this one, as an Actor may be a Director. It holds both ways."""
    keys: tuple[tuple[str, ...], ...] = ()
    """Keys of several properties: no two entities of the type share the values of all the properties of one."""

    @model_validator(mode="before")
    @classmethod
    def _under_the_root(cls, data: Any) -> Any:
        if isinstance(data, dict) and not data.get("parents") and data.get("name") != ROOT:
            return {**data, "parents": (ROOT,)}
        return data


class Relation(Owner):
    """A kind of fact between two entities."""

    endpoints: tuple[tuple[str, str], ...] = ()
    """The allowed (from, to) pairs of types; any ends when empty."""
    single_valued: bool = False
    """A subject has one object at a time, so a new fact closes the window of the one before."""
    symmetric: bool = False
    inverse: str | None = None
    """The name of the same relation read from its other end."""
    inverse_aliases: Names = ()
    """Other names that data may use with the ends swapped."""
    subproperty_of: Names = ()
    """The relations that each of its facts is also a fact of, as `ceoOf` implies `worksFor`."""
    transitive: bool = False
    """A query for it follows chains of its facts."""
    irreflexive: bool = False
    """No fact runs from an entity to itself."""
    acyclic: bool = False
    """No chain of its current facts returns to where it began."""
    cardinalities: tuple[Cardinality, ...] = ()


_ALWAYS_SHOWN = {"name", "aliases", "origin", "parents", "properties", "endpoints", "single_valued", "datatype"}


def element_json(element: Element) -> dict[str, Any]:
    """An element as JSON, without the optional keys that are at their defaults."""
    shown: dict[str, Any] = {}
    for name, field in type(element).__pydantic_fields__.items():
        value = getattr(element, name)
        if name == "properties":
            shown[name] = [element_json(own) for own in value]
        elif name == "endpoints" or (name == "keys" and value):
            shown[name] = [list(names) for names in value]
        elif name == "cardinalities" and value:
            shown[name] = [one.model_dump(exclude_defaults=True) for one in value]
        elif name in _ALWAYS_SHOWN or value != field.default:
            shown[name] = list(value) if isinstance(value, tuple) else value
    return shown


class Ontology(Strict):
    """A Canonical Ontology Model.

    A cycle or a missing parent is representable, so that the health checks can name it.
    """

    format: Literal[1] = 1
    version: int = 0
    """Counts the changes in a store; 0 outside one."""
    name: str | None = None
    description: str | None = None
    iri: str | None = None
    types: Annotated[tuple[EntityType, ...], BeforeValidator(_named)] = ()
    relations: Annotated[tuple[Relation, ...], BeforeValidator(_named)] = ()

    @model_validator(mode="after")
    def _distinct_names(self) -> "Ontology":
        _refuse_twins("type", self.types)
        _refuse_twins("relation", self.relations)
        return self

    def to_json(self) -> dict[str, Any]:
        """The COM's JSON form, which `Ontology.model_validate` reads back."""
        return {
            **self.model_dump(exclude={"types", "relations"}, exclude_none=True),
            "types": [element_json(entity_type) for entity_type in self.types],
            "relations": [element_json(relation) for relation in self.relations],
        }
