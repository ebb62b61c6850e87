"""Takes what is erased out of decisions, review items, holds and run reports."""

from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from ontokeep.erasure.holdings import Holdings
from ontokeep.erasure.names import ERASED, Names
from ontokeep.erasure.plan import Plan
from ontokeep.model import ids
from ontokeep.model.decisions import Decision, Json, Question
from ontokeep.model.matching import Match
from ontokeep.model.records import Node, mark
from ontokeep.model.runs import Run
from ontokeep.ontology_store import View, Writer
from ontokeep.ontology_store.rows import DecisionRow, ItemRow, MentionRow, RecordRow, WaitingRow


class _Ties:
    """Tells the decisions and the items that rest on a record that goes, or on a related one."""

    def __init__(self, view: View, plan: Plan) -> None:
        self._records = {*plan.records, *(place.number for place in plan.related if not place.blocked_run)}
        self._marks = {mark(version.row.body) for version in view.history(RecordRow, "id", self._records)}
        self._candidates = {v.row.candidate for v in view.history(WaitingRow, "record", self._records)} - {0}

    def hold(self, about: Decision | Question, candidate: int) -> bool:
        return (
            candidate in self._candidates
            or bool(about.match and self._records & {about.match.left, about.match.right})
            or any(anchor.mark in self._marks for anchor in getattr(about, "anchors", ()))
        )


def purge_evidence(store: Writer, plan: Plan, homes: set[int]) -> None:
    """A decision about nothing that is left goes. One that others' records bear out stays, without the evidence."""
    heirs, marks = _heirs(store, plan, homes), {mark(record) for record in plan.records.values()}
    kin = store.history(RecordRow, "slot", {v.row.slot for v in store.history(RecordRow, "id", plan.records)})
    marks -= {mark(version.row.body) for version in kin if version.row.id not in plan.records}
    ties, related, dropped = _Ties(store, plan), set[str](), set[str]()

    def decision(row: DecisionRow) -> DecisionRow | None:
        old, number = row.decision, f"{ids.DECISION}{row.id}"
        related.update([number] * ties.hold(old, old.candidate))
        names = plan.names(number in related)
        match = old.match and _match(old.match, plan, names, heirs)
        anchors = tuple(anchor for anchor in old.anchors if anchor.mark not in marks)
        is_groundless = (old.match and not match) or {a.side for a in anchors} != {a.side for a in old.anchors}
        if is_groundless or (not old.patch and _is_about_a_blanked_key(old.about, plan, names)):
            dropped.add(number)
            return None
        subject = old.subject if old.patch or old.candidate else names.blanked(old.subject)
        reason, evidence = names.blanked(old.reason), _evidence(old.evidence, plan, names)
        new = replace(old, subject=subject, reason=reason, evidence=evidence, match=match, anchors=anchors)
        return replace(row, mention=match.left if match else 0, decision=new)

    def item(row: ItemRow) -> ItemRow | None:
        old, names = row.question, plan.names(ties.hold(row.question, row.topic))
        match = old.match and _match(old.match, plan, names, heirs)
        is_groundless = row.one and (not match or row.one in plan.records or row.other in plan.records)
        if is_groundless or _is_about_a_blanked_key(old.about, plan, names):
            return None
        advice = None if old.advice and plan.concerned.are_in(old.advice.reason) else old.advice
        evidence = _evidence(old.evidence, plan, names)
        return replace(row, question=replace(old, evidence=evidence, match=match, advice=advice))

    store.revise(DecisionRow, store.versions(DecisionRow), decision)
    store.revise(ItemRow, store.versions(ItemRow), item)
    store.rewrite_reports(purged_report(report, plan, related, dropped) for report in store.runs())


def purged_report(report: Run, plan: Plan, related: Collection[str] = (), dropped: Collection[str] = ()) -> Run:
    """`related` and `dropped` are ids of decisions. A run is related if one of its decisions is."""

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
        reason=plan.names(any(d.id in related for d in report.decisions)).blanked(report.reason),
        decisions=[
            replace(d, subject=ERASED if d.id in dropped else plan.names(d.id in related).blanked(d.subject))
            for d in report.decisions
        ],
        warnings=[*map(line, report.warnings)],
        files=[(plan.file_name(name), form) for name, form in report.files],
        health=replace(report.health, checks=tuple(checks)),
    )


def names_left(holdings: Holdings, plan: Plan) -> Iterator[str]:
    """The decisions and the reports that keep a name of one word, since nothing ties them to what goes."""
    ties, related, left = _Ties(holdings.view, plan), set[str](), set[int]()
    for row in (version.row for version in holdings.view.versions(DecisionRow)):
        if ties.hold(row.decision, row.decision.candidate):
            related.add(f"{ids.DECISION}{row.id}")
        elif plan.vanishing.are_in(plan.names(False).blanked([row.decision.subject, row.decision.reason])):
            left.add(row.id)
    yield from (f"decision {ids.DECISION}{number}" for number in sorted(left))
    for report in (*holdings.view.runs(), *holdings.journal.blocked_runs()):
        purged = purged_report(report, plan, related)
        texts = [purged.reason, [name for name, _ in purged.files], [c.waived for c in purged.health.checks]]
        if plan.vanishing.are_in([*texts, *(decided.subject for decided in purged.decisions)]):
            yield f"the report of run {report.run}"


def _is_about_a_blanked_key(about: tuple[str, ...], plan: Plan, names: Names) -> bool:
    is_a_key = plan.source is None and about[:1] == ("property",)
    return is_a_key and bool(names.blanked_keys(about[-1:], plan.is_property))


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


def _match(match: Match, plan: Plan, names: Names, heirs: Mapping[int, int]) -> Match | None:
    ends = match.left, match.right
    if plan.records.keys().isdisjoint(ends):
        blanked = names.blanked
        return replace(
            match, signals=tuple(replace(s, left=blanked(s.left), right=blanked(s.right)) for s in match.signals)
        )
    left, right = (heirs.get(end, 0) if end in plan.records else end for end in ends)
    return Match(left, right, match.score, ()) if left and right else None


def _evidence(evidence: Json | None, plan: Plan, names: Names) -> Json | None:
    if not evidence:
        return evidence
    samples = {
        key: [own for own in evidence[key] if not plan.concerned.are_in(own)] for key in evidence.keys() & {"examples"}
    }
    quoted = {key: names.blanked(evidence[key]) for key in evidence.keys() & {"names", "value"}}
    return evidence | samples | quoted
