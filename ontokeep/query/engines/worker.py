"""The process that holds an RDF graph in memory and answers SPARQL on it.

pyoxigraph cannot be interrupted, so a query past its limit ends this process. It is run as a script, and imports
nothing of Ontokeep, so that it starts quickly. Its input is the graph, and then one request a line.
"""

import faulthandler
import json
import math
import sys
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import pyoxigraph as rdf

_RDF, _XSD = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2001/XMLSchema#"
_OK = "urn:ontokeep:annotation#"
_ENDS = {f"{_RDF}subject", f"{_RDF}object"}
_IDENTITY = {
    f"{_RDF}type",
    "http://www.w3.org/2000/01/rdf-schema#label",
    "http://www.w3.org/2004/02/skos/core#altLabel",
}
"""A fact's sources name its ends, so reading these adds none."""
_NUMBERS = {f"{_XSD}integer": int, f"{_XSD}decimal": float, f"{_XSD}double": float, f"{_XSD}float": float}
_SPARE_BYTES = 2 << 30

Term = Any


class Graph:
    def __init__(self, triples: bytes, moment: str) -> None:
        self._store, self._moment = rdf.Store(), moment
        self._store.bulk_load(triples, rdf.RdfFormat.N_TRIPLES)
        self._found: list[dict[str, Term]] = []
        self._facts = lru_cache(maxsize=65536)(self._facts_of)

    def fetch(self, query: str, limit: int, most_bytes: float = math.inf, free: Sequence[str] = ()) -> list[object]:
        found = self._store.query(query)
        results: Iterable[Iterable[Term]]
        if isinstance(found, rdf.QueryBoolean):
            columns, results = ["answer"], [[rdf.Literal(bool(found))]]
        elif isinstance(found, rdf.QueryTriples):
            columns, results = ["subject", "predicate", "object"], found
        else:
            columns, results = [variable.value for variable in found.variables], found
        self._found, rows = [], list[dict[str, object]]()
        for result in results:
            terms = dict(zip(columns, result, strict=True))
            row = {name: _plain(term) for name, term in terms.items()}
            most_bytes -= len(json.dumps({name: row[name] for name in columns if name not in free}))
            if len(rows) == limit or most_bytes < 0:
                return [columns, rows, True]
            self._found.append(terms)
            rows.append(row)
        return [columns, rows, False]

    def trace(
        self, query: str, keys: list[str], fixed: list[str], triples: list[list[str]], seconds: float
    ) -> list[list[str] | None]:
        """The sources of the rows last fetched, as far as `seconds` last. See `sparql.tracing.Tracing`."""
        wanted = [tuple(row[key] for key in keys) for row in self._found]
        known, deadline = set(wanted), time.monotonic() + seconds
        sources: dict[tuple[Term, ...], set[str]] = {}
        for values in dict.fromkeys(tuple(row[name] for name in fixed) for row in self._found):
            given = {rdf.Variable(name): term for name, term in zip(fixed, values, strict=True) if term is not None}
            solutions = self._store.query(query, substitutions=given)
            assert isinstance(solutions, rdf.QuerySolutions)
            found: dict[tuple[Term, ...], set[str]] = defaultdict(set) if keys else {(): set()}
            for solution in solutions:
                if time.monotonic() > deadline:
                    break
                if (key := tuple(solution[name] for name in keys)) in known:
                    found[key] |= self._sources([
                        [solution[term[1:]] if term[0] == "?" else rdf.NamedNode(term) for term in terms]
                        for matched, *terms in triples
                        if solution[matched[1:]] is not None
                    ])  # fmt: skip
            if time.monotonic() > deadline:
                break
            sources |= found
        return [sorted(sources[key]) if key in sources else None for key in wanted]

    def _sources(self, triples: list[list[Term]]) -> set[str]:
        """Those of the facts, of the entities whose values are read, and of the entities that are in no fact here."""
        things, named, ends = set[Term](), set[Term](), set[Term]()
        for subject, predicate, value in triples:
            if facts := self._facts(subject).get((predicate, value)):
                things.update(facts)
                ends.update((subject, value))
            elif predicate.value in _IDENTITY:
                named.add(subject)
            else:
                things.add(subject)
                ends.update([value] if predicate.value in _ENDS else ())
        return {quad.object.value for thing in things | (named - ends) for quad in self._said(thing, f"{_OK}source")}

    def _facts_of(self, entity: Term) -> dict[tuple[Term, Term], list[Term]]:
        """The statements that hold and that start at an entity, or run both ways, by relation and far end."""
        found = defaultdict(list)
        for near, far in (("subject", "object"), ("object", "subject")):
            for quad in self._store.quads_for_pattern(None, rdf.NamedNode(_RDF + near), entity):
                said = {own.predicate.value: own.object for own in self._said(quad.subject, None)}
                start, end = (said.get(_OK + name) for name in ("validFrom", "validTo"))
                relation, other = said[f"{_RDF}predicate"], said[_RDF + far]
                holds = (start is None or start.value <= self._moment) and (end is None or self._moment < end.value)
                if holds and (near == "subject" or (relation, other) not in found):
                    found[relation, other].append(quad.subject)
        return found

    def _said(self, subject: Term, predicate: str | None) -> Iterable[Any]:
        if isinstance(subject, rdf.Literal):
            return ()
        return self._store.quads_for_pattern(subject, rdf.NamedNode(predicate) if predicate else None, None)


def _plain(term: Term) -> object:
    if not isinstance(term, rdf.Literal):
        return None if term is None else term.value if isinstance(term, rdf.NamedNode) else str(term)
    if term.datatype.value == f"{_XSD}boolean":
        return term.value in ("true", "1")
    try:
        number = _NUMBERS[term.datatype.value](term.value)
        return number if math.isfinite(number) else term.value
    except (KeyError, ValueError, OverflowError):
        return term.value


def _confine() -> None:
    """From here on the process can open no file and no socket, dumps no core, and grows only so far."""
    if sys.platform != "win32":
        import resource

        most = 2 * 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + _SPARE_BYTES
        for kind, limit in ((resource.RLIMIT_NOFILE, 0), (resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, most)):
            with suppress(ValueError):  # it is lower already
                resource.setrlimit(kind, (limit, limit))


def main() -> None:
    def reply(value: object) -> None:
        print(json.dumps(value), flush=True)

    size, moment = json.loads(sys.stdin.buffer.readline())
    graph = Graph(zlib.decompress(sys.stdin.buffer.read(size)), moment)
    _confine()
    reply({"result": None})
    for line in sys.stdin.buffer:
        seconds, method, *arguments = json.loads(line)
        # The watchdog is a thread of C, which needs neither the interpreter nor a parent that is still alive.
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            answer = {"result": getattr(graph, method)(*arguments)}
        except (SyntaxError, OSError, RuntimeError, ValueError) as error:
            answer = {"error": str(error)}
        faulthandler.cancel_dump_traceback_later()
        reply(answer)


if __name__ == "__main__":
    main()
