"""A compiled Intent, and how its rows are read so that both languages give the same."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple
from urllib.parse import unquote

from ontokeep.model.json import Json
from ontokeep.query.intent.plan import Term
from ontokeep.query.verdict import Language

_READERS: dict[str, Any] = {"integer": int, "float": float, "boolean": "true".__eq__}


class Probe(NamedTuple):
    """A query's pattern and filters alone, for a diagnosis to grow step by step."""

    query: str
    parameters: Json


@dataclass(frozen=True, slots=True)
class CompiledIntent:
    query: str
    parameters: Json
    """Empty in SPARQL, whose values are escaped literals in the query."""
    language: Language
    intent: Json
    _columns: dict[str, Term] = field(repr=False)
    _variables: list[str] = field(repr=False)
    _published: bool = field(repr=False)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self._columns)

    def to_json(self) -> Json:
        """What `ontokeep query compile --json` prints."""
        return {"query": self.query, "params": self.parameters}

    def rows(self, results: Iterable[Mapping[str, Any]]) -> list[Json]:
        """The query's results, given as JSON values, under the Intent's column names. A list comes sorted."""
        columns = list(zip(self._columns.items(), self._variables, strict=False))
        return [{name: self._value(term, row.get(variable)) for (name, term), variable in columns} for row in results]

    def _value(self, term: Term, value: Any) -> Any:
        if not term.many:
            return self._entity(value) if term.datatype == "entity" else value
        if self.language == "sparql":
            value = map(_READERS.get(term.datatype, str), _elements(value or ""))
        elements = [self._entity(one) if term.datatype == "entity" else one for one in _listed(value)]
        return sorted(elements, key=lambda one: (0, one) if isinstance(one, int | float) else (1, _text(one)))

    def _entity(self, value: Any) -> Any:
        if self._published and isinstance(value, str):
            return dict(zip(("id", "name"), value.split(" ", 1), strict=True))
        return value


@dataclass(frozen=True, slots=True)
class Runnable(CompiledIntent):
    """With what only `run_intent` needs."""

    probe: Probe = field(repr=False)

    def public(self) -> CompiledIntent:
        return CompiledIntent(*(getattr(self, own.name) for own in fields(CompiledIntent)))

    @property
    def evidence(self) -> list[str]:
        """The query's further columns, which carry sources."""
        return self._variables[len(self._columns) :]

    def sources(self, results: Iterable[Mapping[str, Any]]) -> list[str]:
        """The sources behind those results, if the query was compiled to give them."""
        return sorted(
            {source for row in results for variable in self.evidence for source in _elements(row.get(variable) or "")}
        )

    def say_nothing(self, rows: list[Json]) -> bool:
        """Whether these are the rows that no match at all would give."""
        only_aggregates = all(term.aggregate for term in self._columns.values())
        return not rows or (only_aggregates and not any(value for row in rows for value in row.values()))


def _elements(text: str) -> list[str]:
    return [unquote(element) for element in text.split(",")[:-1]]


def _listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | map) else [value]


def _text(value: Any) -> str:
    return str(sorted(value.items(), reverse=True) if isinstance(value, dict) else value)
