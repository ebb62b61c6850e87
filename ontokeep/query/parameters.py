"""Holds the parameters of a query against the values that were given."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ontokeep.model.phrasing import one_line
from ontokeep.query.spelling import guess
from ontokeep.query.verdict import Code, Findings, Placed, Span

Given = Mapping[str, Any] | None
"""None where the values are not known yet, so that none is missed."""


def check(
    needed: Iterable[tuple[str, Placed]], used: Collection[str], given: Given, found: Findings, hint: str = ""
) -> None:
    """`needed` are the places that must have a value, and `used` the names that may."""
    if given is None:
        return
    missing = [(name, place) for name, place in needed if name not in given]
    for name, place in missing:
        found.error(Code.MISSING_PARAMETER, f"The parameter ${one_line(name)} has no value.{hint}", place)
    if unused := [str(name) for name in given if name not in used]:
        meant = guess(unused[0], {name for name, _ in missing}).suggestions
        message = f"The query has no parameter {one_line(', '.join(f'${name}' for name in unused))}."
        found.error(Code.UNUSED_PARAMETER, message, Span(0, 0), meant)
