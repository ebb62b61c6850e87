"""Finds the edges at the nodes that go. An end is an id, and is never searched as prose."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from ontokeep.erasure.holdings import Holdings, Place
from ontokeep.governance.ends import is_own
from ontokeep.model.entity_names import name_key
from ontokeep.model.records import Edge, Node, node_slot


def edges_at(
    holdings: Holdings, nodes: Mapping[Place, Node], keys: Collection[str]
) -> tuple[dict[Place, Edge], set[Place]]:
    """The edges, and the nodes at their ends. An end with no node counts if its `name_key` is among `keys`."""
    graph, node_ids = holdings.graph, {node.id for node in nodes.values()}
    stored = {place.number for place in nodes if not place.blocked_run}
    homes = {version.value.entity for version in graph.mentions.by_record.history(stored)}
    ever_bound = {v.value.record for v in graph.claims.history_at(homes) if v.value.tail}
    edges = {
        place: edge
        for place, edge in holdings
        if isinstance(edge, Edge)
        and (
            (not place.blocked_run and place.number in ever_bound)
            or any(end in node_ids or name_key(end) in keys for end in (edge.tail, edge.head))
        )
    }
    claims = graph.claims.by_record.history({place.number for place in edges if not place.blocked_run})
    last_bound = {Place(0, v.value.record): (Place(0, v.value.tail), Place(0, v.value.head)) for v in claims}
    by_id = _nodes_by_id(holdings, edges.values())

    def own_node(place: Place, edge: Edge, side: int) -> Place | None:
        """An id may have passed from one node to another, so it means the latest."""
        bearers = by_id.get((edge.source, (edge.tail, edge.head)[side]), {})
        seen = (at for at in bearers if at.blocked_run in (0, place.blocked_run))
        return max((at for at in seen if is_own(edge, side, bearers[at])), default=None)

    found, neighbours = {}, set[Place]()
    for place, edge in edges.items():
        ends = last_bound.get(place) or (own_node(place, edge, 0), own_node(place, edge, 1))
        given = edge.tail, edge.head
        if any(end in nodes if end else name_key(text) in keys for end, text in zip(ends, given, strict=True)):
            found[place] = edge
            neighbours.update(filter(None, ends))
    return found, neighbours


def _nodes_by_id(holdings: Holdings, edges: Collection[Edge]) -> dict[tuple[str, str], dict[Place, Node]]:
    slots = {node_slot(edge.source, end) for edge in edges for end in (edge.tail, edge.head)}
    stored = {Place(0, v.value.id): v.value.body for v in holdings.graph.records.by_slot.history(slots)}
    found: dict[tuple[str, str], dict[Place, Node]] = defaultdict(dict)
    for place, node in (stored | holdings.blocked).items():
        if isinstance(node, Node):
            found[node.source, node.id][place] = node
    return found
