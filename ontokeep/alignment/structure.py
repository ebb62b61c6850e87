"""What the hierarchies and the endpoints say of a pair, given the pairs of types that are already sure."""

from collections.abc import Iterable, Mapping
from functools import cache

from ontokeep.alignment.terms import Term
from ontokeep.model.ontology import ROOT
from ontokeep.model.taxonomy import Taxonomy


class Structure:
    """`anchors` maps types of the left schema to the same types of the right."""

    def __init__(self, left: Taxonomy, right: Taxonomy, anchors: Mapping[str, str]) -> None:
        self._sides = left, right
        self._shared = dict(anchors), {name: name for name in anchors.values()}
        self._above, self._below = cache(self._find_above), cache(self._find_below)
        self._anchors = anchors

    def _find_above(self, side: int, name: str) -> frozenset[str]:
        return self._anchored(side, self._sides[side].lineage(name) - {name})

    def _find_below(self, side: int, name: str) -> frozenset[str]:
        return self._anchored(side, self._sides[side].subtree(name) - {name})

    def _anchored(self, side: int, types: Iterable[str]) -> frozenset[str]:
        return frozenset(self._shared[side][name] for name in types if name in self._shared[side])

    def ancestors(self, one: Term, other: Term) -> float | None:
        """How far the two types lie under the same types. None when that cannot be told."""
        ours, theirs = self._above(0, one.name), self._above(1, other.name)
        return _share(ours, theirs) if ours and theirs else None

    def descendants(self, one: Term, other: Term) -> float | None:
        ours, theirs = self._below(0, one.name), self._below(1, other.name)
        return _share(ours, theirs) if ours and theirs else None

    def ends(
        self, ours: frozenset[str], theirs: frozenset[str], likely: Mapping[tuple[str, str], float]
    ) -> float | None:
        """How well two sets of end types agree: 1 for the same type, less for a subtype. None for an open end."""
        if not ours or not theirs:
            return None
        return max(max(likely.get((one, other), 0), self._kinship(one, other)) for one in ours for other in theirs)

    def _kinship(self, one: str, other: str) -> float:
        twin = self._anchors.get(one, ROOT)
        if twin == other:
            return 1
        if any(other in kin(0, one) or twin in kin(1, other) for kin in (self._above, self._below)):
            return 0.6
        return 0.3 if self._above(0, one) & self._above(1, other) else 0


def _share(ours: frozenset[str], theirs: frozenset[str]) -> float:
    return len(ours & theirs) / len(ours | theirs)
