"""Which words of a question call for which relations, properties and types."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ontokeep.model.ontology import Element, Ontology, Relation
from ontokeep.query.prompt.relevance import Question, Relevance, stems
from ontokeep.query.search.words import UNSPACED, Word

_LEAST_SCORE, _MOST_RELATIONS = 0.3, 12


class Cue(NamedTuple):
    score: float
    """1 when the question holds a whole spelling."""
    places: tuple[tuple[int, ...], ...]
    """For each stem, the words that have it. One use of the element accounts for one word of each."""
    backwards: bool = False
    """The question has the relation's inverse name."""

    def words(self) -> set[int]:
        return {place for own in self.places for place in own}

    def spent(self, used: Collection[int]) -> set[int]:
        return {place for own in self.places if (place := next((p for p in own if p not in used), -1)) >= 0}


class Cues(NamedTuple):
    relations: dict[str, Cue]
    properties: dict[str, Cue]
    types: dict[str, Cue]

    def words(self, least: float = 0) -> set[int]:
        return {place for kind in self for cue in kind.values() if cue.score >= least for place in cue.words()}

    def whole(self) -> list[tuple[str, set[int]]]:
        """The elements of which the question holds a whole spelling, with their words."""
        return [(name, cue.words()) for kind in self for name, cue in kind.items() if cue.score == 1]


class Lexicon:
    """The words of one ontology: its names, aliases, labels and allowed values."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._relations = ontology.relations
        self._properties = [own for owner in ontology.types for own in owner.properties]
        self._of_facts = [(relation, own) for relation in ontology.relations for own in relation.properties]
        elements = [*self._relations, *self._properties, *ontology.types, *(own for _, own in self._of_facts)]
        self._relevance = Relevance(elements)

    def cues(self, text: str, words: Sequence[Word], taken: Collection[int] = ()) -> Cues:
        """The words that are `taken` belong to names, and call for nothing."""
        free = {place: word for place, word in enumerate(words) if place not in taken}
        kept = {at for word in free.values() for at in range(word.start, word.end)}
        whole = Question("".join(character if at in kept else " " for at, character in enumerate(text)))
        each = {place: Question(word.text) for place, word in free.items()}

        def heard(stem: str) -> list[tuple[int, ...]]:
            if UNSPACED.match(stem):
                return [tuple(p for p in each if free[p].text == letter) for letter in stem if whole.has(stem)]
            if alone := tuple(place for place, word in each.items() if word.has(stem)):
                return [alone]
            pairs = (p for p in free if p + 1 in free and stems(free[p].text + free[p + 1].text) == (stem,))
            return list(zip(*((place, place + 1) for place in pairs), strict=True)) if whole.has(stem) else []

        def cued(elements: Sequence[Element]) -> list[Cue | None]:
            def cue(element: Element, score: float) -> Cue | None:
                places = {own for stem in self._relevance.words(element) for own in heard(stem) if own}
                return Cue(score, tuple(sorted(places)), _is_inverse(element, whole)) if places else None

            scores = zip(elements, self._relevance.scores(elements, whole), strict=True)
            return [cue(element, score) if score >= _LEAST_SCORE else None for element, score in scores]

        def best(names: Sequence[Element], cues: Sequence[Cue | None]) -> dict[str, Cue]:
            found: dict[str, list[Cue]] = defaultdict(list)
            for element, cue in zip(names, cues, strict=True):
                if cue:
                    found[element.name].append(cue)
            return dict(sorted(((name, _joined(own)) for name, own in found.items()), key=lambda one: -one[1].score))

        # A word for a fact's property calls for the fact.
        owners, of_facts = [relation for relation, _ in self._of_facts], [own for _, own in self._of_facts]
        relations = best([*self._relations, *owners], [*cued(self._relations), *cued(of_facts)])
        return Cues(
            dict(list(relations.items())[:_MOST_RELATIONS]),
            best(self._properties, cued(self._properties)),
            best(self.ontology.types, cued(self.ontology.types)),
        )


def _joined(cues: list[Cue]) -> Cue:
    places = sorted({own for cue in cues for own in cue.places})
    return Cue(max(cue.score for cue in cues), tuple(places), cues[0].backwards)


def _is_inverse(element: Element, question: Question) -> bool:
    def said(spellings: Sequence[str]) -> bool:
        return any(own and all(question.has(stem) == 1 for stem in own) for own in map(stems, spellings))

    if not isinstance(element, Relation):
        return False
    return said([*element.inverse_aliases, element.inverse or ""]) and not said(element.spellings())
