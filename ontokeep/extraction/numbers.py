"""Reads the numbers of running text, in every way that they may be meant."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

_FIGURES = re.compile(r"\d+(?:[.,'’ ]\d+)*")
_MINUS = re.compile(r"(?<![\w%)-])(?<![\d%] )[-−][$€£¥]?$|(?:−|\bminus )$")
"""Not the hyphen of `F-16` or of `10-20`."""
_GROUPED = [
    re.compile(rf"(\d+|\d{{1,3}}(?:{between}\d{{2,3}})*{between}\d{{3}})(?:{point}(\d+))?")
    for between, point in ((",", r"\."), (r"\.", ","), ("['’ ]", "[.,]"))
]
_SCALES = {
    "%": -2, "percent": -2, "per cent": -2, "hundred": 2, "k": 3, "thousand": 3, "m": 6, "mn": 6, "mio": 6,
    "million": 6, "b": 9, "bn": 9, "billion": 9, "trillion": 12,
    "千": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8,
}  # fmt: skip
_SCALE = re.compile(rf"[ -]?({'|'.join(_SCALES)})(?![a-z])")
_ONES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORTH = {word: n for n, word in enumerate(_ONES + _TEENS)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SPELT = re.compile(rf"\b(?:(?:{'|'.join(_TENS)})[ -](?:{'|'.join(_ONES)})|{'|'.join(_WORTH)})\b")


def numbers_in(text: str) -> Iterator[Decimal]:
    """One with a scale, such as `2 million`, counts with it and without."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    found = [(match.end(), _signed(match)) for match in _FIGURES.finditer(text)]
    found += [(m.end(), [Decimal(sum(_WORTH[w] for w in re.split("[ -]", m[0])))]) for m in _SPELT.finditer(text)]
    for end, numbers in found:
        yield from numbers
        if scale := _SCALE.match(text, end):
            yield from (number.scaleb(_SCALES[scale[1]]) for number in numbers)


def readings(figures: str) -> list[Decimal]:
    """`1,200` is 1200 in English and 1.2 in German. Text that is no number has none."""
    matches = filter(None, (form.fullmatch(figures) for form in _GROUPED))
    return [Decimal("".join(filter(str.isdecimal, found[1])) + f".{found[2] or 0}") for found in matches]


def _signed(figures: re.Match[str]) -> list[Decimal]:
    numbers, start = _run_of_figures(figures[0]), figures.start()
    if not _MINUS.search(figures.string, max(0, start - len("minus ")), start):
        return numbers
    first = {*readings(figures[0]), *_run_of_figures(figures[0].split()[0])}
    return [-number if number in first else number for number in numbers]


def _run_of_figures(run: str) -> list[Decimal]:
    """A space may group thousands or part two numbers. What is no number, such as a date, counts as its parts."""
    parts = (readings(part) or map(Decimal, re.findall(r"\d+", part)) for part in run.split())
    return [*readings(run), *(number for part in parts for number in part)]
