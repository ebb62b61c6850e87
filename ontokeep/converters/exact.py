"""The notes that make a trip through OWL exact.

OWL has no word for some of a COM: a type's origin, the order of a list, one property described differently by two
types. The writer reads its own OWL back and notes, for each element, the fields that came back different. Each
field's note holds a digest of what the OWL said, so that a later edit of the OWL wins over the note.
"""

import hashlib
import json
from collections.abc import Callable
from typing import Any

Dump = dict[str, Any]
"""An element as pydantic dumps it."""


def difference(read: Dump, meant: Dump) -> Dump:
    """The note that turns `read` into `meant`; empty when they are the same."""
    note: Dump = {}
    for field, value in meant.items():
        if field == "properties":
            known = {own["name"]: own for own in read[field]}
            if inner := {own["name"]: change for own in value if (change := difference(known[own["name"]], own))}:
                note[field] = inner
            if (order := [own["name"] for own in value]) != list(known):
                note["order"] = order
        elif _canonical(read[field]) != _canonical(value):
            note[field] = {"is": value, "if": _digest(read[field])}
    return note


def restored(read: Dump, note: Dump, on_stale: Callable[[str], None]) -> Dump:
    """`read` with a note applied. `on_stale` hears of each field whose OWL changed after the note was written."""
    result = dict(read)
    for field, change in note.items():
        if field == "properties":
            result[field] = [restored(own, change.get(own["name"], {}), on_stale) for own in result[field]]
        elif field == "order":
            places = {name: place for place, name in enumerate(change)}
            result["properties"] = sorted(result["properties"], key=lambda own: places.get(own["name"], len(places)))
        elif change["if"] == _digest(read[field]):
            result[field] = change["is"]
        elif _canonical(change["is"]) != _canonical(read[field]):
            on_stale(field)
    return result


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True)  # unlike `==`, it tells 1 from 1.0 and true


def _digest(value: Any) -> str:
    return hashlib.sha256(_canonical(value).encode()).hexdigest()[:8]
