"""Look-ups and groupings over columns of numbers."""

import numpy as np

from ontokeep.partitions.columns import Ints, Mask


class Index:
    """Finds the places of many keys at once. Of equal keys it finds the first."""

    def __init__(self, keys: Ints) -> None:
        self._order = None if (keys[1:] >= keys[:-1]).all() else np.argsort(keys, kind="stable")
        self._keys = keys if self._order is None else keys[self._order]

    def places(self, keys: Ints) -> Ints:
        """-1 for a key that is not there."""
        if not len(self._keys):
            return np.full(len(keys), -1)
        at = np.minimum(searched(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[at] == keys, at if self._order is None else self._order[at], -1)


def searched(ordered: Ints, keys: Ints, *, after: bool = False) -> Ints:
    """`searchsorted` with the keys sorted first: 60 ms, not 300, for a million random keys."""
    order, found = np.argsort(keys), np.empty(len(keys), np.int64)
    found[order] = np.searchsorted(ordered, keys[order], "right" if after else "left")
    return found


def picked(values: Ints, places: Ints) -> Ints:
    """The value at each place, and 0 where the place is -1."""
    return np.where(places >= 0, values[places], 0) if len(values) else np.zeros(len(places), np.int64)


def distinct(keys: Ints) -> Ints:
    """`np.unique` without its hashing: 15 ms, not 900, for a million random keys in NumPy 2.4."""
    ordered = np.sort(keys)
    return ordered[starts(ordered)]


def starts(ordered: Ints) -> Mask:
    """Whether each key differs from the one before it."""
    return np.concatenate((np.ones(min(len(ordered), 1), bool), ordered[1:] != ordered[:-1]))


def are_among(keys: Ints, others: Ints) -> Mask:
    return Index(np.sort(others)).places(keys) >= 0


def recur(keys: Ints) -> Mask:
    """Whether each key is there more than once."""
    ordered = np.sort(keys)
    return are_among(keys, ordered[~starts(ordered)])


def spans(firsts: Ints, sizes: Ints) -> Ints:
    """The numbers of the ranges, one range after another."""
    return np.asarray(np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum()))


def components(size: int, left: Ints, right: Ints) -> Ints:
    """For each of `size` things, the lowest thing that a chain of the pairs joins it to."""
    roots = np.arange(size)  # SciPy's own takes longer to import than this takes to run
    while len(left):
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(above := roots[roots], roots):
            roots = above
        apart = roots[left] != roots[right]
        left, right = roots[left[apart]], roots[right[apart]]
    return roots


def in_order(groups: Ints) -> Ints:
    """A stable `argsort` of small numbers, by sorting them with their places: 10 ms, not 40 to 110, for a million."""
    return np.asarray(np.sort(groups * len(groups) + np.arange(len(groups))) % max(len(groups), 1))


def members_of(groups: Ints, count: int) -> list[Ints]:
    """For each group from 0 up to `count`, the places that have it, in order."""
    return np.split(in_order(groups), np.cumsum(np.bincount(groups, minlength=count))[:-1])


def in_parts(groups: Ints, size: int) -> Ints:
    """A part's number for each row. The groups, which are small numbers, stay whole and in order."""
    counts = np.bincount(groups)
    used, numbers = counts > 0, np.zeros(len(counts), np.int64)
    numbers[used] = np.cumsum(starts((np.cumsum(counts) - counts)[used] // size)) - 1
    return numbers[groups]
