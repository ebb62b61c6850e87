"""Writes a second query that gives the rows of the first, each with the sources of what it matched.

The sources are gathered at every WITH and RETURN, beside the query's own items, so its grouping, order and limits hold.
"""

from collections.abc import Iterator
from itertools import count

from ontokeep.model import projection
from ontokeep.query.cypher import tree
from ontokeep.query.cypher.lexer import quoted, tokenize
from ontokeep.query.cypher.scope import aggregates
from ontokeep.query.verdict import Edit, edited

COLUMN = "__sources"
"""It holds texts and nulls, in lists of any depth."""

_IDENTITY = frozenset({projection.NAME, projection.ID, projection.TYPE, projection.ALIASES})
"""A fact's sources name its ends, so reading these adds none."""


class _Untraceable(Exception):
    pass


def traced(text: str, statement: tree.Statement) -> str | None:
    """None where a further column would change the rows."""
    tracer = _Tracer(text, statement)
    try:
        tracer.query(statement.query, COLUMN)
    except _Untraceable:
        return None
    return edited(text, tracer.edits)


class _Tracer:
    def __init__(self, text: str, statement: tree.Statement) -> None:
        self.edits: list[Edit] = []
        self._text, self._names = text, (f"__traced{number}" for number in count())
        self._valued = {name for node in tree.walk(statement) for name in _valued(node)}

    def query(self, query: tree.Query, column: str) -> None:
        if isinstance(query, tree.Composite):
            if query.operator == "NEXT":
                raise _Untraceable
            for part in query.parts:
                self.query(part, column)
            return
        *clauses, last = query.clauses
        if not isinstance(last, tree.Projection):
            raise _Untraceable
        gathered: list[str] = []
        for clause in clauses:
            if isinstance(clause, tree.Match):
                gathered += [sources for path in clause.paths for sources in self._path(path)]
            elif isinstance(clause, tree.CallSubquery):
                gathered.append(next(self._names))
                self.query(clause.query, gathered[-1])
            elif isinstance(clause, tree.Projection) and gathered and (_groups(clause) or not clause.everything):
                gathered = [self._carry(clause, gathered, next(self._names))]
        self._carry(last, gathered, column)

    def _carry(self, clause: tree.Projection, gathered: list[str], name: str) -> str:
        if clause.everything and _groups(clause):
            raise _Untraceable
        sources = f"[{', '.join(gathered)}]"
        if clause.items:
            end = clause.items[-1].end
        else:
            end = next(token.end for token in tokenize(self._text) if token.key == "*" and token.start > clause.start)
        self._insert(end, f", collect(DISTINCT {sources}) AS {name} " if _groups(clause) else f", {sources} AS {name} ")
        return name

    def _path(self, path: tree.Path) -> Iterator[str]:
        if len(path.parts) > 1 or isinstance(path.parts[0], tree.Group):
            name = self._name(path.variable, path.start, " {} = ")
            yield f"[__fact IN relationships({name}) | __fact.{projection.SOURCES}]"
        for node in path.parts:
            if isinstance(node, tree.NodePattern) and (len(path.parts) == 1 or self._has_values_read(node)):
                yield f"{self._name(node.variable, node.start + 1, '{} ')}.{projection.SOURCES}"

    def _has_values_read(self, node: tree.NodePattern) -> bool:
        entries = node.properties.entries if isinstance(node.properties, tree.MapOf) else ()
        named = node.variable is not None and node.variable.name in self._valued
        return named or any(key.text not in _IDENTITY for key, _ in entries)

    def _name(self, variable: tree.Variable | None, at: int, form: str) -> str:
        if variable:
            return quoted(variable.name, always=True)
        self._insert(at, form.format(name := next(self._names)))
        return name

    def _insert(self, at: int, text: str) -> None:
        self.edits.append(Edit(at, at, text))


def _groups(clause: tree.Projection) -> bool:
    return clause.distinct or aggregates(clause)


def _valued(node: tree.Node) -> Iterator[str]:
    """The variables whose own values this reads."""
    match node:
        case tree.Property(subject=tree.Variable(name=name)) if node.key.text not in _IDENTITY:
            yield name
        case tree.Index(subject=tree.Variable(name=name)) | tree.MapProjection(subject=tree.Variable(name=name)):
            yield name
        case tree.Call(function=tree.Name(text="properties"), arguments=(tree.Variable(name=name),)):
            yield name
        case tree.Projection():
            for item in node.items:
                if isinstance(item.expression, tree.Variable) and (item.alias or node.keyword == "RETURN"):
                    yield item.expression.name
