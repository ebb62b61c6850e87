"""Binds the ends of edges to nodes, and so to entities."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ontokeep.engine.values import Pending, Withdrawn
from ontokeep.governance.ends import Namesake, find_end, is_own
from ontokeep.model.holds import Hold
from ontokeep.model.records import Edge, Node, node_slot
from ontokeep.model.stored import StoredRecord
from ontokeep.ontology_store import Writer
from ontokeep.partitions.arrays import Index, are_among, picked, recur
from ontokeep.partitions.columns import Ints, ints
from ontokeep.partitions.records import ANONYMOUS, Packed, node_keys

Binding = tuple[int, int] | Hold
"""The node records at an edge's `from` and `to`, or why the edge waits for one."""


class Bound(NamedTuple):
    ends: Ints
    """The node records at each edge's `from`, and those at its `to`; 0 where it waits."""
    holds: dict[int, Hold]


def bind(store: Writer, edges: Packed[Edge], pending: Pending, withdrawn: Withdrawn, entities: Ints) -> Bound:
    """`entities` are those of the pending nodes."""
    ends = _in_the_batch(edges, pending, entities) if edges else np.zeros((2, 0), np.int64)
    kept = _as_before(store, edges.has(pending.older) - withdrawn.rebound, withdrawn)
    is_far = (ends == 0).any(axis=0) & ~are_among(edges.ints("record"), ints(kept))
    found = {**kept, **(_in_the_store(store, edges.where(is_far), pending) if is_far.any() else {})}
    pairs = [(0, 0) if isinstance(binding, Hold) else binding for binding in found.values()]
    ends[:, edges.index.places(ints(found))] = np.array(pairs, np.int64).reshape(-1, 2).T
    return Bound(ends, {record: binding for record, binding in found.items() if isinstance(binding, Hold)})


def _as_before(store: Writer, older: set[int], withdrawn: Withdrawn) -> dict[int, tuple[int, int]]:
    """An edge keeps the nodes that it was first bound to, or their successors, for as long as they are admitted."""
    successors = {old: new for new, old in withdrawn.successors.items()}
    kept = {
        c.record: (successors.get(c.tail, c.tail), successors.get(c.head, c.head)) for c in store.claims.of_edges(older)
    }
    admitted = store.mentions.entity_of({record for ends in kept.values() for record in ends})
    return {record: ends for record, ends in kept.items() if all(end in admitted for end in ends)}


def _in_the_batch(edges: Packed[Edge], pending: Pending, entities: Ints) -> Ints:
    """The ends that name one entity among the pending nodes of the edge's own source."""
    places = np.flatnonzero(entities)
    keys, entities = pending.nodes.ints("node_key")[places], entities[places]
    index, shared = Index(keys), np.flatnonzero(recur(keys))
    # A repeated node may share its id with a new node of a disjoint type.
    repeated = [one.body for one in pending.repeated.values() if isinstance(one.body, Node)]
    split = keys[shared][entities[index.places(keys[shared])] != entities[shared]]
    unclear = np.concatenate((node_keys(repeated), split))
    records = np.where(are_among(keys, unclear), 0, pending.nodes.ints("record")[places])
    anonymous, found = edges.flagged(ANONYMOUS), []
    for end in ("tail", "head"):
        at = index.places(edges.ints(end))
        if anonymous.any():  # see `is_own`
            at[anonymous & (picked(pending.nodes.ints("name_key")[places], at) != edges.ints(f"{end}_name_key"))] = -1
        found.append(picked(records, at))
    return np.stack(found)


def _in_the_store(store: Writer, edges: Mapping[int, Edge], pending: Pending) -> dict[int, Binding]:
    own: dict[tuple[str, str], list[StoredRecord]] = defaultdict(list)
    for stored in store.records.by_slot({node_slot(e.source, end) for e in edges.values() for end in (e.tail, e.head)}):
        assert isinstance(stored.body, Node)
        own[stored.body.source, stored.body.id].append(stored)

    def own_nodes(edge: Edge, side: int) -> list[StoredRecord]:
        found = own.get((edge.source, (edge.tail, edge.head)[side]), ())
        return [one for one in found if isinstance(one.body, Node) and is_own(edge, side, one.body)]

    foreign = [(e, end) for e in edges.values() for side, end in enumerate((e.tail, e.head)) if not own_nodes(e, side)]
    others: dict[str, list[StoredRecord]] = defaultdict(list)
    for stored in store.records.with_node_ids({end for _, end in foreign}):
        assert isinstance(stored.body, Node)
        others[stored.body.id].append(stored)
    named = {edge.source for edge, _ in foreign if not edge.anonymous}
    with_nodes = {one.body.source for one in store.records.from_sources(named, nodes_only=True, limit=2)}
    entity_of = store.mentions.entity_of(
        {one.id for index in (own, others) for found in index.values() for one in found}
    )

    def find(record: int, edge: Edge, side: int) -> int | Hold:
        batch = pending.batch_of(record, store.run)
        namesakes = [
            Namesake(
                one.id,
                one.body,
                one.batch == batch or (batch == store.run and one.id in pending.repeated),
                entity_of.get(one.id, 0),
            )
            for one in own_nodes(edge, side) or others.get((edge.tail, edge.head)[side], [])
            if isinstance(one.body, Node)
        ]
        return find_end(edge, side, namesakes, edge.end_names is not None or edge.source in with_nodes)

    bound: dict[int, Binding] = {}
    for record, edge in edges.items():
        tail, head = find(record, edge, 0), find(record, edge, 1)
        bound[record] = tail if isinstance(tail, Hold) else head if isinstance(head, Hold) else (tail, head)
    return bound
