"""Gives each query its role's guard and its engine, and audits it."""

import json
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, TypeVar

from ontokeep.graph import lookup, reading
from ontokeep.model.collector import collector_paused
from ontokeep.model.dates import instant, now
from ontokeep.model.errors import InputError, OntokeepError, RefusedError
from ontokeep.model.json import Json
from ontokeep.model.ontology import Ontology
from ontokeep.model.settings import Settings
from ontokeep.neo4j_io import Database, connect
from ontokeep.ontology_store import Store
from ontokeep.query import Guard, Language, text
from ontokeep.query.answers import Answer, Outcome
from ontokeep.query.engines import EmbeddedEngine, EmbeddedGraph, Engine, Neo4jEngine
from ontokeep.query.tally import Counts
from ontokeep.reports import overview
from ontokeep.timeline import holds_at
from ontokeep.timeline.support import changes_after

Result = TypeVar("Result", bound=Outcome)

_LONGEST_VALUE = 2000
_FAILURES = (
    (InputError, "BAD_INPUT"),
    (RefusedError, "INVALID_INTENT"),
    (OntokeepError, "UNAVAILABLE"),
    (BaseException, "INTERRUPTED"),
)


@dataclass(frozen=True, slots=True)
class Request:
    action: str
    actor: str
    query: str
    parameters: Mapping[str, Any] | None
    language: Language | None
    role: str | None
    at: str | None = None


class QueryService:
    """Caches the guards and the RDF graph between queries. It may be shared between threads."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._guards: dict[str | None, Guard] = {}
        self._graphs: dict[bool, tuple[object, EmbeddedGraph]] = {}
        """The graph of the present, and that of the last other moment asked for, each with what it was made from."""
        self._turn = threading.Lock()
        self._counts: tuple[int, Counts] | None = None

    def guard(self, ontology: Ontology, role: str | None = None) -> Guard:
        guard = self._guards.get(role)
        if guard is None or guard.ontology.version != ontology.version:
            guard = self._guards[role] = Guard(ontology, self._settings.query.of_role(role))
        return guard

    def serve(self, request: Request, work: Callable[[Engine, str | None], Result]) -> Result:
        """`work` gets the engine and the moment. Whatever comes of it, the request is audited."""
        query = request.query[: self._settings.query.most_characters]
        language = request.language or text.detect(text.unfenced(query) or text.block_in_prose(query) or query)
        with self.audited(replace(request, language=language)) as entry, ExitStack() as stack:
            at = None if request.at is None else lookup.moment(request.at, "--at")
            with reading(self._store) as graph:
                guard = self.guard(graph.taxonomy.ontology, request.role)
            result = work(self._engine(guard, language, request.parameters or {}, at, stack), at)
            if result.errors:
                entry["error"] = result.errors[0].code.value
            elif isinstance(result, Answer):
                entry.update(run=result.run, rows=len(result.rows))
            return result

    @contextmanager
    def audited(self, request: Request, *, only_failure: bool = False) -> Iterator[Json]:
        """The request's entry in the audit, in which the caller may set `run`, `rows` and `error`."""
        with self._store.read():  # a store that is missing has no audit
            began = time.monotonic()
        entry: Json = {
            "time": now(), "actor": request.actor, "role": request.role, "action": request.action,
            "language": request.language, "query": request.query[: self._settings.query.most_characters],
            "parameters": {name: _kept(value) for name, value in (request.parameters or {}).items()},
            "at": request.at, "run": None, "rows": None, "seconds": 0, "error": None,
        }  # fmt: skip
        try:
            yield entry
        except BaseException as error:
            entry["error"] = next(code for kind, code in _FAILURES if isinstance(error, kind))
            raise
        finally:
            if entry["error"] or not only_failure:
                self._store.journal.queries.add(entry | {"seconds": round(time.monotonic() - began, 4)})

    def counts(self) -> Counts:
        """Counting reads every entity and fact, so it is done once for each run."""
        with reading(self._store) as graph:
            if self._counts is None or self._counts[0] != graph.runs.last():
                moment = now()
                facts = (
                    fact for chunk in graph.facts.scan() for fact in chunk if fact.object and holds_at(fact, moment)
                )
                found = Counts(overview.type_counts(graph), Counter(fact.predicate for fact in facts))
                self._counts = graph.runs.last(), found
            return self._counts[1]

    def names_of(self, spelling: str) -> list[str]:
        with reading(self._store) as graph:
            return [entity.name for entity in lookup.entities_called(graph, spelling)]

    def _engine(
        self, guard: Guard, language: Language, parameters: Mapping[str, Any], at: str | None, stack: ExitStack
    ) -> Engine:
        """Neither engine is opened until a query has passed the guard."""

        def database() -> Database:
            return stack.enter_context(connect(self._settings.neo4j))

        def graph() -> EmbeddedGraph:
            stack.enter_context(self._turn)
            return self._graph(at)

        text.require_known(language)
        if language == "sparql":
            return EmbeddedEngine(guard, parameters, graph)
        if at is not None:
            remedy = "Write SPARQL, or filter on valid_from and valid_to."
            raise InputError("Cypher sees the current facts, and takes no point in time", remedy=remedy)
        return Neo4jEngine(guard, parameters, database if self._settings.neo4j.uri else None)

    def _graph(self, at: str | None) -> EmbeddedGraph:
        """It is made again after a run, and when the clock passes the start or the end of a fact."""
        from ontokeep.targets import rdf

        with reading(self._store) as graph:
            basis, moment = (graph.runs.last(), graph.totals, at), instant(at or now())
            made_from, loaded = self._graphs.pop(at is None, (None, None))
            if loaded is None or made_from != basis or (loaded.next_change and loaded.next_change <= moment):
                loaded = None  # its memory is free before the next is loaded
                with collector_paused():
                    quads = chain(rdf.hierarchy(graph.taxonomy), rdf.quads(graph, now(), at=at))
                    changes = changes_after(graph.facts.dated_from(moment[:4], None), moment)
                    loaded = EmbeddedGraph(quads, graph.runs.last(), moment, min(changes, default=None))
        self._graphs[at is None] = basis, loaded
        loaded.ready()
        return loaded


def _kept(value: object) -> object:
    """A parameter as the audit keeps it: as it is, or as the start of its text if it is long or no JSON."""
    with suppress(TypeError, ValueError, RecursionError):
        if len(json.dumps(value, allow_nan=False)) <= _LONGEST_VALUE:
            return value
    return as_text(value)[:_LONGEST_VALUE]


def as_text(value: object) -> str:
    """Any value, for the audit."""
    with suppress(TypeError, ValueError, RecursionError):
        return json.dumps(value) if isinstance(value, dict) else str(value)
    return f"<{type(value).__name__}>"
