"""An Intent that the ontology has accepted, in the ontology's own names. Each language is written from this."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal, NamedTuple

from ontokeep.model.errors import RefusedError
from ontokeep.model.ontology import Property, Scalar
from ontokeep.query.intent.language import Aggregate, Arithmetic, Function, Operator

SIGNS = {"plus": "+", "minus": "-", "times": "*", "over": "/"}


def refusal(place: str, cause: str, remedy: str = "") -> RefusedError:
    return RefusedError(f"{place}: {cause}", remedy=remedy)


class Variables:
    """Gives out names that are plain in both languages, and each only once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)

    def new(self, wish: str) -> str:
        stem = re.sub(r"\W+", "_", wish, flags=re.ASCII).strip("_")[:40]
        stem = stem if stem[:1].isalpha() else f"v{stem}"
        name = next(name for n in count(1) if (name := f"{stem}_{n}" if n > 1 else stem) not in self.taken)
        self.taken.add(name)
        return name


@dataclass(frozen=True, slots=True)
class Term:
    """An entity or a fact, then perhaps a property of it, a function, a sum or the like, and an aggregate."""

    variable: str
    of_node: bool
    kind: str = field(compare=False)
    """The datatype before the aggregate, or `entity` or `fact`."""
    key: str | None = None
    definition: Property | None = field(default=None, compare=False)
    built_in: bool = False
    """The property is one that Ontokeep adds when it publishes."""
    apply: Function | None = None
    math: "tuple[Arithmetic, Term | int | float] | None" = None
    aggregate: Aggregate | None = None
    distinct: bool = False

    @property
    def stored_list(self) -> bool:
        return bool(self.definition and self.definition.many)

    @property
    def many(self) -> bool:
        return self.aggregate == "collect" or (self.stored_list and not self.apply)

    @property
    def datatype(self) -> str:
        """That of the value, or of each element if it is a list."""
        return {"count": "integer", "avg": "float"}.get(self.aggregate or "", self.kind)

    @property
    def argument(self) -> "Term":
        return replace(self, aggregate=None, distinct=False)

    @property
    def operands(self) -> list["Term"]:
        """The stored values that its arithmetic reads."""
        other = self.math[1].operands if self.math and isinstance(self.math[1], Term) else []
        return [replace(self, math=None), *other]

    @property
    def owner(self) -> "Term":
        return Term(self.variable, self.of_node, "entity" if self.of_node else "fact")

    @property
    def wish(self) -> str:
        """A name for a variable that holds it."""
        return "_".join(filter(None, [self.aggregate, self.apply, self.variable, self.key, self.math and self.math[0]]))


@dataclass(frozen=True, slots=True)
class Compare:
    """False where a value is missing. On a list, it holds if it does for any element."""

    term: Term
    op: Operator
    right: Term | Scalar | tuple[Scalar, ...] | None = None


@dataclass(frozen=True, slots=True)
class Junction:
    op: Literal["and", "or"]
    parts: tuple["Test", ...]


@dataclass(frozen=True, slots=True)
class Negation:
    part: "Test"


@dataclass(frozen=True, slots=True)
class Link:
    """One fact, or a chain of `least` to `most` different facts. `most` is None for no bound."""

    variable: str
    tail: str
    relation: str
    head: str
    directed: bool
    least: int = 1
    most: int | None = 1
    subrelations: tuple[str, ...] = ()
    """The other relations whose facts are facts of this one."""

    @property
    def single(self) -> bool:
        return self.least == self.most == 1


@dataclass(slots=True)
class Match:
    """A pattern. As a test, it holds where the pattern has a match."""

    types: list[tuple[str, str]] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    tests: list["Test"] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    """The entities and single facts that it adds to those around it."""


Test = Compare | Junction | Negation | Match


def terms_in(test: Test) -> Iterator[Term]:
    match test:
        case Compare(term, _, right):
            yield from (one for one in (term, right) if isinstance(one, Term))
        case Negation(part):
            yield from terms_in(part)
        case Junction(_, parts):
            for part in parts:
                yield from terms_in(part)
        case Match(types, links, tests):
            nodes = [variable for variable, _ in types] + [end for link in links for end in (link.tail, link.head)]
            yield from (Term(variable, True, "entity") for variable in nodes)
            yield from terms_in(Junction("and", tuple(tests)))


def variables_in(test: Test) -> set[str]:
    return {operand.variable for term in terms_in(test) for operand in term.operands}


@dataclass(frozen=True, slots=True)
class Table:
    """What becomes of the matches."""

    columns: dict[str, Term]
    grouped: list[Term] | None
    """The keys and the aggregates, or None where each match is a row."""
    having: list[Test]
    order: list[tuple[Term, bool]]
    """Each with whether it descends."""
    skip: int | None
    limit: int | None


class Period(NamedTuple):
    """Two instants, half-open, or None for an open end. A fact counts if it holds at some time between them."""

    start: str | None
    end: str | None


@dataclass(frozen=True, slots=True)
class Plan:
    required: Match
    optional: list[Match]
    late: list[Test]
    """The tests that need an optional part."""
    table: Table
    at: Period | None
    """None for the present."""
    evidence: list[Term]
    """Lists of sources, which make one more column in SPARQL, where nothing else can trace them through a subquery."""
    variables: frozenset[str]

    @property
    def matches(self) -> list[Match]:
        return [self.required, *self.optional]
