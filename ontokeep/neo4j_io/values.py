"""Turns the driver's values into plain ones."""

from typing import Any

_SIMPLE = (str, int, float, bool, type(None))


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
    return value.to_native() if hasattr(value, "to_native") else str(value)  # a vector gives its numbers
