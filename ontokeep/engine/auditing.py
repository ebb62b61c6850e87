"""Judges a graph by running it through a store that is then thrown away."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ontokeep import converters, health
from ontokeep.engine import jobs
from ontokeep.engine.editor import Editor
from ontokeep.engine.run import Request, Runner, StepRunner, execute
from ontokeep.engine.shapes import shape_results
from ontokeep.graph import reading
from ontokeep.graph.decisions import described
from ontokeep.health.pins import read_decisions
from ontokeep.model.decisions import Decision
from ontokeep.model.neo4j_settings import is_neo4j_uri, parse_uri
from ontokeep.model.ontology import Ontology
from ontokeep.model.runs import HealthReport
from ontokeep.model.settings import Settings
from ontokeep.ontology_store import Store
from ontokeep.reports.findings import Findings, of_store

_TITLE = "Audit"


def audit(
    runner: Runner,
    sources: Sequence[str | Path],
    *,
    ontology: str | Path | None = None,
    decisions: Path | None = None,
    baseline: HealthReport | None = None,
    format: str | None = None,
    mapping: Mapping[str, str] | None = None,
) -> Findings:
    """The runner's own store is never opened."""
    gate = runner.settings.gate
    health.check_settings(gate)
    has_shapes = ontology and Path(ontology).is_file() and converters.read_schema(ontology).format == "shacl"
    shapes = [*gate.shapes, *([str(ontology)] if has_shapes else [])]
    pinned = read_decisions(decisions) if decisions else []
    about = ", ".join(parse_uri(one).server if is_neo4j_uri(one) else Path(one).absolute().name for one in sources)
    with tempfile.TemporaryDirectory(prefix="ontokeep-audit-") as folder:
        settings = _audit_settings(runner.settings)
        runner = replace(runner, store=Store(folder), settings=settings, step=_reworded(runner.step))
        runs = [jobs.init(runner, ontology)]
        if pinned and runs[-1].status == "published":
            runs.append(execute(runner, Request("review", partial(_pin, pinned), invariants_only=True)))
        if runs[-1].status == "published":
            given = jobs.read_batch(runner, sources, format, mapping)
            runs.append(jobs.run_input(runner, "ingest", given))
        warnings = [warning for run in runs for warning in run.warnings]
        if runs[-1].status != "published":
            return Findings(_TITLE, about, _damage(runs[-1].health), Ontology(), warnings=warnings)

        with reading(runner.store) as graph:
            subject = health.Subject(graph.taxonomy, gate, graph, seed=graph.as_of(runs[0].run).taxonomy)
            subject = replace(subject, unlisted_ends=given.batch.rest.unlisted_ends if given.batch else ())
            subject = replace(subject, shapes=shape_results(shapes, graph))
            findings = of_store(graph, health.judge(subject, baseline=baseline), title=_TITLE, about=about)
            changes = [number for number, one in graph.decisions.standing(Decision).items() if one.patch]
            grown = [f"{one.decision.kind} {one.subject}" for one in described(graph, changes)]
    return replace(findings, grown=grown, warnings=warnings)


def _pin(decisions: Sequence[Decision], editor: Editor) -> None:
    editor.store.decide(decisions)


def _audit_settings(settings: Settings) -> Settings:
    """Nothing goes to Neo4j or a model, and only damage stops the run, since the whole is judged after it."""
    off = {code: "off" for code, check in health.CHECKS.items() if check.kind != "invariant"}
    return settings.model_copy(
        update={
            "gate": settings.gate.model_copy(update={"severity": off}),
            "llm": settings.llm.model_copy(update={"model": None}),
            "neo4j": settings.neo4j.model_copy(update={"uri": None}),
        }
    )


def _reworded(step: StepRunner) -> StepRunner:
    """A line of progress that says "publish" would alarm someone who was told that nothing changes."""
    return lambda name, work: step("judge" if name == "publish" else name, work)


def _damage(report: HealthReport) -> HealthReport:
    return HealthReport("fail", tuple(check for check in report.checks if check.status == "fail"))
