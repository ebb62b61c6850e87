"""Chooses the few pairs of names that are worth comparing, within the batch and in the store."""

import heapq
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontokeep.resolution import keys
from ontokeep.resolution.keys import COMMON
from ontokeep.resolution.names import Name

Ints = NDArray[np.int64]

_BEST = 8
"""How many partners a name keeps of those that share only words with it."""
_LEAST_SHARE = 0.3
_LEAST_LIKENESS = 0.75
_CHUNK = 5_000


class _Postings:
    """Pairs of a key and the number of a name, in the order of the names."""

    def __init__(self) -> None:
        self._keys = array("q")
        self._ends = array("q", [0])

    def add(self, found: list[int]) -> None:
        self._keys.fromlist(found)
        self._ends.append(len(self._keys))

    def of(self, number: int) -> "array[int]":
        return self._keys[self._ends[number] : self._ends[number + 1]]

    def all(self) -> Sequence[int]:
        return self._keys

    def columns(self) -> tuple[Ints, Ints]:
        return np.array(self._keys, np.int64), np.repeat(np.arange(len(self._ends) - 1), np.diff(self._ends))


class NameTable:
    """The distinct names of a run, numbered, with their keys."""

    def __init__(self) -> None:
        self.names: list[Name] = []
        self._numbers: dict[Name, int] = {}
        self._filed, self._sought, self._sounds, self._words = _Postings(), _Postings(), _Postings(), _Postings()

    def number(self, name: Name) -> int:
        number = self._numbers.setdefault(name, len(self.names))
        if number == len(self.names):
            self.names.append(name)
            shared = keys.shared_keys(name)
            self._filed.add(shared + keys.acronym_keys(name))
            self._sought.add(shared + keys.probes(name))
            self._sounds.add([keys.sound_key(name)])
            self._words.add([*map(keys.word_key, keys.filed_words(name))])
        return number

    def close(self) -> None:
        """Frees what only numbering needs."""
        del self._numbers

    def keys_of(self, number: int) -> Sequence[int]:
        """The keys to file the name under."""
        return self._filed.of(number) + self._sounds.of(number) + self._words.of(number)

    def sought(self) -> set[int]:
        return {*self._sought.all(), *self._sounds.all(), *self._words.all()}

    def in_store(self, blocks: Mapping[int, list[int]]) -> set[int]:
        """The stored entities that are worth loading, given the blocks of the keys sought."""
        entities = {entity for key in self._sought.all() for entity in blocks.get(key, ())}
        entities.update(e for key in self._sounds.all() if len(block := blocks.get(key, ())) <= _BEST for e in block)
        for number in range(len(self.names)):
            shares: dict[int, float] = defaultdict(float)
            found = [blocks.get(key, ()) for key in self._words.of(number)]
            for block in found:
                if 0 < len(block) < COMMON:
                    for entity in block:
                        shares[entity] += 1 / len(block)
            entities.update(heapq.nlargest(_BEST, shares, key=lambda entity: (shares[entity], -entity)))
        return entities

    def word_counts(self, wanted: Iterable[int]) -> Counter[str]:
        """For the words of the wanted names, how many distinct cores hold each."""
        words = {word for number in wanted for word in counted_words(self.names[number])}
        distinct = {name.core: name for name in self.names if name.codes or not words.isdisjoint(name.words)}
        return Counter(word for name in distinct.values() for word in words.intersection(counted_words(name)))

    def pairs(self, fresh: int) -> list[tuple[int, int]]:
        """Pairs of numbers, the lower first and always among the first `fresh`."""
        size = len(self.names)
        found = [np.zeros(0, np.int64)]
        for left, right, _ in _join(self._sought.columns(), self._filed.columns(), 4 * COMMON):
            found.append(_coded(left, right, size))
        cores = np.array([name.core for name in self.names], object)
        sounds = self._sounds.columns()
        for left, right, _ in _join(sounds, sounds, COMMON):
            found.append(_alike(left[left < right], right[left < right], cores))
        for order in (_sorted_by(cores.tolist()), _sorted_by([core[::-1] for core in cores])):
            found.append(_alike(order[:-1], order[1:], cores))
        found.append(self._beginnings(cores))
        found += self._sharing_words()
        left, right = np.divmod(np.unique(np.concatenate(found)), size)
        wanted = (left < fresh) & (left != right)
        return list(zip(left[wanted].tolist(), right[wanted].tolist(), strict=True))

    def _beginnings(self, cores: NDArray[np.object_]) -> Ints:
        """Single words and the next few that begin with them: `Calif` and `California`."""
        singles = sorted((n for n, name in enumerate(self.names) if len(name.words) == 1), key=cores.__getitem__)
        texts, pairs = cores[singles].tolist(), list[tuple[int, int]]()
        for step in (1, 2, 3):
            begun = compress(count(), map(str.startswith, texts[step:], texts))
            pairs += [(singles[at], singles[at + step]) for at in begun if len(texts[at]) > 2]
        left, right = np.array(pairs, np.int64).reshape(-1, 2).T
        return _coded(left, right, len(cores))

    def _sharing_words(self) -> Iterator[Ints]:
        size = len(self.names)
        words, owners = self._words.columns()
        _, inverse, counts = np.unique(words, return_inverse=True, return_counts=True)
        weights = np.log1p(COMMON / np.minimum(counts[inverse], COMMON))
        totals = np.bincount(owners, weights, size)
        for left, right, posting in _join((words, owners), (words, owners), COMMON):
            other = left != right
            codes, pair = np.unique(left[other] * size + right[other], return_inverse=True)
            shared = np.bincount(pair, weights[posting[other]])
            left, right = np.divmod(codes, size)
            order = np.lexsort((-shared / np.sqrt(totals[right]), left))
            left, right, shared = left[order], right[order], shared[order]
            rank = np.arange(len(left)) - np.searchsorted(left, left)
            enough = shared >= _LEAST_SHARE * np.minimum(np.minimum(totals[left], totals[right]), 10)
            yield _coded(left[enough & (rank < _BEST)], right[enough & (rank < _BEST)], size)


