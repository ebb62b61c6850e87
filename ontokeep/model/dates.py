"""Moments: dates that keep their precision.

A moment is `YYYY`, `YYYY-MM`, `YYYY-MM-DD` or a UTC instant `YYYY-MM-DDTHH:MM:SSZ`.
"""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal

DateOrder = Literal["dmy", "mdy"]

_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/.])(\d\d?)(?:\2(\d\d?))?)?", re.ASCII)
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4})((?:[T, ].*)?)", re.ASCII)
_SHORT_YEAR = re.compile(r"\d\d?[-/. ](\d\d?|[A-Za-z]{3,9})[-/. ]\d\d( .*)?", re.ASCII)
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년](?: ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?)?")
_FULL_YEAR = re.compile(r"(?<![\d+:])\d{4}(\d{4})?(?!\d)")
_BEFORE_YEAR_ONE = re.compile(r"[-−–] ?\d{3,}(-\d\d.*)?|.*\d.*(?<![a-z])B\.? ?C\.?( ?E\.?)?|B\.?C\.?(E\.?)? ?\d+", re.I)
_ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9,
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_LONGEST = 80
_FIRST_INSTANT = "0000-01-01T00:00:00Z"
_END_OF_TIME = "9999-12-31T24:00:00Z"


class UnclearDateError(ValueError):
    """The value is a date, but could be more than one, or is one that no moment can name."""


def parse_moment(value: object, order: DateOrder | None = None) -> str:
    """The moment that a value names, no more precise than the value is.

    Raises ValueError, with a message for the user, when it is no date or could be two.
    """
    if isinstance(value, str):
        return _from_text(value, order)
    if isinstance(value, datetime):
        return _from_datetime(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0 and value:
        return _from_text(f"{int(value):04d}", order)
    raise _no_date(value)


def now() -> str:
    return _from_datetime(datetime.now(UTC))


def instant(moment: str) -> str:
    """The first instant of a moment, in the full form, so that moments compare as strings."""
    return moment + _FIRST_INSTANT[len(moment) :]


def after(moment: str) -> str:
    """The first instant after the year, month, day or second that a moment names."""
    start = datetime.fromisoformat(instant(moment))
    try:
        if len(moment) == len("YYYY"):
            end = start.replace(year=start.year + 1)
        elif len(moment) == len("YYYY-MM"):
            end = (start + timedelta(days=31)).replace(day=1)
        else:
            end = start + (timedelta(days=1) if len(moment) == len("YYYY-MM-DD") else timedelta(seconds=1))
    except (OverflowError, ValueError):
        return _END_OF_TIME
    return _from_datetime(end)


def _no_date(value: object) -> ValueError:
    shown = repr(value)
    shown = shown if len(shown) <= _LONGEST else f"{shown[:_LONGEST]}..."
    return ValueError(f"{shown} is not a date; write it as 2020, 2020-06 or 2020-06-30")


def _from_datetime(moment: datetime) -> str:
    if moment.tzinfo is None and moment.time() == time.min:
        return moment.date().isoformat()  # how spreadsheets write a day
    if moment.tzinfo is not None:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return f"{moment.isoformat(timespec='seconds')}Z"


@lru_cache(maxsize=65536)
def _from_text(value: str, order: DateOrder | None) -> str:
    text = " ".join(unicodedata.normalize("NFKC", value).split())
    text = re.sub(r"\[[\w/+-]+\]$", "", text)  # Neo4j names the zone after giving its offset
    if len(text) > _LONGEST:
        raise _no_date(value)
    if _BEFORE_YEAR_ONE.fullmatch(text):
        raise UnclearDateError(f"the date '{text}' is before the year 1, which cannot be stored; give it as a property")
    try:
        if found := _YEAR_FIRST.fullmatch(text):
            return _from_parts(found[1], found[3], found[4])
        if _ISO.fullmatch(text):
            return _from_datetime(datetime.fromisoformat(text))
        if found := _EAST_ASIAN.fullmatch(text):
            return _from_parts(*found.groups())
        if found := _YEAR_LAST.fullmatch(text):
            month, day = _month_and_day(text, int(found[1]), int(found[2]), order)
            return _from_text(f"{found[3]}-{month:02d}-{day:02d}{found[4]}", order)
        if _SHORT_YEAR.fullmatch(text):
            raise UnclearDateError(f"the date '{text}' does not say its century; write the year with four digits")
        return _from_words(text)
    except UnclearDateError:
        raise
    except (ValueError, OverflowError):
        raise _no_date(value) from None


def _from_parts(year: str, month: str | None, day: str | None) -> str:
    full = date(int(year), int(month or 1), int(day or 1)).isoformat()
    return full if day else full[:7] if month else full[:4]


def _month_and_day(text: str, first: int, second: int, order: DateOrder | None) -> tuple[int, int]:
    if order is None and first != second and 1 <= first <= 12 and 1 <= second <= 12:
        raise UnclearDateError(
            f"the date '{text}' could have the day or the month first; say which with --date-order dmy|mdy"
        )
    day_first = order == "dmy" if order else first > 12
    return (second, first) if day_first else (first, second)


def _from_words(text: str) -> str:
    """Parse twice with different defaults: the parts that agree are the parts that the text gives."""
    from dateutil import parser

    # dateutil skips a dash, be it a year's sign or the open end of a range.
    if re.search(r"(^| )-\d{4}(?!.*\d{4})|^-|-$", re.sub(r"(?<=:\d\d) -\d{4}", "", text)):
        raise ValueError(text)
    if not _FULL_YEAR.search(text) or re.fullmatch(r"\d{4} ?[-/ ] ?\d{4}", text):
        raise ValueError(text)
    # In "GMT+2" dateutil follows POSIX, where the sign is the opposite of what people mean.
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text)
    one, other = (
        parser.parse(text, default=default, tzinfos=_zone_offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 31, 1))
    )
    has_month, has_time = one.month == other.month, one.hour == other.hour
    has_day = one.day == other.day
    if one.year != other.year or f"{one.year:04d}" not in text or has_day > has_month or has_time > has_day:
        raise ValueError(text)
    if has_time:
        return _from_datetime(one)
    return one.date().isoformat()[: 10 if has_day else 7 if has_month else 4]


def _zone_offset(name: str | None, offset: int | None) -> int | None:
    """Seconds east of UTC. Left alone, dateutil would read a zone's name by this computer's settings."""
    if offset is not None or name is None:
        return offset
    if name not in _ZONE_HOURS:
        raise UnclearDateError(f"the time zone '{name}' is unknown or ambiguous; write its offset, as in +02:00")
    return _ZONE_HOURS[name] * 3600
