"""The candidate parents as arrays, so that a new type is weighed against all of them at once."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ontokeep.model.ontology import ROOT
from ontokeep.model.taxonomy import Taxonomy

Scores = NDArray[np.float64]
"""One number for each type of a tree."""


class Tree:
    """A taxonomy with its types numbered, the root first."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.names = [ROOT, *sorted(taxonomy.types.keys() - {ROOT})]
        self.index = {name: at for at, name in enumerate(self.names)}
        self._child, self._parent = self._links(taxonomy.parents(name) for name in self.names)
        self._below, self._above = self._links(taxonomy.lineage(name) for name in self.names)
        self.children = self.sum_of_children(np.ones(len(self.names)))
        self.size = self.sum_of_subtree(np.ones(len(self.names)))

    def _links(self, targets: Iterable[Iterable[str]]) -> NDArray[np.intp]:
        pairs = [(at, self.index[name]) for at, own in enumerate(targets) for name in sorted(own) if name in self.index]
        return np.array(pairs, np.intp).reshape(-1, 2).T

    def _summed(self, places: NDArray[np.intp], values: Scores) -> Scores:
        return np.bincount(places, values, len(self.names)).astype(np.float64)

    def marks(self, names: Iterable[str]) -> Scores:
        marked = np.zeros(len(self.names))
        marked[[self.index[name] for name in names if name in self.index]] = 1
        return marked

    def sum_of_children(self, scores: Scores) -> Scores:
        return self._summed(self._parent, scores[self._child])

    def mean_of_children(self, scores: Scores) -> Scores:
        return self.sum_of_children(scores) / np.maximum(self.children, 1)

    def best_of_children(self, scores: Scores) -> Scores:
        best = np.zeros(len(self.names))
        np.maximum.at(best, self._parent, scores[self._child])
        return best

    def sum_of_subtree(self, scores: Scores) -> Scores:
        return self._summed(self._above, scores[self._below])

    def best_of_lineage(self, scores: Scores) -> Scores:
        best = np.zeros(len(self.names))
        np.maximum.at(best, self._below, scores[self._above])
        return best


class WordIndex:
    """Which types use each word, in their names or their descriptions."""

    def __init__(self, texts: Sequence[Iterable[str]]) -> None:
        self._count = len(texts)
        self._users: dict[str, list[int]] = {}
        for at, text in enumerate(texts):
            for word in dict.fromkeys(text):
                self._users.setdefault(word, []).append(at)
        self._totals = np.maximum(self.shared(self._users), 1e-9)

    def rarity(self, word: str) -> float:
        return float(np.log1p(self._count / (1 + len(self._users.get(word, ())))))

    def users(self, *words: str) -> Scores:
        marked = np.zeros(self._count)
        marked[list(chain.from_iterable(self._users.get(word, ()) for word in words))] = 1
        return marked

    def shared(self, words: Iterable[str]) -> Scores:
        """The summed rarity of the words that each type has too."""
        shared = np.zeros(self._count)
        for word in dict.fromkeys(words):
            shared[self._users.get(word, [])] += self.rarity(word)
        return shared

    def share_of_theirs(self, words: Iterable[str]) -> Scores:
        return self.shared(words) / self._totals

    def share_of_ours(self, words: Sequence[str]) -> Scores:
        return self.shared(words) / max(sum(map(self.rarity, dict.fromkeys(words))), 1e-9)
