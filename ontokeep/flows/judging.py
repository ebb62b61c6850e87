"""Runs the gate on a whole store."""

from dataclasses import replace

from ontokeep import health
from ontokeep.flows import publishing
from ontokeep.flows.run import Runner
from ontokeep.model.runs import HealthReport
from ontokeep.ontology_store import View
from ontokeep.reports import findings
from ontokeep.reports.findings import Findings


def store_report(runner: Runner, view: View, baseline: HealthReport | None = None) -> HealthReport:
    """With a Neo4j in the settings, its drift is judged too."""
    settings = runner.settings
    health.check_settings(settings.gate)
    drift = (lambda: publishing.drift(runner.store, settings)) if settings.neo4j.uri else None
    return health.judge(health.Subject(view.taxonomy, settings.gate, view, drift=drift), baseline=baseline)


def store_findings(runner: Runner, baseline: HealthReport | None = None) -> Findings:
    with runner.store.read() as view:
        report = store_report(runner, view, baseline)
        found = findings.of_store(view, report, title="Health", about=f"the store after run {view.last_run()}")
        return replace(found, trend=findings.trend(view))
