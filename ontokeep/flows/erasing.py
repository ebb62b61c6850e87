"""The one run that removes anything. It withdraws the records, derives the present anew, then rewrites the past."""

import msgspec

from ontokeep import erasure
from ontokeep.flows.onward import send_on
from ontokeep.flows.run import Request, Runner, execute
from ontokeep.flows.work import Work
from ontokeep.model import ids
from ontokeep.model.errors import UnavailableError
from ontokeep.model.runs import Erasure, Run
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import EntityRow, RedirectRow
from ontokeep.reports.lookup import entities_called, one_entity


def preview(runner: Runner, entity: str | None, source: str | None) -> Erasure:
    with runner.store.read() as view:
        return _planned(runner, view, entity, source)[1]


def erase(runner: Runner, entity: str | None, source: str | None, reason: str) -> Erasure:
    """The journal goes first, since the names are needed to search it."""
    planned: list[tuple[erasure.Plan, Erasure]] = []

    def withdraw(work: Work) -> None:
        planned.append(_planned(runner, work.store, entity, source))
        work.withdraw(work.store.records(planned[0][0].records).values())

    def purge(work: Work, report: Run) -> None:
        plan, _ = planned[0]
        erasure.purge_journal(runner.store.journal, plan)
        work.store.add([erasure.purge(work.store, plan, work.draft.taxonomy)])
        report.reason, work.warnings = plan.vanishing.blanked([reason, work.warnings])

    run = execute(runner, Request("erase", withdraw, invariants_only=True, finish=purge))
    if run.status == "published":
        erasure.purge_vectors(runner.store.journal)  # a search may have indexed the old state meanwhile
        try:
            runner.step("compact", runner.store.compact)
        except UnavailableError as error:
            error.remedy = f"Run {run.run} erased it. To clear its last bytes, run `ontokeep store compact`."
            raise
    send_on(runner, run)
    return msgspec.structs.replace(planned[0][1], run=run)


def _planned(runner: Runner, view: View, entity: str | None, source: str | None) -> tuple[erasure.Plan, Erasure]:
    holdings, name = erasure.Holdings(view, runner.store.journal), entity or ""
    plan = _plan_of(holdings, name) if source is None else erasure.plan_source(holdings, source)
    told = erasure.summary(holdings, plan)
    erasure.require_something(holdings, plan, told, name)
    return plan, told


def _plan_of(holdings: erasure.Holdings, entity: str) -> erasure.Plan:
    view, number = holdings.view, ids.number(ids.ENTITY, entity)
    if number is None and not entities_called(view, entity):
        return erasure.plan_name(holdings, entity)
    if number and view.history(EntityRow, "id", [number]) and not view.find(RedirectRow, "id", [number]):
        return erasure.plan_entities(holdings, {number})
    if moved := view.find(RedirectRow, "id", [number or 0]):
        return erasure.plan_entities(holdings, {moved[0].entity})
    return erasure.plan_entities(holdings, {one_entity(view, entity).id})
