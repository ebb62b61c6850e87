"""The validator of mappings: together with both schemas, they must make no cycle and break no disjointness."""

from collections import defaultdict
from collections.abc import Iterable

from ontokeep.model.mappings import BROADER, SAME, Predicate
from ontokeep.model.ontology import ROOT, Ontology

_Type = tuple[int, str]
"""A side, and a type's name there."""


class Coherence:
    """The two hierarchies, joined by the mappings that it has taken so far."""

    def __init__(self, left: Ontology, right: Ontology) -> None:
        self._up: dict[_Type, list[_Type]] = defaultdict(list)
        self._down: dict[_Type, list[_Type]] = defaultdict(list)
        self._disjoint: dict[_Type, set[_Type]] = defaultdict(set)
        for side, ontology in enumerate((left, right)):
            for one in ontology.types:
                for parent in one.parents:
                    if parent != ROOT:
                        self._link((side, one.name), (side, parent))
                for other in one.disjoint_with:
                    self._disjoint[side, one.name].add((side, other))
                    self._disjoint[side, other].add((side, one.name))

    def fault(self, subject: str, predicate: Predicate, target: str) -> str:
        """Why the mapping cannot join the others; empty when it can."""
        for child, parent in _links(subject, predicate, target):
            above = _reached([parent], self._up)
            # Two types may be equal already, but neither may lie strictly under the other.
            if child in above and (predicate != SAME or parent not in _reached([child], self._up)):
                return f"{parent[1]} already lies under {child[1]}, so this would make a cycle"
            if excluded := {other: name for name in sorted(above) for other in self._disjoint.get(name, ())}:
                under = _reached([child], self._down)
                if clashes := (_reached(under, self._up) & excluded.keys()) - self._held(under, excluded):
                    return f"{min(clashes)[1]} is declared disjoint with {excluded[min(clashes)][1]}"
        return ""

    def _held(self, under: set[_Type], excluded: dict[_Type, _Type]) -> set[_Type]:
        """The clashes that were there before, and so are no fault of the mapping."""
        lineages = [_reached([name], self._up) for name in under]
        return {
            name for name, other in excluded.items() if all(other in lineage for lineage in lineages if name in lineage)
        }

    def take(self, subject: str, predicate: Predicate, target: str) -> str:
        """Adds the mapping, unless it has a fault. Returns the fault."""
        if not (fault := self.fault(subject, predicate, target)):
            for child, parent in _links(subject, predicate, target):
                self._link(child, parent)
        return fault

    def _link(self, child: _Type, parent: _Type) -> None:
        self._up[child].append(parent)
        self._down[parent].append(child)


def _links(subject: str, predicate: Predicate, target: str) -> list[tuple[_Type, _Type]]:
    """The (child, parent) links that a mapping stands for."""
    up, down = ((0, subject), (1, target)), ((1, target), (0, subject))
    return [up, down] if predicate == SAME else [up] if predicate == BROADER else [down]


def _reached(starts: Iterable[_Type], links: dict[_Type, list[_Type]]) -> set[_Type]:
    seen = set(starts)
    waiting = list(seen)
    while waiting:
        for name in links.get(waiting.pop(), ()):
            if name not in seen:
                seen.add(name)
                waiting.append(name)
    return seen
