"""Reads a name as an English noun phrase, for names such as `the old keeper's boat` that follow no pattern."""

import re
from functools import lru_cache
from typing import NamedTuple

from ontokeep.model.entity_names import folded
from ontokeep.model.names import noun_key
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.words import Words, initials, is_a_web_address, spelling_of, split

_PLURAL = "s", "men", "children"
_CODES = frozenset(word.upper() for word in known.FUNCTION_WORDS if len(word) == 2)
"""At the end of a name, `AS` and `IS` are a legal form or a model."""
_POSSESSIVE = re.compile(r"'s\b|(?<=s)'(?= )")
_ALTERNATIVES = re.compile(r"[()\[\]]|(?<=[^\W\d]) ?/ ?(?=[^\W\d])")


class Phrase(NamedTuple):
    words: Words
    """In the singular, without articles, prepositions and titles."""
    head: str
    """The word that says what the thing is: `boat` in `the boat of the keeper`."""
    related: bool
    """It names the thing through another, with a possessive or a preposition."""
    several: bool
    """It lists things, with `and` or `or`."""
    plural: bool

    @property
    def owners(self) -> list[frozenset[str]]:
        """The words before its head and those after it, if it is named through another thing."""
        if not (self.related and self.head in self.words):
            return []
        at = self.words.index(self.head)
        return [frozenset(self.words[:at]), frozenset(self.words[at + 1 :])]

    @property
    def bag(self) -> frozenset[str]:
        return frozenset(self.words)

    @property
    def letters(self) -> str:
        """The same for `ColourMap` and `color maps`."""
        return "".join([spelling_of(word) if word.isalpha() else f" {word} " for word in self.words])


@lru_cache(maxsize=1024)
def read_phrase(text: str) -> Phrase:
    plain, owners = _POSSESSIVE.subn("", folded(text))
    found = (plain,) if is_a_web_address(plain) else split(plain)
    end = next((at for at, word in enumerate(found) if at and word in known.PREPOSITIONS), len(found))
    words = stems(found)
    if text.rpartition(" ")[2] in _CODES and words:
        words += found[-1:]
    while len(words) > 1 and words[0] in known.SURE_TITLES:
        words = words[1:]
    head = "".join(stems(found[:end])[-1:])
    plural = bool(head) and found[end - 1].endswith(_PLURAL) and head != found[end - 1]
    return Phrase(words, head, bool(owners) or end < len(found), "and" in found or "or" in found, plural)


def forms_of(name: str) -> tuple[Phrase, ...]:
    """`Keeper (Olaf)` and `Keeper / Olaf` each give two."""
    parts = _ALTERNATIVES.split(name) if " " in name else [name]  # a path or an address has no spaces
    return tuple(phrase for part in parts if (phrase := read_phrase(part)).words)


def acronyms_of(name: str) -> frozenset[str]:
    """The usual ways to shorten a name to its initials: with or without its `of`, and without a leading `U.S.`."""
    words = split(_POSSESSIVE.sub("", folded(name).partition(" (")[0]).removeprefix("the "))
    ways = [words, words[2:]] if len("".join(words[:2])) == 2 else [words]
    ways += [tuple(word for word in way if word not in known.FUNCTION_WORDS) for way in ways]
    return frozenset(initials(way) for way in ways if 1 < len(way) < 8)


def stems(words: Words) -> Words:
    """The words that carry meaning, in the singular. A last `A`, as in `Vitamin A`, is no article."""
    found = tuple([_singular(word) for word in words if word not in known.FUNCTION_WORDS])
    return (*found, "a") if words[-1:] == ("a",) else found


@lru_cache(maxsize=65536)
def _singular(word: str) -> str:
    """`noun_key` is slow, and changes only words with these endings. The cache also lets texts share their words."""
    return noun_key(word) if word.endswith((*_PLURAL, "che", "she", "ie", "use")) else word


def text_stems(text: str) -> Words:
    return stems(split(_POSSESSIVE.sub("", folded(text))))
