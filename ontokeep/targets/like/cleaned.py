"""The graph as retrieval tools keep one: things with unique titles, and one undirected tie for each pair of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

import msgspec

from ontokeep.graph import Graph
from ontokeep.graph.waiting import waiting_in
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.records import Edge, Node
from ontokeep.readers.files import InputFile
from ontokeep.readers.values import as_name
from ontokeep.timeline import holds_at

Row = dict[str, Any]


class LikeReport(msgspec.Struct, kw_only=True):
    tool: str
    files: list[str]
    entities: int
    relationships: int
    left_out: dict[str, int]
    """How many edges the layout has no place for, by cause."""
    stale: dict[str, str]
    """The tool's derived files that no longer agree with the graph, each with the reason."""

    def to_json(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)


class Moved(NamedTuple):
    """A line of the map from old ids to new. The new ones are empty for what the store does not hold."""

    kind: str
    old_id: str
    new_id: str
    ontokeep_id: str


@dataclass
class _Part:
    records: list[Any] = field(default_factory=list)
    old: list[Row] = field(default_factory=list)
    """The input's rows that became this. The first lends it its id, and the fields that the store does not keep."""

    def descriptions(self) -> list[str]:
        return list(dict.fromkeys(text for record in self.records for text in record.descriptions))

    def chunks(self) -> list[str]:
        return sorted({chunk for record in self.records for chunk in record.chunks})

    def values(self, name: str) -> list[Any]:
        """As the records gave them, since a property may be waiting."""
        return [record.properties[name] for record in self.records if name in (record.properties or {})]


@dataclass(kw_only=True)
class Thing(_Part):
    key: str
    """An entity's id, or a waiting record's."""
    name: str
    type: str
    """Empty when it has none."""
    title: str = ""
    degree: int = 0


@dataclass(kw_only=True)
class Tie(_Part):
    source: Thing
    target: Thing
    keys: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)

    def weight(self) -> float:
        """Both tools add up the weights of the edges that they merge."""
        weights = [value for value in self.values("weight") if isinstance(value, int | float)]
        return float(sum(weights) + len(self.records) - len(weights))

    def description(self, joint: str) -> str:
        return joint.join(self.descriptions() or self.relations)


class Cleaned:
    """Entities and current facts, with the nodes and edges that wait."""

    def __init__(self, graph: Graph, now: str) -> None:
        self.things: dict[str, Thing] = {}
        self.ties: dict[frozenset[str], Tie] = {}
        self.left_out: Counter[str] = Counter()
        self._by_title: dict[str, Thing] = {}
        for details in graph.every_entity():
            self._add_thing(
                details.id, details.entity.name, details.type if details.entity.types else "", details.records
            )
        waiting = waiting_in(graph)
        same: dict[tuple[str, str], str] = {}
        joined: dict[str, str] = {}
        for key, node in waiting.nodes.items():
            # One id within one source is one thing, and the tools cannot hold its title twice.
            first = joined[key] = same.setdefault((node.source, node.id), key)
            if first == key:
                self._add_thing(key, node.name, next(iter(node.types), ""), [node])
            else:
                self.things[first].records.append(node)
        for link in graph.every_link():
            if holds_at(link.fact, now):
                self._add_tie(link.id, *link.ends, link.fact.predicate, link.records)
            else:
                self.left_out["it does not hold now"] += 1
        for key, edge in waiting.edges.items():
            tail, head = (joined.get(end, end) for end in waiting.ends[key])
            self._add_tie(key, tail, head, edge.type, [edge])
        self.left_out["an end is missing or ambiguous"] += waiting.undrawn

    def adopt(self, file: InputFile, nodes: Sequence[tuple[str, Row]], edges: Iterable[tuple[str, str, Row]]) -> None:
        """Match the input's rows, given with their titles, and give each thing a title of its own."""
        by_id: dict[str, list[tuple[bool, Thing]]] = defaultdict(list)
        for thing in self.things.values():
            for node in thing.records:
                by_id[node.id].append((not node.source.endswith(file.path.name), thing))
        self._by_title = {title: min(found, key=lambda one: one[0])[1] for title, found in by_id.items()}
        titles: dict[str, str] = {}
        # A row that already has the entity's name comes first, so that the tool's other files still find it.
        for title, row in sorted(nodes, key=lambda one: as_name(one[0]) != getattr(self.thing(one[0]), "name", "")):
            if found := self.thing(title):
                found.old.append(row)
                titles.setdefault(found.key, title)
        if not titles:
            raise InputError("the store holds none of its entities", file=file.path, remedy="Ingest it first.")
        for source, target, row in edges:
            for title in (source, target):
                if found := self.thing(title):
                    titles.setdefault(found.key, title)
            if tie := self.tie(source, target):
                tie.old.append(row)
        taken = set(titles.values())
        for thing in self.things.values():
            spare = (f"{thing.name} ({number})" if number > 1 else thing.name for number in count(1))
            thing.title = titles.get(thing.key) or next(title for title in spare if title not in taken)
            taken.add(thing.title)

    def thing(self, old_title: str) -> Thing | None:
        return self._by_title.get(as_name(old_title))

    def tie(self, old_source: str, old_target: str) -> Tie | None:
        source, target = self.thing(old_source), self.thing(old_target)
        return self.ties.get(frozenset((source.key, target.key))) if source and target else None

    def report(self, tool: str, files: Iterable[object], stale: dict[str, str]) -> LikeReport:
        return LikeReport(
            tool=tool,
            files=list(map(str, files)),
            entities=len(self.things),
            relationships=len(self.ties),
            left_out=dict(+self.left_out),
            stale=stale,
        )

    def _add_thing(self, key: str, name: str, kind: str, nodes: list[Node]) -> None:
        self.things[key] = Thing(nodes, key=key, name=name, type=kind)

    def _add_tie(self, key: str, tail: str, head: str, relation: str, edges: list[Edge]) -> None:
        if tail == head:
            self.left_out["both ends are one entity"] += len(edges)
            return
        pair = frozenset((tail, head))
        if pair not in self.ties:
            self.ties[pair] = Tie(source=self.things[tail], target=self.things[head])
            for end in pair:
                self.things[end].degree += 1
        tie = self.ties[pair]
        tie.records += edges
        tie.keys.append(key)
        if relation not in ("", RELATED_TO, *tie.relations):
            tie.relations.append(relation)
