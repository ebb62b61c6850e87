"""Cuts a tool's answer into pages that each keep to a budget of tokens. No page leaves anything out for good."""

import copy
import json
from collections.abc import Iterator
from typing import Any

from ontokeep.model.citing import short_source
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.query.prompt import estimate_tokens

_Place = tuple[str | int, ...]
_Item = list[tuple[_Place, Any]]
"""What stays together on one page: one member of a list, or a row with its sources."""

_CITING = frozenset({"source", "sources", "row_sources"})
_PAGED = ("rows", "facts", "descriptions", "mentions", "sources", "trace")
_PAGE_NUMBERS = 12


def page_of(answer: Json, page: int, budget: int) -> Json:
    """An answer that fits comes whole. Any other has `page` and `pages`, and its lists go on from page to page."""
    answer = _cited(answer, False)
    pages = (
        [answer] if _tokens(answer) <= budget else _by_lists(answer, budget - _PAGE_NUMBERS) or _as_text(answer, budget)
    )
    if page > len(pages):
        raise InputError(f"there is no page {page}: the answer has {len(pages)}")
    return pages[0] if pages[0] is answer else {**pages[page - 1], "page": page, "pages": len(pages)}


def _tokens(value: object) -> int:
    return estimate_tokens(json.dumps(value, ensure_ascii=False))


def _cited(value: Any, is_a_source: bool) -> Any:
    """Rows and properties are the user's own values, whatever they are called."""
    if isinstance(value, dict):
        return {k: v if k in ("rows", "properties", "value") else _cited(v, k in _CITING) for k, v in value.items()}
    if isinstance(value, list):
        return [_cited(one, is_a_source) for one in value]
    return short_source(value) if is_a_source and isinstance(value, str) else value


def _by_lists(answer: Json, budget: int) -> list[Json]:
    """Nothing, if one item with the rest of the answer is over the budget."""
    frame = copy.deepcopy(answer)
    items = list(_take_items(frame, ()))
    room = budget - _tokens(frame)
    pages, left = [copy.deepcopy(frame)], room
    for item in items:
        size = sum(_tokens(value) + 1 for _, value in item)
        if size > room:
            return []
        if size > left:
            pages, left = [*pages, copy.deepcopy(frame)], room
        left -= size
        for place, value in item:
            target: Any = pages[-1]
            for step in place:
                target = target[step]
            target.append(value)
    return pages if room >= 0 else []


def _take_items(frame: Json, place: _Place) -> Iterator[_Item]:
    for at, entity in enumerate(frame.get("entities") or ()):
        yield from _take_items(entity, (*place, "entities", at))
    for name in _PAGED:
        together = [key for key in (name, *["row_sources"] * (name == "rows")) if isinstance(frame.get(key), list)]
        together = [key for key in together if len(frame[key]) == len(frame[name])] if name in together else []
        for values in zip(*(frame[key] for key in together), strict=True):
            yield [((*place, key), value) for key, value in zip(together, values, strict=True)]
        frame.update({key: [] for key in together})


def _as_text(answer: Json, budget: int) -> list[Json]:
    """Each `part` is a piece of the answer's JSON."""
    text, parts = json.dumps(answer, ensure_ascii=False), []
    while text:
        length = 4 * budget
        while length > 1 and _tokens({"part": text[:length]}) > budget - _PAGE_NUMBERS:
            length = length * 4 // 5
        parts.append({"part": text[:length]})
        text = text[length:]
    return parts
