"""The order of a run's steps, written once. Write, audit, publish: only the last step makes anything visible."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ontokeep.embeddings import load_embedder
from ontokeep.flows.steps.entities import resolve_entities
from ontokeep.flows.steps.facts import date_facts
from ontokeep.flows.steps.queue import ask_about_candidates
from ontokeep.flows.steps.statements import admit_statements, waits
from ontokeep.flows.steps.types import admit_types
from ontokeep.flows.work import Work
from ontokeep.governance.diff import differences
from ontokeep.governance.placement import ModelProposer, RuleProposer
from ontokeep.health import RunFacts, Subject, check_settings, judge
from ontokeep.model import ids
from ontokeep.model.collector import collector_paused
from ontokeep.model.embedding import Embedder
from ontokeep.model.language import LanguageModel
from ontokeep.model.proposals import Proposer
from ontokeep.model.runs import Decided, Holdup, Run
from ontokeep.model.settings import Settings
from ontokeep.model.workers import HERE, Workers
from ontokeep.ontology_store import Store
from ontokeep.ontology_store.rows import OntologyRow
from ontokeep.ontology_store.view import Scope

StepRunner = Callable[[str, Callable[[], None]], None]
"""Runs one named step: directly, with a line of progress, or as a Prefect task."""

_MOST_HOLDUPS = 5


def directly(_: str, step: Callable[[], None]) -> None:
    step()


@dataclass(frozen=True)
class Runner:
    """What every run needs."""

    store: Store
    settings: Settings
    actor: str = ""
    step: StepRunner = directly
    proposer: Proposer | None = None
    model: LanguageModel | None = None
    """Set by the job, for the one run whose budget it holds. A person's runs have none."""
    workers: Workers = HERE


@dataclass(frozen=True)
class Request:
    """One run to make."""

    kind: str
    act: Callable[[Work], None]
    """Marks what the run changes. The steps derive the rest."""
    reason: str = ""
    invariants_only: bool = False
    """A person's own runs answer only to the invariants."""
    overrides: int | None = None
    dry_run: bool = False
    creates: bool = False
    replay: Callable[[], bytes] | None = field(default=None, repr=False)
    """What to keep if the run is blocked, so that it can be overridden."""
    finish: Callable[[Work, Run], None] | None = None
    """A last change, after all is derived and before the gate."""


def execute(runner: Runner, request: Request) -> Run:
    settings = runner.settings
    check_settings(settings.gate)
    with collector_paused(), runner.store.write(create=request.creates) as writer:
        warnings: list[str] = []
        embedder = embedder_of(runner, warnings.append)
        work = Work(writer, settings, embedder, _proposer(runner, embedder, warnings.append), runner.actor)
        work.warnings, work.workers = warnings, runner.workers
        report = Run(
            run=writer.run,
            kind=request.kind,
            status="published",
            at="",
            actor=runner.actor,
            reason=request.reason,
            overrides=request.overrides,
            llm=runner.model.usage if runner.model else None,
        )

        runner.step("take in" if request.replay else request.kind, lambda: request.act(work))
        runner.step("admit types", lambda: admit_types(work))
        runner.step("resolve entities", lambda: resolve_entities(work))
        runner.step("admit statements", lambda: admit_statements(work))
        runner.step("date facts", lambda: date_facts(work))
        runner.step("queue reviews", lambda: ask_about_candidates(work))
        if finish := request.finish:
            runner.step("purge", lambda: finish(work, report))
        runner.step("gate", lambda: _gate(work, request, report))
        if report.status == "published":
            runner.step("publish", lambda: writer.publish(report))
        elif request.dry_run:
            report.kind = f"dry {request.kind}"
        else:
            # Kept while the lock is still held, so that no other run can take this number.
            runner.store.journal.keep_blocked(report, request.replay() if request.replay else None)
        return report


def embedder_of(runner: Runner, warn: Callable[[str], None]) -> Embedder | None:
    settings = runner.settings.embeddings
    return load_embedder(settings, runner.store.journal.cache, warn, runner.workers) if settings.enabled else None


def _proposer(runner: Runner, embedder: Embedder | None, warn: Callable[[str], None]) -> Proposer:
    rules, llm = runner.proposer or RuleProposer(embedder), runner.settings.llm
    return (
        ModelProposer(runner.model, embedder, llm.items_per_call, warn, rules)
        if runner.model and llm.proposer
        else rules
    )


def _gate(work: Work, request: Request, report: Run) -> None:
    store, before, after = work.store, work.store.taxonomy.ontology, work.draft.taxonomy.ontology
    report.ontology_version = before.version
    if (after.types, after.relations) != (before.types, before.relations) or not before.version:
        report.ontology_changes = differences(before, after) if before.version else []
        report.ontology_version += 1
        store.add([OntologyRow(report.ontology_version, {**after.to_json(), "version": report.ontology_version})])
    _count(work, report)

    whole = request.kind == "rollback"
    facts = RunFacts(
        counts=work.counts if request.kind in ("ingest", "override") else None,
        changes=work.changes,
        records=Scope() if whole else Scope(work.first_record, {*work.older, *work.withdrawn}),
        facts=Scope() if whole else Scope(work.first_fact, work.shaken),
        before=store.as_of(store.previous_run),
    )
    subject = Subject(work.draft.taxonomy, work.settings.gate, store, facts)
    report.health = judge(subject, invariants_only=request.invariants_only)
    report.status = "blocked" if report.health.status == "fail" else "dry-run" if request.dry_run else "published"
    report.at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _count(work: Work, report: Run) -> None:
    waiting = [record for record in work.holds if record >= work.first_record and waits(work, record)]
    edges = len(work.edges) - sum(record in work.edges for record in work.older)
    counts = work.counts
    if counts.nodes or counts.edges or counts.malformed:
        counts.quarantined = len(waiting)
        counts.admitted = sum(record >= work.first_record for judged in (work.nodes, work.edges) for record in judged)
        counts.admitted -= sum(record in work.nodes or record in work.edges for record in waiting)
    holds = [work.holds[record][0] for record in waiting if record in work.edges]
    causes = Counter((hold.reason, hold.cause) for hold in holds)
    emptied = {entity for entity in work.shaken if entity < work.first_entity} - work.absorbed.keys()
    work.changes.entities_lost = len(emptied) - len(work.store.types_of(emptied))
    work.changes.records_rejudged = len(work.older)
    report.records, report.changes = counts, work.changes
    report.edges_in = 1 - len(holds) / edges if edges else None
    report.holdups = [Holdup(reason, name, count) for (reason, name), count in causes.most_common(_MOST_HOLDUPS)]
    report.decisions = [
        Decided(f"{ids.DECISION}{row.id}", row.decision.kind, row.decision.subject) for row in work.decided
    ]
    report.open_items = work.store.totals().get("item", 0)
    report.llm_calls = report.llm.calls if report.llm else 0
    report.files, report.warnings = work.files, work.warnings
