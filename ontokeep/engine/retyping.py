"""Shows the stages a node with the types that a person gave it. The record stays as it came."""

from collections.abc import Mapping

from msgspec.structs import replace

from ontokeep.model.decisions.ontology import Retyping
from ontokeep.model.records import Node, mark
from ontokeep.ontology_store import Writer


def as_retyped(store: Writer, nodes: Mapping[int, Node]) -> Mapping[int, Node]:
    if not nodes or not (decisions := store.decisions.standing(Retyping)):
        return nodes
    types = {anchor.mark: one.types for one in decisions.values() for anchor in one.anchors}
    return {
        record: node if (own := types.get(mark(node))) is None else replace(node, types=own)
        for record, node in nodes.items()
    }
