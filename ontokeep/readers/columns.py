"""Gives text its datatype: as declared, or as a whole column of it shows."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ontokeep.model.dates import DateOrder, UnclearDateError, parse_moment

_MISSING = frozenset({"null", "none", "nan", "n/a", "na", "#n/a", "-", "\\n", "nat", "inf", "-inf"})
_TRUTH = {"true": True, "false": False, "yes": True, "no": False}
_PLAIN_NUMBER = re.compile(r"-?((0|[1-9]\d{0,17})(\.\d+)?|\.\d+)|-?\d(\.\d+)?[eE][+-]\d\d?", re.ASCII)
_WITH_DECIMAL_MARK = {
    mark: re.compile(rf"-?(0|[1-9]\d{{0,17}}|[1-9]\d{{0,2}}([{group}'’ ]\d{{3}}){{1,5}})([{mark}]\d+)?")
    for mark, group in ((".", ","), (",", "."))
}
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?\d{4}\b")
INTEGERS = frozenset({"int", "integer", "long", "short", "byte"})
FRACTIONS = frozenset({"float", "double", "decimal"})


class UnclearColumnError(ValueError):
    """A column has a datatype, but its values could be read in two ways."""


def declared(text: str, datatype: str) -> Any:
    """A value of a datatype as GraphML, Neo4j and XSD name them. One that does not fit stays text."""
    datatype = datatype.casefold()
    try:
        if datatype in INTEGERS or datatype.endswith("integer"):
            return int(text)
        if datatype in FRACTIONS:
            return float(text)
        if datatype == "boolean":
            return {"true": True, "1": True, "false": False, "0": False}[text.casefold()]
        if datatype in ("date", "datetime", "localdatetime"):
            return parse_moment(text)
    except (ValueError, KeyError):
        pass
    return text or None


def date_order_of(cells: Iterable[str]) -> DateOrder | None:
    """The order that a column proves: `25/12/2020` settles how `01/02/2024` is read."""
    pairs = [(int(found[1]), int(found[2])) for cell in cells if (found := _DAY_AND_MONTH.match(cell))]
    day_first, month_first = (any(pair[side] > 12 for pair in pairs) for side in (0, 1))
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def decimal_mark_of(cells: Iterable[str]) -> str | None:
    """The mark that a table proves: `20,25` in one column settles how `1.200` is read in another."""
    proven: set[str] = set()
    for cell in cells:
        if cell[-1:].isdigit():
            fitting = [mark for mark, pattern in _WITH_DECIMAL_MARK.items() if pattern.fullmatch(_ascii(cell))]
            proven.update(fitting if len(fitting) == 1 else ())
    return proven.pop() if len(proven) == 1 else None


def inferred(cells: Iterable[str], order: DateOrder | None, mark: str | None) -> dict[str, Any]:
    """The value of each cell, if one datatype fits them all; else nothing, and they stay text."""
    texts = list(dict.fromkeys(filter(None, cells)))
    present = [text for text in texts if text.casefold() not in _MISSING]
    dates = partial(_dates, order=order or date_order_of(present))
    readings: list[Callable[[list[str]], list[Any] | None]] = [partial(_numbers, mark=mark), _truths, _nested, dates]
    for read_all in readings if present else ():
        if (values := read_all(present)) is not None:
            return dict.fromkeys(texts) | dict(zip(present, values, strict=True))
    odd = [text for text in present if not _PLAIN_NUMBER.fullmatch(text)]
    if odd and 2 * len(odd) < len(present) and not any(text.isdigit() for text in odd):
        raise UnclearColumnError(f"'{odd[0][:40]}' is not a number, as most of its values are")
    return {}


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u2212", "-")


def _numbers(texts: list[str], mark: str | None) -> list[Any] | None:
    texts = list(map(_ascii, texts))
    ways = {
        option: [re.sub(rf"[^\d{option}-]", "", text).replace(",", ".") for text in texts]
        for option, pattern in _WITH_DECIMAL_MARK.items()
        if all(map(pattern.fullmatch, texts))
    }
    if mark in ways:
        texts = ways[mark]
    elif len(ways) == 2 and ways["."] != ways[","]:
        unclear = next(text for text, one, other in zip(texts, *ways.values(), strict=True) if one != other)
        raise UnclearColumnError(f"'{unclear}' could hold thousands or decimals; write numbers like 1234.5")
    elif ways:
        texts = next(iter(ways.values()))
    elif not all(map(_PLAIN_NUMBER.fullmatch, texts)):
        return None
    if _are_versions(texts):
        return None
    convert = int if all(text.lstrip("-").isdigit() for text in texts) else float
    return [convert(text) for text in texts]


def _are_versions(texts: list[str]) -> bool:
    """Whether a last zero counts, as it does in `3.10` beside `3.1` or `3.9`."""
    parts = [text.partition(".")[::2] for text in texts]
    short = {whole for whole, fraction in parts if len(fraction) == 1}
    return any(whole in short and re.fullmatch(r"[1-9]0", fraction) for whole, fraction in parts)


def _truths(texts: list[str]) -> list[Any] | None:
    if all(text.casefold() in _TRUTH for text in texts):
        return [_TRUTH[text.casefold()] for text in texts]
    return None


def _nested(texts: list[str]) -> list[Any] | None:
    try:
        return [json.loads(text) or None for text in texts] if all(text[0] in "[{" for text in texts) else None
    except (ValueError, RecursionError):
        return None


def _dates(texts: list[str], order: DateOrder | None) -> list[Any] | None:
    if all(text.isdigit() for text in texts) or all(text.count(".") == 1 and " " not in text for text in texts):
        return None  # codes with leading zeros, and versions
    moments, unclear = [], None
    for text in texts:
        try:
            moments.append(parse_moment(text, order))
        except UnclearDateError as error:
            unclear = unclear or error
        except ValueError:
            return None
    if unclear:
        raise UnclearColumnError(str(unclear))
    return moments
