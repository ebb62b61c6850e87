"""Estimates a pattern's rows from how many entities and facts the store has, taking each to be spread evenly."""

from collections.abc import Mapping
from typing import NamedTuple

from ontokeep.query.catalog import Catalog, Names

KEPT_BY_A_FILTER = 0.25
_LONGEST_PATH = 15
"""An unbounded path is taken to be no longer."""
MOST = 1e18


class Counts(NamedTuple):
    types: Mapping[str, int]
    """The entities of each type itself."""
    relations: Mapping[str, int]
    """The facts that hold."""


class Tally:
    """It is told a query's parts in order."""

    def __init__(self, catalog: Catalog, counts: Counts) -> None:
        self.rows, self.cost = 1.0, 0.0
        self._catalog, self._counts = catalog, counts
        self._sizes: dict[str, float] = {}

    def node(self, name: str, types: Names, *, named: bool = False) -> None:
        """A node that is `named` stands for one entity. A hop that reaches the node must follow at once."""
        if name not in self._sizes:
            size = self._sizes[name] = self._size(types)
            self.rows = min(self.rows * (min(size, 1) if named else size), MOST)

    def hop(self, tail: str, relations: Names, head: str, *, both_ways: bool = False, most: int | None = 1) -> None:
        facts = sum(count for name, count in self._counts.relations.items() if relations is None or name in relations)
        tails = max(self._sizes[tail], self._size(self._catalog.ends(None, relations, backwards=True)), 1)
        heads = max(self._sizes[head], self._size(self._catalog.ends(None, relations)), 1)
        degree = facts / tails * (1 + both_ways)
        paths = sum(degree**length for length in range(1, min(most or _LONGEST_PATH, _LONGEST_PATH) + 1))
        self.scale(paths / heads)

    def scale(self, factor: float) -> None:
        self.rows = min(self.rows * factor, MOST)
        self.cost += self.rows

    def cap(self, rows: float) -> None:
        self.rows = min(self.rows, rows)

    def _size(self, types: Names) -> float:
        kinds = None if types is None else {below for name in types for below in self._catalog.taxonomy.subtree(name)}
        return sum(count for name, count in self._counts.types.items() if kinds is None or name in kinds)
