"""neo4j-graphrag's `Neo4jGraph`. Its documents and chunks pass through, and their links follow a merged node."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ontokeep.targets.objects.kind import Governed, Kind, Named, save_json


def _save(graphs: Sequence[Any], folder: Path) -> list[Path]:
    vectors = {part: {"__all__": {"embedding_properties"}} for part in ("nodes", "relationships")}
    return save_json((graph.model_dump(exclude=vectors) for graph in graphs), folder / "Neo4jGraph")


def _rebuilt(graph: Any, governed: Governed) -> Any:
    nodes: dict[str, Any] = {}
    names, kept = {}, {}
    for node in graph.nodes:
        field = next((key for key in governed.name_keys if node.properties.get(key)), None)
        names[node.id] = node.properties.get(field)
        if named := (governed.node(names[node.id], node.label, node.id) if field else Named(None, node.label)):
            new = nodes.setdefault(named.id or f"node {node.id}", node.model_copy(update={"label": named.type}))
            new.properties = governed.blanked(
                named.marked({field: named.name} if field else {}, new.properties, node.properties)
            )
            kept[node.id] = new.id
    relationships = []
    for edge in graph.relationships:
        tail, head = edge.start_node_id, edge.end_node_id
        ends = kept.get(tail), kept.get(head)
        if tail != head and ends[0] == ends[1]:
            continue
        if link := governed.edge(names.get(tail), edge.type, names.get(head), ends):
            fields = ("start_node_id", "type", "end_node_id")
            relationships.append(
                edge.model_copy(
                    update=dict(zip(fields, link, strict=True)) | {"properties": governed.blanked(edge.properties)}
                )
            )
    return graph.model_copy(update={"nodes": list(nodes.values()), "relationships": relationships})


KIND = Kind(
    "neo4j-graphrag's Neo4jGraph",
    (("neo4j", "Neo4jGraph"),),
    _save,
    lambda graphs, governed: [_rebuilt(graph, governed) for graph in graphs],
    lambda graph: not (graph.nodes or graph.relationships),
)


def component(govern: Any) -> Any:
    """A step for neo4j-graphrag's pipeline, between its extractor and its writer."""
    import asyncio

    from neo4j_graphrag.components.base import Component
    from neo4j_graphrag.components.types import Neo4jGraph

    class Govern(Component):
        async def run(self, graph: Neo4jGraph) -> Neo4jGraph:
            governed: Neo4jGraph = await asyncio.to_thread(govern, Neo4jGraph.model_validate(graph))
            return governed

    return Govern()
