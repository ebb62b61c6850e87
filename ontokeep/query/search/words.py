"""Cuts a question into words."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from ontokeep.query.prompt.relevance import stems

UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")

_WORD = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[\w\0])+(?:[+#]+(?!\w))?")
_FILLERS = frozenset(
    stems(
        "about also am anything between called can connected could currently describe each everything find give he her "
        "him his i kindly know linked name related "
        "list many me much my now our please she should show some someone something tell them they today us we why "
        "will would you your"
    )
)
MOST_WORDS = 200


class Word(NamedTuple):
    text: str
    start: int
    end: int
    stems: tuple[str, ...]
    """None for a word that only holds the sentence together."""


def split(question: str) -> list[Word]:
    """In a script that has no spaces, each character is a word."""
    # A combining mark is part of a word in many scripts, and `\w` leaves it out.
    marked = "".join("\0" if unicodedata.category(c)[0] == "M" else c for c in question.replace("\0", " "))
    found = [(question[m.start() : m.end()], *m.span()) for m in _WORD.finditer(marked)][:MOST_WORDS]
    return [Word(*word, tuple(stem for stem in stems(word[0]) if stem not in _FILLERS)) for word in found]


def quoted(question: str, words: list[Word]) -> list[str]:
    """The words as the question has them, with neighbours kept together."""
    places = {at for word in words for at in range(word.start, word.end)}
    runs = groupby(enumerate(question), lambda pair: pair[0] in places or pair[1] in " -")
    texts = ("".join(character for _, character in run) for kept, run in runs if kept)
    return list(dict.fromkeys(filter(None, (text.strip(" -") for text in texts))))
