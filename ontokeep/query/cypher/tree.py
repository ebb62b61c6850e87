"""The tree of a reading Cypher query. Two nodes are equal when they say the same, wherever they stand."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal as OneOf

from ontokeep.query.verdict import Span


@dataclass(frozen=True, slots=True)
class Node:
    start: int = field(compare=False, repr=False)
    end: int = field(compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Name(Node):
    """A label, a relationship type, a key or a column, without its backticks."""

    text: str


@dataclass(frozen=True, slots=True)
class Expression(Node):
    pass


@dataclass(frozen=True, slots=True)
class Labels(Node):
    """`:`, `&`, `|` or `!` over labels, `%` for any label, or `$` over an expression that names them."""

    operator: str
    operands: tuple["Labels | Name | Expression", ...] = ()


@dataclass(frozen=True, slots=True)
class Literal(Expression):
    kind: OneOf["STRING", "INTEGER", "FLOAT", "BOOLEAN", "NULL"]
    value: str | int | float | bool | None


@dataclass(frozen=True, slots=True)
class Parameter(Expression):
    name: str


@dataclass(frozen=True, slots=True)
class Variable(Expression):
    name: str


@dataclass(frozen=True, slots=True)
class Property(Expression):
    subject: Expression
    key: Name


@dataclass(frozen=True, slots=True)
class Index(Expression):
    subject: Expression
    index: Expression


@dataclass(frozen=True, slots=True)
class Slice(Expression):
    subject: Expression
    lower: Expression | None
    upper: Expression | None


@dataclass(frozen=True, slots=True)
class HasLabels(Expression):
    subject: Expression
    labels: Labels | Name


@dataclass(frozen=True, slots=True)
class Unary(Expression):
    """`NOT`, a sign, or a test such as `IS NULL` or `IS TYPED`."""

    operator: str
    operand: Expression


@dataclass(frozen=True, slots=True)
class Operation(Expression):
    """Operands joined by operators of one precedence, so that a long chain makes no deep tree."""

    operators: tuple[Name, ...]
    operands: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Call(Expression):
    function: Name
    """In lower case."""
    arguments: tuple[Expression, ...]
    """Empty for `count(*)`, whose function is `count(*)`."""
    distinct: bool = False


@dataclass(frozen=True, slots=True)
class ListOf(Expression):
    items: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class MapOf(Expression):
    entries: tuple[tuple[Name, Expression], ...]


@dataclass(frozen=True, slots=True)
class MapProjection(Expression):
    subject: Variable
    entries: tuple[tuple[Name, Expression], ...]
    everything: bool


@dataclass(frozen=True, slots=True)
class Case(Expression):
    """With a subject, a branch's conditions are what it is compared with."""

    subject: Expression | None
    branches: tuple[tuple[tuple[Expression, ...], Expression], ...]
    otherwise: Expression | None


@dataclass(frozen=True, slots=True)
class Iteration(Expression):
    """A list comprehension (`list`), a map comprehension (`map`), or a function such as `any` or `reduce`."""

    form: str
    variables: tuple[Variable, ...]
    source: Expression
    where: Expression | None = None
    results: tuple[Expression, ...] = ()
    accumulator: tuple[Variable, Expression] | None = None


@dataclass(frozen=True, slots=True)
class Repeat(Node):
    least: int
    most: int | None


@dataclass(frozen=True, slots=True)
class Element(Node):
    variable: Variable | None
    labels: Labels | Name | None
    properties: MapOf | Parameter | None
    where: Expression | None


@dataclass(frozen=True, slots=True)
class NodePattern(Element):
    pass


@dataclass(frozen=True, slots=True)
class RelationshipPattern(Element):
    """Its span runs from one end of the arrow to the other."""

    direction: OneOf["right", "left", "either"]
    length: Repeat | None
    """As in `[*1..3]`."""
    quantifier: Repeat | None
    """As in `-->{1,3}`."""


