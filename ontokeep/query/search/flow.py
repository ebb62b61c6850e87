"""Ranks paths as personalised PageRank would, with more weight for those that explain the question's words."""

from collections import defaultdict
from collections.abc import Sequence

from ontokeep.query.search.walk import Path
from ontokeep.query.search.words import Word

_A_WORD, _COMMON_NOUN, _GUESS = 2.0, 0.1, 0.3


def by_flow(paths: Sequence[Path], words: Sequence[Word]) -> list[Path]:
    """Weight starts at the question's names, most at rare proper ones. Each entity shares it among its facts."""
    facts_at: dict[int, set[int]] = defaultdict(set)
    for path in paths:
        for entity, fact in zip(path.entities, path.facts, strict=False):
            facts_at[entity].add(fact.id)

    def weight(path: Path) -> float:
        seed = path.seed
        is_proper = any(not words[place].text[0].islower() for place in seed.places if place)
        flow = (1 if is_proper else _COMMON_NOUN) * (1 if seed.how == "name" else _GUESS * seed.score)
        flow /= sum(spelling.count for spelling in seed.entity.spellings)
        for entity in path.entities[:-2]:
            flow /= len(facts_at[entity])
        return flow * _A_WORD ** len(path.used - seed.places)

    return sorted(paths, key=lambda path: -weight(path))
