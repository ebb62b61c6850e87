"""One run: write, audit, publish. Only the last step makes anything visible."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol, TypeVar

from ontokeep.embeddings import load_embedder
from ontokeep.engine.editor import Editor
from ontokeep.engine.reporting import count_changes, run_gate
from ontokeep.engine.stages import STAGES
from ontokeep.engine.values import Pending, Receipt, Restored, Services, Touched, Withdrawn
from ontokeep.governance.placement import ModelProposer, RuleProposer
from ontokeep.graph.opening import renew_keys
from ontokeep.health import check_settings
from ontokeep.model.collector import collector_paused
from ontokeep.model.decisions import Maker
from ontokeep.model.embedding import Embedder
from ontokeep.model.language import LanguageModel
from ontokeep.model.proposals import Proposer
from ontokeep.model.runs import Run
from ontokeep.model.settings import Settings
from ontokeep.model.workers import HERE, Workers
from ontokeep.ontology_store import Store, Writer

Result = TypeVar("Result")
Act = Callable[[Editor], object]
"""Makes the change that was asked for. A tuple that it returns holds `Outputs` for the stages."""
LastStep = tuple[str, Callable[[Writer, Run], None]]

logger = logging.getLogger(__name__)


class StepRunner(Protocol):
    def __call__(self, name: str, step: Callable[[], Result], /) -> Result:
        """Runs one named step: directly, with a line of progress, or as a Prefect task."""


def directly(_: str, step: Callable[[], Result]) -> Result:
    return step()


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
    act: Act
    reason: str = ""
    invariants_only: bool = False
    """A person's own runs answer only to the invariants."""
    overrides: int | None = None
    dry_run: bool = False
    creates: bool = False
    maker: Maker = "person"
    """Who makes the act's decisions."""
    replay: Callable[[], bytes] | None = field(default=None, repr=False)
    """What to keep if the run is blocked, so that it can be overridden."""
    last_step: LastStep | None = None
    """A named step that sees the run's result, after all is derived and counted, and before the gate."""


def execute(runner: Runner, request: Request) -> Run:
    settings, step = runner.settings, _logged(runner.step)
    check_settings(settings.gate)
    with collector_paused(), runner.store.write(create=request.creates) as store:
        renew_keys(store, settings.resolution)
        report = Run(run=store.run, kind=request.kind, status="published", at="", actor=runner.actor)
        report.reason, report.overrides = request.reason, request.overrides
        report.llm = runner.model.usage if runner.model else None
        services = _services(runner, report.warnings.append)
        editor = Editor(store, settings, services, runner.actor, request.maker)

        values = _by_type(store, settings, services, Pending(), Withdrawn(), Restored(store.taxonomy), Receipt())
        outputs = step("take in" if request.replay else request.kind, lambda: request.act(editor))
        values |= _by_type(*outputs) if isinstance(outputs, tuple) else {}
        values |= _by_type(editor.finish(values[Restored].former_ids))
        for stage in STAGES:
            values |= _by_type(*step(stage.name, partial(stage.run, values)))

        count_changes(report, store, values[Receipt], values[Pending])
        if request.last_step:
            step(request.last_step[0], partial(request.last_step[1], store, report))
        scope = None if request.kind == "rollback" else (values[Pending], values[Withdrawn], values[Touched])
        step("gate", lambda: run_gate(report, store, settings.gate, scope, invariants_only=request.invariants_only))
        if request.dry_run:
            report.kind, report.status = f"dry {request.kind}", "blocked" if report.status == "blocked" else "dry-run"
        elif report.status == "published" and request.kind == "review" and _settled_nothing(report, store):
            report.status = "dry-run"
        elif report.status == "published":
            step("publish", lambda: store.publish(report))
        else:
            # Kept while the lock is still held, so that no other run can take this number.
            runner.store.journal.keep_blocked(report, request.replay() if request.replay else None)
        return report


def embedder_of(runner: Runner, warn: Callable[[str], None]) -> Embedder | None:
    # On one machine the model uses every core by itself.
    settings, workers = runner.settings.embeddings, runner.workers if runner.settings.dask.address else HERE
    return load_embedder(settings, runner.store.journal.cache, warn, workers) if settings.enabled else None


def _settled_nothing(report: Run, store: Writer) -> bool:
    """As when all the items that were answered had been closed already."""
    return not report.decisions and report.open_items == store.before.items.count_open()


def _logged(run_step: StepRunner) -> StepRunner:
    def step(name: str, work: Callable[[], Result]) -> Result:
        began, result = time.monotonic(), run_step(name, work)
        logger.debug("%s took %.2f s", name, time.monotonic() - began)
        return result

    return step


def _services(runner: Runner, warn: Callable[[str], None]) -> Services:
    embedder, llm = embedder_of(runner, warn), runner.settings.llm
    proposer = runner.proposer or RuleProposer(embedder)
    if runner.model and llm.proposer:
        proposer = ModelProposer(runner.model, embedder, llm.items_per_call, warn, proposer)
    return Services(embedder, proposer, runner.workers, warn)


def _by_type(*values: object) -> dict[type, Any]:
    return {type(value): value for value in values}