@dataclass(frozen=True, slots=True)
class Group(Node):
    """A path in parentheses."""

    path: "Path"
    where: Expression | None
    quantifier: Repeat | None


@dataclass(frozen=True, slots=True)
class Path(Node):
    variable: Variable | None
    selector: str | None
    """`shortestpath`, `allshortestpaths`, or the keywords before the path, such as `ANY SHORTEST`."""
    parts: tuple[NodePattern | RelationshipPattern | Group, ...]


@dataclass(frozen=True, slots=True)
class PatternTest(Expression):
    """A pattern as a predicate, or `shortestPath()` as a value."""

    path: Path


@dataclass(frozen=True, slots=True)
class PatternComprehension(Expression):
    path: Path
    where: Expression | None
    result: Expression


@dataclass(frozen=True, slots=True)
class Subquery(Expression):
    form: str
    """`EXISTS`, `COUNT` or `COLLECT`. A bare pattern inside is read as a MATCH."""
    query: "Query"


@dataclass(frozen=True, slots=True)
class Clause(Node):
    pass


@dataclass(frozen=True, slots=True)
class Search(Node):
    variable: Variable
    arguments: tuple[Expression, ...]
    score: Variable | None


@dataclass(frozen=True, slots=True)
class Match(Clause):
    optional: bool
    paths: tuple[Path, ...]
    where: Expression | None
    search: Search | None = None
    hints: tuple[Variable | HasLabels, ...] = ()
    """What each USING is about."""


@dataclass(frozen=True, slots=True)
class Unwind(Clause):
    source: Expression
    variable: Variable


@dataclass(frozen=True, slots=True)
class Item(Node):
    expression: Expression
    alias: Variable | None


@dataclass(frozen=True, slots=True)
class Projection(Clause):
    """`WITH` or `RETURN`. `LET`, `FILTER` and a lone `ORDER BY` or `LIMIT` are projections with `everything`."""

    keyword: str
    everything: bool
    items: tuple[Item, ...] = ()
    distinct: bool = False
    group_by: tuple[Expression, ...] | None = None
    order_by: tuple[tuple[Expression, bool], ...] = ()
    """Each key, and whether it descends."""
    skip: Expression | None = None
    limit: Expression | None = None
    where: Expression | None = None


@dataclass(frozen=True, slots=True)
class CallSubquery(Clause):
    optional: bool
    imports: tuple[Variable, ...] | OneOf["*"] | None
    """None without a scope clause."""
    query: "Query"


@dataclass(frozen=True, slots=True)
class CallProcedure(Clause):
    optional: bool
    procedure: Name
    arguments: tuple[Expression, ...] | None
    yields: tuple[tuple[Name, Variable], ...] | OneOf["*"] | None
    where: Expression | None


@dataclass(frozen=True, slots=True)
class Finish(Clause):
    pass


@dataclass(frozen=True, slots=True)
class Clauses(Node):
    clauses: tuple[Clause, ...]


@dataclass(frozen=True, slots=True)
class Composite(Node):
    operator: OneOf["UNION", "UNION ALL", "NEXT", "WHEN"]
    parts: tuple["Query", ...]
    conditions: tuple[Expression, ...] = ()
    """One for each branch of a WHEN but its ELSE."""


Query = Clauses | Composite


@dataclass(frozen=True, slots=True)
class Statement(Node):
    query: Query
    version: int | None
    """What a `CYPHER 5` or `CYPHER 25` before the query asks for."""
    mode: str | None
    """`EXPLAIN` or `PROFILE`."""
    novelties: tuple[tuple[str, Span], ...] = field(compare=False)
    """The syntax in it that only Cypher 25 has."""


def children(node: Node) -> Iterator[Node]:
    values = [getattr(node, name) for name in reversed(node.__match_args__[2:])]
    while values:
        value = values.pop()
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            values.extend(reversed(value))


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(list(children(node))))
