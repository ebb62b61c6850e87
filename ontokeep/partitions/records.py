"""Nodes and edges in parts: each as its JSON, beside the columns that a run needs of all of them at once."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import attrgetter, itemgetter
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from xxhash import xxh3_128_digest

from ontokeep.model.chunking import batched
from ontokeep.model.names import is_placeholder_relation
from ontokeep.model.records import Edge, Node, content, edge_id, slot
from ontokeep.partitions import parts as parting
from ontokeep.partitions.arrays import Index, distinct
from ontokeep.partitions.columns import (
    Column,
    Columns,
    Ints,
    Mask,
    as_ints,
    coded,
    from_lines,
    ints,
    keys_of,
    lines,
    numbers,
    texts,
)
from ontokeep.partitions.parts import Part, all_ints, chosen, kept

Statement = TypeVar("Statement", Node, Edge)

ANONYMOUS, NAMED_BY_ITS_ID, HAS_VALUES, HAS_ONLY_A_DESCRIPTION, MASTER = 1, 2, 4, 8, 16
"""The bits of the column `flags`."""
_DECODERS: dict[type, msgspec.json.Decoder[Any]] = {kind: msgspec.json.Decoder(kind) for kind in (Node, Edge)}
_LABELS = msgspec.json.Decoder(tuple[str, ...])
_is_no_name = lru_cache(maxsize=4096)(is_placeholder_relation)


def pack(records: Sequence[Statement]) -> Columns:
    """All have `body`, `flags`, `slot`, the key of their `source`, and a digest of their content in two halves."""
    body, sources = lines(records), keys_of(map(attrgetter("source"), records))
    contents = body.buffers()[2].to_pybytes().split(b"\n")[:-1]
    for at, record in enumerate(records):
        if record.native_key or type(record.prose) is tuple:
            contents[at] = content(record)
    digests = np.frombuffer(b"".join(map(xxh3_128_digest, contents)), np.int64)
    own, flags, slots = (_of_nodes if isinstance(records[0], Node) else _of_edges)(records, sources)  # type: ignore[arg-type]
    flags |= ints(map(attrgetter("anonymous"), records))
    shared = {"source": sources, "flags": flags, "slot": slots}
    shared |= {"digest": digests[::2], "check": digests[1::2]}
    return {"body": body, **own, **{name: numbers(values) for name, values in shared.items()}}


def node_keys(nodes: Collection[Node]) -> Ints:
    """What the column `node_key` has for each, and the columns `tail` and `head` for an edge that names it."""
    return _within_source(keys_of(node.source for node in nodes), keys_of(node.id for node in nodes))


def _within_source(sources: Ints, ids: Ints) -> Ints:
    """One key for an id within a source, from the keys of both."""
    return sources * -0x61C8864680B583EB + ids


def _of_nodes(nodes: Sequence[Node], sources: Ints) -> tuple[Columns, Ints, Ints]:
    ids = keys_of(map(attrgetter("id"), nodes))
    flags = ints(
        [NAMED_BY_ITS_ID * (n.id == n.name) | (HAS_VALUES if n.properties or n.named_by else 0) for n in nodes]
    )
    flags |= MASTER * ints(map(attrgetter("master"), nodes))
    names = [node.name for node in nodes]
    own = {"id": numbers(ids), "node_key": numbers(_within_source(sources, ids)), "name_key": numbers(keys_of(names))}
    return (
        own | {"name": texts(names), "labels": lines([node.types for node in nodes])},
        flags,
        slot(sources, ids, is_node=True),
    )


def _of_edges(edges: Sequence[Edge], sources: Ints) -> tuple[Columns, Ints, Ints]:
    own = {end: numbers(_within_source(sources, keys_of(map(attrgetter(end), edges)))) for end in ("tail", "head")}
    named = [edge.end_names or ("", "") for edge in edges] if any(map(attrgetter("end_names"), edges)) else None
    for side, column in enumerate(("tail_name_key", "head_name_key")):
        own[column] = numbers(keys_of(map(itemgetter(side), named)) if named else np.zeros(len(edges)))
    flags = ints([HAS_ONLY_A_DESCRIPTION if (e.prose or e.properties) and _is_no_name(e.phrase) else 0 for e in edges])
    return own, flags, slot(sources, keys_of(map(edge_id, edges)), is_node=False)


def unpack(kind: type[Statement], bodies: Column) -> list[Statement]:
    return from_lines(bodies, _DECODERS[kind])


def packs(records: Sequence[Statement]) -> Iterator[Columns]:
    return map(pack, batched(records, parting.ROWS))


class Packed(Generic[Statement]):
    """Nodes, or edges. Once they are stored, they also have the column `record`, with their ids."""

    def __init__(self, kind: type[Statement], parts: Iterable[Part] = ()) -> None:
        self.kind: type[Statement] = kind
        self.parts = tuple(parts)

    @staticmethod
    def of(kind: type[Statement], records: Sequence[Statement]) -> "Packed[Statement]":
        return Packed(kind, kept(packs(records)))

    @staticmethod
    def with_ids(kind: type[Statement], records: Mapping[int, Statement]) -> "Packed[Statement]":
        return Packed.of(kind, list(records.values())).numbered(ints(records))

    def __len__(self) -> int:
        return sum(part.size for part in self.parts)

    def __iter__(self) -> Iterator[Statement]:
        return (record for part in self.parts for record in unpack(self.kind, part["body"]))

    def __add__(self, other: "Packed[Statement]") -> "Packed[Statement]":
        return Packed(self.kind, self.parts + other.parts) if other.parts else self

    def numbered(self, ids: Ints) -> "Packed[Statement]":
        rows = parting.with_ranges(self.parts)
        return Packed(self.kind, (part | Part(part.size, {"record": numbers(ids[own])}) for part, own in rows))

    def changed(self, change: Callable[[Statement], Statement]) -> "Packed[Statement]":
        """A part in which `change` makes no new record is not written again."""
        spill, parts = parting.Spill(), []
        for part in self.parts:
            old = unpack(self.kind, part["body"])
            new = list(map(change, old))
            parts.append(part if new == old else part | spill.keep(pack(new)))
        return Packed(self.kind, parts)

    def only(self, wanted: Mask) -> "Packed[Statement]":
        return self if wanted.all() else Packed(self.kind, kept(chosen(self.parts, np.flatnonzero(wanted))))

    def ints(self, name: str) -> Ints:
        return all_ints(self.parts, name)

    def flagged(self, flag: int) -> Mask:
        return np.asarray(self.ints("flags") & flag != 0)

    @cached_property
    def labels(self) -> tuple[Ints, list[tuple[str, ...]]]:
        """A number for the types of each node, and the types that the numbers stand for."""
        codes, found = coded([part["labels"] for part in self.parts])
        return codes, from_lines(found, _LABELS)

    @cached_property
    def index(self) -> Index:
        """Of the records' ids."""
        return Index(self.ints("record"))

    def has(self, records: Iterable[int]) -> set[int]:
        """Those of the ids that are here."""
        asked = ints(records)
        return set(asked[self.index.places(asked) >= 0].tolist())

    def items(self) -> Iterator[tuple[int, Statement]]:
        for part in self.parts:
            yield from zip(as_ints(part["record"]).tolist(), unpack(self.kind, part["body"]), strict=True)

    def among(self, records: Collection[int]) -> dict[int, Statement]:
        """Those of these records that are here, in the order that they have here."""
        places = self.index.places(ints(records)) if records else ints(())
        return self._at(distinct(places[places >= 0]))

    def where(self, wanted: Mask) -> dict[int, Statement]:
        return self._at(np.flatnonzero(wanted))

    def _at(self, places: Ints) -> dict[int, Statement]:
        found: dict[int, Statement] = {}
        for rows in chosen(self.parts, places, "record", "body"):
            found.update(zip(as_ints(rows["record"]).tolist(), unpack(self.kind, rows["body"]), strict=True))
        return found
