"""LangChain's `GraphDocument`s. A node's id is its name."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ontokeep.targets.objects.kind import Governed, Kind, save_json


def _save(documents: Sequence[Any], folder: Path) -> list[Path]:
    return save_json((document.model_dump() for document in documents), folder / "GraphDocuments")


def _rebuilt(document: Any, governed: Governed) -> Any:
    nodes: dict[tuple[Any, Any], Any] = {}

    def kept(node: Any) -> Any:
        if not (named := governed.node(node.id, node.type)):
            return None
        new = nodes.setdefault(named[:2], node.model_copy(update={"id": named.name, "type": named.type}))
        new.properties = governed.blanked(named.marked(new.properties, node.properties))
        return new

    for node in document.nodes:
        kept(node)
    relationships = []
    for edge in document.relationships:
        if link := governed.edge(edge.source.id, edge.type, edge.target.id, (kept(edge.source), kept(edge.target))):
            new = dict(zip(("source", "type", "target"), link, strict=True))
            relationships.append(edge.model_copy(update=new | {"properties": governed.blanked(edge.properties)}))
    return document.model_copy(update={"nodes": list(nodes.values()), "relationships": relationships})


KIND = Kind(
    "LangChain's GraphDocuments",
    (("langchain", "GraphDocument"),),
    _save,
    lambda documents, governed: [_rebuilt(document, governed) for document in documents],
    lambda document: not (document.nodes or document.relationships),
)
