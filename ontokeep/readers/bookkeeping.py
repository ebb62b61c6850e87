"""What graph builders add to a property graph for their own use: documents, chunks, communities and their links.

`Document`, `PART_OF` and `MENTIONS` are ordinary domain words too, so a name alone never decides.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ontokeep.readers.drafts import Place
from ontokeep.readers.values import chunk_id, document_name

ENTITY, BUILDER = "__Entity__", "__KGBuilder__"
_MARKED_ROLES = {"__Community__": "other", "__Chunk__": "chunk", "__Document__": "document"}
_MARKER = re.compile(r"__\w+__")
_CONTENT_HASH = re.compile(r"[0-9a-f]{32,}")
# (label of the start, type, label of the end), where None is any node. These words are no domain's.
_TELLING_LINKS = frozenset({
    (None, "FROM_CHUNK", "Chunk"), ("Chunk", "FROM_DOCUMENT", "Document"), ("Chunk", "NEXT_CHUNK", "Chunk"),
    ("Chunk", "HAS_ENTITY", None), ("Document", "FIRST_CHUNK", "Chunk"),
})  # fmt: skip
_TO_ENTITY = frozenset({"MENTIONS", "HAS_ENTITY"})
_TO_DOCUMENT = frozenset({"FROM_DOCUMENT", "PART_OF"})


@dataclass(slots=True)
class GraphNode:
    place: Place
    key: str
    """What relationships call it by."""
    labels: tuple[str, ...] = ()
    properties: dict[str, Any] = field(default_factory=dict)
    fallback_name: str | None = None
    """Its id, where a person chose that and so it can stand in for a name."""


@dataclass(slots=True)
class GraphRelationship:
    place: Place
    start: str
    end: str
    type: str = ""
    properties: dict[str, Any] = field(default_factory=dict)
    key: str = ""
    """Its own id, where it has one."""


def is_marker(label: str) -> bool:
    return bool(_MARKER.fullmatch(label))


def is_graphiti(node: GraphNode, label: str) -> bool:
    return label in node.labels and "uuid" in node.properties and "group_id" in node.properties


class Bookkeeping:
    """Which nodes of a graph are a builder's own, and what they say about where the others came from."""

    def __init__(self, nodes: Sequence[GraphNode], relationships: Sequence[GraphRelationship]) -> None:
        self._nodes = {node.key: node for node in nodes}
        self._is_marked = any(ENTITY in node.labels or BUILDER in node.labels for node in nodes)
        self._roles = {node.key: role for node in nodes if (role := self._role(node))}
        links = [link for link in relationships if link.start in self._nodes and link.end in self._nodes]
        self._find_by_links(links)
        self._chunks: dict[str, set[str]] = defaultdict(set)
        self._documents: dict[str, set[str]] = defaultdict(set)
        self._trace(links)

    def owns(self, key: str) -> bool:
        return key in self._roles

    def origin(self, *keys: str) -> tuple[set[str], set[str]]:
        """The documents and the chunks that mention all of these entities."""
        documents, chunks = ([found.get(key, set()) for key in keys] for found in (self._documents, self._chunks))
        return set.intersection(*documents), set.intersection(*chunks)

    def _role(self, node: GraphNode) -> str | None:
        """`chunk`, `document` or `other` for a node whose own labels and properties give it away."""
        if ENTITY in node.labels:
            return None
        for label in node.labels:
            if label in _MARKED_ROLES:
                return _MARKED_ROLES[label]
        if is_graphiti(node, "Episodic"):
            return "chunk"
        if (is_graphiti(node, "Community") or is_graphiti(node, "Saga")) and "Entity" not in node.labels:
            return "other"
        label, has = _sole_label(node), node.properties.keys()
        if label == "Chunk" and ("text" in has and (self._is_marked or "index" in has)):
            return "chunk"
        if label == "Document" and "text" in has:  # LangChain's Document is a chunk, with a hash for its id
            return "chunk" if self._is_marked or _CONTENT_HASH.fullmatch(str(node.properties.get("id"))) else None
        if label == "Document" and (BUILDER in node.labels or (self._is_marked and has & {"fileName", "path"})):
            return "document"
        return "chunk" if label == "Chunk" and BUILDER in node.labels else None

    def _find_by_links(self, links: Sequence[GraphRelationship]) -> None:
        for link in links:
            start, end = self._nodes[link.start], self._nodes[link.end]
            first, second = _sole_label(start), _sole_label(end)
            for shape in ((first, link.type, second), (None, link.type, second), (first, link.type, None)):
                if shape in _TELLING_LINKS:
                    for node, label in ((start, shape[0]), (end, shape[2])):
                        if label:
                            self._roles.setdefault(node.key, label.lower())
            if link.type == "MENTIONS" and first in ("Document", "Chunk") and ENTITY in end.labels:
                self._roles.setdefault(start.key, first.lower())
        for link in links:
            is_part = link.type == "PART_OF" and self._roles.get(link.start) == "chunk"
            if is_part and _sole_label(self._nodes[link.end]) == "Document":
                self._roles.setdefault(link.end, "document")
        if self._is_marked and any(link.type == "HAS_ENTITY" and self.owns(link.start) for link in links):
            for node in self._nodes.values():  # LLM Graph Builder keeps its chats beside the graph
                if _sole_label(node) in ("Session", "Message"):
                    self._roles.setdefault(node.key, "other")

    def _trace(self, links: Sequence[GraphRelationship]) -> None:
        holders = {
            link.start: self._nodes[link.end]
            for link in links
            if link.type in _TO_DOCUMENT and self._roles.get(link.end) == "document"
        }
        for link in links:
            if link.type not in _TO_ENTITY and link.type != "FROM_CHUNK":
                continue
            entity, text = (link.start, link.end) if link.type == "FROM_CHUNK" else (link.end, link.start)
            if self._roles.get(text) not in ("chunk", "document"):
                continue
            node = self._nodes[text]
            said = node.properties
            if is_graphiti(node, "Episodic"):  # an episode's `source` is its kind, such as `text`
                document, chunk = str(said.get("name") or ""), str(said["uuid"])
            else:
                document = document_name(holders.get(text, node).properties)
                chunk = chunk_id(said.get("id"), said.get("text"))
            self._documents[entity].update(filter(None, [document]))
            self._chunks[entity].update(filter(None, [chunk]))


def _sole_label(node: GraphNode) -> str:
    """The one label of a node that is not marked as an entity; else nothing."""
    labels = [label for label in node.labels if not is_marker(label)]
    return labels[0] if len(labels) == 1 and ENTITY not in node.labels else ""
