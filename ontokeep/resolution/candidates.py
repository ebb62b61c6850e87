"""Chooses the few pairs of names that are worth comparing, within the batch and in the store."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count, pairwise

import numpy as np
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontokeep.partitions.arrays import distinct, searched, spans, starts
from ontokeep.partitions.columns import Column, Ints, as_ints, as_values, ints, numbers
from ontokeep.resolution.keys import COMMON
from ontokeep.resolution.name_table import NameTable

_BEST = 8
"""How many partners a name keeps of those that share only words with it."""
_LEAST_SHARE = 0.3
_LEAST_LIKENESS = 0.75
_CHUNK = 5_000
_PAIRS_AT_ONCE = 100_000


def in_store(blocks: Mapping[int, list[int]], sought: Sequence[int], sound: int, words: Sequence[int]) -> set[int]:
    """The stored entities that are worth loading for a name, given the blocks of its keys."""
    entities = {entity for key in sought for entity in blocks.get(key, ())}
    if len(block := blocks.get(sound, ())) <= _BEST:
        entities.update(block)
    shares: dict[int, float] = defaultdict(float)
    for block in (blocks.get(key, ()) for key in words):
        if 0 < len(block) < COMMON:
            for entity in block:
                shares[entity] += 1 / len(block)
    return entities.union(heapq.nlargest(_BEST, shares, key=lambda entity: (shares[entity], -entity)))


def name_pairs(table: NameTable, fresh: int) -> Ints:
    """Rows of two numbers, the lower first and always among the first `fresh`."""
    size, cores = len(table), _Cores(table.column("core"))
    found = [_coded(a, b, size) for a, b, _ in _join(table.postings("sought"), table.postings("filed"), 4 * COMMON)]
    sounds = as_ints(table.column("sound")), np.arange(size)
    found += (cores.alike(left[left < right], right[left < right]) for left, right, _ in _join(sounds, sounds, COMMON))
    forwards, backwards = (as_ints(pc.sort_indices(own)) for own in (cores.texts, pc.utf8_reverse(cores.texts)))
    found += (cores.alike(order[:-1], order[1:]) for order in (forwards, backwards))
    found += cores.beginnings(forwards[as_ints(table.column("length"))[forwards] == 1])
    found += _sharing_words(*table.postings("words"), size)
    pairs = np.stack(np.divmod(distinct(np.concatenate([ints(()), *found])), size), axis=1)
    return np.asarray(pairs[pairs[:, 0] < fresh])


class _Cores:
    def __init__(self, texts: Column) -> None:
        self.texts = texts
        self._is_ascii = as_ints(pc.string_is_ascii(texts))

    def alike(self, left: Ints, right: Ints) -> Ints:
        """Those of the pairs that are a slip of the pen apart, or are written in different scripts."""
        wanted = self._is_ascii[left] != self._is_ascii[right]
        for start in range(0, len(left), _PAIRS_AT_ONCE):
            own = slice(start, start + _PAIRS_AT_ONCE)
            likeness = process.cpdist(self._of(left[own]), self._of(right[own]), scorer=OSA.normalized_similarity)
            wanted[own] |= likeness > _LEAST_LIKENESS
        return _coded(left[wanted], right[wanted], len(self.texts))

    def beginnings(self, singles: Ints) -> Iterator[Ints]:
        """Of single words in their order, each and the next few that begin with it: `Calif` and `California`."""
        for start in range(0, len(singles), _PAIRS_AT_ONCE):
            own = singles[start : start + _PAIRS_AT_ONCE + 3]
            texts = self._of(own)
            for step in (1, 2, 3):
                begun = compress(count(), map(str.startswith, texts[step:], texts))
                places = ints(at for at in begun if len(texts[at]) > 2)
                yield _coded(own[places], own[places + step], len(self.texts))

    def _of(self, names: Ints) -> list[str]:
        return as_values(self.texts.take(numbers(names)))


def _sharing_words(words: Ints, owners: Ints, size: int) -> Iterator[Ints]:
    _, inverse, counts = np.unique(words, return_inverse=True, return_counts=True)
    weights = np.log1p(COMMON / np.minimum(counts[inverse], COMMON))
    totals = np.bincount(owners, weights, size)
    for left, right, posting in _join((words, owners), (words, owners), COMMON):
        codes, pair = np.unique(left * size + right, return_inverse=True)
        shared = np.bincount(pair, weights[posting])
        left, right = np.divmod(codes, size)
        order = np.lexsort((-shared / np.sqrt(totals[right]), left))
        left, right, shared = left[order], right[order], shared[order]
        rank = np.arange(len(left)) - np.searchsorted(left, left)
        enough = shared >= _LEAST_SHARE * np.minimum(np.minimum(totals[left], totals[right]), 10)
        yield _coded(left[enough & (rank < _BEST)], right[enough & (rank < _BEST)], size)


def _join(sought: tuple[Ints, Ints], filed: tuple[Ints, Ints], limit: int) -> Iterator[tuple[Ints, Ints, Ints]]:
    """In chunks: each seeker, another name that is filed under its key, and the posting that found it."""
    if not len(filed[0]):
        return
    order = np.argsort(filed[0])
    filed_names, firsts = filed[1][order], np.flatnonzero(starts(filed[0][order]))
    filed_keys, counts = filed[0][order[firsts]], np.diff(firsts, append=len(order))
    sought_keys, seekers = sought
    found = np.minimum(searched(filed_keys, sought_keys), len(filed_keys) - 1)
    edges = [*np.searchsorted(seekers, np.arange(0, seekers.max(initial=0) + 1, _CHUNK)).tolist(), len(seekers)]
    for start, end in pairwise(edges):
        own = found[start:end]
        sizes = np.where((filed_keys[own] == sought_keys[start:end]) & (counts[own] < limit), counts[own], 0)
        posting, right = np.repeat(np.arange(start, end), sizes), filed_names[spans(firsts[own], sizes)]
        other = seekers[posting] != right
        yield seekers[posting[other]], right[other], posting[other]


def _coded(left: Ints, right: Ints, size: int) -> Ints:
    return np.asarray(np.minimum(left, right) * size + np.maximum(left, right), np.int64)
