"""Fills in a run's report: what it changed, counted from the graph's difference, and the gate's verdict."""

import logging
from collections import Counter
from datetime import UTC, datetime

from ontokeep.engine.shapes import shape_results
from ontokeep.engine.values import Pending, Receipt, Touched, Withdrawn
from ontokeep.governance.diff import differences
from ontokeep.graph import Difference, Graph, Scope
from ontokeep.graph.decisions import described
from ontokeep.health import RunFacts, Subject, judge
from ontokeep.model.gate_settings import GateSettings
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.runs import Holdup, Run
from ontokeep.ontology_store import Writer

_MOST_HOLDUPS = 5

logger = logging.getLogger(__name__)


def count_changes(report: Run, store: Writer, receipt: Receipt, pending: Pending) -> None:
    """It also stores the ontology as a new version, if it has changed."""
    graph, new = Graph(store), Scope(store.first_record)
    before, after = store.before.taxonomy.ontology, store.taxonomy.ontology
    report.ontology_version = before.version
    if (after.types, after.relations) != (before.types, before.relations) or not before.version:
        report.ontology_changes = differences(before, after) if before.version else []
        report.ontology_version += 1
        store.save_ontology(report.ontology_version)

    changes = report.changes = Difference(graph, store.previous_run).changes()
    changes.merges = store.decisions.count_links(store.first_decision)
    changes.edges_turned = store.claims.count_turned(new)
    changes.records_rejudged, changes.items_advised = len(pending.older), receipt.items_advised
    if receipt.counts:
        waiting = list(store.quarantine.whole_records(store.first_record))
        report.records = receipt.counts
        report.records.quarantined = len(waiting)
        report.records.admitted = store.mentions.count(new) + store.claims.count_admitted_edges(new)
        edges = pending.edges.has(held.record for held in waiting)
        causes = Counter((held.hold.reason, held.hold.cause) for held in waiting if held.record in edges)
        if receipt.new_edges:
            links = store.claims.count_by_relation([RELATED_TO], store.first_record).total()
            report.edges_in = 1 - causes.total() / receipt.new_edges
            report.edges_typed = 1 - (causes.total() + links) / receipt.new_edges
        untyped = Counter((held.hold.reason, held.hold.cause) for held in store.quarantine.links(store.first_record))
        report.holdups = [
            Holdup(reason, name, count, own is untyped)
            for own in (causes, untyped)
            for (reason, name), count in own.most_common(_MOST_HOLDUPS)
        ][:_MOST_HOLDUPS]
    report.decisions = [one.decided for one in described(graph, store.decisions.made_since(store.first_decision))]
    report.open_items, report.files = store.items.count_open(), list(receipt.files)
    report.llm_calls = report.llm.calls if report.llm else 0
    logger.info("run %d: %s", report.run, changes)


def run_gate(
    report: Run,
    store: Writer,
    settings: GateSettings,
    scope: tuple[Pending, Withdrawn, Touched] | None,
    *,
    invariants_only: bool,
) -> None:
    """With no `scope`, the invariants are checked on the whole store."""
    records = facts = Scope()
    if scope:
        pending, withdrawn, touched = scope
        records = Scope(store.first_record, {*pending.older, *withdrawn.records})
        facts = Scope(store.first_fact, touched.entities)
    counts = report.records if report.kind in ("ingest", "override") else None
    run = RunFacts(counts, report.changes, records, facts, Graph(store.before))
    shapes = shape_results(settings.shapes, Graph(store), run.before)
    report.health = judge(
        Subject(store.taxonomy, settings, Graph(store), run, shapes=shapes), invariants_only=invariants_only
    )
    report.status = "blocked" if report.health.status == "fail" else "published"
    report.at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    logger.info("run %d: the gate says %s", report.run, report.health.status)
