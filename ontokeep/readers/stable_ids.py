"""Replaces ids that change on every export with names, so that the same graph gives the same records."""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import count

import msgspec

from ontokeep.model.records import Edge, Node, content
from ontokeep.readers.values import digest

_ROUNDS = 3


def give_ids(nodes: Sequence[tuple[str, Node]], edges: Sequence[Edge], volatile: Set[str]) -> None:
    """Set the id of each node with a volatile key. Edges still name their ends by key.

    Namesakes become `Ida`, `Ida #2` and so on, in an order that depends on what they say and whom they touch.
    A node with no name is called by its type and a digest of the same.
    """
    by_key: dict[str, list[Node]] = defaultdict(list)
    for key, node in nodes:
        by_key[key].append(node)
    unsettled = {key: same for key, same in by_key.items() if key in volatile and same[0].id == same[0].name}
    names = {same[0].name for same in unsettled.values()}
    all_distinct = len(names) == len(unsettled) and "" not in names
    rounds = [dict.fromkeys(by_key, "")] * 2 if all_distinct else _fingerprints(by_key, edges)

    namesakes: dict[str, list[str]] = defaultdict(list)
    for key, (node, *_) in unsettled.items():
        name = node.name or f"{min(node.types, default='Unnamed')} {rounds[0 if node.properties else 1][key][:8]}"
        namesakes[name].append(key)
    taken = set(namesakes) | {same[0].id for key, same in by_key.items() if key not in unsettled}
    for name, keys in sorted(namesakes.items()):
        spare = (id_ for number in count(2) if (id_ := f"{name} #{number}") not in taken)
        for rank, key in enumerate(sorted(keys, key=lambda key: [marks[key] for marks in rounds])):
            id_ = next(spare) if rank else name
            for node in unsettled[key]:
                node.id, node.name = id_, node.name or name


def _fingerprints(by_key: dict[str, list[Node]], edges: Sequence[Edge]) -> list[dict[str, str]]:
    """A digest of each node's content, and then of ever wider neighbourhoods."""
    links: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for edge in edges:
        said = digest(content(msgspec.structs.replace(edge, tail="", head="")).decode())
        links[edge.tail].append((f">{said}", edge.head))
        links[edge.head].append((f"<{said}", edge.tail))
    marks = {key: digest(content(same[0]).decode()) for key, same in by_key.items()}
    rounds = [marks]
    for _ in range(_ROUNDS):
        marks = {
            key: digest(mark + "".join(sorted(said + marks.get(other, "") for said, other in links[key])))
            for key, mark in marks.items()
        }
        rounds.append(marks)
    return rounds
