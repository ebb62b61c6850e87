"""Finds names in text, as whole words, whatever their case, accents and punctuation."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ontokeep.model.entity_names import folded

ERASED = "[erased]"

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""In these scripts nothing marks the end of a name, so each character counts as a word."""
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])+|[^\x00-\x7f\w\s\u2000-\u206f\u3000-\u303f]")


class Names:
    """A name does not count where it is all or part of a `kept` one, as Ida is of the Ida Foundation."""

    def __init__(self, names: Iterable[str], kept: Iterable[str] = ()) -> None:
        self._counts = dict.fromkeys(map(_words, names), True) | dict.fromkeys(map(_words, kept), False)
        self._counts.pop((), None)
        self._lengths: dict[str, set[int]] = {}
        for words in self._counts:
            self._lengths.setdefault(words[0], set()).add(len(words))

    def are_in(self, value: object) -> bool:
        """Whether any text within a JSON value has one."""
        if isinstance(value, str):
            return next(self._spans(value), None) is not None
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return isinstance(parts, list | tuple) and any(map(self.are_in, parts))

    def blanked(self, value: Any) -> Any:
        """A JSON value with a mark in the place of each name."""
        if isinstance(value, dict):
            return {key: self.blanked(part) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.blanked, value))
        for start, end in reversed(list(self._spans(value))) if isinstance(value, str) else ():
            value = f"{value[:start]}{ERASED}{value[end:]}"
        return value

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        words = _words(text)
        if self._lengths.keys().isdisjoint(words):
            return
        places, at = [found.span() for found in _WORD.finditer(text)], 0
        while at < len(words):
            runs = (words[at : at + length] for length in self._lengths.get(words[at], ()))
            longest = max((run for run in runs if run in self._counts), key=len, default=())
            if longest and self._counts[longest]:
                yield places[at][0], places[at + len(longest) - 1][1]
            at += len(longest) or 1


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower())) if text.isascii() else tuple(map(folded, _WORD.findall(text)))
