"""Compares names word by word. What a word is worth, and which words differ, is learned from the two schemas."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from os.path import commonprefix

import simplemma
from rapidfuzz.distance import Levenshtein

from ontokeep.model import names
from ontokeep.model.function_words import ARTICLES

Words = tuple[str, ...]
"""A name's lemmas, with the head noun last."""

_FILLERS = ARTICLES | {"of", "for", "s"}
_AUXILIARIES = frozenset({"is", "are", "has", "have", "been", "be"})
_NEGATIONS = frozenset({"no", "non", "not", "without"})
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
_NUMBERS = {word: str(number) for row in (_ORDINALS, _ROMAN) for number, word in enumerate(row.split(), 1)}
_MOST_IN_A_CONTRAST = 30


def words_of(name: str, kind: str = "type") -> Words:
    """`Chair of the Board` and `BoardChairs` both give (board, chair). A relation keeps its order and its `of`."""
    parts = [part for word in names.words(name) for part in re.findall(r"\d+|\D+", _without_ordinal(word))]
    if kind == "relation":
        kept = [part for part in parts if part not in _AUXILIARIES and (part == "of" or part not in _FILLERS)]
    else:
        cut = next((at for at, part in enumerate(parts) if at and part in ("of", "for")), 0)
        # The last word stays, since the `A` of `Vitamin A` is no article.
        kept = [p for p in (*parts[cut:-1], *parts[-1:], *parts[:cut]) if p not in _FILLERS or p is parts[-1]]
        kept = [part for part in kept if kind == "type" or part not in _AUXILIARIES]
    return (*(_lemma(part, kind == "type") for part in kept or parts), *re.findall(r"(?<=\w)[+#]+", name))


def _without_ordinal(word: str) -> str:
    return re.sub(r"(?<=\d)(st|nd|rd|th)$", "", word.casefold())


@lru_cache(maxsize=65536)
def _lemma(word: str, is_noun: bool) -> str:
    """A noun only loses its plural, since a `Meeting` is no `Meet`."""
    if word in _NUMBERS:
        return _NUMBERS[word]
    if len(word) > 3 and word.isascii() and not (is_noun and word.endswith(("ing", "ed"))):
        word = simplemma.lemmatize(word, "en").casefold()
    return re.sub(r"is(?=ation|e$|er$|ing$|ed$)", "iz", re.sub(r"(?<=\w{3})our", "or", word)) if len(word) > 5 else word


def spelling_keys(words: Words) -> set[str]:
    """Equal names share a key, whatever their word order or their word boundaries."""
    return {"".join(words), " ".join(sorted(words))}


class Lexicon:
    """`sides` holds, for each schema, the names of each of its elements."""

    def __init__(self, *sides: Sequence[Sequence[Words]]) -> None:
        self._weights: dict[str, float] = {}
        self._synonyms: Counter[frozenset[str]] = Counter()
        self._contrasts: set[frozenset[str]] = set()
        for side in sides:
            counts = Counter(word for spellings in side for word in {w for words in spellings for w in words})
            for word, count in counts.items():
                weight = math.log((len(side) + 10) / count) / math.log(len(side) + 10)
                self._weights[word] = min(weight, self._weights.get(word, 1))
            for spellings in side:
                self._synonyms.update(set(_swaps(spellings)))
            self._contrasts.update(_swaps([spellings[0] for spellings in side if spellings]))
        self._likeness: dict[tuple[str, str], float] = {}

    def weight(self, word: str) -> float:
        return self._weights.get(word, 1)

    def overlap(self, one: Words, other: Words) -> float:
        """The share of the two names' weight that has a counterpart in the other name."""
        one, other = _spelled_out(one, other), _spelled_out(other, one)
        found = sum(
            self.weight(word) * max(self.likeness(word, each) for each in there)
            for here, there in ((one, other), (other, one))
            for word in here
        )
        return found / sum(map(self.weight, (*one, *other)))

    def likeness(self, one: str, other: str) -> float:
        if one == other:
            return 1
        if (one, other) not in self._likeness:
            self._likeness[one, other] = self._compare(one, other)
        return self._likeness[one, other]

    def _compare(self, one: str, other: str) -> float:
        pair, shorter = frozenset((one, other)), min(len(one), len(other))
        if self._synonyms[pair] > (pair in self._contrasts) and not (one.isdigit() or other.isdigit()):
            return 0.9 if self._synonyms[pair] > 1 else 0.7
        if pair in self._contrasts or shorter < 4:
            return 0
        if shorter > 5 and one[:2] == other[:2] and Levenshtein.distance(one, other, score_cutoff=1) == 1:
            return 0.95
        stem = len(commonprefix([one, other]))  # noqa: RUF071
        return 0.7 if stem >= max(4, shorter - 2) and 2 * stem >= max(len(one), len(other)) else 0

    def replaces_a_word(self, one: Words, other: Words) -> bool:
        """Whether the names are equal but for one unlike word on each side, as `min price` and `max price` are."""
        differing = [(a, b) for a, b in zip(one, other, strict=False) if a != b]
        return len(differing) == 1 < len(one) == len(other) and not self.likeness(*differing[0])

    def contrast(self, one: Words, other: Words) -> bool:
        """Whether the names differ in a number, a negation, or a word that tells two elements of one schema apart."""
        ours, theirs = set(one) - set(other), set(other) - set(one)
        if any(map(str.isdigit, ours | theirs)) or _NEGATIONS.isdisjoint(one) != _NEGATIONS.isdisjoint(other):
            return True
        return any(
            (frozenset((a, b)) in self._contrasts and not self.likeness(a, b)) or _negates(a, b) or _negates(b, a)
            for a in ours
            for b in theirs
        )


def _negates(word: str, other: str) -> bool:
    return word.endswith(other) and word.removesuffix(other) in ("non", "un", "in", "anti", "dis")


def _swaps(spellings: Iterable[Words]) -> Iterator[frozenset[str]]:
    """The pairs of words in which two longer names differ, when all else is equal."""
    by_rest: dict[frozenset[str], set[str]] = defaultdict(set)
    for words in spellings:
        for word in words if len(words) > 1 else ():
            by_rest[frozenset(words) - {word}].add(word)
    for words_left_out in by_rest.values():
        if len(words_left_out) <= _MOST_IN_A_CONTRAST:
            yield from map(frozenset, combinations(words_left_out, 2))


def _spelled_out(words: Words, other: Words) -> Words:
    """The name with each acronym replaced by the words of the other name that it stands for."""
    initials = "".join(word[0] for word in other)
    found: list[str] = []
    for word in words:
        at = initials.find(word) if 1 < len(word) < 6 and word not in other else -1
        run = other[at : at + len(word)] if at >= 0 else ()
        found += run if run and set(run).isdisjoint(words) else [word]
    return tuple(found)
