"""Replaces a data set that an extractor rewrites whole. Extraction is noisy, so a record may be absent for a while."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from itertools import chain

from msgspec.structs import replace

from ontokeep.engine.acts.withdrawing import withdraw
from ontokeep.engine.anchoring import carry_anchors
from ontokeep.engine.editor import Editor
from ontokeep.engine.values import Pending, Withdrawn
from ontokeep.governance.snapshots import gist
from ontokeep.model.hashing import key_of
from ontokeep.model.records import Edge, Malformed, Node, Record
from ontokeep.model.stored import SnapshotEntry

_PLAIN = key_of("")
"""Plain ingestions hold a record under this key, since no snapshot has the empty name."""


def hold_plainly(editor: Editor, repeated: Collection[int]) -> None:
    """Keeps the snapshots' records that a plain ingestion repeats, until a snapshot repeats them in turn."""
    entries = editor.store.snapshots.by_record(repeated)
    unheld = {one.record for one in entries} - {one.record for one in entries if one.snapshot == _PLAIN}
    editor.store.add(editor.store.snapshots, [SnapshotEntry(record, _PLAIN, 0) for record in sorted(unheld)])


def replace_snapshot(
    editor: Editor, name: str, present: Collection[int], new: Pending, successors: Collection[int]
) -> Withdrawn:
    """`present` is the batch's records, new and repeated. `successors` are those that have replaced one already."""
    store, key, limit = editor.store, key_of(name), editor.settings.input.retire_after
    misses = {entry.record: entry.misses for entry in store.snapshots.by_name([key])}
    plain = store.snapshots.by_name([_PLAIN])
    absent = {one.id: one.body for one in store.records.by_id(misses.keys() - present)}
    given = chain(new.nodes, (one.body for one in new.repeated.values()))
    if any(isinstance(body, Node) and not body.master for body in given):  # only a master retires a master's row
        absent = {r: body for r, body in absent.items() if not (isinstance(body, Node) and body.master)}
    replaced = _restated(absent, new, successors)
    retyped = _retyped(
        {r: body for r, body in absent.items() if r not in replaced}, new, {*successors, *replaced.values()}
    )

    leaving = {
        r for r, body in absent.items() if r in replaced or misses[r] + 1 >= limit or isinstance(body, Malformed)
    }
    shared = {entry.record for entry in store.snapshots.by_record(leaving) if entry.snapshot != key}
    entries = [SnapshotEntry(record, key, 0) for record in sorted(present) if misses.get(record, 1)]
    entries += [SnapshotEntry(record, key, misses[record] + 1) for record in absent if record not in leaving]
    store.end(store.snapshots.by_record_in(key), leaving.union(one.record for one in entries if one.record in misses))
    store.end(store.snapshots.by_record_in(_PLAIN), {one.record for one in plain if one.record in present})
    store.add(store.snapshots, entries)

    withdrawn = withdraw(store, {record: absent[record] for record in sorted(leaving - shared)})
    replaced = {old: record for old, record in replaced.items() if old not in shared}
    nodes = new.nodes.has(replaced.values())
    carry_anchors(
        store, withdrawn.records, {old: record for old, record in replaced.items() if record not in nodes}, {}
    )
    if spared := len(absent) - len(leaving):
        editor.warn(f"{spared} of the records of '{name}' are absent; each retires when absent {limit} times running")
    succeeded = {record: old for old, record in replaced.items() if record in nodes}
    succeeded |= {record: old for record, old in retyped.items() if old in withdrawn.records}
    return withdrawn | Withdrawn({}, succeeded, retyped=retyped)


def _retyped(absent: Mapping[int, Record], new: Pending, taken: Collection[int]) -> dict[int, int]:
    """For each new node that restates an absent one with another type, that one. Namesakes are left to the resolver."""
    olds, news = dict[Hashable, list[int]](), dict[Hashable, list[int]]()
    for found, records in ((olds, absent.items()), (news, new.nodes.items() if absent else ())):
        for record, body in records:
            if isinstance(body, Node) and record not in taken:
                found.setdefault(gist(replace(body, types=())), []).append(record)
    return {own[0]: olds[said][0] for said, own in news.items() if len(own) == len(olds.get(said, ())) == 1}


def _restated(absent: Mapping[int, Record], new: Pending, taken: Collection[int]) -> dict[int, int]:
    """For each absent record that a new one restates, that new one. Namesakes pair up in their order."""
    olds: dict[Hashable, list[int]] = defaultdict(list)
    for record, body in absent.items():
        olds[gist(body)].append(record)
    news: dict[Hashable, list[int]] = defaultdict(list)
    for records in (new.nodes, new.edges) if olds else ():
        for record, body in records.items():
            if record not in taken and (said := gist(body)) in olds:
                news[said].append(record)
    # Several edges that say one thing are one fact, so one new edge restates them all.
    return {
        old: own[min(at, len(own) - 1)]
        for said, own in news.items()
        for at, old in enumerate(olds[said])
        if at < len(own) or isinstance(absent[old], Edge)
    }
