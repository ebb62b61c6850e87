"""Follows facts outward from a question's entities. A path is as good as the words of the question that it explains."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ontokeep.graph import Graph
from ontokeep.model.claims import Fact
from ontokeep.model.stored import Entity
from ontokeep.query.prompt.relevance import stems
from ontokeep.query.search.cues import Cue, Cues
from ontokeep.query.search.names import Seed
from ontokeep.timeline import holds_at

End = Literal["subject", "object"]

_BEAM, _ROUNDS_AT_A_HUB = 64, 4
_MOST_ASKED, _MOST_UNASKED = 200, 25
"""How many facts are read at each end of an entity: of a relation that the question calls for, and of the rest."""
_HOP, _DETOUR, _DOUBT, _VALUE, _TEXT = 0.05, 0.3, 0.1, 0.02, 0.7
_LONGEST_TEXT = 1000
_ENDS: tuple[End, ...] = ("subject", "object")


@dataclass(frozen=True, slots=True)
class Path:
    seed: Seed
    entities: tuple[int, ...]
    facts: tuple[Fact, ...] = ()
    used: frozenset[int] = frozenset()
    """The words that it explains."""
    score: float = 0
    detours: int = 0
    """Its hops that no word calls for."""
    asked: bool = True
    """Its last fact explains a word."""


class Walk:
    def __init__(self, graph: Graph, cues: Cues, loose: Mapping[int, Sequence[str]], at: str) -> None:
        """`loose` has the stems of the words that are no name and no cue. They are sought in values and texts."""
        self._graph, self._cues, self._loose, self._at = graph, cues, loose, at
        self.rows: dict[int, Entity] = {}
        self.values: dict[int, list[Fact]] = {}
        self.crowded: set[tuple[int, str | None]] = set()
        """An entity, and the relation of which it has more facts than were read; None for those not asked for."""
        self.late = False
        self._named: dict[int, frozenset[int]] = {}
        self._texts: dict[int, str] = {}
        self._near: Mapping[int, float] = {}

    def paths(self, seeds: Sequence[Seed], near: Mapping[int, float], hops: int, deadline: float) -> list[Path]:
        """Every path that was tried, the best first. One gains by reaching an entity that is `near` in meaning."""
        self._near = near
        self._named = {seed.entity.id: seed.places for seed in seeds if seed.places}
        self._meet({seed.entity.id for seed in seeds})
        level = [self._start(seed) for seed in seeds]
        found: list[Path] = []
        for depth in range(hops + 1):
            found += level
            found += (self._with_value(path, fact) for path in level for fact in self.values[path.entities[-1]])
            frontier = sorted(level, key=_rank)[:_BEAM]
            if depth == hops or not frontier or self._is_late(deadline):
                break
            level = self._next(frontier, deadline)
        return sorted(found, key=_rank)

    def _is_late(self, deadline: float) -> bool:
        self.late = time.monotonic() > deadline
        return self.late

    def _start(self, seed: Seed) -> Path:
        start = Path(seed, (seed.entity.id,), used=seed.places, score=seed.score - (seed.how != "name"))
        return self._explaining(start, self._type_cues(seed.entity))

    def _next(self, frontier: list[Path], deadline: float) -> list[Path]:
        edges = self._edges(frontier, deadline)
        self._meet({end for facts in edges.values() for fact in facts.values() for end in (fact.subject, fact.object)})
        if self._loose and not frontier[0].facts:
            for one in self._graph.fact_details([fact for facts in edges.values() for fact in facts.values()]):
                self._texts[one.fact.id] = " ".join([*one.descriptions, *map(str, one.properties.values())])
        best: dict[tuple[int, int, frozenset[int]], Path] = {}
        for path in frontier:
            here = path.entities[-1]
            for fact in edges[here].values():
                there = fact.object if fact.subject == here else fact.subject
                if there not in path.entities or (there == here and not path.facts):
                    step = self._with_edge(path, fact, there)
                    # Who else is at a hub says nothing, unless the question asks.
                    if step.asked or not path.facts or (here, None) not in self.crowded:
                        best.setdefault((fact.id, there, step.used), step)
        return list(best.values())

    def _edges(self, frontier: list[Path], deadline: float) -> dict[int, dict[int, Fact]]:
        edges: dict[int, dict[int, Fact]] = defaultdict(dict)
        entities = {path.entities[-1] for path in frontier}

        def read(end: End, own: Collection[int], only: str | None, other_than: Collection[str] = ()) -> set[int]:
            """Returns those that have more."""
            most = _MOST_ASKED if only else _MOST_UNASKED
            found = self._graph.facts.around(end, own, self._at, most + 1, only=only, other_than=other_than)
            for entity, facts in found.items():
                edges[entity].update({fact.id: fact for fact in facts[:most] if holds_at(fact, self._at)})
            full = {entity for entity, facts in found.items() if len(facts) > most}
            self.crowded.update((entity, only) for entity in full)
            return full

        for name, cue in self._cues.relations.items():
            wanting = {path.entities[-1] for path in frontier if cue.spent(path.used)}
            for end in () if self._is_late(deadline) else _ENDS:
                read(end, self._fitting(wanting, name, end), name)
        for end in _ENDS:
            for hub in read(end, entities, None) & {path.seed.entity.id for path in frontier if not path.facts}:
                for _ in range(_ROUNDS_AT_A_HUB):  # its commonest relation must not hide the others
                    seen = {fact.predicate for fact in edges[hub].values() if getattr(fact, end) == hub}
                    if self._is_late(deadline) or not read(end, [hub], None, seen):
                        break
        pairs = {pair for one in entities for other in self._named for pair in ((one, other), (other, one))}
        for fact in self._graph.facts.between(pairs if len(set(self._named.values())) > 1 else ()):
            for entity in {fact.subject, fact.object} & entities if holds_at(fact, self._at) else ():
                edges[entity][fact.id] = fact
        return edges

    def _fitting(self, entities: set[int], name: str, end: End) -> set[int]:
        """A hub is not searched for a relation that its type cannot have."""
        taxonomy = self._graph.taxonomy
        relation = taxonomy.relations[name]

        def fits(entity: int) -> bool:
            ends = (self.rows[entity].types, ())
            return relation.symmetric or taxonomy.fits(relation, *(ends if end == "subject" else ends[::-1]))

        return set(filter(fits, entities))

    def _meet(self, entities: set[int]) -> None:
        new = entities - self.rows.keys()
        self.rows |= self._graph.entities.get(new)
        rivals: dict[tuple[int, str], list[Fact]] = defaultdict(list)
        for fact in self._graph.facts.between([(entity, 0) for entity in new]):
            if holds_at(fact, self._at):
                rivals[fact.subject, fact.predicate].append(fact)
        self.values |= {entity: [] for entity in new}
        for (entity, name), facts in rivals.items():
            choice = self._graph.choice(self.rows[entity], name) if len(facts) > 1 else None
            self.values[entity] += [fact for fact in facts if fact.value == choice] or facts

    def _with_edge(self, path: Path, fact: Fact, there: int) -> Path:
        cue, row = self._cues.relations.get(fact.predicate), self.rows[there]
        step = replace(path, entities=(*path.entities, there), facts=(*path.facts, fact), score=path.score - _HOP)
        step = self._explaining(step, [*filter(None, [cue]), *self._type_cues(row)])
        step = self._explaining(step, self._text_cues(f"{row.name} {self._texts.get(fact.id, '')}"))
        if not (other := self._named.get(there, frozenset())) <= step.used:
            step = replace(step, used=step.used | other, score=step.score + 1)
        step = replace(step, score=step.score + self._near.get(there, 0))
        if step.used == path.used:
            return replace(step, score=step.score - _DETOUR, detours=step.detours + 1, asked=there in self._near)
        relation = self._graph.taxonomy.relations.get(fact.predicate)
        against = cue and relation and not relation.symmetric and cue.backwards == (there == fact.object)
        doubts = bool(against) + bool(cue and self._is_out_of_turn(path, cue))
        return replace(step, score=step.score - _DOUBT * doubts, asked=True)

    def _is_out_of_turn(self, path: Path, cue: Cue) -> bool:
        """Relations are said outward from a name: "Ann's wife's brother", and "the brother of the wife of Ann"."""
        if not path.seed.places:
            return False
        name, spent = min(path.seed.places), cue.spent(path.used)
        earlier = {p for other in self._cues.relations.values() if other != cue for p in other.words() & path.used}
        return any(name < new < old or old < new < name for new in spent for old in earlier)

    def _with_value(self, path: Path, fact: Fact) -> Path:
        cues = [*filter(None, [self._cues.properties.get(fact.predicate)]), *self._text_cues(fact.value)]
        step = self._explaining(replace(path, facts=(*path.facts, fact), score=path.score - _VALUE), cues)
        return replace(step, asked=step.used != path.used)

    def _type_cues(self, row: Entity) -> list[Cue]:
        is_a = self._graph.taxonomy.is_a
        return [cue for name, cue in self._cues.types.items() if any(is_a(own, name) for own in row.types)]

    def _text_cues(self, text: str) -> Iterator[Cue]:
        held = set(stems(text[:_LONGEST_TEXT])) if self._loose else set()
        return (Cue(_TEXT, ((place,),)) for place, own in self._loose.items() if held.issuperset(own))

    @staticmethod
    def _explaining(path: Path, cues: Iterable[Cue]) -> Path:
        for cue in cues:
            if spent := cue.spent(path.used):
                path = replace(path, used=path.used | spent, score=path.score + cue.score * len(spent))
        return path


def _rank(path: Path) -> tuple[float, list[int], int]:
    return -round(path.score, 6), [fact.id for fact in path.facts], path.entities[0]
