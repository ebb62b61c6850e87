"""What is known of a value before the query runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from ontokeep.query.catalog import Names

Kinds = frozenset[str]

_GROUPS = {
    "NUMBER": "INTEGER|FLOAT",
    "INSTANT": "DATE|TIME|DATETIME",
    "SIMPLE": "BOOLEAN|STRING|NUMBER|INSTANT|DURATION|POINT",
    "STORED": "SIMPLE|LIST",
    "ENTITY": "NODE|RELATIONSHIP",
    "ANY": "STORED|ENTITY|MAP|PATH",
}


@cache
def kinds(written: str) -> Kinds:
    """The kinds of value that a text such as `NUMBER|STRING` names."""
    return frozenset().union(*(kinds(_GROUPS[part]) if part in _GROUPS else {part} for part in written.split("|")))


@dataclass(frozen=True, slots=True)
class Entity:
    """What the patterns say of a node or a relationship."""

    names: Names = None
    likely: Names = None
    """For a node without a label, the types at its end of its relationships."""
    opaque: bool = False
    """It has a label that the ontology does not describe, so nothing more can be said against it."""


@dataclass(frozen=True, slots=True)
class Value:
    kinds: Kinds
    """What Neo4j's planner allows for. A query that needs something else is rejected."""
    item: "Value | None" = None
    entity: Entity | None = None
    declared: Kinds | None = None
    """What the ontology expects. A query that needs something else runs, and likely fails or finds nothing."""
    allowed: tuple[object, ...] = ()
    """The only values that the ontology allows."""

    @property
    def expected(self) -> Kinds:
        return self.declared or self.kinds

    def each(self) -> "Value":
        return self.item or ANY


@cache
def of(written: str) -> Value:
    """The value of a type such as `STRING|INTEGER` or `LIST<NODE>`."""
    if written.startswith("LIST<"):
        return list_of(of(written[5:-1]))
    return Value(kinds(written), entity=Entity() if written in ("NODE", "RELATIONSHIP") else None)


def list_of(item: Value) -> Value:
    # Only so much is kept, or a long query could nest lists without end.
    return Value(kinds("LIST"), Value(item.kinds) if item.item and item.item.item else item)


ANY, BOOLEAN, STORED = of("ANY"), of("BOOLEAN"), of("STORED")


def either(values: Iterable[Value]) -> Value:
    """What is known of a value that is one of these."""
    first, *others = list(values) or [ANY]
    if all(other == first for other in others):
        return first
    every = [first, *others]
    merged = frozenset().union(*(value.kinds for value in every))
    if all(value.kinds == kinds("LIST") for value in every):
        return list_of(either(value.each() for value in every))
    return Value(merged, entity=Entity() if len(merged) == 1 and first.entity else None)


def said(found: Kinds) -> str:
    if found == STORED.kinds:
        return "a property's value"
    return " or ".join(sorted(found))


def arithmetic(operator: str, left: Kinds, right: Kinds) -> Kinds:
    """The kinds of the result. Empty where the operator takes no such operands."""
    return frozenset(
        result
        for one, other, results in _RULES[operator]
        if left & kinds(one) and right & kinds(other)
        for result in (kinds(results) & (left | right) if results == "INSTANT" else kinds(results))
    )


_NUMBERS = (("INTEGER", "INTEGER", "INTEGER"), ("FLOAT", "NUMBER", "FLOAT"), ("NUMBER", "FLOAT", "FLOAT"))
_SHIFTS = (("DURATION", "DURATION", "DURATION"), ("INSTANT", "DURATION", "INSTANT"))
_SCALED = ("DURATION", "NUMBER", "DURATION")
_RULES: dict[str, tuple[tuple[str, str, str], ...]] = {
    "+": (
        *_NUMBERS, *_SHIFTS, ("DURATION", "INSTANT", "INSTANT"), ("STRING", "STRING|NUMBER", "STRING"),
        ("NUMBER", "STRING", "STRING"), ("LIST", "ANY", "LIST"), ("ANY", "LIST", "LIST"), ("MAP", "MAP", "MAP"),
    ),
    "-": (*_NUMBERS, *_SHIFTS),
    "*": (*_NUMBERS, _SCALED, ("NUMBER", "DURATION", "DURATION")),
    "/": (*_NUMBERS, _SCALED),
    "%": _NUMBERS,
    "^": (("NUMBER", "NUMBER", "FLOAT"),),
    "||": (("STRING", "STRING", "STRING"), ("LIST", "LIST", "LIST")),
}  # fmt: skip
