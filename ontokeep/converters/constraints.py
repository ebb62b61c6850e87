"""Joins the limits and cardinalities that a schema states in several places. All of them hold, so the tightest wins."""

from collections.abc import Iterator, Mapping
from typing import Any

from ontokeep.model.limits import LIMITS, is_tighter, pattern_fault

Fields = dict[str, Any]


def add_limit(own: Fields, limit: str, value: Any) -> str:
    """Returns the reason why it cannot be kept, if there is one."""
    if limit == "pattern":
        if pattern_fault(value := str(value)):
            return "its pattern is no regular expression"
        return "" if own.setdefault(limit, value) == value else "it has more than one pattern, and the first is kept"
    if limit.endswith(("length", "count")):
        if not isinstance(value, int) or value < 0:
            return "a length or a count is no whole number"
        if value == 0 and limit.startswith("min"):
            return ""
    elif isinstance(value, bool | list | dict) or value != value:
        return "a bound is neither a number nor a date"
    if is_tighter(limit, value, own.get(limit)):
        own[limit] = value
    return ""


def add_cardinality(relation: Fields, type: str, to: str, least: int, most: int | None) -> None:
    if least or most is not None:
        was_least, was_most = relation.setdefault("cardinalities", {}).get((type, to), (0, None))
        tightest = min((one for one in (most, was_most) if one is not None), default=None)
        relation["cardinalities"][type, to] = max(least, was_least), tightest


def listed_cardinalities(relation: Fields) -> Iterator[Fields]:
    """A single-valued relation need not say "at most one" again."""
    for (type, to), (least, most) in sorted(relation["cardinalities"].items()):
        most = None if most == 1 and relation.get("single_valued") else most
        if least or most is not None:
            yield {"type": type, "to": to, "min": least, "max": most}


def inherit_limits(types: Mapping[str, Fields]) -> None:
    """In a COM a subtype's definition of a property stands alone, so it must repeat its ancestors' limits."""
    for name, fields in types.items():
        lineage = [name] if fields.get("properties") else []
        for each in lineage:
            lineage += [parent for parent in types[each].get("parents", ()) if parent not in lineage]
        for ancestor in lineage[1:]:
            theirs = types[ancestor].get("properties", {})
            for shared in fields["properties"].keys() & theirs.keys():
                for limit in theirs[shared].keys() & LIMITS:
                    add_limit(fields["properties"][shared], limit, theirs[shared][limit])
