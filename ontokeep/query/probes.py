"""The steps in which a query's pattern is grown, in either language."""

from collections.abc import Callable
from dataclasses import dataclass

from ontokeep.query.verdict import Span


@dataclass(frozen=True, slots=True)
class Wanted:
    """The value that a filter asks for."""

    value: object
    literal: Span | None = None
    """Where it stands, if the filter is an equality with a literal."""


@dataclass(frozen=True, slots=True)
class Probe:
    text: str
    """The hop or filter that this step adds."""
    query: str
    """The pattern so far."""
    offer: str | None = None
    """A query for what the rows before this step have in its place: a `value`, and perhaps its other `spellings`."""
    wanted: Wanted | None = None
    """None for a hop, whose offer is of other hops."""
    written: Callable[[str], str] = str
    """An offered hop as the query would write it."""
