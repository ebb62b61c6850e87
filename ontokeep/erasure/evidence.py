"""Takes what is erased out of decisions, review items and run reports.

Decisions and items refer to records and quote none, so only people's and models' own words need blanking.
"""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ontokeep.erasure.holdings import Holdings
from ontokeep.erasure.names import Names
from ontokeep.erasure.plan import Plan
from ontokeep.model import ids
from ontokeep.model.decisions import Anchor, Decision
from ontokeep.model.prose import ERASED
from ontokeep.model.questions import CandidateQuestion, ConflictQuestion, Item, LinkQuestion, MergeQuestion
from ontokeep.model.records import Node, mark, slot_of
from ontokeep.model.runs import Run
from ontokeep.model.stored import StoredDecision
from ontokeep.model.topics import Topic
from ontokeep.ontology_store import View, Writer


class _Dependents:
    """Tells what rests on a record that goes, or on a related one."""

    def __init__(self, view: View, plan: Plan) -> None:
        self._records = {*plan.records, *(place.number for place in plan.related if not place.blocked_run)}
        self._marks = {mark(version.value.body) for version in view.records.by_id.history(self._records)}
        self._topics = {v.value.hold.candidate for v in view.quarantine.by_record.history(self._records)} - {0}

    def include(self, records: Collection[int], topic: Topic | None, anchors: Collection[Anchor] = ()) -> bool:
        is_anchored = any(anchor.mark in self._marks for anchor in anchors)
        return is_anchored or not self._records.isdisjoint(records) or bool(topic and topic.key in self._topics)

    def include_decision(self, decision: Decision) -> bool:
        return self.include(decision.records, decision.topic, decision.anchors)


def purge_evidence(store: Writer, plan: Plan, homes: set[int]) -> None:
    """A decision or a question about nothing that is left goes."""
    erased = dict.fromkeys(plan.records, 0) | _stand_ins(store, plan, homes)
    same_slot = store.records.by_slot.history(set(map(slot_of, plan.records.values())))
    marks = set(map(mark, plan.records.values())) - {mark(v.value.body) for v in same_slot if v.value.id not in erased}
    dependents, related = _Dependents(store, plan), set[str]()

    def decision(stored: StoredDecision) -> StoredDecision | None:
        is_related = dependents.include_decision(stored.decision)
        related.update([f"{ids.DECISION}{stored.id}"] * is_related)
        left, names = stored.decision.without(erased, marks), plan.names(is_related)
        if left is None or (left.patch is None and _is_about_a_blanked_key(left.topic, plan, names)):
            return None
        return StoredDecision(stored.id, replace(left, reason=names.blanked(left.reason)))

    def item(old: Item) -> Item | None:
        question = old.question
        records = tuple(erased.get(record, record) for record in question.records)
        if isinstance(question, MergeQuestion) and not (all(records) and erased.keys().isdisjoint(question.mentions)):
            return None
        if isinstance(question, ConflictQuestion | LinkQuestion) and not erased.keys().isdisjoint(question.records):
            return None
        if isinstance(question, CandidateQuestion):
            names = plan.names(dependents.include(question.records, question.topic))
            if _is_about_a_blanked_key(question.topic, plan, names) or (records and not any(records)):
                return None
            question = replace(question, why=names.blanked(question.why))
        advice = None if question.advice and plan.concerned.are_in(question.advice.reason) else question.advice
        return Item(old.id, old.gain, replace(question, records=records, advice=advice))

    store.revise(store.decisions, store.decisions.versions(), decision)
    store.revise(store.items, store.items.versions(), item)
    causes = {version.value.hold.cause for version in store.quarantine.by_record.history(plan.records)}
    reports = (purged_report(report, plan, related) for report in store.runs.every())
    store.rewrite_reports(replace(r, holdups=[one for one in r.holdups if one.name not in causes]) for r in reports)


def purged_report(report: Run, plan: Plan, related: Collection[str] = ()) -> Run:
    """`related` has ids of decisions. A run is related if one of its decisions is."""

    def line(text: str) -> str:
        return ERASED if plan.concerned.are_in(text) else text

    checks = (
        replace(
            check,
            message=line(check.message),
            offenders=tuple(map(line, check.offenders)),
            waived=plan.names(False).blanked(check.waived),
        )
        for check in report.health.checks
    )
    return replace(
        report,
        reason=plan.names(any(one.id in related for one in report.decisions)).blanked(report.reason),
        decisions=[replace(one, subject=plan.names(False).blanked(one.subject)) for one in report.decisions],
        target=report.target and plan.file_name(report.target),
        holdups=[replace(one, name=line(one.name)) for one in report.holdups],
        warnings=[*map(line, report.warnings)],
        files=[(plan.file_name(name), form) for name, form in report.files],
        health=replace(report.health, checks=tuple(checks)),
    )


def names_left(holdings: Holdings, plan: Plan) -> Iterator[str]:
    """The decisions and the reports that keep a name of one word, since nothing ties them to what goes."""
    dependents, related, left = _Dependents(holdings.graph, plan), set[str](), set[int]()
    for stored in (version.value for version in holdings.graph.decisions.ever()):
        if dependents.include_decision(stored.decision):
            related.add(f"{ids.DECISION}{stored.id}")
        elif plan.vanishing.are_in(plan.names(False).blanked(stored.decision.reason)):
            left.add(stored.id)
    yield from (f"decision {ids.DECISION}{number}" for number in sorted(left))
    for report in (*holdings.graph.runs.every(), *holdings.journal.blocked_runs()):
        purged = purged_report(report, plan, related)
        texts = [purged.reason, [name for name, _ in purged.files], [c.waived for c in purged.health.checks]]
        if plan.vanishing.are_in([*texts, *(decided.subject for decided in purged.decisions)]):
            yield f"the report of run {report.run}"


def _is_about_a_blanked_key(topic: Topic | None, plan: Plan, names: Names) -> bool:
    """A property or a relation that waits may have a name in its own."""
    if plan.source is not None or topic is None or topic.kind not in ("property", "relation"):
        return False
    if topic.kind == "relation":
        return names.are_in(topic.title.replace("_", " "))
    return bool(names.blanked_keys(topic.about[-1:], plan.is_property))


def _stand_ins(store: Writer, plan: Plan, homes: set[int]) -> dict[int, int]:
    """For a mention that goes, one that stays and had the same spelling in the same entity."""
    mentions = [version.value for version in store.mentions.by_entity.history(homes)]
    records = store.records.by_id.history({mention.record for mention in mentions})
    names = {v.value.id: v.value.body.name for v in records if isinstance(v.value.body, Node)}
    left = {(m.entity, names[m.record]): m.record for m in mentions if m.record not in plan.records}
    return {
        m.record: left[m.entity, names[m.record]]
        for m in mentions
        if m.record in plan.records and (m.entity, names[m.record]) in left
    }
