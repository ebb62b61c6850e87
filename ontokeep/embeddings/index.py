"""Finds the nearest of many vectors, by comparing them all. They are kept as bytes in a cache."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from ontokeep.model.errors import InputError
from ontokeep.model.hashing import key_of

Vector = NDArray[np.float32]
Rows = NDArray[np.int16]

SHARD = 1 << 16
"""How many consecutive ids share a shard. A change writes only its own shard again."""
_STORED, _ONE = "<i2", 1 << 14
"""Vectors are kept as whole numbers, which NumPy turns into floats many times faster than half-precision floats."""
_ROWS_AT_ONCE = 256
_FORMAT_1 = b"IHNs"
"""A store of format 1 holds Faiss graphs: this mark, the number of dimensions, the links, and last the vectors."""
_REMOVED = -1


class SwappingCache(Protocol):
    def get(self, keys: Collection[int]) -> Mapping[int, bytes]: ...

    def swap(self, key: int, old: bytes | None, new: Mapping[int, bytes], unwanted: Collection[int]) -> bool: ...


class _Head(msgspec.Struct):
    shards: dict[int, int] = {}
    """The key of each shard's bytes. Bytes never change under their key."""
    bookmark: bytes = b""


def _rounded(vectors: Vector) -> Rows:
    return np.asarray(np.rint(vectors * _ONE), _STORED)


class _Shard:
    """A row for each vector. One that is removed keeps its row, unlisted, until the shard is saved."""

    def __init__(self, vectors: Rows, numbers: list[int], digests: list[int]) -> None:
        self._added, self._numbers, self._digests = [vectors], numbers, digests
        self.places = {number: place for place, number in enumerate(numbers) if number != _REMOVED}

    @classmethod
    def decoded(cls, stored: bytes) -> "_Shard":
        data, numbers, digests = msgspec.msgpack.decode(stored, type=tuple[memoryview, list[int], list[int]])
        try:
            if data[:4] == _FORMAT_1:
                size = 2 * len(numbers) * int.from_bytes(data[4:8], "little")
                data = _rounded(np.frombuffer(data[-size:], "<f2").astype(np.float32)).data
            return cls(np.frombuffer(data, _STORED).reshape(len(numbers), -1), numbers, digests)
        except ValueError:
            raise InputError("the store is damaged (its index cannot be read)", remedy="Restore a backup.") from None

    @property
    def _vectors(self) -> Rows:
        if len(self._added) > 1:
            self._added = [np.concatenate(self._added)]
        return self._added[0]

    def encoded(self) -> bytes:
        return msgspec.msgpack.encode((self._vectors.tobytes(), self._numbers, self._digests))

    def digest(self, number: int) -> int | None:
        return self._digests[self.places[number]] if number in self.places else None

    def add(self, digests: Mapping[int, int], vectors: Vector) -> None:
        self._added.append(_rounded(vectors))
        self.places.update({number: place for place, number in enumerate(digests, len(self._numbers))})
        self._numbers += digests
        self._digests += digests.values()

    def remove(self, number: int) -> None:
        self._numbers[self.places.pop(number)] = _REMOVED

    def tidied(self) -> "_Shard":
        places = list(self.places.values())
        return _Shard(self._vectors[places], list(self.places), [self._digests[place] for place in places])

    def nearest(self, vector: Vector, count: int) -> list[tuple[int, float]]:
        blocks = (self._vectors[at : at + _ROWS_AT_ONCE] for at in range(0, len(self._numbers), _ROWS_AT_ONCE))
        scores = np.concatenate([block.astype(np.float32) @ vector for block in blocks]) / _ONE
        enough = min(count + len(self._numbers) - len(self.places), len(scores))
        best = np.flatnonzero(scores >= np.partition(scores, -enough)[-enough])
        return [(self._numbers[place], float(scores[place])) for place in best if self._numbers[place] != _REMOVED]


class VectorIndex:
    """Unit vectors by id, each with a digest of its text. Call `open` before each use, from one thread at a time."""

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
        return shard.digest(number) if shard else None

    def __len__(self) -> int:
        return sum(len(shard.places) for shard in self._shards.values())

    def put(self, digests: Mapping[int, int], vectors: Vector) -> None:
        """One vector for each id, in their order."""
        self.remove(digests)
        rows: dict[int, dict[int, int]] = defaultdict(dict)
        for row, number in enumerate(digests):
            rows[number // SHARD][number] = row
        for home, own in rows.items():
            self._changed.add(home)
            if home not in self._shards:
                self._shards[home] = _Shard(_rounded(vectors[:0]), [], [])
            self._shards[home].add({number: digests[number] for number in own}, vectors[list(own.values())])

    def remove(self, numbers: Collection[int]) -> None:
        for number in numbers:
            if self.digest(number) is not None:
                self._changed.add(number // SHARD)
                self._shards[number // SHARD].remove(number)

    def save(self, bookmark: bytes) -> bool:
        """False if someone else has saved or purged the index since `open`. Theirs stands."""
        self._shards = {n: one.tidied() if n in self._changed else one for n, one in self._shards.items() if one.places}
        self._changed &= self._shards.keys()
        keys = {n: secrets.randbits(63) if n in self._changed else self._keys[n] for n in self._shards}
        head = msgspec.msgpack.encode(_Head(keys, bookmark))
        new = {keys[n]: self._shards[n].encoded() for n in self._changed} | {self._key: head}
        if saved := self._cache.swap(self._key, self._stored, new, set(self._keys.values()) - set(keys.values())):
            self._stored, self._keys, self._changed = head, keys, set()
        return saved

    def nearest(self, vector: Vector, count: int) -> list[tuple[int, float]]:
        """Ids with their cosine similarity, the nearest first."""
        found = [pair for shard in self._shards.values() for pair in shard.nearest(vector, count)]
        return sorted(found, key=lambda pair: (-pair[1], pair[0]))[:count]

    def _read(self, key: int) -> _Shard | None:
        stored = self._cache.get([key]).get(key)
        return _Shard.decoded(stored) if stored else None
