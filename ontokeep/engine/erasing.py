"""The one run that removes anything. It withdraws the records, derives the present again, then rewrites the past."""

from functools import partial

import msgspec

from ontokeep import erasure
from ontokeep.engine.acts.withdrawing import withdraw
from ontokeep.engine.editor import Editor
from ontokeep.engine.publishing import publish_if_configured
from ontokeep.engine.run import Request, Runner, execute
from ontokeep.engine.values import Outputs
from ontokeep.graph import Graph, reading
from ontokeep.graph.lookup import entities_called, one_entity
from ontokeep.model import ids
from ontokeep.model.errors import InputError, UnavailableError
from ontokeep.model.runs import Erasure, Run
from ontokeep.ontology_store import Writer


def preview(runner: Runner, entity: str | None, source: str | None) -> Erasure:
    with reading(runner.store) as graph:
        return _planned(runner, graph, entity, source)[1]


def erase(runner: Runner, entity: str | None, source: str | None, reason: str) -> Erasure:
    """The journal goes first, since the names are needed to search it."""
    planned: list[tuple[erasure.Plan, Erasure]] = []

    def act(editor: Editor) -> Outputs:
        planned.append(_planned(runner, editor.graph, entity, source))
        return (
            withdraw(editor.store, {one.id: one.body for one in editor.store.records.by_id(planned[0][0].records)}),
        )

    def purge(store: Writer, report: Run) -> None:
        plan, _ = planned[0]
        erasure.purge_journal(runner.store.journal, plan)
        erasure.purge(store, plan)
        store.ban(partial(erasure.hashes_of, plan))
        report.reason, report.warnings = plan.vanishing.blanked([reason, report.warnings])
        report.open_items = store.items.count_open()

    run = execute(runner, Request("erase", act, invariants_only=True, last_step=("purge", purge)))
    if run.status == "published":
        erasure.purge_vectors(runner.store.journal)  # a search may have indexed the old state meanwhile
        try:
            runner.step("compact", runner.store.compact)
        except UnavailableError as error:
            error.remedy = f"Run {run.run} erased it. To clear its last bytes, run `ontokeep store compact`."
            raise
    publish_if_configured(runner, run)
    return msgspec.structs.replace(planned[0][1], run=run)


def lift(editor: Editor, run: int) -> None:
    """Let later batches bring again what a run erased."""
    if not editor.store.bans.by_erasure([run]):
        raise InputError(f"run {run} is no erasure that holds anything out", remedy="See `ontokeep runs`.")
    editor.store.end(editor.store.bans.by_erasure, [run])


def _planned(runner: Runner, graph: Graph, entity: str | None, source: str | None) -> tuple[erasure.Plan, Erasure]:
    holdings, name = erasure.Holdings(graph, runner.store.journal), entity or ""
    plan = _plan_of(holdings, name) if source is None else erasure.plan_source(holdings, source)
    told = erasure.summary(holdings, plan)
    erasure.require_something(holdings, plan, told, name)
    return plan, told


def _plan_of(holdings: erasure.Holdings, entity: str) -> erasure.Plan:
    graph, number = holdings.graph, ids.number(ids.ENTITY, entity)
    if number is None and not entities_called(graph, entity):
        return erasure.plan_name(holdings, entity)
    if number and graph.entities.by_id.history([number]):
        return erasure.plan_entities(holdings, {graph.redirects.successors([number]).get(number, number)})
    return erasure.plan_entities(holdings, {one_entity(graph, entity).id})
