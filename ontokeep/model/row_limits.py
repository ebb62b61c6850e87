"""Bounds the rows of an answer by their number and their size."""

import json
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def fitting(items: Iterable[Item], most: int | None, most_bytes: int | None) -> tuple[list[Item], bool]:
    """The first items that fit, measured as JSON, and whether there were more. Only one more is read."""
    kept, size = list[Item](), 0
    for item in items:
        size += 0 if most_bytes is None else len(json.dumps(item))
        if len(kept) == most or size > (most_bytes or 0):
            return kept, True
        kept.append(item)
    return kept, False
