"""Finds names in text, as whole words, whatever their case, accents and punctuation."""

from collections.abc import Callable, Collection, Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import chain, count
from typing import Any

from ontokeep.model.prose import ERASED, WORD, words_of

Words = tuple[str, ...]


class Names:
    """A name does not count where it is all or part of a `kept` one, as Ida is of the Ida Foundation."""

    def __init__(self, names: Iterable[str], kept: Iterable[str] = ()) -> None:
        self._counts = dict.fromkeys(map(words_of, names), True) | dict.fromkeys(map(words_of, kept), False)
        self._counts.pop((), None)
        self._lengths: dict[str, set[int]] = {}
        for words in self._counts:
            self._lengths.setdefault(words[0], set()).add(len(words))

    def spellings(self) -> Iterator[tuple[Words, bool]]:
        """Each name and each kept one, with whether it counts."""
        return iter(self._counts.items())

    @cached_property
    def unmistakable(self) -> "Names":
        """Without the names of one word, which may be a month or a verb."""
        fewer = copy(self)
        fewer._counts = {words: counts and len(words) > 1 for words, counts in self._counts.items()}
        return fewer

    def __contains__(self, text: str) -> bool:
        """Whether the whole text is one."""
        return self._counts.get(words_of(text), False)

    def are_in(self, value: object) -> bool:
        """Whether any text within a JSON value has one."""
        if isinstance(value, str):
            return next(self._spans(value), None) is not None
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return isinstance(parts, list | tuple) and any(map(self.are_in, parts))

    def blanked(self, value: Any, is_spared: Callable[[str], bool] | None = None) -> Any:
        """A JSON value with a mark in the place of each name. `is_spared` tells the outermost keys that stay."""
        if isinstance(value, dict):
            keys = self.blanked_keys(value, is_spared)
            parts = {keys.get(key, key): self.blanked(part) for key, part in value.items()}
            return dict(sorted(parts.items())) if keys else parts
        if isinstance(value, list | tuple):
            return type(value)(map(self.blanked, value))
        for start, end in reversed(list(self._spans(value))) if isinstance(value, str) else ():
            value = f"{value[:start]}{ERASED}{value[end:]}"
        return value

    def blanked_keys(self, keys: Collection[str], is_spared: Callable[[str], bool] | None = None) -> dict[str, str]:
        """What becomes of each key that has a name. Those that would be equal are numbered, so no value is lost."""
        new: dict[str, str] = {}
        for key in sorted(key for key in keys if self.are_in(key) and not (is_spared and is_spared(key))):
            blanked = self.blanked(key)
            choices = chain([blanked], (f"{blanked} {number}" for number in count(2)))
            new[key] = next(one for one in choices if one not in keys and one not in new.values())
        return new

    def _lengths_from(self, word: str) -> Collection[int]:
        """The lengths of the names that start with a word."""
        return self._lengths.get(word, ())

    def _counts_as(self, words: Words) -> bool | None:
        """True for a name, False for a kept one, and None for other words."""
        return self._counts.get(words)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        words = words_of(text)
        if not any(map(self._lengths_from, words)):
            return
        places, at = [found.span() for found in WORD.finditer(text)], 0
        while at < len(words):
            runs = (words[at : at + length] for length in self._lengths_from(words[at]))
            longest = max((run for run in runs if self._counts_as(run) is not None), key=len, default=())
            if longest and self._counts_as(longest):
                yield places[at][0], places[at + len(longest) - 1][1]
            at += len(longest) or 1
