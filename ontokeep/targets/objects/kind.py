"""What a library's objects need in order to be governed, and what the store says of them."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ontokeep.graph import Graph, outcomes
from ontokeep.model import ids
from ontokeep.model.ontology import ROOT
from ontokeep.model.records import Batch, Node
from ontokeep.readers.values import as_name, as_texts, plain

Key = TypeVar("Key")


class Named(NamedTuple):
    name: Any
    type: Any
    id: str = ""
    """The entity's. It is empty for what the store took as no entity, such as a chunk."""

    def marked(self, properties: Mapping[str, Any] | None) -> dict[str, Any]:
        return {**(properties or {}), **({"ontokeep_id": self.id} if self.id else {})}


class Governed:
    """Finds a batch's records by their names. Of namesakes that fared differently, each stays as it was given."""

    def __init__(self, graph: Graph, batch: Batch, name_keys: Sequence[str]) -> None:
        self.name_keys = name_keys
        entities = outcomes.entities_of(graph, batch.nodes)
        known = set(filter(None, entities))
        types, mentions = graph.entities.types_of(known), graph.nodes_of(known)
        # A writer finds a node by its name, so that must not change when a better spelling turns up.
        self._named = {
            entity: (_first_name(nodes), graph.taxonomy.most_specific(types[entity] or (ROOT,)))
            for entity, nodes in mentions.items()
        }
        self._nodes: dict[str, dict[tuple[str, ...], set[int | None]]] = defaultdict(lambda: defaultdict(set))
        for node, entity in zip(batch.nodes, entities, strict=True):
            self._nodes[node.name][node.types].add(entity)
        names = {key: node.name for node in batch.nodes for key in (("", node.id), (node.source, node.id))}
        self._edges: dict[tuple[str, str, str], set[outcomes.Wording | None]] = defaultdict(set)
        for edge, wording in zip(batch.edges, outcomes.wordings_of(graph, batch.edges), strict=True):
            tail, head = (names.get((edge.source, end)) or names.get(("", end), end) for end in (edge.tail, edge.head))
            self._edges[tail, edge.type.strip(), head].add(wording)

    def node(self, name: Any, type: Any) -> Named | None:
        """None if it waits."""
        by_type = self._nodes.get(as_name(name), {})
        found = by_type.get(as_texts(type, "type")) or set[int | None]().union(*by_type.values())
        if len(found) != 1:
            return Named(name, type)
        if (entity := next(iter(found))) is None:
            return None
        own, kind = self._named[entity]
        return Named(own, type if kind == ROOT else kind, f"{ids.ENTITY}{entity}")

    def edge(self, tail: Any, type: Any, head: Any, ends: tuple[Key | None, Key | None]) -> tuple[Key, Any, Key] | None:
        """`tail` and `head` are the names as given, and `ends` what became of them. None if the edge waits."""
        start, end = ends
        found = self._edges.get((as_name(tail), str(type or "").strip(), as_name(head)), set())
        if start is None or end is None or found == {None} or (start == end and tail != head):
            return None
        relation, turned = (len(found) == 1 and next(iter(found))) or ("", False)
        return (end, relation, start) if turned else (start, relation or type, end)


@dataclass(frozen=True)
class Kind:
    title: str
    classes: tuple[tuple[str, str], ...]
    """Each as the first word of its package's name, and its own name."""
    save: Callable[[Sequence[Any], Path], list[Path]]
    """Writes the objects into a folder."""
    rebuilt: Callable[[Sequence[Any], Governed], list[Any]]
    """New objects, without what waits. The given ones are never changed."""


def save_json(values: Iterable[Any], path: Path) -> list[Path]:
    path.write_text(json.dumps(list(values), default=plain), encoding="utf-8")
    return [path]


def _first_name(nodes: Mapping[int, Node]) -> str:
    return nodes[min(nodes, key=lambda record: (not nodes[record].master, record))].name
