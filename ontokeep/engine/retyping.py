"""Shows the stages a node with the types that a person gave it. The record stays as it came."""

from collections.abc import Mapping

from msgspec.structs import replace

from ontokeep.graph import Graph
from ontokeep.model.decisions.ontology import Retyping
from ontokeep.model.records import Node
from ontokeep.ontology_store import Writer


def as_retyped(store: Writer, nodes: Mapping[int, Node]) -> Mapping[int, Node]:
    if not nodes or not (decisions := store.decisions.standing(Retyping)):
        return nodes
    types = {
        record: decisions[number].types for number, own in Graph(store).anchored(decisions).items() for record in own
    }
    return {record: replace(node, types=types[record]) if record in types else node for record, node in nodes.items()}
