"""The nodes and relationships of a projection, and the values that a property graph can hold."""

import math
from collections.abc import Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from ontokeep.model.dates import instant
from ontokeep.model.ontology import Property
from ontokeep.model.projection import ID, STATED, Role, published_name

_LONG = range(-(1 << 63), 1 << 63)
_PRECISE = {"date": len("2020-06-30"), "datetime": len("2020-06-30T12:00:00Z")}


class Vertex(NamedTuple):
    labels: list[str]
    properties: dict[str, Any]

    @property
    def id(self) -> Any:
        return self.properties[ID]


class Link(NamedTuple):
    start: str
    end: str
    type: str
    properties: dict[str, Any]


def present(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value is not None}


def is_empty(value: object) -> bool:
    """Whether another row's value may take its place. It takes any object, even an array that `==` cannot compare."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or (isinstance(value, str | list | dict) and not value)


def json_text(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def iso(time: date) -> str:
    return time.isoformat().replace("+00:00", "Z")


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else iso(value) if isinstance(value, date) else json_text(value)


def storable(value: Any) -> Any:
    """A scalar, or a list of scalars of one kind, as it is; anything else as JSON text."""
    if isinstance(value, list | tuple):
        kinds = set(map(type, value))
        if kinds == {int, float} and all(abs(one) < 1 << 53 for one in value):
            return [float(one) for one in value]
        return list(value) if len(kinds) < 2 and all(map(_is_scalar, value)) else json_text(value)
    return value if _is_scalar(value) else json_text(value)


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | float) or (isinstance(value, int) and value in _LONG)


@lru_cache(maxsize=65536)
def as_datetime(moment: str) -> datetime | None:
    """The first instant of a moment; None for the end of time, which no datetime can hold."""
    try:
        return datetime.fromisoformat(instant(moment))
    except ValueError:
        return None


def users_properties(values: Mapping[str, Any], definitions: Mapping[str, Property], role: Role) -> dict[str, Any]:
    """A user's properties under their published names, with dates as dates."""
    found, stated = {}, {}
    for name, value in values.items():
        if value is None:
            continue
        datatype = definitions[name].datatype if name in definitions else "any"
        moments = value if isinstance(value, list) else [value]
        if datatype in _PRECISE and (times := _times(moments, datatype)):
            found[published_name(name, role)] = times if isinstance(value, list) else times[0]
            if any(len(moment) != _PRECISE[datatype] for moment in moments):
                stated[name] = value
        else:
            found[published_name(name, role)] = storable(value)
    return {**found, STATED: json_text(stated)} if stated else found


def _times(moments: list[Any], datatype: str) -> list[date]:
    """Empty unless all are moments: another type of the same entity may have admitted the value as text."""
    times = [time for moment in moments if isinstance(moment, str) and moment and (time := as_datetime(moment))]
    return [time.date() if datatype == "date" else time for time in times] if len(times) == len(moments) else []
