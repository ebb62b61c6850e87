"""Shows the stages a node with the types that a person gave it. The record stays as it came."""

from collections.abc import Mapping

from msgspec.structs import replace

from ontokeep.model.decisions.ontology import Retyping
from ontokeep.model.records import Node, Record, mark, row_mark
from ontokeep.ontology_store import Writer
from ontokeep.partitions.records import Packed


def as_retyped(store: Writer, nodes: Packed[Node], replaced: Mapping[int, Record] = {}) -> Packed[Node]:
    """`replaced` has, for some of the nodes, the record whose place they take."""
    if not nodes or not (decisions := store.decisions.standing(Retyping)):
        return nodes
    types = {(anchor.mark, anchor.row): one.types for one in decisions.values() for anchor in one.anchors}
    for record, node in nodes.among(replaced).items():
        if (before := (mark(node), row_mark(replaced[record]))) in types:
            types[mark(node), row_mark(node)] = types[before]

    def retyped(node: Node) -> Node:
        own = types.get((key := mark(node), row_mark(node)), types.get((key, 0)))
        return node if own is None else replace(node, types=own)

    return nodes.changed(retyped)
