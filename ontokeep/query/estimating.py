"""Says what a query would cost, and whether it would run, without running it."""

import math
from collections.abc import Callable
from dataclasses import replace

from ontokeep.query.answers import Estimate
from ontokeep.query.engines import Engine
from ontokeep.query.tally import MOST, Counts
from ontokeep.query.verdict import Failure


def estimate(engine: Engine, query: str, counts: Callable[[], Counts]) -> Estimate:
    verdict = engine.check(query)
    found = Estimate(query=verdict.query, language=verdict.language, errors=verdict.errors, advice=verdict.warnings)
    if verdict.errors:
        return found
    try:
        planned = engine.plan(verdict.query)
    except Failure as failure:
        return replace(found, errors=failure.errors)
    rows, cost = (math.ceil(round(min(n, MOST), 3)) for n in planned or engine.count(verdict.query, counts()))
    found = replace(found, basis="planner" if planned else "counts")
    return replace(found, rows=rows, cost=cost, truncated=rows > engine.limits.rows)
