"""Turns a property graph from any writer into records, whether it came from a file or from a database."""

from collections.abc import Sequence

from ontokeep.readers import lightrag
from ontokeep.readers.bookkeeping import (
    BUILDER,
    ENTITY,
    Bookkeeping,
    GraphNode,
    GraphRelationship,
    is_graphiti,
    is_marker,
)
from ontokeep.readers.drafts import USUAL_FIELDS, Draft, Reading
from ontokeep.readers.extraction import Extraction
from ontokeep.readers.values import as_texts, is_uuid, without

__all__ = ["GraphNode", "GraphRelationship", "add_graph"]

_BUILDER_NOISE = ("__tmp_internal_id", "chunk_index", "communities", "created_at", "degree", "human_readable_id")
_GRAPHITI_NOISE = (
    "uuid", "group_id", "created_at", "expired_at", "labels", "episodes", "source_node_uuid", "target_node_uuid",
    "source_uuid", "target_uuid", "reference_time",
)  # fmt: skip
_GRAPHITI_ENTITY = {**USUAL_FIELDS, "context": ("summary",)}
_GRAPHITI_FACT = {
    **USUAL_FIELDS,
    "relation": ("name",),
    "context": ("fact",),
    "valid_from": ("valid_at",),
    "valid_to": ("invalid_at",),
}


def add_graph(
    nodes: Sequence[GraphNode],
    relationships: Sequence[GraphRelationship],
    reading: Reading,
    scope: str,
    ends_are_names: bool = False,
) -> None:
    """Add a graph's records to the batch, and count its bookkeeping as skipped."""
    books = Bookkeeping(nodes, relationships)
    extraction = Extraction(reading, scope)
    by_key = {node.key: node for node in nodes}
    for node in nodes:
        if books.owns(node.key):
            reading.batch.skipped_nodes += 1
        else:
            extraction.node(_entity(node, books))
    for link in relationships:
        if books.owns(link.start) or books.owns(link.end):
            reading.batch.skipped_edges += 1
            continue
        with extraction.element(link.place, link.properties):
            extraction.edge(_fact(link, by_key.get(link.start) or by_key.get(link.end), books))
    extraction.finish(ends_are_names=ends_are_names, name_sole_document=True)


def _entity(node: GraphNode, books: Bookkeeping) -> Draft:
    labels = sorted(label for label in node.labels if not is_marker(label))
    said = node.properties
    fields = without(said, _BUILDER_NOISE if len(labels) < len(node.labels) else ())
    draft = Draft(
        node.place, fields, {"type": labels}, raw={"labels": node.labels, **said}, key=node.key, volatile=True
    )
    draft.native_key = node.key
    documents, chunks = books.origin(node.key)
    draft.documents, draft.chunks = list(documents), list(chunks)
    own_id = said.get("id")
    if is_graphiti(node, "Entity"):
        draft.fields, draft.usual = without(fields, _GRAPHITI_NOISE), _GRAPHITI_ENTITY
        draft.given["type"] = [label for label in labels if label != "Entity"]
    elif "entity_id" in said and lightrag.is_entity(said):
        draft.given["name"] = said["entity_id"]
        lightrag.unpack(draft)
    elif BUILDER in node.labels or is_uuid(own_id):
        if is_uuid(str(own_id)[:36]):
            del fields["id"]
    elif isinstance(own_id, str | int) and (ENTITY in node.labels or chunks):
        draft.given["name"] = fields.pop("id")
    elif isinstance(own_id, str | int):
        draft.fallback_name = own_id
    draft.fallback_name = draft.fallback_name or node.fallback_name
    return draft


def _fact(link: GraphRelationship, end: GraphNode | None, books: Bookkeeping) -> Draft:
    """Who wrote a relationship shows in its ends, so one of them comes with it."""
    given = {"from": link.start, "to": link.end, "relation": link.type}
    draft = Draft(link.place, without(link.properties), given, raw={**given, **link.properties}, native_key=link.key)
    documents, chunks = books.origin(link.start, link.end)
    draft.documents, draft.chunks = list(documents), list(chunks)
    if end and link.type == "RELATES_TO" and is_graphiti(end, "Entity"):
        del given["relation"]
        draft.fields, draft.usual = without(draft.fields, _GRAPHITI_NOISE), _GRAPHITI_FACT
        draft.chunks = as_texts(link.properties.get("episodes"), "episodes") or draft.chunks
    elif end and link.type == "DIRECTED" and "entity_id" in end.properties:
        del given["relation"]
        draft.undirected = True
        lightrag.unpack(draft)
    return draft
