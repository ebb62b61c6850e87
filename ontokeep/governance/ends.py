"""Finds the node that an edge's end names: in its own source, then in its batch, then in other batches."""

from collections.abc import Sequence
from typing import NamedTuple

from ontokeep.model.holds import Hold, topic
from ontokeep.model.records import Edge, Node


class Namesake(NamedTuple):
    """A live node with the id that an end names."""

    record: int
    node: Node
    in_batch: bool
    entity: int
    """0 while it waits."""


def id_topic(node_id: str) -> int:
    """A node with this id came, went or changed its entity."""
    return topic("id", node_id)


def node_topic(node: Node) -> int:
    """This node was judged again, or went."""
    return topic("node", node.source, node.id)


def is_own(edge: Edge, side: int, node: Node) -> bool:
    """Whether a node with the end's id is in the edge's own source. A file's name alone does not make it so."""
    if node.source != edge.source:
        return False
    return not edge.anonymous or (edge.end_names is not None and edge.end_names[side] == node.name)


def find_end(edge: Edge, side: int, namesakes: Sequence[Namesake], source_has_nodes: bool) -> int | Hold:
    """The record of the node at an edge's `from` (side 0) or `to` (side 1), or why there is none."""
    end = (edge.tail, edge.head)[side]
    own = [one for one in namesakes if is_own(edge, side, one.node)]
    found = (
        own
        or [one for one in namesakes if one.in_batch]
        or [one for one in namesakes if one.node.name == end or not source_has_nodes]
    )
    if not found:
        return Hold("record", "missing-end", end, wake=id_topic(end))
    admitted = [one for one in found if one.entity]
    if not admitted:
        return Hold("record", "waiting-end", end, found[0].node.types[:1], wake=node_topic(found[0].node))
    names = {one.node.name for one in admitted}
    waiting_strangers = not own and any(one.node.name not in names for one in found)
    if waiting_strangers or len({one.entity for one in admitted}) > 1:
        return Hold("record", "ambiguous-end", end, wake=id_topic(end))
    return min(one.record for one in admitted)
