"""The variables that an expression can see, and those that it reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ontokeep.query.cypher import tree
from ontokeep.query.cypher.functions import is_aggregate
from ontokeep.query.cypher.values import Value


@dataclass(slots=True)
class Scope:
    variables: dict[str, Value] = field(default_factory=dict)
    imported: frozenset[str] = frozenset()
    """The variables of an outer query. No WITH drops them, and nothing may shadow them."""
    dropped: frozenset[str] = frozenset()
    """The variables that were once here, for a better message."""
    projected: dict[tree.Expression, Value] = field(default_factory=dict)
    """After DISTINCT or an aggregation, the expressions that ORDER BY and WHERE may repeat."""
    unbounded: bool = False
    """Nothing bounds the number of rows so far."""

    def inner(self) -> "Scope":
        return Scope(dict(self.variables), self.imported, self.dropped, self.projected, self.unbounded)

    def for_subquery(self, variables: dict[str, Value]) -> "Scope":
        return Scope(dict(variables), frozenset(variables), self.dropped.union(self.variables))


def reads(node: tree.Node, *, local: frozenset[str] = frozenset()) -> Iterator[tree.Variable | tree.Property]:
    """The variables, and the properties of variables, that are read outside any aggregate."""
    match node:
        case tree.Variable(name=name) | tree.Property(subject=tree.Variable(name=name)):
            if name not in local:
                yield node
        case tree.Call() if is_aggregate(node.function.text):
            return
        case tree.Iteration():
            own = (*node.variables, *(node.accumulator or ())[:1])
            inner = local.union(variable.name for variable in own if isinstance(variable, tree.Variable))
            for child in tree.children(node):
                yield from reads(child, local=local if child is node.source else inner)
        case _:
            for child in tree.children(node):
                yield from reads(child, local=local)


def name_read(read: tree.Variable | tree.Property) -> str:
    variable = read.subject if isinstance(read, tree.Property) else read
    assert isinstance(variable, tree.Variable)
    return variable.name


def names_read(node: tree.Node) -> set[str]:
    return {name_read(read) for read in reads(node)}


def aggregates(clause: tree.Projection) -> bool:
    """Whether a WITH or a RETURN makes one row of many."""
    waiting: list[tree.Node] = list(clause.items)
    while waiting:
        node = waiting.pop()
        if isinstance(node, tree.Call) and is_aggregate(node.function.text):
            return True
        waiting += () if isinstance(node, tree.Subquery) else tree.children(node)
    return clause.group_by is not None


def conjuncts(where: tree.Expression | None) -> Iterator[tree.Expression]:
    """The tests that AND joins."""
    if isinstance(where, tree.Operation) and where.operators[0].text == "AND":
        for operand in where.operands:
            yield from conjuncts(operand)
    elif where:
        yield where
