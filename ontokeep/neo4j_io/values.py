"""Turns the driver's values into plain ones."""

from typing import Any

from ontokeep.model.errors import InputError

_SIMPLE = (str, int, float, bool, type(None))


class UnreadableValueError(InputError):
    """The server sent a value for which the driver has none."""

    def __init__(self, file: str | None = None) -> None:
        cause = "a value cannot be read, such as a date outside the years 1 to 9999"
        super().__init__(cause, file=file, remedy="Convert it with toString().")


def plain(value: Any) -> Any:
    """A value as JSON. Times are ISO text; a node, a relationship, a path and a point are objects."""
    if type(value) in _SIMPLE:
        return value
    from neo4j import graph, spatial, time

    match value:
        case graph.Node():
            return {"labels": sorted(value.labels), "properties": plain(dict(value))}
        case graph.Relationship():
            return {"type": value.type, "properties": plain(dict(value))}
        case graph.Path():
            return {"nodes": plain(value.nodes), "relationships": plain(value.relationships)}
        case spatial.Point():
            axes = ("longitude", "latitude", "height") if isinstance(value, spatial.WGS84Point) else ("x", "y", "z")
            return dict(zip(axes, value, strict=False))
        case time.Date() | time.Time() | time.DateTime() | time.Duration():
            return value.iso_format().replace(".000000000", "").replace("+00:00", "Z")
        case dict():
            return {key: plain(inner) for key, inner in value.items()}
        case list() | tuple():
            return [plain(inner) for inner in value]
        case bytes() | bytearray():
            return value.hex()
    if type(value).__name__ == "BrokenHydrationObject":  # the driver reports one only where it is a whole column
        raise UnreadableValueError
    return value.to_native() if hasattr(value, "to_native") else str(value)  # a vector gives its numbers


def exact(value: Any) -> Any:
    """A property's value in a form that can be stored, and that `restored` turns back. No property is itself a map."""
    if type(value) in _SIMPLE or isinstance(value, bytes):
        return value
    if type(value) is list:
        return value if not value or type(value[0]) in _SIMPLE else [exact(inner) for inner in value]
    from neo4j import spatial, time

    match value:
        case bytearray():
            return bytes(value)
        case spatial.Point():
            return {"is": type(value).__name__, "of": list(value)}
        case time.Duration():
            return {"is": "Duration", "of": [value.months, value.days, value.seconds, value.nanoseconds]}
        case time.Date() | time.Time() | time.DateTime():
            zone = getattr(getattr(value, "tzinfo", None), "zone", None)
            return {"is": type(value).__name__, "of": value.iso_format(), "zone": zone}
    if not hasattr(value, "to_native"):
        raise UnreadableValueError
    return {"is": "Vector", "of": value.to_native(), "dtype": value.dtype.value}


def restored(value: Any) -> Any:
    """The driver's value for what `exact` gave."""
    if isinstance(value, list):
        return [restored(inner) for inner in value] if value and isinstance(value[0], dict) else value
    if not isinstance(value, dict):
        return value
    import pytz
    from neo4j import spatial, time

    match value["is"], value["of"]:
        case "Duration", [months, days, seconds, nanoseconds]:
            return time.Duration(months=months, days=days, seconds=seconds, nanoseconds=nanoseconds)
        case "Date" | "Time" | "DateTime" as kind, text:
            moment = getattr(time, kind).from_iso_format(text)
            return moment.astimezone(pytz.timezone(value["zone"])) if value["zone"] and kind == "DateTime" else moment
        case "Vector", numbers:
            from neo4j.vector import Vector

            return Vector(numbers, value["dtype"])
    return getattr(spatial, value["is"])(value["of"])
