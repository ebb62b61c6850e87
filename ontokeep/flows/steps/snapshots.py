"""Replaces a data set that an extractor rewrites whole. Extraction is noisy, so the absent get a second chance."""

from collections import defaultdict
from collections.abc import Collection, Hashable

from ontokeep.flows.steps.anchoring import carry_anchors
from ontokeep.flows.work import Work
from ontokeep.governance.snapshots import gist
from ontokeep.model.hashing import key_of
from ontokeep.model.records import Malformed, Node
from ontokeep.ontology_store.rows import RecordRow, SnapshotRow


def replace_snapshot(work: Work, name: str, present: Collection[int]) -> None:
    """`present` is the batch's records: the new ones, and the older ones that it repeats."""
    store, key = work.store, key_of(name)
    members = {row.record: row for row in store.find(SnapshotRow, "snapshot", [key])}
    absent = store.records(members.keys() - present)
    replaced = _restated(work, absent.values())

    limit = work.settings.input.retire_after
    leaving = {
        r
        for r, row in absent.items()
        if r in replaced or members[r].misses + 1 >= limit or isinstance(row.body, Malformed)
    }
    shared = {row.record for row in store.find(SnapshotRow, "record", leaving) if row.snapshot != key}
    rows = [
        SnapshotRow(record, key, 0) for record in sorted(present) if record not in members or members[record].misses
    ]
    rows += [SnapshotRow(record, key, members[record].misses + 1) for record in absent if record not in leaving]
    store.end(SnapshotRow, "record", leaving.union(row.record for row in rows if row.record in members), snapshot=key)
    store.add(rows)

    heirs = {old: new for old, new in replaced.items() if old not in shared}
    work.successors.update((new, old) for old, new in heirs.items() if new in work.nodes)
    work.withdraw([absent[record] for record in sorted(leaving - shared)])
    carry_anchors(work, {old: new for old, new in heirs.items() if new in work.edges}, {})
    if spared := len(absent) - len(leaving):
        work.warnings.append(
            f"{spared} of the records of '{name}' are absent; each retires when absent {limit} times running"
        )


def _restated(work: Work, absent: Collection[RecordRow]) -> dict[int, int]:
    """For each absent record that a new one restates, that new one. Namesakes pair up in their order."""
    olds: dict[Hashable, list[int]] = defaultdict(list)
    for row in absent:
        olds[gist(row.body)].append(row.id)
    news: dict[Hashable, list[int]] = defaultdict(list)
    for records in (work.nodes, work.edges) if olds else ():
        for record, body in records.items():
            if record >= work.first_record and record not in work.successors and (said := gist(body)) in olds:
                news[said].append(record)
    # Several edges that say one thing are one fact, so one new edge restates them all.
    return {
        old: own[min(at, len(own) - 1)]
        for said, own in news.items()
        for at, old in enumerate(olds[said])
        if at < len(own) or not isinstance(work.nodes.get(own[0]), Node)
    }
