"""Tells a tally the parts of a Cypher query. Subqueries and procedures are not counted."""

from collections.abc import Callable, Iterator, Mapping

from ontokeep.model import projection
from ontokeep.query.catalog import Names
from ontokeep.query.cypher import tree
from ontokeep.query.cypher.layout import Layout
from ontokeep.query.cypher.scope import aggregates, conjuncts, names_read
from ontokeep.query.tally import KEPT_BY_A_FILTER, Tally

_KEYS = (projection.NAME, projection.ID)


def tallies(query: tree.Query, layout: Layout, new: Callable[[], Tally]) -> Iterator[Tally]:
    """One for each branch."""
    if isinstance(query, tree.Composite):
        for part in query.parts:
            yield from tallies(part, layout, new)
        return
    tally = new()
    for clause in query.clauses:
        before = tally.rows
        if isinstance(clause, tree.Match):
            _match(clause, layout, tally)
            tally.rows = max(tally.rows, before * clause.optional)
        elif isinstance(clause, tree.Unwind) and isinstance(clause.source, tree.ListOf):
            tally.scale(len(clause.source.items))
        elif isinstance(clause, tree.Projection):
            if aggregates(clause):
                # Neo4j's planner guesses the number of groups in the same way.
                tally.rows = tally.rows**0.5 if any(map(names_read, clause.items)) else 1
            if isinstance(clause.limit, tree.Literal) and isinstance(clause.limit.value, int):
                tally.cap(clause.limit.value)
            tally.scale(KEPT_BY_A_FILTER if clause.where else 1)
    yield tally


def _match(match: tree.Match, layout: Layout, tally: Tally) -> None:
    tests = [_named(test) for test in conjuncts(match.where)]
    filters = tests.count(None)
    for path in match.paths:
        tail, hop = "", None
        for element, most in _elements(path, 1):
            keys = (
                [key.text for key, _ in element.properties.entries]
                if isinstance(element.properties, tree.MapOf)
                else []
            )
            filters += sum(key not in _KEYS for key in keys) + bool(element.where)
            if isinstance(element, tree.RelationshipPattern):
                hop = element, most
                continue
            name = element.variable.name if element.variable else str(element.start)
            named = name in tests or any(key in _KEYS for key in keys)
            tally.node(name, _names(element.labels, layout.labels), named=named)
            if hop and tail:
                (arrow, most), hop = hop, None
                ends = (name, tail) if arrow.direction == "left" else (tail, name)
                relations = _names(arrow.labels, layout.relationships)
                tally.hop(ends[0], relations, ends[1], both_ways=arrow.direction == "either", most=most)
            else:
                tally.scale(1)
            tail = name
    tally.rows *= KEPT_BY_A_FILTER**filters


def _elements(path: tree.Path, most: int | None) -> Iterator[tuple[tree.Element, int | None]]:
    """Each with how often it may repeat. A group's outer nodes are those beside it, where it has any."""
    for at, part in enumerate(path.parts):
        if isinstance(part, tree.Group):
            inner = list(_elements(part.path, part.quantifier.most if part.quantifier else most))
            yield from inner[at > 0 : -1 if at + 1 < len(path.parts) else None]
        else:
            repeat = (part.length or part.quantifier) if isinstance(part, tree.RelationshipPattern) else None
            yield part, repeat.most if repeat else most


def _names(labels: tree.Node | None, known: Mapping[str, str]) -> Names:
    if labels is None or any(isinstance(part, tree.Labels) and part.operator in "!%$" for part in tree.walk(labels)):
        return None
    names = (part.text for part in tree.walk(labels) if isinstance(part, tree.Name))
    return frozenset(known[name] for name in names if name in known) or None


def _named(test: tree.Expression) -> str | None:
    """The variable whose name or id this gives."""
    match test:
        case tree.Operation(
            operators=(tree.Name(text="="),),
            operands=(tree.Property(subject=tree.Variable(name=name), key=key), tree.Literal() | tree.Parameter()),
        ) if key.text in _KEYS:
            return name
    return None
