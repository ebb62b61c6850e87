"""The queue as groups of similar items.

`g12` is the group of the item `r12`, up to that item. A listed group is named after its newest item, so that a verdict
on it never reaches what a later run added.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Final

from ontokeep.graph import Graph
from ontokeep.model import ids
from ontokeep.model.collector import collector_paused
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.review.items import shown, with_its_gain

GROUP: Final = "g"


@collector_paused()
def open_groups(graph: Graph, limit: int | None, offset: int, members: int | None, of: str | None = None) -> Json:
    """A page of the groups, each with its first `members`. With `of`, only that item's group, and the item in it."""
    groups, key = graph.items.groups(), None if of is None else _key(graph, of)
    wanted = [group for group in groups if key in (None, group.key)]
    page = wanted[offset:][:limit] if members != 0 else []
    filled = [[with_its_gain(graph, item) for item in islice(graph.items.ranked(group), members)] for group in page]
    for group, own in zip(page, filled, strict=True):
        if of and group.size > len(own):
            own += [item for item in graph.items.by_id([ids.number(ids.ITEM, of) or 0]) if item not in own]
    items = iter(shown(graph, [item for own in filled for item in own]))
    return {
        "groups": [
            {
                "id": f"{GROUP}{group.newest}",
                "title": own[0].question.group,
                "kind": own[0].question.kind,
                "size": group.size,
                "edges": group.edges,
                "items": list(islice(items, len(own))),
            }
            for group, own in zip(page, filled, strict=True)
        ],
        "next": offset + len(page) if page and offset + len(page) < len(wanted) else None,
        "open_groups": len(groups),
        "open_items": graph.items.count_open(),
    }


def expanded(graph: Graph, given: Sequence[str]) -> list[str]:
    """The ids, with each group's in place of its open items."""
    keys = {one: _key(graph, one) for one in given if ids.number(GROUP, one) is not None}
    groups = [group for group in graph.items.groups() if group.key in keys.values()] if keys else []
    members = {group.key: [item.id for item in graph.items.ranked(group)] for group in groups}

    def listed(group: str) -> list[str]:
        newest = ids.required_number(GROUP, group)
        return [f"{ids.ITEM}{n}" for n in [n for n in members.get(keys[group], ()) if n <= newest] or [newest]]

    return [item for one in given for item in (listed(one) if one in keys else [one])]


def _key(graph: Graph, given: str) -> int:
    versions = graph.items.by_id.history([ids.number(GROUP, given) or ids.required_number(ids.ITEM, given)])
    if not versions:
        raise InputError(f"the queue has never had {given}", remedy="See `ontokeep review list --groups`.")
    return versions[-1].value.question.group_key
