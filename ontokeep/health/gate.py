"""Runs the checks and gives the verdict."""

from pathlib import Path

from ontokeep.health import tolerance
from ontokeep.health.check import Check, Offender, Subject
from ontokeep.health.checks import (
    constraints,
    cycles,
    entities,
    expectations,
    extraction,
    facts,
    graph,
    masters,
    mess,
    regression,
    retrieval,
    shape,
    shapes,
    taxonomy,
)
from ontokeep.health.expecting import read_suite
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.gate_settings import GateSettings
from ontokeep.model.runs import CheckResult, HealthReport, Status
from ontokeep.readers.questions import read_retrievals

CHECKS = {
    one.code: one
    for one in (
        taxonomy.cycle,
        taxonomy.dangling_parent,
        taxonomy.dangling_reference,
        taxonomy.several_parents,
        taxonomy.earned_type_gone,
        graph.missing_end,
        graph.records_add_up,
        regression.facts_lost,
        regression.entities_merged,
        regression.entities_lost,
        regression.values_lost,
        retrieval.retrieval_worse,
        extraction.duplicate_nodes,
        entities.suspected_duplicates,
        entities.oversized_merge,
        extraction.invented_types,
        extraction.twin_spellings,
        shape.near_twin_types,
        extraction.invented_relations,
        extraction.reversed_edges,
        facts.endpoint_violations,
        facts.overlapping_windows,
        masters.contradicted_masters,
        extraction.faulty_records,
        extraction.unlisted_ends,
        expectations.implied_expectations,
        constraints.value_constraints,
        constraints.relation_counts,
        cycles.relation_cycle,
        expectations.suite_expectations,
        shapes.shape_violations,
        shapes.shape_warnings,
        entities.orphans,
        taxonomy.disjoint_ancestors,
        taxonomy.disjoint_entities,
        shape.flat_tree,
        shape.deep_tree,
        shape.type_shares,
        shape.deprecated_in_use,
        mess.large_quarantine,
        mess.old_quarantine,
        mess.long_queue,
        mess.old_queue,
        mess.neo4j_drift,
        mess.expired_waiver,
        mess.nothing_checked,
        mess.not_checked,
    )
}

_MOST_OFFENDERS = 100


def check_settings(settings: GateSettings) -> None:
    named = [("severity", code, severity != "fail") for code, severity in settings.severity.items()]
    for key, code, loosened in (*named, *(("waivers", waiver.check, True) for waiver in settings.waivers)):
        if code not in CHECKS:
            raise InputError(f"gate.{key}: there is no check '{code}'", remedy=did_you_mean(code, CHECKS))
        if loosened and CHECKS[code].kind == "invariant":
            raise InputError(f"gate.{key}: '{code}' is an invariant, and always fails")
    if settings.retrieval:
        read_retrievals(Path(settings.retrieval))
    for files in settings.suites.values():
        for file in files:
            read_suite(file)
    if settings.shapes:
        from ontokeep.health.shapes import read_shapes

        read_shapes(settings.shapes)


def judge(subject: Subject, *, invariants_only: bool = False, baseline: HealthReport | None = None) -> HealthReport:
    """With `invariants_only`, every other check can at most warn. With a `baseline`, those fail that got worse."""
    results = [result for one in CHECKS.values() if (result := _result(one, subject, invariants_only, baseline))]
    statuses = {result.status for result in results}
    return HealthReport("fail" if "fail" in statuses else "warn" if "warn" in statuses else "pass", tuple(results))


def _result(one: Check, subject: Subject, invariants_only: bool, baseline: HealthReport | None) -> CheckResult | None:
    settings = subject.settings
    severity = settings.severity.get(one.code, "warn" if one.kind == "mess" and baseline is None else "fail")
    found = None if severity == "off" else one.find(subject)
    if found is None:
        return None
    offenders, waived = tolerance.waive(
        [Offender(offender, (offender,)) if isinstance(offender, str) else offender for offender in found],
        (waiver for waiver in settings.waivers if waiver.check == one.code and waiver.until >= subject.now.date()),
        subject.taxonomy,
    )
    if not offenders:
        return CheckResult(one.code, "pass", "; ".join(waived) or "nothing found", waived=waived)

    fingerprints = {} if subject.run else tolerance.fingerprints(offenders)
    worse = offenders
    if baseline is not None:
        then = next((check.fingerprints for check in baseline.checks if check.code == one.code), {})
        worse = tolerance.worse(offenders, fingerprints, then)
        offenders.sort(key=set(worse).__contains__, reverse=True)
    fails = one.kind == "invariant" or (severity == "fail" and bool(worse) and not invariants_only)
    status: Status = "fail" if fails else "warn"
    return CheckResult(
        one.code,
        status,
        offenders[0].line + (f" (and {len(offenders) - 1} more)" if len(offenders) > 1 else ""),
        tuple(offender.line for offender in offenders[:_MOST_OFFENDERS]),
        "" if invariants_only and one.kind == "regression" else one.remedy,
        problem=one.problem,
        count=len(offenders),
        worse=None if baseline is None else len(worse),
        waived=waived,
        fingerprints=fingerprints,
    )
