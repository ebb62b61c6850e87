"""What a library's objects need in order to be governed, and what the store says of them."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from ontokeep.graph import Graph, outcomes
from ontokeep.model import ids
from ontokeep.model.records import Batch, Node
from ontokeep.readers.values import as_name, as_texts, plain
from ontokeep.targets.elements import is_empty

Key = TypeVar("Key")


class Named(NamedTuple):
    name: Any
    type: Any
    id: str = ""
    """The entity's. It is empty for what the store took as no entity, such as a chunk."""
    held: frozenset[str] = frozenset()
    """The properties whose values wait."""

    def marked(self, *said: Mapping[str, Any] | None) -> dict[str, Any]:
        """The properties of the rows that merged. The first value that is not blank stays. Descriptions are joined."""
        rows = [{name: value for name, value in (row or {}).items() if name not in self.held} for row in said]
        values = [pair for row in reversed(rows) for pair in row.items()]
        found = dict(values) | {name: value for name, value in values if not is_empty(value)}
        if texts := [row["description"] for row in rows if isinstance(row.get("description"), str)]:
            found["description"] = "\n".join(dict.fromkeys(line for text in texts for line in text.split("\n")))
        return found | ({"ontokeep_id": self.id} if self.id else {})


class Governed:
    """Finds a batch's records by their names, and namesakes by their ids."""

    def __init__(
        self,
        graph: Graph,
        batch: Batch,
        name_keys: Sequence[str],
        ways: Sequence[Callable[[Any], Any]],
        *,
        only_names_wait: bool,
    ) -> None:
        """`batch` is as it was read, with the records that were then held out.

        A stored record has lost the erased names in one of the `ways`. What is given back loses them in the first.
        """
        blanked, *others = ways or [lambda one: one]
        self.name_keys, self.blanked = name_keys, blanked
        as_stored = [replace(one, prose=blanked(one.prose), properties=blanked(one.properties)) for one in batch.nodes]
        records = outcomes.stored_ids(graph, as_stored)
        entities = outcomes.entities_of(graph, records)
        held = outcomes.held_values(graph, records, only_names_wait=only_names_wait)
        known = set(filter(None, entities))
        self._types, self._taxonomy = graph.entities.types_of(known), graph.taxonomy
        # A writer finds a node by its name, so that must not change when a better spelling turns up.
        self._names = {entity: _first_name(nodes) for entity, nodes in graph.nodes_of(known).items()}
        self._nodes: dict[str, list[tuple[Node, int | None, frozenset[str]]]] = defaultdict(list)
        for node, entity, own in zip(batch.nodes, entities, held, strict=True):
            self._nodes[node.name].append((node, entity, own))
        names = {key: node.name for node in batch.nodes for key in (("", node.id), (node.source, node.id))}
        wordings = [
            outcomes.wordings_of(
                graph,
                [replace(e, type=way(e.type), prose=way(e.prose), properties=way(e.properties)) for e in batch.edges],
            )
            for way in (blanked, *others)
        ]
        self._edges: dict[tuple[str, str, str], set[outcomes.Wording | None]] = defaultdict(set)
        for edge, *found in zip(batch.edges, *wordings, strict=True):
            tail, head = (names.get((edge.source, end)) or names.get(("", end), end) for end in (edge.tail, edge.head))
            self._edges[tail, edge.type.strip(), head].add(next(filter(None, found), None))

    def node(self, name: Any, type: Any, key: Any = None) -> Named | None:
        """None if it waits. Namesakes that neither their types nor their `key` tell apart stay as they were given."""
        found, types = self._nodes.get(as_name(name), []), as_texts(type, "type")
        found = [one for one in found if one[0].types == types] or found
        found = [one for one in found if as_name(key) in (one[0].id, one[0].native_key or None)] or found
        entities, held = {entity for _, entity, _ in found}, frozenset[str]().union(*(own for *_, own in found))
        if not as_name(name) or entities == {None}:
            return None
        if len(entities) != 1 or (entity := entities.pop()) is None:
            return Named(name, type, held=held)
        own = self._types[entity]
        governed = (
            type if not own else list(own) if isinstance(type, list | tuple) else self._taxonomy.most_specific(own)
        )
        return Named(self._names[entity], governed, f"{ids.ENTITY}{entity}", held)

    def edge(self, tail: Any, type: Any, head: Any, ends: tuple[Key | None, Key | None]) -> tuple[Key, Any, Key] | None:
        """`tail` and `head` are the names as given, and `ends` what became of them. None if the edge waits."""
        start, end = ends
        found = self._edges.get((as_name(tail), str(type or "").strip(), as_name(head)), set())
        if start is None or end is None or found == {None} or (start == end and tail != head):
            return None
        relation, turned = (len(found) == 1 and next(iter(found))) or ("", False)
        return (end, relation, start) if turned else (start, relation or self.blanked(type), end)


@dataclass(frozen=True)
class Kind:
    title: str
    classes: tuple[tuple[str, str], ...]
    """Each as the first word of its package's name, and its own name."""
    save: Callable[[Sequence[Any], Path], list[Path]]
    """Writes the objects into a folder."""
    rebuilt: Callable[[Sequence[Any], Governed], list[Any]]
    """New objects, without what waits. The given ones are never changed."""
    is_empty: Callable[[Any], bool] = lambda _: False
    """Whether an object has no nodes and no edges, as when an extractor finds nothing in a text."""


def save_json(values: Iterable[Any], path: Path) -> list[Path]:
    path.write_text(json.dumps(list(values), default=plain), encoding="utf-8")
    return [path]


def _first_name(nodes: Mapping[int, Node]) -> str:
    return nodes[min(nodes, key=lambda record: (not nodes[record].master, record))].name
