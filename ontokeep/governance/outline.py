"""The part of a taxonomy that a language model is shown, and the way back from the names that it answers with."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model import names
from ontokeep.model.embedding import Embedder
from ontokeep.model.ontology import ROOT
from ontokeep.model.taxonomy import Taxonomy

_WHOLE_UP_TO = 1200
_MOST_INNER, _NEAREST = 600, 40


class Outline:
    def __init__(self, taxonomy: Taxonomy, embedder: Embedder | None) -> None:
        self._taxonomy = taxonomy
        self._embedder = embedder
        self._vocabulary = Vocabulary(taxonomy)

    def tree(self, new_names: Sequence[str]) -> dict[str, list[str]]:
        """Each shown type's children. A parent is often no near neighbour, so the tree is whole unless it is large."""
        shown = self.shown(new_names)
        children = {name: [c for c in self._taxonomy.children.get(name, ()) if c in shown] for name in sorted(shown)}
        return {self.title(name): sorted(map(self.title, own)) for name, own in children.items() if own}

    def shown(self, new_names: Sequence[str]) -> set[str]:
        """Of a large taxonomy: the types with the most children, those nearest each new name, and their ancestors."""
        taxonomy = self._taxonomy
        if len(taxonomy.types) <= _WHOLE_UP_TO:
            return {ROOT, *taxonomy.types}
        inner = sorted(filter(taxonomy.children.get, taxonomy.types), key=lambda name: -len(taxonomy.children[name]))
        return {ROOT}.union(*map(taxonomy.lineage, [*inner[:_MOST_INNER], *self._nearest(new_names)]))

    def title(self, name: str) -> str:
        """A type with an opaque id goes by its label, if no other type answers to that."""
        label = self._taxonomy.types[name].label if name in self._taxonomy.types else None
        says_more = label and names.letters(label) != names.letters(name)
        return label if label and says_more and self._vocabulary.types(label) == [name] else name

    def type_meant(self, answer: str) -> str:
        """The answer itself where it means no one type, for the validator to refuse."""
        found = self._vocabulary.types(answer)
        return found[0] if len(found) == 1 else answer

    def _nearest(self, new_names: Sequence[str]) -> Iterable[str]:
        from rapidfuzz import fuzz, process

        known, wanted = list(self._taxonomy.types), [_spoken(name) for name in new_names]
        scores = process.cdist(wanted, self._phrases, scorer=fuzz.token_set_ratio) / 100
        vectors = self._embedder.embed([*wanted, *self._phrases]) if self._embedder else None
        if vectors is not None:
            scores = scores / 2 + vectors[: len(wanted)] @ vectors[len(wanted) :].T
        return (known[at] for row in scores for at in (-row).argsort(kind="stable")[:_NEAREST])

    @cached_property
    def _phrases(self) -> list[str]:
        return [_spoken(self.title(name)) for name in self._taxonomy.types]


def _spoken(name: str) -> str:
    return " ".join(names.words(name)).casefold()
