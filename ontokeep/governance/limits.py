"""Holds a value to the limits of its property, and joins the limits of two definitions."""

import operator
from collections.abc import Callable
from typing import Any

from ontokeep.model.dates import instant, parse_moment
from ontokeep.model.limits import is_tighter
from ontokeep.model.ontology import Property

_BOUNDS: dict[str, tuple[Callable[[Any, Any], bool], str]] = {
    "minimum": (operator.ge, "at least"),
    "maximum": (operator.le, "at most"),
    "exclusive_minimum": (operator.gt, "over"),
    "exclusive_maximum": (operator.lt, "under"),
}
_SECONDS_FOR_A_PATTERN = 1


def broken_limit(value: Any, definition: Property) -> str:
    """The rule that one value breaks, which does not quote the value; empty when it breaks none."""
    for limit, bound in definition.limits.items():
        if limit in _BOUNDS:
            holds, words = _BOUNDS[limit]
            try:
                if holds(*_comparable(value, bound, definition)):
                    continue
            except (TypeError, ValueError):
                pass
            return f"it must be {words} {bound}"
        if limit == "pattern" and not _matches(bound, str(value)):
            return f"it must match {bound}"
        if limit == "min_length" and len(str(value)) < bound:
            return f"its length must be at least {bound}"
        if limit == "max_length" and len(str(value)) > bound:
            return f"its length must be at most {bound}"
    return ""


def _comparable(value: Any, bound: Any, definition: Property) -> tuple[Any, Any]:
    """A date is compared by its first instant."""
    if not isinstance(bound, str) or definition.datatype in ("integer", "float"):
        return value if isinstance(value, int) else float(value), float(bound) if isinstance(bound, str) else bound
    if definition.datatype in ("date", "datetime", "any"):
        return instant(parse_moment(value)), instant(parse_moment(bound))
    return str(value), bound


def _matches(pattern: str, text: str) -> bool:
    import regex

    try:
        return bool(regex.search(pattern, text, timeout=_SECONDS_FOR_A_PATTERN))
    except TimeoutError:
        return False


def with_limits(kept: Property, other: Property) -> Property:
    """Both definitions hold, so the tighter bound stands. Of two patterns, the first does."""
    tighter = {
        limit: value
        for limit, value in other.limits.items()
        if limit not in kept.limits or (limit != "pattern" and is_tighter(limit, value, kept.limits[limit]))
    }
    return kept.model_copy(update=tighter) if tighter else kept
