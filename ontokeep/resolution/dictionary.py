"""Asks simplemma's English dictionary about words. It loads at the first question."""

from functools import lru_cache


@lru_cache(maxsize=16384)
def is_word(word: str) -> bool:
    """Whether the dictionary has the folded word."""
    import simplemma

    return word.isascii() and simplemma.is_known(word, "en")


@lru_cache(maxsize=16384)
def lemma(word: str) -> str:
    """`battery` for `batteries`. A word that the dictionary lacks stays as it is."""
    import simplemma

    return simplemma.lemmatize(word, "en").lower() if is_word(word) else word