def counted_words(name: Name) -> tuple[str, ...]:
    return (*name.words, *map(keys.code_stem, name.codes)) if name.codes else name.words


def _join(sought: tuple[Ints, Ints], filed: tuple[Ints, Ints], limit: int) -> Iterator[tuple[Ints, Ints, Ints]]:
    """For a chunk of seekers at a time: each seeker, a name filed under its key, and the posting that found it."""
    order = np.argsort(filed[0], kind="stable")
    filed_keys, filed_names = filed[0][order], filed[1][order]
    sought_keys, seekers = sought
    edges = [*np.searchsorted(seekers, np.arange(0, seekers.max(initial=0) + 1, _CHUNK)).tolist(), len(seekers)]
    for start, end in pairwise(edges):
        first = np.searchsorted(filed_keys, sought_keys[start:end])
        sizes = np.searchsorted(filed_keys, sought_keys[start:end], "right") - first
        sizes[sizes >= limit] = 0
        posting = np.repeat(np.arange(start, end), sizes)
        within = np.arange(len(posting)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        yield seekers[posting], filed_names[np.repeat(first, sizes) + within], posting


def _sorted_by(texts: list[str]) -> Ints:
    return np.array(sorted(range(len(texts)), key=texts.__getitem__), np.int64)


def _alike(left: Ints, right: Ints, cores: NDArray[np.object_]) -> Ints:
    """Those of the pairs that are a slip of the pen apart, or are written in different scripts."""
    if not len(left):
        return left
    ones, others = cores[left].tolist(), cores[right].tolist()
    likeness = process.cpdist(ones, others, scorer=OSA.normalized_similarity, workers=-1 if len(ones) > _CHUNK else 1)
    scripts = np.fromiter(map(str.isascii, ones), bool) != np.fromiter(map(str.isascii, others), bool)
    wanted = (likeness > _LEAST_LIKENESS) | scripts
    return _coded(left[wanted], right[wanted], len(cores))


def _coded(left: Ints, right: Ints, size: int) -> Ints:
    return np.asarray(np.minimum(left, right) * size + np.maximum(left, right), np.int64)
