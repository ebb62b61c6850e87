"""Runs SPARQL on the store's own graph, with no server."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime
from functools import cached_property
from typing import Any

from ontokeep.converters.vocabulary import NAMESPACES
from ontokeep.model.phrasing import one_line
from ontokeep.query.engines.base import Engine, Plan, Room, Rows
from ontokeep.query.engines.graph import EmbeddedGraph
from ontokeep.query.guard import Guard
from ontokeep.query.probes import Probe
from ontokeep.query.sparql import counting, growing, tracing
from ontokeep.query.sparql.lexer import tokenize
from ontokeep.query.sparql.outline import Outline
from ontokeep.query.sparql.writing import needless_climbs
from ontokeep.query.tally import Counts, Tally
from ontokeep.query.verdict import Code, Edit, edited, failure

_BITS = 64


class EmbeddedEngine(Engine):
    language = "sparql"

    def __init__(self, guard: Guard, parameters: Mapping[str, Any], load: Callable[[], EmbeddedGraph]) -> None:
        super().__init__(guard, parameters)
        self._load = load

    @cached_property
    def _graph(self) -> EmbeddedGraph:
        return self._load()

    def fetch(self, query: str, limit: int, room: Room | None = None) -> Rows:
        return Rows(*self._call("fetch", self._ready(query), limit, *(room or ())))

    def trace(self, query: str, found: Rows, seconds: float) -> list[list[str] | None]:
        query = self._ready(query)
        traced = tracing.traced(query, Outline(query, self.limits.most_depth), found.columns)
        if traced is None:
            return [None] * len(found.rows)
        # It should stop by itself, since the hard limit costs the loaded graph.
        seconds = min(seconds, self._seconds_left() * 0.9)
        return list(self._call("trace", self._passed(traced.query), *traced[1:], seconds))

    def reflects(self) -> tuple[int, bool]:
        return self._graph.run, True

    def plan(self, query: str) -> None:
        self._passed(self._filled(query))

    def count(self, query: str, counts: Counts) -> Plan:
        tally = Tally(self._views.catalog, counts)
        counting.count(query, Outline(query, self.limits.most_depth), self._views.terms, self.parameters, tally)
        return Plan(tally.rows, tally.cost)

    def probes(self, query: str) -> Iterator[list[Probe]]:
        yield growing.probes(query, Outline(query, self.limits.most_depth), self.parameters)

    def _ready(self, query: str) -> str:
        query = self._passed(self._filled(query))
        if "subClassOf" not in query:
            return query
        return edited(query, needless_climbs(Outline(query, self.limits.most_depth)))

    def _filled(self, query: str) -> str:
        """SPARQL has no parameters, so each variable that is given a value becomes a literal."""
        if not self.parameters:
            return query
        given = [token for token in tokenize(query) if token.kind == "variable" and token.text[1:] in self.parameters]
        return edited(query, (Edit(t.start, t.end, _literal(t.text, self.parameters[t.text[1:]])) for t in given))

    def _call(self, method: str, *arguments: object) -> Any:
        self._graph.ready()
        try:
            return self._graph.call(self._seconds_left(), method, *arguments)
        except TimeoutError:
            raise self._timeout() from None


def _literal(name: str, value: object) -> str:
    from pyoxigraph import Literal, NamedNode

    if isinstance(value, date):
        datatype = NAMESPACES["xsd"] + ("dateTime" if isinstance(value, datetime) else "date")
        return f" {Literal(value.isoformat(), datatype=NamedNode(datatype))} "
    try:
        if isinstance(value, str | float) or (isinstance(value, int) and value.bit_length() < _BITS):
            return f" {Literal(value)} "
    except (TypeError, ValueError, OverflowError):
        pass
    raise failure(
        Code.TYPE_MISMATCH, f"The parameter {one_line(name)} must be a text, a number of 64 bits, a flag or a date."
    )
