"""Which new node takes the place of which old one, when a source gives its ids again."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from ontokeep.model.records import Node


def successors(
    old: Mapping[int, Node], new: Mapping[int, Node], conflict: Callable[[Node, Node], bool]
) -> tuple[dict[int, int], set[str]]:
    """Within one source: the old record that each new one succeeds, and the ids that mean something else now.

    A model numbers its nodes anew each time, so a name that stays counts for more than an id that does.
    Among namesakes, the latest whose type fits is meant.
    """
    same = {(node.id, node.name): record for record, node in old.items()}
    by_name: dict[str, list[int]] = defaultdict(list)
    for record, node in reversed(list(old.items())):
        by_name[node.name].append(record)
    by_id = {node.id: record for record, node in old.items()}
    names = {node.name for node in new.values()}
    found, reassigned = {}, set()
    for record, node in new.items():
        namesakes = sorted(by_name.get(node.name, ()), key=lambda one: conflict(old[one], node))
        former = same.get((node.id, node.name)) or next(iter(namesakes), None)
        holder = by_id.get(node.id)
        if not former and holder and old[holder].name not in names and not conflict(old[holder], node):
            former = holder
        if former:
            found[record] = former
        if holder and not (former and old[former].id == node.id):
            reassigned.add(node.id)
    return found, reassigned
