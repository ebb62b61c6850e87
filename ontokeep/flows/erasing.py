"""The one run that removes anything. It withdraws the records, derives the present anew, then rewrites the past."""

from ontokeep import erasure
from ontokeep.flows.onward import send_on
from ontokeep.flows.run import Request, Runner, execute
from ontokeep.flows.work import Work
from ontokeep.model import ids
from ontokeep.model.errors import UnavailableError
from ontokeep.model.records import Edge
from ontokeep.model.runs import Erasure, Run
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import EntityRow, MentionRow, RedirectRow
from ontokeep.reports.lookup import one_entity


def preview(runner: Runner, entity: str | None, source: str | None) -> Erasure:
    with runner.store.read() as view:
        return _summary(view, _plan(view, entity, source))


def erase(runner: Runner, entity: str | None, source: str | None, reason: str) -> Erasure:
    """The journal goes first, since the names are needed to search it."""
    planned: list[tuple[erasure.Plan, Erasure]] = []

    def withdraw(work: Work) -> None:
        plan = _plan(work.store, entity, source)
        planned.append((plan, _summary(work.store, plan)))
        work.withdraw(work.store.records(plan.records).values())

    def purge(work: Work, report: Run) -> None:
        plan, _ = planned[0]
        erasure.purge_journal(runner.store.journal, plan)
        work.store.add([erasure.purge(work.store, plan, work.draft.taxonomy)])
        report.reason, work.warnings = plan.vanishing.blanked([reason, work.warnings])

    run = execute(runner, Request("erase", withdraw, invariants_only=True, finish=purge))
    done = planned[0][1]
    done.run = run
    if run.status == "published":
        erasure.purge_vectors(runner.store.journal)  # a search may have indexed the old state meanwhile
        try:
            runner.step("compact", runner.store.compact)
        except UnavailableError as error:
            error.remedy = f"Run {run.run} erased it. To clear its last bytes, run `ontokeep store compact`."
            raise
    send_on(runner, run)
    return done


def _plan(view: View, entity: str | None, source: str | None) -> erasure.Plan:
    if source is not None:
        return erasure.plan_source(view, source)
    assert entity is not None
    number = ids.number(ids.ENTITY, entity) or 0
    ended = view.history(EntityRow, "id", [number]) and not view.find(RedirectRow, "id", [number])
    return erasure.plan_entity(view, number if ended else one_entity(view, entity).id)


def _summary(view: View, plan: erasure.Plan) -> Erasure:
    homes = {version.row.entity for version in view.history(MentionRow, "record", plan.records)}
    kept = {mention.entity for mention in view.find(MentionRow, "entity", homes) if mention.record not in plan.records}
    merged = {redirect.id for redirect in view.find(RedirectRow, "id", homes)}
    names = {v.row.id: v.row.name for v in view.history(EntityRow, "id", homes - kept - merged)}
    edges = sum(isinstance(record, Edge) for record in plan.records.values())
    return Erasure(
        entities=[f"{ids.ENTITY}{number} {name}" for number, name in sorted(names.items())],
        records=len(plan.records),
        edges=edges,
        sources=sorted({record.source for record in plan.records.values()}),
        rewritten=len(plan.rewritten),
        remaining=plan.remaining,
    )
