"""Chooses the declared relation that a description states. In doubt it chooses none."""

import math
from collections.abc import Sequence
from functools import cache
from operator import mul
from typing import NamedTuple

from ontokeep.model.embedding import Embedder
from ontokeep.model.ontology import Relation
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.relations.evidence import Clauses, Evidence, content_words
from ontokeep.relations.likeness import Likeness
from ontokeep.relations.sentences import Sentence

WEIGHTS = Evidence(4.4, 0.9, 2.5, 0.7)
NONE_OF_THEM = 3.3
"""The score to beat. It and the weights are what `benchmarks/relations.py` prints."""
SURE = 0.6
_MOST_ALIASES = 3


class Described(NamedTuple):
    """An edge that has no type."""

    sentence: Sentence
    keywords: str
    types: tuple[Types, Types]


class Option(NamedTuple):
    relation: str
    turned: bool
    cue: str
    """The word that speaks most for it, unless that is a name."""
    evidence: Evidence


class Chooser:
    def __init__(self, relations: Sequence[Relation], taxonomy: Taxonomy, embedder: Embedder | None) -> None:
        self._relations, self._taxonomy, self._likeness = relations, taxonomy, Likeness(embedder)
        self._fitting: dict[tuple[Types, Types], list[tuple[Relation, bool]]] = {}

    def options(self, edges: Sequence[Described]) -> list[list[Option]]:
        """For each edge, the relations and directions that fit its ends and have something in their favour."""
        fitting = [self._fits(*edge.types) for edge in edges]
        clauses = [Clauses(edge.sentence, content_words(edge.keywords)[:8], self._likeness) for edge in edges]
        names = {name for own in self._fitting.values() for one, _ in own for name in _names(one)}
        kinds = [[_kinds(*end) for end in zip(edge.sentence.names, edge.types, strict=True)] for edge in edges]
        said = [
            word for at, own in enumerate(fitting) if own for w in (clauses[at].vocabulary, *kinds[at]) for word in w
        ]
        self._likeness.learn([*said, *(word for name in names for word in content_words(name))])
        return [
            [found for one, turned in own if (found := _best(clauses[at], one, turned, kinds[at][not turned]))]
            for at, own in enumerate(fitting)
        ]

    def _fits(self, tail: Types, head: Types) -> list[tuple[Relation, bool]]:
        if (tail, head) not in self._fitting:
            self._fitting[tail, head] = [
                (relation, turned)
                for relation in self._relations
                for turned, ends in ((False, (tail, head)), (True, (head, tail)))
                if self._taxonomy.fits(relation, *ends)
                and not (turned and relation.symmetric and self._taxonomy.fits(relation, tail, head))
            ]
        return self._fitting[tail, head]


def _names(relation: Relation) -> list[str]:
    return [*filter(None, [relation.name, relation.label]), *relation.aliases[:_MOST_ALIASES]]


def _best(clauses: Clauses, relation: Relation, turned: bool, kinds: Sequence[str]) -> Option | None:
    """By the name of the relation that the description comes nearest to."""
    found = [clauses.weigh(name, relation.symmetric, int(not turned), kinds) for name in _names(relation)]
    best = max(filter(None, found), default=None)
    return best and Option(relation.name, turned, best[1], best[0])


def _kinds(name: str, types: Types) -> list[str]:
    return [*(word for one in types for word in content_words(one)), *["country"] * (name.casefold() in _countries())]


@cache
def _countries() -> frozenset[str]:
    from babel import Locale

    return frozenset(name.casefold() for code, name in Locale("en").territories.items() if code.isalpha())


def choice(
    options: Sequence[Option], weights: Sequence[float] = WEIGHTS, none_of_them: float = NONE_OF_THEM
) -> tuple[Option, float] | None:
    """The best option and its probability, if it is sure enough against all the others and against none at all."""
    odds = [math.exp(sum(map(mul, weights, option.evidence)) - none_of_them) for option in options]
    best = max(range(len(odds)), key=odds.__getitem__, default=None)
    if best is None or (probability := odds[best] / (1 + sum(odds))) < SURE:
        return None
    return options[best], probability
