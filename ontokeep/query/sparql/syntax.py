"""Asks the embedded engine whether it can read a query, without letting it run one."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ontokeep.model.phrasing import one_line
from ontokeep.query.tokens import Token
from ontokeep.query.verdict import Code, Refusal, Span

_PLACE = re.compile(r"error at (\d+):(\d+)")
_REASON = re.compile(r"(?:The|SELECT \*|BIND|Unexpected|Variable|Blank)[ \w*]{12,}")
_READ_ONCE = frozenset({
    "IF", "CONCAT", "COALESCE", "FILTER", "NOT", "EXISTS", "OPTIONAL", "UNION", "MINUS", "SELECT", "WHERE", "+", "-",
})  # fmt: skip
_MOST_WORK, _MOST_FACTOR = 2_000_000, 16
_UNGROUPED = "The SELECT contains a variable that is unbound"


def require_quick(tokens: Iterable[Token]) -> None:
    """The engine's parser backtracks: it may read what is in a call, or after a `!`, twice at each level."""
    readings, factor, work = [1], 1, 0
    for token in tokens:
        work += readings[-1] * len(token.text)
        if work > _MOST_WORK:
            raise Refusal(Code.TOO_COMPLEX, "The calls here nest too deep. Compute the inner ones with BIND.", token)
        if token.key in ("(", "{"):
            readings.append(readings[-1] * factor)
        elif token.key in (")", "}") and readings[1:]:
            readings.pop()
        if token.key == "!" or (token.kind in ("word", "iri", "prefixed") and token.key not in _READ_ONCE):
            factor = min(2 * factor, _MOST_FACTOR)
        elif token.key not in _READ_ONCE:
            factor = 1


def require_valid(query: str, prefixes: Mapping[str, str]) -> None:
    from pyoxigraph import DefaultGraph, Store

    try:
        query.encode()
    except UnicodeEncodeError as error:
        raise Refusal(Code.SYNTAX, "The query holds half of a character.", Span(error.start, error.end)) from None
    try:
        # pyoxigraph has no call that only parses. It parses first, and then refuses these two options together.
        with suppress(ValueError):
            Store().query(query, prefixes=dict(prefixes), use_default_graph_as_union=True, default_graph=DefaultGraph())
    except SyntaxError as error:
        raise _refusal(query, str(error)) from None


def _refusal(query: str, said: str) -> Refusal:
    at = 0
    if place := _PLACE.match(said):
        at = sum(len(line) + 1 for line in query.split("\n")[: int(place[1]) - 1]) + int(place[2]) - 1
    span = Span(min(at, len(query)), min(at + 1, len(query)))
    if _UNGROUPED in said:
        message = "Beside an aggregate, SELECT may name only the variables of its GROUP BY."
        return Refusal(Code.INVALID_AGGREGATION, message, span)
    reason = _REASON.search(said)
    near = one_line(query[max(at - 20, 0) : at + 20])
    return Refusal(
        Code.SYNTAX, f"{reason[0]}." if reason else f"This is not valid SPARQL, at or before '{near}'.", span
    )
