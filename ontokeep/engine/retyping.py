"""Shows the stages a node with the types that a person gave it. The record stays as it came."""

from msgspec.structs import replace

from ontokeep.model.decisions.ontology import Retyping
from ontokeep.model.records import Node, mark
from ontokeep.ontology_store import Writer
from ontokeep.partitions.records import Packed


def as_retyped(store: Writer, nodes: Packed[Node]) -> Packed[Node]:
    if not nodes or not (decisions := store.decisions.standing(Retyping)):
        return nodes
    types = {anchor.mark: one.types for one in decisions.values() for anchor in one.anchors}
    return nodes.changed(lambda node: node if (own := types.get(mark(node))) is None else replace(node, types=own))
