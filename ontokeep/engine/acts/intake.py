"""Keeps a batch's new records, counts its repeats, and withdraws what it supersedes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import msgspec

from ontokeep.engine.acts.end_names import with_end_names
from ontokeep.engine.acts.refreshing import refresh_rows
from ontokeep.engine.acts.repeats import separate_repeats
from ontokeep.engine.acts.snapshots import hold_plainly, replace_snapshot
from ontokeep.engine.acts.withdrawing import keep, withdraw
from ontokeep.engine.editor import Editor
from ontokeep.engine.growth import only_names_wait
from ontokeep.engine.values import Outputs, Receipt, Touched, Withdrawn
from ontokeep.erasure import hold_out
from ontokeep.governance.admission import RULES_VERSION, Admission
from ontokeep.governance.succession import successors
from ontokeep.model.records import Edge, Node, Record, content
from ontokeep.model.runs import RecordCounts
from ontokeep.model.stored import StoredRecord
from ontokeep.ontology_store import Writer
from ontokeep.partitions.batches import PackedBatch
from ontokeep.partitions.records import Packed

_MOST_WARNINGS = 20


def take_in(editor: Editor, batch: PackedBatch, snapshot: str | None) -> Outputs:
    store = editor.store
    batch.edges = with_end_names(batch.edges, batch.nodes, editor.services.workers)
    counts = RecordCounts(len(batch.nodes) + batch.rest.skipped_nodes, len(batch.edges) + batch.rest.skipped_edges)
    counts.malformed = len(batch.rest.malformed)
    if store.totals.bans:
        counts.erased = hold_out(batch, store.bans.every(), store.secret(), store.taxonomy.ontology, editor.warn)
    rest = batch.rest
    counts.skipped = rest.skipped_nodes + rest.skipped_edges + counts.erased
    faults = list(dict.fromkeys(f"{one.place}: {one.cause}" for one in rest.malformed))
    editor.warn(*rest.warnings, *faults[:_MOST_WARNINGS])
    if len(faults) > _MOST_WARNINGS:
        editor.warn(f"{len(faults) - _MOST_WARNINGS} more records could not be read; see `ontokeep quarantine`")

    nodes, edges, malformed, repeated, rivals = separate_repeats(store, batch)
    new = len(nodes) + len(edges) + len(malformed)
    counts.repeated = len(batch.nodes) + len(batch.edges) + len(rest.malformed) - new
    kept = keep(store, nodes, edges, malformed)
    pending = replace(kept, repeated={r: one for r, one in repeated.items() if isinstance(one.body, Node)})
    if snapshot is None:
        hold_plainly(editor, repeated)
    withdrawn = _supersede_edges(store, rivals, kept.edges) | _supersede_nodes(store, rivals, kept.nodes, repeated)
    withdrawn |= refresh_rows(store, rest, kept.nodes, repeated)
    if snapshot is not None:
        present = {*repeated, *range(store.first_record, store.first_record + new)}
        withdrawn |= replace_snapshot(editor, snapshot, present, pending, withdrawn.successors)
    editor.touch(Touched(withdrawn.rebound))
    rules = RULES_VERSION, only_names_wait(store, editor.settings.governance)
    if (store.rules, store.links) != rules:  # an earlier release, or another setting, judged the store's records
        editor.touch(Touched(set(range(1, store.first_record))))
        store.rules, store.links = rules
    return pending, withdrawn, Receipt(counts, len(kept.edges), rest.files)


def _supersede_nodes(
    store: Writer, rivals: Sequence[StoredRecord], nodes: Packed[Node], repeated: Collection[int]
) -> Withdrawn:
    """A new node replaces the one with its named source and id. Only a master's row replaces a master's row."""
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


def _supersede_edges(store: Writer, rivals: Sequence[StoredRecord], edges: Packed[Edge]) -> Withdrawn:
    """An edge gives way to the same edge with a missing end supplied."""
    old: dict[bytes, dict[int, Edge]] = defaultdict(dict)
    for one in rivals:
        if isinstance(one.body, Edge) and one.body.end_names and "" in one.body.end_names:
            old[_unnamed(one.body)][one.id] = one.body
    gone: dict[int, Record] = {}
    for edge in edges if old else ():
        for record, rival in old.get(_unnamed(edge), {}).items():
            names = zip(rival.end_names or (), edge.end_names or ("", ""), strict=True)
            if all(was in ("", now) for was, now in names):
                gone[record] = rival
    return withdraw(store, gone)


def _unnamed(edge: Edge) -> bytes:
    return content(msgspec.structs.replace(edge, end_names=None))
