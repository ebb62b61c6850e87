"""Runs the gate on a whole store."""

from dataclasses import replace

from ontokeep import health
from ontokeep.engine import publishing
from ontokeep.engine.run import Runner
from ontokeep.engine.shapes import shape_results
from ontokeep.graph import Graph, reading
from ontokeep.model.runs import HealthReport
from ontokeep.reports import findings
from ontokeep.reports.findings import Findings


def store_report(runner: Runner, graph: Graph, baseline: HealthReport | None = None) -> HealthReport:
    """With a Neo4j in the settings, its drift is judged too."""
    settings = runner.settings
    health.check_settings(settings.gate)
    drift = (lambda: publishing.drift(runner.store, settings)) if settings.neo4j.uri else None
    shapes = shape_results(settings.gate.shapes, graph)
    subject = health.Subject(graph.taxonomy, settings.gate, graph, drift=drift, shapes=shapes)
    return health.judge(subject, baseline=baseline)


def store_findings(runner: Runner, baseline: HealthReport | None = None) -> Findings:
    with reading(runner.store) as graph:
        report = store_report(runner, graph, baseline)
        found = findings.of_store(graph, report, title="Health", about=f"the store after run {graph.runs.last()}")
        return replace(found, trend=findings.trend(graph))
