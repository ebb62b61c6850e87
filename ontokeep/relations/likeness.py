"""How alike two words or phrases are in meaning."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from rapidfuzz.distance import Prefix

from ontokeep.model.embedding import Embedder
from ontokeep.model.verbs import lemma

_UNRELATED, _ONE_STEM, _SHORTEST_STEM = 0.3, 0.9, 5


class Likeness:
    """Words are embedded, and not sentences, so the cost follows the vocabulary and not the number of edges."""

    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder
        self._vectors: dict[str, Any] = {}
        self.of = lru_cache(maxsize=200_000)(self._of)

    def learn(self, texts: Iterable[str]) -> None:
        new = sorted(set(texts) - self._vectors.keys())
        if new and self._embedder and (vectors := self._embedder.embed(new)) is not None:
            self._vectors.update(zip(new, vectors, strict=True))

    def cosine(self, one: str, other: str) -> float:
        """0 for a text that was not learnt, as when there is no model."""
        return float(self._vectors[one] @ self._vectors[other]) if {one, other} <= self._vectors.keys() else 0.0

    def _of(self, one: str, other: str) -> float:
        """From 0 for unrelated words to 1 for forms of one word."""
        if lemma(one) == lemma(other):
            return 1.0
        stem = Prefix.similarity(one, other)
        if stem >= max(_SHORTEST_STEM, min(len(one), len(other)) - 2):
            return _ONE_STEM
        return max(0.0, (self.cosine(one, other) - _UNRELATED) / (1 - _UNRELATED))
