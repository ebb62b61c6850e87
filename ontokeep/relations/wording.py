"""Reduces a phrase to the words that carry its meaning, so that `is the son of` meets `SON_OF`."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ontokeep.model.function_words import DETERMINERS, PREPOSITIONS
from ontokeep.model.names import words
from ontokeep.model.verbs import STATES, base_forms, grammar, is_past_form, lemma, spelled_out

_FILLERS = DETERMINERS | {
    "also", "chiefly", "commonly", "currently", "generally", "mainly", "now", "popularly", "presently", "primarily",
    "still", "widely",
}  # fmt: skip
_LONG_WINDED = (
    (re.compile(r"\balso called$"), "known as"),
    (re.compile(r"(?:(?<=ed [io]n)|(?<=born [io]n)) (?:the )?(?:year|date)$"), ""),
    (re.compile(r"^serves as (?=.+ of$)"), "is "),
    (re.compile(r"^served as (?=.+ of$)"), "was "),
)
_NO_LONGER = frozenset({"ex", "former", "formerly", "once", "previously"})
_SAID_OF_THE_SUBJECT = frozenset({"born", "called", "dubbed", "located", "married", "named", "nicknamed", "titled"})
_WHERE_OR_WHEN = frozenset({"at", "in", "into", "on"})
_EMPTY = frozenset({
    "and", "as", "at", "be", "by", "can", "for", "from", "in", "into", "may", "must", "of", "on", "or", "shall",
    "should", "than", "that", "to", "when", "where", "which", "who", "will", "with",
})  # fmt: skip


class Wording(NamedTuple):
    words: tuple[str, ...]
    turned: bool = False
    """The phrase runs against its words, as `written by` and `has member` do against `write` and `member of`."""
    ended: bool = False
    denied: bool = False
    no_longer: bool = False
    """It says outright that it is over. `once married` does, while `married` may tell of a wedding."""

    @property
    def key(self) -> str:
        return " ".join(("not",) * self.denied + ("was",) * self.ended + self.words)


@lru_cache(maxsize=65536)
def wording(phrase: str) -> Wording:
    text = " ".join(words(spelled_out(phrase))).casefold()
    for long, short in _LONG_WINDED:
        text = long.sub(short, text)
    said = text.split()
    no_longer = not _NO_LONGER.isdisjoint(said)
    if ("no", "longer") in pairwise(said) and len(said) > 2:
        said, no_longer = [word for word in said if word not in ("no", "longer")], True
    # A last `A` may be a name, as in `HAS_VITAMIN_A`.
    kept = [w for at, w in enumerate(said) if w not in _FILLERS | _NO_LONGER or (w == "a" and 1 < at == len(said) - 1)]
    if len(kept) > 1 and kept[0] in ("has", "have", "had") and kept[1] != "been" and _is_participle(kept[1:]):
        del kept[0]
    if len(kept) > 1 and kept[-1] in ("is", "are") and kept[-2] not in PREPOSITIONS:
        kept = ["has", *kept[:-1]]
    parts, turned, ended, denied = grammar(" ".join(kept or said))
    if (
        len(parts) == 2
        and lemma(parts[0]) == "be"
        and (second := parts[1]) not in PREPOSITIONS
        and not _is_passive(second)
    ):
        no_longer |= ended and lemma(second) in STATES and is_past_form(second)
        parts, ended = parts[1:], ended and not is_past_form(second)
    if len(parts) > 1 and lemma(parts[0]) == "have" and PREPOSITIONS.isdisjoint(owned := _without_of(parts[1:])):
        parts, turned = (*owned, "of"), True
    elif len(parts) == 1 and not turned and _is_plain_noun(parts[0]):
        parts, turned = (parts[0], "of"), True
    if parts[1:] == ("of",) and (verb := verb_of(lemma(parts[0]))):
        parts, ended = (verb,), ended and verb in STATES
    bases = tuple(_base_form(parts, at) for at in range(len(parts)))
    return Wording(bases, turned, ended or no_longer, denied, no_longer)


def says_nothing(phrase: str) -> bool:
    """Whether it is made of words such as `of`, `by` and `shall` alone."""
    said = {word.casefold() for word in words(phrase)}
    return said <= _EMPTY | _FILLERS or wording(phrase).words in (("be", "of"), ("be", "by"))


def is_a(part_of_speech: str, word: str) -> bool:
    return part_of_speech in base_forms(word)


def verb_of(noun: str) -> str | None:
    """What a `director`, an `owner` or a `winner` does."""
    if not noun.endswith(("er", "or")) or is_a("VERB", noun):
        return None
    stems = (f"{noun[:-2]}e", noun[:-2], *([noun[:-3]] if noun[-3:-2] == noun[-4:-3] else ()))
    return next((stem for stem in stems if len(stem) > 2 and stem in base_forms(stem).get("VERB", ())), None)


def _is_participle(parts: list[str]) -> bool:
    """In `has acquired` and `has moved to`, but not in `has limited access`."""
    return parts[0].endswith(("ed", "en", "t", "on")) and is_past_form(parts[0]) and set(parts[1:]) <= PREPOSITIONS


def _is_passive(word: str) -> bool:
    """After `is`. `is managed` runs against `manages`, while `is called` is `called`."""
    return is_past_form(word) and word not in _SAID_OF_THE_SUBJECT


def _is_plain_noun(word: str) -> bool:
    """`GENRE` is `HAS_GENRE`. A word for a person, such as `producer` or `parent`, is used in both directions."""
    is_for_a_person = word.endswith(("er", "or", "ent", "ist", "ee"))
    return set(base_forms(word)) == {"NOUN"} and lemma(word) == word and not is_for_a_person


def _without_of(parts: tuple[str, ...]) -> tuple[str, ...]:
    return parts[:-1] if len(parts) > 1 and parts[-1] == "of" else parts


def _base_form(parts: tuple[str, ...], at: int) -> str:
    """`competed in` is `competes in`. `sold to` may be a passive, and `worked at` is over, so these keep their form."""
    word, base = parts[at], lemma(parts[at])
    if at < len(parts) - 1 and is_past_form(word) and base not in ("be", "have"):
        is_a_deed = base not in STATES and word.endswith("ed") and parts[-1] in _WHERE_OR_WHEN
        is_a_deed |= word == "found"  # it would meet `founded`
        base = base if is_a_deed or PREPOSITIONS.isdisjoint(parts[at + 1 : at + 2]) else word
    return re.sub(r"(?<=\w{3}[iy])s(?=e$|ed$|ation$)", "z", base)
