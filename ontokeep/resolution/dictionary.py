"""Asks libraries about English words (simplemma) and given names (nicknames). Each loads at its first question."""

from collections.abc import Mapping, Set
from functools import cache, lru_cache


@lru_cache(maxsize=65536)
def is_word(word: str) -> bool:
    """Whether the dictionary has the folded word."""
    import simplemma

    return word.isascii() and simplemma.is_known(word, "en", low_memory=True)


@lru_cache(maxsize=16384)
def lemma(word: str) -> str:
    """`battery` for `batteries`. A word that the dictionary lacks stays as it is."""
    import simplemma

    return simplemma.lemmatize(word, "en", low_memory=True).lower() if is_word(word) else word


def is_given_name(word: str) -> bool:
    return word in _nicknames()


def is_nickname(one: str, other: str) -> bool:
    """Whether either is a familiar form of the other, as `bob` is of `robert`."""
    return other in _nicknames().get(one, ()) or one in _nicknames().get(other, ())


@cache
def _nicknames() -> Mapping[str, Set[str]]:
    from nicknames import NickNamer

    return NickNamer().nickname_lookup
