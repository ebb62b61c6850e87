"""Rewrites a signal of format 1, which quoted the names that it compared, as one of format 2, which does not."""

import re
from typing import Any


def typed_signal(old: list[Any]) -> list[Any]:
    """From `[name, left, right, weight]` to `[kind, weight, amount, field]`."""
    name, left, _, weight = old
    amount, field = 0.0, ""
    if name in ("same key", "property agrees", "property differs"):
        field = left.partition(": ")[0] if ": " in left else ""  # an erasure may have blanked the text
    elif name == "shared neighbours":
        amount = float(min(len(left.split(", ")), 3))  # format 1 listed the first three
    elif name == "likeness of meaning" and (cosine := re.search(r"-?\d\.\d+", left)):
        amount = float(cosine[0])
    return [name.replace(" ", "_"), weight, amount, field]
