"""Binds the ends of edges to nodes, and so to entities."""

from collections import defaultdict
from collections.abc import Mapping

from ontokeep.flows.work import Work
from ontokeep.governance.ends import Namesake, find_end, is_own
from ontokeep.model.claims import Claim
from ontokeep.model.holds import Hold
from ontokeep.model.records import Edge, Node
from ontokeep.ontology_store.rows import RecordRow, id_key, node_slot

Binding = tuple[int, int] | Hold
"""The node records at an edge's `from` and `to`, or why the edge waits for one."""

_MOST_NAMESAKES = 200


def bind(work: Work, edges: Mapping[int, Edge]) -> dict[int, Binding]:
    """Also notes the entity of each node that it binds in `work.entity_of`."""
    bound: dict[int, Binding] = {}
    # An edge keeps the nodes that it was first bound to, or their successors, for as long as they are admitted.
    old = [
        c
        for c in work.store.find(Claim, "record", [r for r in edges if r in work.older and r not in work.unbound])
        if c.position == 0
    ]
    heirs = {former: record for record, former in work.successors.items()}
    kept = {claim.record: (heirs.get(claim.tail, claim.tail), heirs.get(claim.head, claim.head)) for claim in old}
    work.entity_of.update(work.store.entity_of({r for ends in kept.values() for r in ends if r not in work.entity_of}))
    bound.update((record, ends) for record, ends in kept.items() if all(end in work.entity_of for end in ends))

    near: dict[tuple[str, str], int] = {}
    for record, node in work.nodes.items() if len(bound) < len(edges) else ():
        if record in work.entity_of:
            first = near.setdefault((node.source, node.id), record)
            if first != record and work.entity_of.get(first) != work.entity_of[record]:
                near[node.source, node.id] = 0
    for row in work.repeats.values():  # a repeated node may share its id with a new one of a disjoint type
        if isinstance(row.body, Node):
            near.pop((row.body.source, row.body.id), None)
    far = {}
    for record, edge in edges.items():
        if record not in bound:
            tail, head = near.get((edge.source, edge.tail)), near.get((edge.source, edge.head))
            if tail and head and is_own(edge, 0, work.nodes[tail]) and is_own(edge, 1, work.nodes[head]):
                bound[record] = tail, head
            else:
                far[record] = edge
    return bound | _bind_in_store(work, far)


def _bind_in_store(work: Work, edges: Mapping[int, Edge]) -> dict[int, Binding]:
    if not edges:
        return {}
    store = work.store
    own: dict[tuple[str, str], list[RecordRow]] = defaultdict(list)
    for row in store.find(
        RecordRow, "slot", {node_slot(e.source, end) for e in edges.values() for end in (e.tail, e.head)}
    ):
        assert isinstance(row.body, Node)
        own[row.body.source, row.body.id].append(row)

    def own_rows(edge: Edge, side: int) -> list[RecordRow]:
        rows = own.get((edge.source, (edge.tail, edge.head)[side]), ())
        return [row for row in rows if isinstance(row.body, Node) and is_own(edge, side, row.body)]

    foreign = [(e, end) for e in edges.values() for side, end in enumerate((e.tail, e.head)) if not own_rows(e, side)]
    others: dict[str, list[RecordRow]] = defaultdict(list)
    for row in store.nodes_by_id(
        {id_key(end, is_name) for _, end in foreign for is_name in (True, False)}, _MOST_NAMESAKES
    ):
        assert isinstance(row.body, Node)
        others[row.body.id].append(row)
    named = {edge.source for edge, _ in foreign if not edge.anonymous}
    with_nodes = {row.body.source for row in store.records_from(named, nodes_only=True, limit=2)}
    work.entity_of.update(
        store.entity_of({row.id for index in (own, others) for rows in index.values() for row in rows})
    )

    def find(record: int, edge: Edge, side: int) -> int | Hold:
        batch = work.batch_of(record)
        namesakes = [
            Namesake(
                row.id,
                row.body,
                row.batch == batch or (batch == store.run and row.id in work.repeats),
                work.entity_of.get(row.id, 0),
            )
            for row in own_rows(edge, side) or others.get((edge.tail, edge.head)[side], [])
            if isinstance(row.body, Node)
        ]
        return find_end(edge, side, namesakes, edge.end_names is not None or edge.source in with_nodes)

    bound: dict[int, Binding] = {}
    for record, edge in edges.items():
        tail, head = find(record, edge, 0), find(record, edge, 1)
        bound[record] = tail if isinstance(tail, Hold) else head if isinstance(head, Hold) else (tail, head)
    return bound
