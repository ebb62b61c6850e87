"""Finds the nearest of many vectors, in HNSW graphs that are kept as bytes in a cache."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Protocol, cast

import msgspec
import numpy as np
from numpy.typing import NDArray
from usearch.index import Index, Matches

from ontokeep.model.hashing import key_of

Vector = NDArray[np.float32]

SHARD = 1 << 16
"""How many consecutive ids share a graph. A change writes only its own shard again."""
_LINKS, _EFFORT_TO_ADD, _EFFORT_TO_FIND = 32, 128, 512


class SwappingCache(Protocol):
    def get(self, keys: Collection[int]) -> Mapping[int, bytes]: ...

    def swap(self, key: int, old: bytes | None, new: Mapping[int, bytes], unwanted: Collection[int]) -> bool: ...


class _Head(msgspec.Struct):
    shards: dict[int, int] = {}
    """The key of each shard's bytes. Bytes never change under their key."""
    bookmark: bytes = b""


class _Shard(msgspec.Struct):
    digests: dict[int, int]
    graph: Index


class VectorIndex:
    """Vectors by id, each with a digest of its text. Call `open` before each use, and from one thread at a time."""

    def __init__(self, cache: SwappingCache, name: str) -> None:
        self._cache, self._key = cache, key_of(f"index\0{name}")
        self._stored: bytes | None = None
        self._keys: dict[int, int] = {}
        self._shards: dict[int, _Shard] = {}
        self._changed: set[int] = set()

    def open(self) -> bytes:
        """Catches up with the cache. Returns the bookmark that was saved with the vectors; none if any are gone."""
        self._stored = self._cache.get([self._key]).get(self._key)
        head = msgspec.msgpack.decode(self._stored, type=_Head) if self._stored else _Head()
        known = {self._keys[n]: shard for n, shard in self._shards.items() if n not in self._changed}
        self._keys, self._shards, self._changed = head.shards, {}, set()
        for number, key in head.shards.items():
            if (shard := known.get(key) or self._read(key)) is None:
                self.clear()
                return b""
            self._shards[number] = shard
        return head.bookmark

    def clear(self) -> None:
        self._shards, self._changed = {}, set()

    def digest(self, number: int) -> int | None:
        shard = self._shards.get(number // SHARD)
        return shard.digests.get(number) if shard else None

    def __len__(self) -> int:
        return sum(len(shard.digests) for shard in self._shards.values())

    def put(self, digests: Mapping[int, int], vectors: Vector) -> None:
        """One vector for each id, in their order."""
        self.remove(digests)
        rows: dict[int, dict[int, int]] = defaultdict(dict)
        for row, number in enumerate(digests):
            rows[number // SHARD][number] = row
        for home, own in rows.items():
            self._changed.add(home)
            shard = self._shards[home] = self._shards.get(home) or _Shard({}, _graph(vectors.shape[1]))
            # With one thread, the same vectors always make the same graph.
            shard.graph.add(np.fromiter(own, np.uint64), vectors[list(own.values())], threads=1)
            shard.digests.update({number: digests[number] for number in own})

    def remove(self, numbers: Collection[int]) -> None:
        for number in numbers:
            if self.digest(number) is not None:
                self._changed.add(number // SHARD)
                shard = self._shards[number // SHARD]
                shard.graph.remove(number)
                del shard.digests[number]

    def save(self, bookmark: bytes) -> bool:
        """False if someone else has saved or purged the index since `open`. Theirs stands."""
        keys = {n: secrets.randbits(63) if n in self._changed else self._keys[n] for n in self._shards}
        head = msgspec.msgpack.encode(_Head(keys, bookmark))
        shards = {keys[n]: (self._shards[n].digests, self._shards[n].graph.save()) for n in self._changed}
        new = {key: msgspec.msgpack.encode(shard) for key, shard in shards.items()} | {self._key: head}
        if saved := self._cache.swap(self._key, self._stored, new, set(self._keys.values()) - set(keys.values())):
            self._stored, self._keys, self._changed = head, keys, set()
        return saved

    def nearest(self, vector: Vector, count: int) -> list[tuple[int, float]]:
        """Ids with their cosine similarity, the nearest first."""
        graphs = (shard.graph for shard in self._shards.values() if shard.digests)
        found = [pair for graph in graphs for pair in cast(Matches, graph.search(vector, count)).to_list()]
        return [(number, 1 - distance) for number, distance in sorted(found, key=lambda pair: pair[::-1])[:count]]

    def _read(self, key: int) -> _Shard | None:
        if (stored := self._cache.get([key]).get(key)) is None:
            return None
        digests, saved = msgspec.msgpack.decode(stored, type=tuple[dict[int, int], bytearray])
        graph = _graph(0)
        graph.load(saved)
        graph.expansion_add, graph.expansion_search = _EFFORT_TO_ADD, _EFFORT_TO_FIND
        return _Shard(digests, graph)


def _graph(dimensions: int) -> Index:
    efforts = {"expansion_add": _EFFORT_TO_ADD, "expansion_search": _EFFORT_TO_FIND}
    return Index(ndim=dimensions, metric="cos", dtype="f16", connectivity=_LINKS, **efforts)  # type: ignore[arg-type]
