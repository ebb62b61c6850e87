"""A batch whose nodes and edges are in parts."""

from dataclasses import replace

from ontokeep.model.records import Batch, Edge, Node
from ontokeep.partitions.records import Packed


class PackedBatch:
    def __init__(self, nodes: Packed[Node], edges: Packed[Edge], rest: Batch) -> None:
        self.nodes, self.edges = nodes, edges
        self.rest = rest
        """All else that was read. `pack` moves any nodes and edges of its own to the others."""

    @staticmethod
    def of(batch: Batch) -> "PackedBatch":
        packed = PackedBatch(Packed(Node), Packed(Edge), replace(batch))
        packed.pack()
        return packed

    def pack(self) -> tuple[Packed[Node], Packed[Edge]]:
        """Returns those that it moved."""
        nodes, edges = Packed.of(Node, self.rest.nodes), Packed.of(Edge, self.rest.edges)
        self.nodes, self.edges, self.rest.nodes, self.rest.edges = self.nodes + nodes, self.edges + edges, [], []
        return nodes, edges

    def unpacked(self) -> Batch:
        return replace(self.rest, nodes=list(self.nodes), edges=list(self.edges))
