"""Takes what is erased out of decisions, review items, holds and run reports."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from ontokeep.erasure.names import ERASED
from ontokeep.erasure.plan import Plan
from ontokeep.model import ids
from ontokeep.model.decisions import Json
from ontokeep.model.matching import Match
from ontokeep.model.records import Node, mark
from ontokeep.model.runs import Run
from ontokeep.ontology_store import Writer
from ontokeep.ontology_store.rows import DecisionRow, ItemRow, MentionRow, RecordRow


def purge_evidence(store: Writer, plan: Plan, homes: set[int]) -> None:
    """A decision about nothing that is left goes. One that others' records bear out stays, without the evidence."""
    heirs, marks = _heirs(store, plan, homes), {mark(record) for record in plan.records.values()}
    kin = store.history(RecordRow, "slot", {v.row.slot for v in store.history(RecordRow, "id", plan.records)})
    marks -= {mark(version.row.body) for version in kin if version.row.id not in plan.records}
    dropped: set[str] = set()

    def decision(row: DecisionRow) -> DecisionRow | None:
        old = row.decision
        match = old.match and _match(old.match, plan, heirs)
        anchors = tuple(anchor for anchor in old.anchors if anchor.mark not in marks)
        if (old.match and not match) or {a.side for a in anchors} != {a.side for a in old.anchors}:
            dropped.add(f"{ids.DECISION}{row.id}")
            return None
        subject = old.subject if old.patch or old.candidate else plan.vanishing.blanked(old.subject)
        reason, evidence = plan.vanishing.blanked(old.reason), _evidence(old.evidence, plan)
        new = replace(old, subject=subject, reason=reason, evidence=evidence, match=match, anchors=anchors)
        return replace(row, mention=match.left if match else 0, decision=new)

    def item(row: ItemRow) -> ItemRow | None:
        old = row.question
        match = old.match and _match(old.match, plan, heirs)
        if row.one and (not match or row.one in plan.records or row.other in plan.records):
            return None
        advice = None if old.advice and plan.concerned.are_in(old.advice.reason) else old.advice
        return replace(row, question=replace(old, evidence=_evidence(old.evidence, plan), match=match, advice=advice))

    store.revise(DecisionRow, store.versions(DecisionRow), decision)
    store.revise(ItemRow, store.versions(ItemRow), item)
    store.rewrite_reports(purged_report(report, plan, dropped) for report in store.runs())


def purged_report(report: Run, plan: Plan, dropped: Iterable[str] = ()) -> Run:
    blanked, gone = plan.vanishing.blanked, set(dropped)

    def line(text: str) -> str:
        return ERASED if plan.concerned.are_in(text) else text

    checks = (
        replace(c, message=line(c.message), offenders=tuple(map(line, c.offenders)), waived=blanked(c.waived))
        for c in report.health.checks
    )
    return replace(
        report,
        reason=blanked(report.reason),
        decisions=[replace(d, subject=ERASED if d.id in gone else blanked(d.subject)) for d in report.decisions],
        warnings=[*map(line, report.warnings)],
        files=[(blanked(name), form) for name, form in report.files],
        health=replace(report.health, checks=tuple(checks)),
    )


def _heirs(store: Writer, plan: Plan, homes: set[int]) -> dict[int, int]:
    """For a mention that goes, one that stays and had the same spelling in the same entity."""
    mentions = [version.row for version in store.history(MentionRow, "entity", homes)]
    records = store.history(RecordRow, "id", {mention.record for mention in mentions})
    names = {v.row.id: v.row.body.name for v in records if isinstance(v.row.body, Node)}
    left = {(m.entity, names[m.record]): m.record for m in mentions if m.record not in plan.records}
    return {
        m.record: left[m.entity, names[m.record]]
        for m in mentions
        if m.record in plan.records and (m.entity, names[m.record]) in left
    }


def _match(match: Match, plan: Plan, heirs: Mapping[int, int]) -> Match | None:
    ends = match.left, match.right
    if plan.records.keys().isdisjoint(ends):
        blanked = plan.vanishing.blanked
        return replace(
            match, signals=tuple(replace(s, left=blanked(s.left), right=blanked(s.right)) for s in match.signals)
        )
    left, right = (heirs.get(end, 0) if end in plan.records else end for end in ends)
    return Match(left, right, match.score, ()) if left and right else None


def _evidence(evidence: Json | None, plan: Plan) -> Json | None:
    if not evidence:
        return evidence
    samples = {
        key: [own for own in evidence[key] if not plan.concerned.are_in(own)] for key in evidence.keys() & {"examples"}
    }
    quoted = {key: plan.vanishing.blanked(evidence[key]) for key in evidence.keys() & {"names", "value"}}
    return evidence | samples | quoted
