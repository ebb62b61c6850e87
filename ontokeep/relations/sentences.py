"""Finds an edge's two ends in its description, and the phrase that joins them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ontokeep.model.function_words import DETERMINERS, PREPOSITIONS
from ontokeep.model.verbs import base_forms, is_past_form, lemma
from ontokeep.relations.senses import sense
from ontokeep.relations.wording import is_a, says_nothing

_TOKEN = re.compile(r"['’]s\b|n['’]t\b|\w+?(?=n['’]t\b)|\w+|[,;:.!?()]")
_LONGEST_TEXT, _LONGEST_PHRASE = 600, 7
_OWNS = "'s"
DOUBTS = frozenset({
    "not", "no", "never", "neither", "nor", "former", "formerly", "ex", "once", "previously", "may", "might", "could",
    "would", "will", "alleged", "allegedly", "possibly", "possible", "potential", "future", "almost", "nearly",
    "plans", "planned", "wants", "hopes", "failed", "refused", "refuses", "denied", "denies", "rumored", "rumoured",
    "ineffective", "unable", "unsuccessfully",
})  # fmt: skip
"""Words after which a sentence no longer says that something is so."""

Span = tuple[int, int]


class Said(NamedTuple):
    phrase: str
    turned: bool = False
    """It runs from the edge's `to` to its `from`."""
    undirected: bool = False


class Sentence:
    """A description as words, with the places where each of the two ends is named."""

    def __init__(self, text: str, names: tuple[str, str]) -> None:
        self.names = names
        self.tokens = _tokens(text[:_LONGEST_TEXT])
        self.words = [token.casefold() for token in self.tokens]
        self.spans: tuple[list[Span], list[Span]] = ([], [])
        self.named: set[int] = set()
        """The places of the words that name an end."""
        parts = [_parts_of(name) for name in names]
        shared = set(parts[0][1:]) & set(parts[1][1:])
        wanted = [
            (part, side, at) for side in (0, 1) for at, part in enumerate(parts[side]) if not at or part not in shared
        ]
        for part, side, at in sorted(wanted, key=lambda one: (-len(one[0]), one[2])):
            if not at or not self.spans[side]:
                self._mark(part, side)

    def _mark(self, part: tuple[str, ...], side: int) -> None:
        for start in (at for at, word in enumerate(self.words) if part and word == part[0]):
            places = range(start, start + len(part))
            if tuple(self.words[start : places.stop]) == part and self.named.isdisjoint(places):
                self.spans[side].append((start, places.stop))
                self.named.update(places)

    def phrase(self) -> Said | None:
        """What a plain clause says: `Ida works at Norvik`, `Ida is Olaf's sister`, `Ida and Olaf are colleagues`."""
        pairs = [(min(one, other), max(one, other), other < one) for one in self.spans[0] for other in self.spans[1]]
        for first, second, turned in sorted(pairs):
            if self._is_a_subject(first) and (phrase := next(self._phrases(first, second), None)):
                return Said(phrase, turned)
        return None

    def _is_a_subject(self, span: Span) -> bool:
        before = [word for word in self.words[max(0, span[0] - 2) : span[0]] if word not in DETERMINERS]
        return not before or before[-1] in (".", ";")

    def _phrases(self, first: Span, second: Span) -> Iterator[str]:
        between, after = self.words[first[1] : second[0]], self.words[second[1] :]
        if len(between) > _LONGEST_PHRASE or not DOUBTS.isdisjoint(between) or not all(map(str.isalpha, between)):
            return
        if any(token[0].isupper() for token in self.tokens[first[1] : second[0]]):
            return
        article = max((at for at, word in enumerate(between) if word in DETERMINERS), default=len(between))
        if all(is_a("ADJ", word) and word not in PREPOSITIONS for word in between[article + 1 :]):
            between = between[:article]
        said = [
            {"are": "is", "were": "was"}.get(w, w) for w in between if w not in DETERMINERS and not _is_an_adverb(w)
        ]
        if said[1:2] == ["and"] and len(said) == 3 and is_a("VERB", said[2]):
            said = said[:1]
        if after[:1] == [_OWNS]:
            if said in (["is"], ["was"]) and (noun := _noun_opening(after[1:])):
                yield f"{said[0]} {noun} of"
        elif said == ["and"]:
            noun = _noun_opening(after[1:]) if after[:1] == ["are"] else None
            if noun and sense(f"{noun} of").symmetric:
                yield f"is {noun} of"
        elif said and not (after and _goes_on(after[0])) and (phrase := _predicate(said)) and not says_nothing(phrase):
            yield phrase


def _tokens(text: str) -> list[str]:
    return [{"’s": _OWNS, "n't": "not", "n’t": "not"}.get(token, token) for token in _TOKEN.findall(text)]


def _parts_of(name: str) -> list[tuple[str, ...]]:
    """The whole name, and then the parts of it by which a sentence may call the thing."""
    whole = tuple(token.casefold() for token in _tokens(name))
    whole = whole[1:] if whole[:1] == ("the",) and len(whole) > 1 else whole
    core = whole[: next((at for at, word in enumerate(whole) if at and word in ("(", ",")), len(whole))]
    if _OWNS in core or "of" in core:
        return [whole, core]
    runs = (
        core[start:end] for start in range(len(core)) for end in (len(core), start + 1) if not start or end == len(core)
    )
    return [whole, core, *(run for run in runs if len("".join(run)) > 2 and run[0] not in PREPOSITIONS | DETERMINERS)]


def _is_an_adverb(word: str) -> bool:
    return set(base_forms(word)) == {"ADV"} and word not in PREPOSITIONS and (word.endswith("ly") or word == "also")


def _goes_on(word: str) -> bool:
    """Whether the end was only the first part of another thing's name, as in `the Norvik board`."""
    return set(base_forms(word)) == {"NOUN"}


def _noun_opening(words: list[str]) -> str | None:
    """The noun in `younger sister, who`."""
    nouns: list[str] = []
    for word in words[:4]:
        if word in DOUBTS:
            return None
        if word in PREPOSITIONS or not is_a("NOUN", word) or (nouns and word.endswith("ing")):
            if nouns or not is_a("ADJ", word):
                break
        else:
            nouns.append(word)
    return base_forms(nouns[-1])["NOUN"][0] if nouns else None


def _predicate(said: list[str]) -> str | None:
    """A verb with its prepositions, or `is`, a noun or participle, and a preposition."""
    first, *rest = said
    if not is_a("VERB", first) or first.endswith("ing") or (lemma(first) in ("be", "have") and not rest):
        return None
    whole = " ".join(said)
    if sense(whole).listed:
        return whole
    if lemma(first) != "be":
        return whole if set(rest) <= PREPOSITIONS or (len(rest) == 2 and rest[1] in PREPOSITIONS) else None
    if rest == ["one", "of"]:
        return None
    if len(rest) < 2 or rest[-1] not in PREPOSITIONS:
        return None
    if len(rest) == 2 and (is_past_form(rest[0]) or is_a("ADJ", rest[0]) or is_a("NOUN", rest[0])):
        return whole
    is_a_role = rest[-1] == "of" and is_a("NOUN", rest[-2]) and all(is_a("ADJ", word) for word in rest[:-2])
    return f"{first} {rest[-2]} of" if is_a_role else None
