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
