"""Takes data back: one source's records, or everything since a run."""

from collections.abc import Sequence

import msgspec

from ontokeep.flows.steps.intake import keep
from ontokeep.flows.work import Work
from ontokeep.governance.admission import Admission
from ontokeep.governance.draft import Draft
from ontokeep.model import ids
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.errors import InputError
from ontokeep.model.records import Edge, Node
from ontokeep.ontology_store.rows import (
    DecisionRow,
    EntityRow,
    ItemRow,
    MentionRow,
    RecordRow,
    RedirectRow,
    SnapshotRow,
    TombstoneRow,
    WaitingRow,
)


def retract_source(work: Work, source: str) -> None:
    """A record that other documents also witness stays, without this one."""
    own = work.store.records_from([source], nodes_only=False)
    citing = [row for row in work.store.records_citing(source) if row.body.source != source]
    if not own and not citing:
        raise InputError(
            f"no live record comes from '{source}'", remedy="`ontokeep show NAME` lists a thing's sources."
        )
    work.withdraw([*own, *citing])
    reduced = [
        (row, msgspec.structs.replace(row.body, witnesses=rest))
        for row in citing
        if isinstance(row.body, Node | Edge) and (rest := tuple(w for w in row.body.witnesses if w != source))
    ]
    for (old, _), new in zip(reduced, keep(work, [(body, row.slot) for row, body in reduced]), strict=True):
        if isinstance(new.body, Node):
            work.successors[new.id] = old.id


def retract_records(work: Work, record_ids: Sequence[str]) -> None:
    numbers = {ids.required_number(ids.RECORD, record_id) for record_id in record_ids}
    rows = work.store.records(numbers)
    if missing := sorted(numbers - rows.keys()):
        raise InputError(f"there is no live record {ids.RECORD}{missing[0]}")
    work.withdraw(rows.values())


def roll_back(work: Work, run: int) -> None:
    """Return every table to its state after `run`, then apply again what people have decided since."""
    store = work.store
    if not 0 < run <= store.previous_run or store.as_of(run).last_run() != run:
        raise InputError(
            f"there is no published run {run}", remedy="See `ontokeep runs`. A blocked run changed nothing."
        )
    personal = [v for v in store.history(DecisionRow, "standing", [1]) if v.row.decision.by == "person"]
    undone = {v.row.decision.undoes for v in personal if v.ended is None}
    records = store.totals().get("record", 0)
    newest = max((entity.id for chunk in store.as_of(run).scan(EntityRow) for entity in chunk), default=0)
    newest = max([newest, *(redirect.id for redirect in store.as_of(run).every(RedirectRow))])
    work.former_ids = {m.record: m.entity for chunk in store.scan(MentionRow) for m in chunk if m.entity > newest}
    for kind in (RecordRow, MentionRow, EntityRow, RedirectRow, Claim, Fact, WaitingRow, ItemRow, SnapshotRow):
        store.restore(run, kind)
    store.restore(run, DecisionRow, untouched={v.row.id for v in personal} | undone)
    work.changes.records_withdrawn = max(0, records - store.totals().get("record", 0))

    work.draft = Draft(store.as_of(run).taxonomy.ontology)
    work.judged_by = Admission(work.draft.taxonomy, work.settings.input.date_order)
    work.had_waiting = True
    _derive_what_erasures_touched(work, run)
    since = [v for v in personal if v.added > run or (v.ended or 0) > run]
    for version in since:
        decision = version.row.decision
        if version.ended is None and decision.patch:
            work.draft.apply(decision.patch)
        if version.ended is None and decision.kind == "reject":
            store.end(ItemRow, "id", (decision.evidence or {}).get("items", []))
    if kept := dict.fromkeys(f"{ids.DECISION}{v.row.id}" for v in since if v.ended is None):
        work.warnings.append(f"people's decisions stay ({', '.join(kept)}); `ontokeep undo ID` takes one back")
    work.candidates.update(v.row.decision.candidate for v in personal if v.row.decision.candidate)
    windows = store.anchored({v.row.id: v.row.decision for v in since if v.row.decision.kind == "reopen"})
    work.mark_stale(store.find(Claim, "record", {record for sides in windows.values() for record in sides}))


def _derive_what_erasures_touched(work: Work, run: int) -> None:
    """An erasure leaves the past readable, but its windows and its queue still show what the erased records did."""
    store, tombstones = work.store, [row for row in work.store.every(TombstoneRow) if row.id > run]
    touched = store.entities({entity for tombstone in tombstones for entity in tombstone.touched}).keys()
    work.shaken |= touched
    work.mark_stale(fact for end in ("subject", "object") for fact in store.find(Fact, end, touched))
    if tombstones:
        work.pull(record for tombstone in tombstones for record in tombstone.loosened)
        work.candidates.update(item.topic for item in store.every(ItemRow) if not item.one)
