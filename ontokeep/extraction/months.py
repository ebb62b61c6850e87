"""Finds the months that running text names, in any language."""

import re
from collections.abc import Iterator
from functools import cache

from ontokeep.model.prose import words_of

_IN_FIGURES = re.compile(r"\d+(?:[./-] ?\d+)+|\d+(?= ?[月월])|(?<=tháng )\d+")
_NEAR = 2
"""A month's name counts only within so many words of a number, as in `marzo de 1980`. `may` is a verb too."""


def months_in(text: str) -> Iterator[int]:
    """Each part of a date in figures counts, since their order is not known."""
    for figures in _IN_FIGURES.findall(text):
        yield from (int(part) for part in re.findall(r"\d+", figures) if len(part) <= 2)
    words = words_of(text)
    for at, word in enumerate(words):
        if any(other[:1].isdecimal() for other in words[max(0, at - _NEAR) : at + _NEAR + 1]):
            yield from _months_by_name().get(word, ())


@cache
def _months_by_name() -> dict[str, set[int]]:
    from babel import Locale, localedata

    found: dict[str, set[int]] = {"sept": {9}}
    for language in (code for code in localedata.locale_identifiers() if len(code) == 2):
        for form in Locale(language).months.values():
            for month, name in (*form["wide"].items(), *form["abbreviated"].items()):
                if len(words := words_of(name)) == 1 and len(words[0]) > 2:
                    found.setdefault(words[0], set()).add(month)
    return found
