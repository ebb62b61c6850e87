"""How well the words of a question name an element of the ontology."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from ontokeep.model import names
from ontokeep.model.function_words import ARTICLES, COMMON_PREPOSITIONS, FORMS_OF_BE
from ontokeep.model.ontology import Element, Property

_FUNCTION_WORDS = ARTICLES | COMMON_PREPOSITIONS | FORMS_OF_BE | {
    "to", "as", "has", "have", "had", "do", "does", "did", "and", "or", "not", "that", "which", "who", "whom",
    "whose", "what", "where", "when", "how", "it", "its", "their", "there", "this", "these", "those", "than",
    "all", "any", "s",
}  # fmt: skip
_ENDINGS = re.compile(r"(?<=\w{3})(?:ation|ition|ion|ment|ing|er|or|ed|ee|e)$")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
_LONGEST_QUESTION = 4000
_SHARED_START = 5
_DESCRIPTION_WEIGHT, _VALUE_WEIGHT, _SPENT_WEIGHT = 0.3, 0.8, 0.5


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    """One key for `directs`, `directed` and `directors`, and for `wrote` and `written`."""
    import simplemma  # its dictionary is slow to load

    lemma = simplemma.lemmatize(word, "en").casefold()
    return _ENDINGS.sub("", lemma)


def stems(text: str) -> tuple[str, ...]:
    words = [part for word in names.words(text) for part in re.findall(r"\d+|\D+", word.casefold())]
    return tuple(dict.fromkeys(_stem(word) for word in words if word not in _FUNCTION_WORDS))


class Question:
    def __init__(self, text: str) -> None:
        self._text = text[:_LONGEST_QUESTION].casefold()
        self._stems = set(stems(text[:_LONGEST_QUESTION]))
        words = [word.casefold() for word in names.words(text[:_LONGEST_QUESTION])]
        self._stems.update(_stem(one + other) for one, other in pairwise(words))
        self._starts = {stem[:_SHARED_START] for stem in self._stems if len(stem) >= _SHARED_START}

    def has(self, stem: str) -> float:
        if stem in self._stems or (_UNSPACED.match(stem) and stem in self._text):
            return 1
        return 0.6 if stem[:_SHARED_START] in self._starts else 0


class Relevance:
    """A rare word counts for more, so that `plant` tells `plant_id` from a hundred other ids."""

    def __init__(self, elements: Iterable[Element]) -> None:
        self._spellings: dict[int, list[tuple[float, tuple[str, ...]]]] = {}
        self._descriptions: dict[int, tuple[str, ...]] = {}
        seen: set[tuple[str, ...]] = set()
        for element in elements:
            spellings = [*element.spellings(), *getattr(element, "inverse_aliases", ())]
            spellings += filter(None, [getattr(element, "inverse", None)])
            values = [v for v in element.values if isinstance(v, str)] if isinstance(element, Property) else []
            weighted = [(1.0, stems(s)) for s in spellings] + [(_VALUE_WEIGHT, stems(value)) for value in values]
            self._spellings[id(element)] = [(weight, words) for weight, words in weighted if words]
            self._descriptions[id(element)] = stems((element.description or "")[:200])
            seen.update(words for _, words in weighted[: len(spellings)])
        counts = Counter(word for words in seen for word in words)
        self._rarity = {word: math.log(1 + len(seen) / count) for word, count in counts.items()}
        self._rarest = math.log(2 + len(seen))

    def score(self, element: Element, question: Question) -> float:
        """From 0 to 1: the share of the best spelling that the question holds."""
        best = max((weight * self._share(words, question) for weight, words in self._spellings[id(element)]), default=0)
        description = self._descriptions[id(element)]
        return max(best, _DESCRIPTION_WEIGHT * self._share(description, question)) if description else best

    def words(self, element: Element) -> set[str]:
        """The stems of its spellings and allowed values."""
        return {word for _, words in self._spellings[id(element)] for word in words}

    def scores(self, elements: Sequence[Element], question: Question) -> list[float]:
        """As `score`, among rivals. Words that name `plant_id` whole say little for `site_id` or `plant_code`."""
        scores = [self.score(element, question) for element in elements]
        heard = [
            {word for _, words in self._spellings[id(element)] for word in words if question.has(word)}
            if score
            else set()
            for element, score in zip(elements, scores, strict=True)
        ]
        spent = {
            word for score, words in zip(scores, heard, strict=True) if score == 1 and len(words) > 1 for word in words
        }
        return [
            score * _SPENT_WEIGHT if score < 1 and words and words <= spent else score
            for score, words in zip(scores, heard, strict=True)
        ]

    def _share(self, words: tuple[str, ...], question: Question) -> float:
        weights = [self._rarity.get(word, self._rarest) for word in words]
        return sum(weight * question.has(word) for word, weight in zip(words, weights, strict=True)) / sum(weights)
