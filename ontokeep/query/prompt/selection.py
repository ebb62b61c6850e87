"""Ranks the parts of an ontology by how much a prompt needs them."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from ontokeep.model.names import words
from ontokeep.model.ontology import ROOT, Owner
from ontokeep.query.catalog import Catalog
from ontokeep.query.prompt.relevance import Question, Relevance


class SchemaPart(NamedTuple):
    """A type, one pair of a relation's endpoints, or a property of either."""

    kind: Literal["type", "hop", "type-property", "relation-property"]
    owner: str
    detail: tuple[str, ...] = ()
    """A hop's two ends, or a property's name."""


Scores = dict[SchemaPart, float]

_LEAST_SEED = 0.45
"""The share of the best type's score that makes another type a subject of the question."""
_MOST_SEEDS, _LONGEST_BRIDGE = 8, 3
_MOST_UNNAMED_PROPERTIES, _MOST_UNNAMED_HOPS = 20, 12
"""A type with more than these shows only those that the question names."""


class Selector:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.hops = [
            SchemaPart("hop", relation.name, pair)
            for relation in catalog.relations.values()
            for pair in relation.endpoints or [(ROOT, ROOT)]
        ]
        self._touching: dict[str, list[SchemaPart]] = defaultdict(list)
        for hop in self.hops:
            for end in dict.fromkeys(hop.detail):
                self._touching[end].append(hop)

    def everything(self, counts: Mapping[str, int]) -> list[SchemaPart]:
        """The whole ontology. The fullest and best connected types come first, each with its relations."""
        types = sorted(self.catalog.types, key=lambda t: (-counts.get(t, 0), -len(self._touching.get(t, ())), t))
        rank = {name: at for at, name in enumerate(types)} | {ROOT: 0}
        order: dict[SchemaPart, float] = {SchemaPart("type", name): rank[name] for name in types}
        crowd = Counter[int]()
        for hop in self.hops:
            last = max(rank[end] for end in hop.detail)
            crowd[last] += 1
            order[hop] = last + crowd[last] / 2
        first_use = {part.owner: place for part, place in sorted(order.items(), key=lambda found: -found[1])}
        for owner in self._owners():
            for at, part in enumerate(self._properties(owner)):
                order[part] = first_use.get(owner.name, 0) + (0.2 if _identifies(part) else 3 + at / 2)
        return sorted(order, key=order.__getitem__)

    def needed(self, text: str) -> list[SchemaPart]:
        """The types that a question speaks of, what joins them, and what lies next to them. Empty if it names none."""
        question, catalog = Question(text), self.catalog
        owned = {part: own for o in self._owners() for part, own in zip(self._properties(o), o.properties, strict=True)}
        owners = [*catalog.taxonomy.types.values(), *catalog.relations.values()]
        found = (
            score for rivals in (owners, list(owned.values())) for score in self._relevance.scores(rivals, question)
        )
        types = {name: next(found) for name in catalog.taxonomy.types}
        relations = {name: next(found) for name in catalog.relations}
        properties = {part: next(found) for part in owned}
        for part, score in properties.items():
            if part.kind == "relation-property":
                relations[part.owner] = max(relations[part.owner], 0.8 * score**2)
        seeds = self._seeds(types, relations, properties)
        scores: Scores = {SchemaPart("type", name): 1 + score for name, score in seeds.items()}
        self._add_hops(scores, seeds, relations)
        self._add_properties(scores, properties)
        return sorted(scores, key=lambda part: (-scores[part], part))

    def _seeds(
        self, types: Mapping[str, float], relations: Mapping[str, float], properties: Scores
    ) -> dict[str, float]:
        """The types that the question is about, the surest at 1."""
        named = {name: score**2 for name, score in types.items()}
        sharers = Counter(part.detail for part in properties)
        clues: dict[str, list[float]] = defaultdict(list)
        for part, score in properties.items():
            if score and part.kind == "type-property":
                clues[part.owner].append(0.7 * score**2 / sharers[part.detail] ** 0.5)
        for hop in self.hops:
            for end, other in (hop.detail, hop.detail[::-1]) if relations[hop.owner] else ():
                clues[end].append(relations[hop.owner] ** 2 * (0.4 + 0.4 * named.get(other, 0)))
        totals = {
            name: named.get(name, 0) + sum(clue / 2**at for at, clue in enumerate(sorted(clues[name])[::-1][:3]))
            for name in sorted(self.catalog.types - {ROOT})
        }
        best = max(totals.values(), default=0)
        chosen = [
            name for name, total in totals.items() if total and (total >= _LEAST_SEED * best or named.get(name) == 1)
        ]
        return {name: totals[name] / best for name in sorted(chosen, key=lambda name: -totals[name])[:_MOST_SEEDS]}

    def _add_hops(self, scores: Scores, seeds: Mapping[str, float], relations: Mapping[str, float]) -> None:
        def raise_to(part: SchemaPart, score: float) -> None:
            scores[part] = max(scores.get(part, 0), score)

        lineage = self.catalog.taxonomy.lineage
        near = {above: score for name, score in reversed(list(seeds.items())) for above in lineage(name)}
        for name, score in seeds.items():
            around = self._around(name)
            crowded = len(around) > _MOST_UNNAMED_HOPS
            for hop in around:
                tail, head = hop.detail
                joins = (
                    0 if ROOT in hop.detail or (crowded and tail == head) else min(near.get(tail, 0), near.get(head, 0))
                )
                if joins or relations[hop.owner] or not crowded:
                    raise_to(hop, score * (0.45 + relations[hop.owner] ** 2) + (0.4 if crowded else 0.7) * joins)
        names = list(seeds)
        for at, name in enumerate(names[1:], 1):
            for hop in self._bridge(name, names[:at]):
                raise_to(hop, 0.4 + 0.8 * seeds[name])
        for hop, score in list(scores.items()):
            for end in hop.detail:
                raise_to(SchemaPart("type", end), score)
        scores.pop(SchemaPart("type", ROOT), None)

    def _add_properties(self, scores: Scores, properties: Scores) -> None:
        """A type's properties include those of its ancestors."""
        shown: dict[tuple[str, str], float] = defaultdict(float)
        for part, score in scores.items():
            if part.kind == "hop":
                shown["relation-property", part.owner] = max(shown["relation-property", part.owner], score)
            for above in self.catalog.taxonomy.lineage(part.owner) if part.kind == "type" else ():
                shown["type-property", above] = max(shown["type-property", above], score)
        widths = Counter((part.kind, part.owner) for part in properties)
        best: dict[tuple[str, str], float] = defaultdict(float)
        for part, named in properties.items():
            best[part.kind, part.owner] = max(best[part.kind, part.owner], named)
        for part, named in properties.items():
            owner = part.kind, part.owner
            score = shown.get(owner, 0)
            narrow = widths[owner] <= _MOST_UNNAMED_PROPERTIES
            if score and named and (narrow or named >= 0.6 * max(best[owner], score < 1)):
                scores[part] = score * (0.5 + 0.5 * named)
            elif score and _identifies(part):
                scores[part] = 0.8 * score
            elif score >= 1 and narrow:
                scores[part] = 0.3 * score

    def _around(self, name: str) -> list[SchemaPart]:
        """The hops that a type has itself or inherits."""
        return [hop for above in sorted(self.catalog.taxonomy.lineage(name)) for hop in self._touching.get(above, ())]

    def _bridge(self, start: str, goals: list[str]) -> list[SchemaPart]:
        """The shortest way from one type to any of the others."""
        reached = {above for goal in goals for above in self.catalog.taxonomy.lineage(goal)} - {ROOT}
        seen, waiting = {start, ROOT}, deque[tuple[str, list[SchemaPart]]]([(start, [])])
        while waiting:
            name, way = waiting.popleft()
            if way and name in reached:
                return way
            for hop in self._around(name) if len(way) < _LONGEST_BRIDGE else ():
                for end in hop.detail:
                    if end not in seen and ROOT not in hop.detail and not self.catalog.taxonomy.is_a(name, end):
                        seen.add(end)
                        waiting.append((end, [*way, hop]))
        return []

    def _owners(self) -> Iterator[Owner]:
        yield from self.catalog.ontology.types
        yield from self.catalog.relations.values()

    def _properties(self, owner: Owner) -> list[SchemaPart]:
        of_type = self.catalog.taxonomy.types.get(owner.name) is owner
        return [
            SchemaPart("type-property" if of_type else "relation-property", owner.name, (own.name,))
            for own in owner.properties
        ]

    @cached_property
    def _relevance(self) -> Relevance:
        return Relevance(element for owner in self._owners() for element in (owner, *owner.properties))


def _identifies(part: SchemaPart) -> bool:
    """Whether a property tells people which entity it is, as an answer needs even when the question does not ask."""
    found = [word.casefold() for word in words(part.detail[0])]
    return found in (["id"], ["label"], ["title"]) or (len(found) <= 2 and found[-1:] == ["name"])
