"""Runs a query, and finds the sources of its rows."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ontokeep.query.answers import Answer
from ontokeep.query.engines import Engine, Room
from ontokeep.query.verdict import Failure

_TRACING_SHARE, _TRACING_FACTOR = 0.25, 3
"""Tracing may take this share of the time limit, or this many times as long as the query, whichever is more."""


def run(engine: Engine, query: str, at: str | None, evidence: Sequence[str] = ()) -> Answer:
    """`evidence` names the columns that only carry sources."""
    verdict = engine.check(query)
    query = verdict.query
    answer = Answer(query=query, language=verdict.language, warnings=verdict.warnings, at=at)
    if verdict.errors:
        return replace(answer, errors=verdict.errors, corrected=verdict.corrected)
    before = engine.reflects()
    began = time.monotonic()
    try:
        found = engine.fetch(query, engine.limits.rows, Room(engine.limits.answer_bytes, evidence))
    except Failure as failure:
        return replace(answer, errors=failure.errors, seconds=_since(began))
    traced: list[list[str] | None] = [None] * len(found.rows)
    with suppress(Failure):  # the rows stand, even if no time is left for their sources
        seconds = max(engine.limits.seconds * _TRACING_SHARE, _since(began) * _TRACING_FACTOR)
        traced = engine.trace(query, found, seconds) if found.rows else []
    return replace(
        answer,
        columns=found.columns,
        rows=found.rows,
        truncated=found.truncated,
        sources=sorted({source for sources in traced for source in sources or ()}),
        row_sources=traced,
        run=before[0],
        complete=before[1] and engine.reflects() == before,
        seconds=_since(began),
    )


def _since(began: float) -> float:
    return round(time.monotonic() - began, 4)
