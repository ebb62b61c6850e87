"""The queue as groups of similar items.

`g12` is the group of the item `r12`, up to that item. A listed group is named after its newest item, so that a verdict
on it never reaches what a later run added.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final

from ontokeep.model import ids
from ontokeep.model.collector import collector_paused
from ontokeep.model.decisions import Json
from ontokeep.model.errors import InputError
from ontokeep.ontology_store import View
from ontokeep.ontology_store.queue import Tally, group_of
from ontokeep.ontology_store.rows import ItemRow
from ontokeep.review.items import Items

GROUP: Final = "g"


@collector_paused()
def open_groups(view: View, limit: int | None, offset: int, members: int | None, of: str | None = None) -> Json:
    """A page of the groups, each with its first `members`. With `of`, only that item's group, and the item in it."""
    items = Items(view)
    tallies = items.queue.tallies()
    key = None if of is None else _key(view, of)
    wanted = [tally for tally in tallies if key in (None, tally.key)]
    filled = list(islice(_filled(items, wanted, offset, members), limit))
    sizes = {tally.key: tally.size if len(own) == members else len(own) for _, tally, own in filled}
    for _, tally, own in filled if of else ():
        asked = [item for item in view.find(ItemRow, "id", [ids.number(ids.ITEM, of or "") or 0]) if item not in own]
        own += asked if sizes[tally.key] > len(own) else []
    shown = iter(items.shown([item for _, _, own in filled for item in own]))
    groups = [
        {
            "id": f"{GROUP}{tally.newest}",
            "title": (own[0].question.evidence or {}).get("group", ""),
            "kind": own[0].question.kind,
            "size": sizes[tally.key],
            "edges": tally.edges,
            "items": list(islice(shown, len(own))),
        }
        for _, tally, own in filled
    ]
    return {
        "groups": groups,
        "next": filled[-1][0] if filled and len(filled) == limit and filled[-1][0] < len(wanted) else None,
        "open_groups": len(tallies),
        "open_items": sum(tally.size for tally in tallies),
    }


def expanded(view: View, given: Sequence[str]) -> list[str]:
    """The ids, with each group's in place of its open items."""
    groups = {one: _key(view, one) for one in given if ids.number(GROUP, one) is not None}
    items = Items(view)
    members = {
        tally.key: [item.id for item in items.standing(items.queue.members(tally))]
        for tally in (items.queue.tallies() if groups else ())
        if tally.key in groups.values()
    }

    def listed(group: str) -> list[str]:
        newest = ids.required_number(GROUP, group)
        return [f"{ids.ITEM}{n}" for n in [n for n in members.get(groups[group], ()) if n <= newest] or [newest]]

    return [item for one in given for item in (listed(one) if one in groups else [one])]


def _filled(
    items: Items, tallies: Sequence[Tally], offset: int, members: int | None
) -> Iterator[tuple[int, Tally, list[ItemRow]]]:
    """The groups that still ask something, each with the offset of the next."""
    for after, tally in enumerate(tallies[offset:], offset + 1):
        if own := list(islice(items.standing(items.queue.members(tally)), members)):
            yield after, tally, own


def _key(view: View, given: str) -> int:
    versions = view.history(ItemRow, "id", [ids.number(GROUP, given) or ids.required_number(ids.ITEM, given)])
    if not versions:
        raise InputError(f"the queue has never had {given}", remedy="See `ontokeep review list --groups`.")
    return group_of(versions[-1].row)
