"""JSON objects as Python's values."""

from typing import Any

import msgspec

Json = dict[str, Any]


def as_json(value: msgspec.Struct) -> Json:
    """Exactly what a reader of its JSON gets, so a tuple becomes a list."""
    return dict(msgspec.json.decode(msgspec.json.encode(value)))
