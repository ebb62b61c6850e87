"""Keeps a batch's new records, counts its repeats, and withdraws what it supersedes."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, islice

import msgspec
from xxhash import xxh3_128_intdigest

from ontokeep.engine.acts.refreshing import refresh_rows
from ontokeep.engine.acts.snapshots import replace_snapshot
from ontokeep.engine.acts.withdrawing import keep, withdraw
from ontokeep.engine.editor import Editor
from ontokeep.engine.growth import only_names_wait
from ontokeep.engine.values import Outputs, Pending, Receipt, Touched, Withdrawn
from ontokeep.erasure import hold_out
from ontokeep.governance.admission import RULES_VERSION, Admission
from ontokeep.governance.succession import successors
from ontokeep.model.records import Batch, Edge, Malformed, Node, Record, content, slot_of
from ontokeep.model.runs import RecordCounts
from ontokeep.model.stored import StoredRecord
from ontokeep.ontology_store import Writer

_CHUNK = 50_000
_MOST_WARNINGS = 20


def take_in(editor: Editor, batch: Batch, snapshot: str | None) -> Outputs:
    store = editor.store
    _name_the_ends(batch)
    counts = RecordCounts(len(batch.nodes) + batch.skipped_nodes, len(batch.edges) + batch.skipped_edges)
    counts.malformed = len(batch.malformed)
    if store.totals.bans:
        counts.erased = hold_out(batch, store.bans.every(), store.secret(), editor.warn)
    counts.skipped = batch.skipped_nodes + batch.skipped_edges + counts.erased
    editor.warn(*batch.warnings, *(f"{one.place}: {one.cause}" for one in batch.malformed[:_MOST_WARNINGS]))
    if len(batch.malformed) > _MOST_WARNINGS:
        editor.warn(f"{len(batch.malformed) - _MOST_WARNINGS} more records wait for such reasons")

    new, repeated, rivals = _sort_out(store, batch)
    counts.repeated = len(batch.nodes) + len(batch.edges) + len(batch.malformed) - len(new)
    kept = keep(store, new)
    pending = Pending(kept.nodes, kept.edges, {}, {r: one for r, one in repeated.items() if isinstance(one.body, Node)})
    withdrawn = _supersede_edges(store, rivals, kept.edges) | _supersede_nodes(store, rivals, kept.nodes, repeated)
    withdrawn |= refresh_rows(store, batch, kept.nodes, repeated)
    if snapshot is not None:
        present = {*repeated, *range(store.first_record, store.first_record + len(new))}
        withdrawn |= replace_snapshot(editor, snapshot, present, pending, withdrawn.successors)
    editor.touch(Touched(withdrawn.rebound))
    rules = RULES_VERSION, only_names_wait(store, editor.settings.governance)
    if (store.rules, store.links) != rules:  # an earlier release, or another setting, judged the store's records
        editor.touch(Touched(set(range(1, store.first_record))))
        store.rules, store.links = rules
    return pending, withdrawn, Receipt(counts, len(kept.edges), batch.files)


def _sort_out(store: Writer, batch: Batch) -> tuple[list[Record], dict[int, StoredRecord], list[StoredRecord]]:
    """The batch's new records, the stored ones that it repeats, and the other stored ones that have its slots."""
    seen: set[int] = set()
    met: dict[int, StoredRecord] = {}
    new, repeated = list[Record](), dict[int, StoredRecord]()
    records = chain[Record](batch.nodes, batch.edges, batch.malformed)
    while chunk := list(islice(records, _CHUNK)):
        stored = store.records.by_slot(set(map(slot_of, chunk))) if store.totals.records else []
        met.update((one.id, one) for one in stored)
        live = {xxh3_128_intdigest(content(one.body)): one for one in stored}
        for record in chunk:
            digest = xxh3_128_intdigest(content(record))
            if old := live.get(digest):
                repeated[old.id] = old if isinstance(record, Malformed) else StoredRecord(old.id, old.batch, record)
            elif digest not in seen:
                seen.add(digest)
                new.append(record)
    # A repeat may bring a new native key, or the parts of a description that was stored as one text.
    store.replace(store.records, [one for number, one in repeated.items() if one != met[number]])
    return new, dict(sorted(repeated.items())), [one for number, one in met.items() if number not in repeated]


def _name_the_ends(batch: Batch) -> None:
    """Tomorrow's file may use the same ids for other things, so an edge of an anonymous source notes whom it meant."""
    names = {(node.source, node.id): node.name for node in reversed(batch.nodes) if node.anonymous}
    sources = {source for source, _ in names}
    for edge in batch.edges if names else ():
        if edge.anonymous and edge.source in sources:
            edge.end_names = names.get((edge.source, edge.tail), ""), names.get((edge.source, edge.head), "")


def _supersede_nodes(
    store: Writer, rivals: Sequence[StoredRecord], nodes: Mapping[int, Node], repeated: Collection[int]
) -> Withdrawn:
    """A node gives way to one with its named source and id. A master's row gives way only to a master's."""
    stored = {one.id: one.body for one in rivals if isinstance(one.body, Node) and not one.body.anonymous}
    sources = {node.source for node in stored.values()}
    new: dict[str, dict[int, Node]] = defaultdict(dict)
    for record, node in nodes.items() if stored else ():
        if node.source in sources and not node.anonymous:
            new[node.source][record] = node
    taken = {(source, node.id, node.master) for source, own in new.items() for node in own.values()}
    old: dict[str, dict[int, Node]] = defaultdict(dict)
    for record, node in stored.items():
        if (node.source, node.id, True) in taken or (node.source, node.id, node.master) in taken:
            old[node.source][record] = node
    if not old:
        return Withdrawn()
    judge = Admission(store.taxonomy).node

    def conflict(one: Node, other: Node) -> bool:
        return store.taxonomy.conflict(judge(one.types).types or (), judge(other.types).types or ())

    succeeded, reassigned = dict[int, int](), dict[str, set[str]]()
    for source, own in old.items():
        found, ids = successors(own, new[source], conflict)
        succeeded |= found
        reassigned |= {source: ids} if ids else {}
    # An edge that names a reassigned id means the new node if the batch says it again, and is out of date if not.
    edges = {
        one.id: one.body
        for one in store.records.from_sources(reassigned, nodes_only=False, before=store.first_record)
        if isinstance(one.body, Edge) and not reassigned[one.body.source].isdisjoint((one.body.tail, one.body.head))
    }
    gone: dict[int, Record] = {record: node for own in old.values() for record, node in own.items()}
    gone |= {record: edge for record, edge in edges.items() if record not in repeated}
    return withdraw(store, gone) | Withdrawn({}, succeeded, edges.keys() - gone.keys())


def _supersede_edges(store: Writer, rivals: Sequence[StoredRecord], edges: Mapping[int, Edge]) -> Withdrawn:
    """An edge gives way to the same edge with a missing end supplied."""
    old: dict[bytes, dict[int, Edge]] = defaultdict(dict)
    for one in rivals:
        if isinstance(one.body, Edge) and one.body.end_names and "" in one.body.end_names:
            old[_unnamed(one.body)][one.id] = one.body
    gone: dict[int, Record] = {}
    for edge in edges.values() if old else ():
        for record, rival in old.get(_unnamed(edge), {}).items():
            names = zip(rival.end_names or (), edge.end_names or ("", ""), strict=True)
            if all(was in ("", now) for was, now in names):
                gone[record] = rival
    return withdraw(store, gone)


def _unnamed(edge: Edge) -> bytes:
    return content(msgspec.structs.replace(edge, end_names=None))
