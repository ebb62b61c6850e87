"""Tells what a plan takes and what it leaves, and refuses one that takes nothing."""

from ontokeep.erasure.evidence import names_left
from ontokeep.erasure.holdings import Holdings
from ontokeep.erasure.journal import answers_about, queries_about
from ontokeep.erasure.plan import Plan
from ontokeep.model import ids
from ontokeep.model.errors import InputError
from ontokeep.model.records import Edge
from ontokeep.model.runs import Erasure

_MOST_LISTED = 5


def summary(holdings: Holdings, plan: Plan) -> Erasure:
    graph = holdings.graph
    homes = {version.value.entity for version in graph.mentions.by_record.history(plan.records)}
    kept = {mention.entity for mention in graph.mentions.by_entity(homes) if mention.record not in plan.records}
    merged = {redirect.id for redirect in graph.redirects.by_id(homes)}
    names = {v.value.id: v.value.name for v in graph.entities.by_id.history(homes - kept - merged)}
    queries, spared = queries_about(holdings.journal, plan)
    remaining = [*sorted(plan.remaining), *names_left(holdings, plan)]
    return Erasure(
        entities=tuple(f"{ids.ENTITY}{number} {name}" for number, name in sorted(names.items())),
        records=len(plan.records),
        edges=sum(isinstance(record, Edge) for record in plan.records.values()),
        blocked=len(plan.going) - len(plan.records),
        sources=tuple(sorted({record.source for record in plan.going.values()})),
        rewritten=len(plan.revised),
        answers=len(answers_about(holdings.journal, plan)),
        queries=queries,
        remaining=(*remaining, *[f"{spared} of the audit's queries"] * bool(spared)),
    )


def require_something(holdings: Holdings, plan: Plan, told: Erasure, name: str) -> None:
    if plan.going or plan.revised:
        return
    if plan.source is not None:
        if not holdings.journal.answers.about(plan.source):
            remedy = "`ontokeep show NAME` lists a thing's sources."
            raise InputError(f"the store holds nothing from '{plan.source}'", remedy=remedy)
        return
    reports = (*holdings.graph.runs.every(), *holdings.journal.blocked_runs())
    if not (told.answers or told.queries or any(plan.names(False).are_in(report.to_json()) for report in reports)):
        bearers = "; ".join(told.remaining[:_MOST_LISTED])
        remedy = f"It stands only in {bearers}." if bearers else "`ontokeep show NAME` suggests a close name."
        raise InputError(f"the store holds nothing of '{name}'", remedy=remedy)
