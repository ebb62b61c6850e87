"""What the query commands print."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ontokeep.cli.text import table
from ontokeep.model.json import Json
from ontokeep.model.phrasing import plural

if TYPE_CHECKING:
    from ontokeep.query import Answer, Diagnosis, Estimate, Finding, Refinement, Verdict

_EXCERPT = 100
_MOST_SOURCES = 3
_DOUBTS = ("MATCHES_INTERNALS", "SUSPECT_VALUE", "SUSPECT_PROPERTY", "DIRECTED_SYMMETRIC")
"""The warnings that say that rows may be wrong."""
_BASES = {"planner": "Neo4j's planner", "counts": "the store's counts"}
_STOPS = {
    "verified": "The query stands",
    "no-correction": "The rules have no sure correction. The best version",
    "repeated": "The correction was a query already tried. The best version",
    "rounds": "The rounds are used up. The best version",
    "model-failed": "The model gave no answer. The best version",
}


def verdict(found: "Verdict") -> Iterator[str]:
    yield from findings(found.query, found.errors, found.warnings, found.corrected)
    yield "The query passes." if found.ok else "The query is refused."


def answer(found: "Answer") -> Iterator[str]:
    if found.errors:
        yield from findings(found.query, found.errors, found.warnings, found.corrected)
        return
    yield from findings(found.query, (), (one for one in found.warnings if one.code in _DOUBTS), None)
    rows = zip(found.rows, found.row_sources, strict=True)
    cells = [[*map(cell, row.values()), _sources(sources)] for row, sources in rows]
    yield from table([[*found.columns, "(sources)"], *cells]) if cells else ()
    count = plural(len(cells), "row") + ", cut short at the limit," * found.truncated
    run = f"run {found.run}" + " and a part of a later one" * (not found.complete)
    hint = "" if cells or found.truncated else " See why with `ontokeep query diagnose`."
    yield f"{count} from {run}{f', at {found.at}' if found.at else ''}.{hint}"


def diagnosis(found: "Diagnosis") -> Iterator[str]:
    yield from table((f"{step.rows}{'+' * step.more}", step.text) for step in found.steps)
    yield from () if found.errors else found.text.splitlines()
    yield from findings(found.query, found.errors, (), found.corrected)


def estimate(found: "Estimate") -> Iterator[str]:
    yield from findings(found.query, found.errors, found.advice, None)
    if found.basis:
        yield f"Rows: about {found.rows:,}. Cost: about {found.cost:,} rows handled. By {_BASES[found.basis]}."
    cut = ", and be cut short at the limit on rows" * found.truncated
    yield f"The query would run{cut}." if found.ok else "The query would not run."


def refinement(found: "Refinement") -> Iterator[str]:
    for number, one in enumerate(found.rounds, 1):
        yield f"{number}. {' '.join(one.query.split())}"
        yield f"   verified by {', '.join(one.verifiers)}"
        yield from (f"   {problem}" for problem in one.problems)
        yield from [f"   corrected by {one.corrector}"] if one.corrector else ()
    yield from found.doubts[-1:] if found.stop == "model-failed" else ()
    yield from (f"{_STOPS[found.stop]}{'' if found.ok else ', which does not run'}:", *found.query.splitlines())


def audit(entries: list[Json]) -> Iterator[str]:
    keys = ("time", "actor", "role", "action", "rows", "seconds", "error", "query")
    yield from (
        table([keys, *([cell(entry[key]) for key in keys] for entry in entries)]) if entries else ["No queries."]
    )


def findings(
    query: str, errors: Iterable["Finding"], warnings: Iterable["Finding"], corrected: str | None
) -> Iterator[str]:
    source = query.split("\n")
    for severity, listed in (("error", errors), ("warning", warnings)):
        for found in listed:
            yield f"{found.line}:{found.column}: {severity} {found.code}: {found.message}"
            if severity == "error" and found.end > found.start:
                skipped = max(found.column - _EXCERPT // 2, 0)
                excerpt = source[found.line - 1][skipped : skipped + _EXCERPT].replace("\t", " ").rstrip()
                indent = found.column - 1 - skipped
                yield f"    {excerpt}"
                yield f"    {' ' * indent}{'^' * max(min(found.end - found.start, len(excerpt) - indent), 1)}"
            if found.suggestions:
                yield f"    Try: {', '.join(found.suggestions)}"
    if corrected is not None:
        yield from ("Corrected:", *corrected.splitlines())


def cell(value: object) -> str:
    if isinstance(value, dict) and value.keys() == {"id", "name"}:
        return f"{value['name']} ({value['id']})"
    if isinstance(value, list) and not any(one is None or isinstance(one, list) for one in value):
        return ", ".join(map(cell, value))
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _sources(sources: list[str] | None) -> str:
    if sources is None:
        return "not traced"
    more = len(sources) - _MOST_SOURCES
    return ", ".join(sources[:_MOST_SOURCES]) + (f" and {more} more" if more > 0 else "")
