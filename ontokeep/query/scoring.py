"""Scores an answer against its reference, with no model as judge."""

import json
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontokeep.model.function_words import ARTICLES

Rows = Sequence[Sequence[object]]

_TOKEN = re.compile(r"(?<!\w)-?\d+(?:\.\d+)?(?!\w)|\w+")
_DIGITS, _RESAMPLES = 9, 10_000


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def exact_match(answer: str, references: Sequence[str]) -> float:
    """1 if it is one of the references but for case, punctuation and English articles, as in SQuAD."""
    return float(_tokens(answer) in map(_tokens, references))


def token_f1(answer: str, references: Sequence[str]) -> float:
    """The overlap of its words with those of the nearest reference."""

    def f1(given: Counter[str], wanted: Counter[str]) -> float:
        return 1.0 if given == wanted else 2 * (given & wanted).total() / (given.total() + wanted.total())

    return max(f1(Counter(_tokens(answer)), Counter(_tokens(reference))) for reference in references)


def same_rows(given: Rows, wanted: Rows) -> bool:
    """Whether one order of the columns, the same for every row, makes the two sets of rows equal."""
    ours, theirs = (list(zip(*(map(_comparable, row) for row in rows), strict=True)) for rows in (given, wanted))

    def fits(placed: list[tuple[str, ...]], left: Counter[tuple[str, ...]]) -> bool:
        if set(zip(*placed, strict=True)) != set(zip(*theirs[: len(placed)], strict=True)):
            return False
        return not left or any(fits([*placed, column], left - Counter([column])) for column in left)

    return len(ours) == len(theirs) and fits([], Counter(ours))


def as_text(rows: Rows) -> str:
    cells = (_plain(cell) for row in rows for cell in row if cell is not None)
    return ", ".join(cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False) for cell in cells)


def interval(values: Sequence[float], seed: int = 0) -> Interval:
    """The mean, with its 95% percentile bootstrap interval. Give each question's difference for a paired one."""
    from scipy.stats import bootstrap

    mean = statistics.fmean(values)
    if len(set(values)) == 1:
        return Interval(mean, mean, mean)
    options = {"n_resamples": _RESAMPLES, "batch": 100, "method": "percentile", "rng": np.random.default_rng(seed)}
    low, high = bootstrap((values,), np.mean, **options).confidence_interval
    return Interval(mean, float(low), float(high))


def _tokens(text: str) -> list[str]:
    words = _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())
    return [word for word in words if word not in ARTICLES] or words


def _plain(cell: object) -> object:
    """A whole entity stands for its name, a number has one spelling, and a list has no order."""
    if isinstance(cell, dict):
        entity = cell["properties"] if "labels" in cell and isinstance(cell.get("properties"), dict) else cell
        return entity.get("name", cell)
    if isinstance(cell, float):
        near = cell if cell.is_integer() else float(f"{cell:.{_DIGITS}g}")
        return int(near) if near.is_integer() else near
    return sorted(map(_plain, cell), key=_comparable) if isinstance(cell, list) else cell


def _comparable(cell: object) -> str:
    return json.dumps(_plain(cell), sort_keys=True)
