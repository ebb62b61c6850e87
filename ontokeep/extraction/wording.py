"""Tells whether a text has a quotation, a name or a value."""

import re
import unicodedata
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

from ontokeep.extraction.months import months_in
from ontokeep.extraction.numbers import numbers_in, readings
from ontokeep.model.prose import words_of

_FILLERS = frozenset(
    re.findall(
        r"\w+",
        """the a an of and for de du der von van la le mr mrs ms dr prof professor sir
        inc incorporated corp corporation co ltd limited llc llp plc gmbh ag sa""",
    )
)
"""A model may add these to a name, and it is still the same name."""
_INITIAL = re.compile(r"[^\W\d]\.")
_POSSESSIVE = re.compile(r"['’]s?\W*$")
_DATE = re.compile(r"(\d{4}-\d\d(?:-\d\d)?)(?:[T ]\d\d:\S*)?")
_LEAST_LETTERS_BEFORE_AN_S = 3


class Wording:
    def __init__(self, text: str) -> None:
        words = _words(text)
        self._letters = _letters(text)
        self._joined = "".join(words)
        self._bounds = set(accumulate(map(len, words), initial=0))
        self._text = text
        self._signed = set(numbers_in(text))
        self._numbers = {number.copy_abs() for number in self._signed}

    def quotes(self, quotation: str) -> bool:
        """A quotation stays one whatever becomes of its case, spacing, punctuation and emphasis."""
        letters = _letters(quotation)
        return bool(letters) and letters in self._letters

    def has(self, word: str) -> bool:
        """As whole words, however they are parted: `U.S.` is `US`. Many languages add a bare `s` for a possessive."""
        wanted = "".join(_words(word))
        endings = ("", "s") if len(wanted) >= _LEAST_LETTERS_BEFORE_AN_S and wanted[-1].isalpha() else ("",)
        return bool(wanted) and any(
            start + len(form) in self._bounds and self._joined.startswith(form, start)
            for form in (wanted + ending for ending in endings)
            for start in self._bounds
        )

    def has_all_of(self, name: str) -> bool:
        words = _significant(name)
        return bool(words) and (all(map(self._has_word, words)) or (len(words) > 1 and self.has(name)))

    def has_part_of(self, name: str) -> bool:
        return any(map(self._has_word, _significant(name))) or self.has(name)

    def gives(self, value: str | float) -> bool:
        """No word stands for true or false, so those pass. Words may make a number negative, as in `a loss of 5`."""
        if not isinstance(value, str):
            known = self._numbers if value < 0 else self._signed
            return isinstance(value, bool) or Decimal(str(value)).copy_abs() in known
        if date := _DATE.fullmatch(value.strip()):
            return self.has(date[1][:4]) and self.stated_part(date[1]) == date[1]
        if numbers := readings(value.strip()):
            return not self._signed.isdisjoint(numbers)
        return self.has_all_of(value)

    def stated_part(self, moment: str) -> str:
        """The moment without a month or a day that the text does not give: `in 2025` is not the first of January."""
        if not (date := _DATE.fullmatch(moment)):
            return moment
        year, month, *day = date[1].split("-")
        if int(month) not in self._months:
            return year
        return f"{year}-{month}" if day and Decimal(day[0]) not in self._numbers else moment

    @cached_property
    def _months(self) -> set[int]:
        return set(months_in(self._text))

    def _has_word(self, word: str) -> bool:
        if numbers := readings(word.strip("+-$€£¥%().,;:")):
            return not self._numbers.isdisjoint(numbers)
        return self.has(word) or self.has(_POSSESSIVE.sub("", word))


def _significant(name: str) -> list[str]:
    """Without fillers and initials. A last letter is neither, as in `Vitamin A`."""
    words = [word for word in name.split() if words_of(word)]

    def tells(word: str, is_last: bool) -> bool:
        letters = "".join(words_of(word))
        return (is_last and len(letters) == 1) or not (letters in _FILLERS or _INITIAL.fullmatch(word))

    return [word for at, word in enumerate(words, 1) if tells(word, at == len(words))] or words


def _words(text: str) -> list[str]:
    """Figures are words of their own, as in `FY2020` and `5km`."""
    return [part for word in words_of(text) for part in re.findall(r"\d+|\D+", word)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
