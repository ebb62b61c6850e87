"""Keeps a batch's new records, counts its repeats, and withdraws what it supersedes."""

from collections import defaultdict
from itertools import chain, islice

import msgspec
from xxhash import xxh3_128_intdigest

from ontokeep.flows.work import Work
from ontokeep.governance.succession import successors
from ontokeep.model.holds import Hold
from ontokeep.model.records import Batch, Edge, Malformed, Node, Record, content
from ontokeep.ontology_store.rows import RecordRow, id_key, slot_of

_CHUNK = 50_000
_MOST_WARNINGS = 20


def take_in(work: Work, batch: Batch) -> set[int]:
    """Returns the older records that the batch repeats."""
    counts = work.counts
    counts.nodes, counts.edges = len(batch.nodes) + batch.skipped_nodes, len(batch.edges) + batch.skipped_edges
    counts.malformed, counts.skipped = len(batch.malformed), batch.skipped_nodes + batch.skipped_edges
    work.files += batch.files
    work.warnings += batch.warnings
    work.warnings += [f"{record.place}: {record.cause}" for record in batch.malformed[:_MOST_WARNINGS]]
    if len(batch.malformed) > _MOST_WARNINGS:
        work.warnings.append(f"{len(batch.malformed) - _MOST_WARNINGS} more records wait for such reasons")
    _name_the_ends(batch)

    seen: set[int] = set()
    met: dict[int, RecordRow] = {}
    repeated: set[int] = set()
    records = chain[Record](batch.nodes, batch.edges, batch.malformed)
    while chunk := list(islice(records, _CHUNK)):
        slots = [slot_of(record) for record in chunk]
        stored = work.store.find(RecordRow, "slot", set(slots)) if work.first_record > 1 else []
        met.update((row.id, row) for row in stored if row.id < work.first_record)
        live = {_digest(row.body): row.id for row in stored if row.id < work.first_record}
        new = []
        for record, slot in zip(chunk, slots, strict=True):
            digest = _digest(record)
            if digest in live:
                repeated.add(live[digest])
            elif digest not in seen:
                seen.add(digest)
                new.append((record, slot))
        counts.repeated += len(chunk) - len(new)
        keep(work, new)

    work.repeats = {record: met[record] for record in sorted(repeated) if isinstance(met[record].body, Node)}
    rivals = [row for row in met.values() if row.id not in repeated]
    _supersede_edges(work, rivals)
    _supersede_nodes(work, rivals, repeated)
    return repeated


def _digest(record: Record) -> int:
    return xxh3_128_intdigest(content(record))


def _name_the_ends(batch: Batch) -> None:
    """Tomorrow's file may use the same ids for other things, so an edge of an anonymous source notes whom it meant."""
    names = {(node.source, node.id): node.name for node in reversed(batch.nodes) if node.anonymous}
    sources = {source for source, _ in names}
    for edge in batch.edges if names else ():
        if edge.anonymous and edge.source in sources:
            edge.end_names = names.get((edge.source, edge.tail), ""), names.get((edge.source, edge.head), "")


def keep(work: Work, new: list[tuple[Record, int]]) -> list[RecordRow]:
    """Store records, each given with its slot, and have them judged."""
    run = work.store.run
    rows = [
        RecordRow(
            number, run, slot, id_key(record.id, record.id == record.name) if isinstance(record, Node) else None, record
        )
        for number, (record, slot) in zip(work.store.new_ids(RecordRow, len(new)), new, strict=True)
    ]
    work.store.add(rows)
    work.add(rows)
    work.holds.update(
        (row.id, (Hold("record", "no-evidence" if row.body.unsupported else "malformed", row.body.cause),))
        for row in rows
        if isinstance(row.body, Malformed)
    )
    return rows


def _supersede_nodes(work: Work, met: list[RecordRow], repeated: set[int]) -> None:
    """A node gives way to one with its named source and id."""
    rows = {row.id: row for row in met if isinstance(row.body, Node) and not row.body.anonymous}
    sources = {row.body.source for row in rows.values()}
    new: dict[str, dict[int, Node]] = defaultdict(dict)
    for record, node in work.nodes.items() if rows else ():
        if node.source in sources and not node.anonymous:
            new[node.source][record] = node
    taken = {(source, node.id) for source, nodes in new.items() for node in nodes.values()}
    old: dict[str, dict[int, Node]] = defaultdict(dict)
    for record, row in rows.items():
        if isinstance(row.body, Node) and (row.body.source, row.body.id) in taken:
            old[row.body.source][record] = row.body

    def conflict(one: Node, other: Node) -> bool:
        ones, others = (work.judged_by.node(node.types).types or () for node in (one, other))
        return work.draft.taxonomy.conflict(ones, others)

    reassigned: dict[str, set[str]] = {}
    for source, nodes in old.items():
        found, ids = successors(nodes, new[source], conflict)
        work.successors.update(found)
        reassigned |= {source: ids} if ids else {}
    work.withdraw([rows[record] for nodes in old.values() for record in nodes])

    # An edge that names a reassigned id means the new node if the batch says it again, and is out of date if not.
    edges = [
        row
        for row in work.store.records_from(reassigned, nodes_only=False, before=work.first_record)
        if isinstance(row.body, Edge) and not reassigned[row.body.source].isdisjoint((row.body.tail, row.body.head))
    ]
    work.withdraw([row for row in edges if row.id not in repeated])
    work.unbound.update(row.id for row in edges if row.id in repeated)
    work.pull(work.unbound)


def _supersede_edges(work: Work, met: list[RecordRow]) -> None:
    """An edge gives way to the same edge with a missing end supplied."""
    old: dict[bytes, list[RecordRow]] = defaultdict(list)
    for row in met:
        if isinstance(row.body, Edge) and row.body.end_names and "" in row.body.end_names:
            old[_unnamed(row.body)].append(row)
    gone: dict[int, RecordRow] = {}
    for edge in work.edges.values() if old else ():
        for row in old.get(_unnamed(edge), ()):
            names = zip(getattr(row.body, "end_names", ()), edge.end_names or ("", ""), strict=True)
            if all(was in ("", now) for was, now in names):
                gone[row.id] = row
    work.withdraw(gone.values())


def _unnamed(edge: Edge) -> bytes:
    return content(msgspec.structs.replace(edge, end_names=None))
