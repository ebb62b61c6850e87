"""Binds the ends of edges to nodes, and so to entities."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from ontokeep.engine.values import Pending, Withdrawn
from ontokeep.governance.ends import Namesake, find_end, is_own
from ontokeep.model.holds import Hold
from ontokeep.model.records import Edge, Node, node_slot
from ontokeep.model.stored import StoredRecord
from ontokeep.ontology_store import Writer

Binding = tuple[int, int] | Hold
"""The node records at an edge's `from` and `to`, or why the edge waits for one."""


class Binder:
    def __init__(self, store: Writer, withdrawn: Withdrawn, entity_of: Mapping[int, int]) -> None:
        self._store, self._withdrawn = store, withdrawn
        self.entity_of = dict(entity_of)
        """It gains the entity of each node that is bound or looked up."""

    def look_up(self, records: Collection[int]) -> None:
        self.entity_of.update(self._store.mentions.entity_of([r for r in records if r not in self.entity_of]))

    def bind(self, edges: Mapping[int, Edge], pending: Pending) -> dict[int, Binding]:
        # An edge keeps the nodes that it was first bound to, or their successors, for as long as they are admitted.
        entity_of, successors = self.entity_of, {old: new for new, old in self._withdrawn.successors.items()}
        old = self._store.claims.of_edges([r for r in pending.older if r in edges and r not in self._withdrawn.rebound])
        kept = {c.record: (successors.get(c.tail, c.tail), successors.get(c.head, c.head)) for c in old}
        self.look_up({record for ends in kept.values() for record in ends})
        bound: dict[int, Binding] = {r: ends for r, ends in kept.items() if all(end in entity_of for end in ends)}

        near: dict[tuple[str, str], int] = {}
        for record, node in pending.nodes.items() if len(bound) < len(edges) else ():
            if record in entity_of:
                first = near.setdefault((node.source, node.id), record)
                if first != record and entity_of.get(first) != entity_of[record]:
                    near[node.source, node.id] = 0
        for stored in pending.repeated.values():  # it may share its id with a new node of a disjoint type
            near.pop((stored.body.source, getattr(stored.body, "id", "")), None)
        far = {}
        for record, edge in edges.items():
            if record not in bound:
                tail, head = near.get((edge.source, edge.tail)), near.get((edge.source, edge.head))
                if tail and head and is_own(edge, 0, pending.nodes[tail]) and is_own(edge, 1, pending.nodes[head]):
                    bound[record] = tail, head
                else:
                    far[record] = edge
        return bound | self._bind_in_store(far, pending) if far else bound

    def _bind_in_store(self, edges: Mapping[int, Edge], pending: Pending) -> dict[int, Binding]:
        store = self._store
        own: dict[tuple[str, str], list[StoredRecord]] = defaultdict(list)
        for stored in store.records.by_slot(
            {node_slot(e.source, end) for e in edges.values() for end in (e.tail, e.head)}
        ):
            assert isinstance(stored.body, Node)
            own[stored.body.source, stored.body.id].append(stored)

        def own_nodes(edge: Edge, side: int) -> list[StoredRecord]:
            found = own.get((edge.source, (edge.tail, edge.head)[side]), ())
            return [one for one in found if isinstance(one.body, Node) and is_own(edge, side, one.body)]

        foreign = [
            (e, end) for e in edges.values() for side, end in enumerate((e.tail, e.head)) if not own_nodes(e, side)
        ]
        others: dict[str, list[StoredRecord]] = defaultdict(list)
        for stored in store.records.with_node_ids({end for _, end in foreign}):
            assert isinstance(stored.body, Node)
            others[stored.body.id].append(stored)
        named = {edge.source for edge, _ in foreign if not edge.anonymous}
        with_nodes = {one.body.source for one in store.records.from_sources(named, nodes_only=True, limit=2)}
        self.look_up({one.id for index in (own, others) for found in index.values() for one in found})

        def find(record: int, edge: Edge, side: int) -> int | Hold:
            batch = pending.batch_of(record, store.run)
            namesakes = [
                Namesake(
                    one.id,
                    one.body,
                    one.batch == batch or (batch == store.run and one.id in pending.repeated),
                    self.entity_of.get(one.id, 0),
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
