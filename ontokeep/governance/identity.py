"""Groups an entity's mentions by their ids, spellings and links, to tell what a cut link separates."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ontokeep.model.records import Node
from ontokeep.model.taxonomy import Taxonomy, Types


class Member(NamedTuple):
    """A mention of an entity."""

    record: int
    node: Node
    types: Types
    identity: Hashable
    """Equal for the records that are one thing by their ids."""


class End(NamedTuple):
    """One end of a merge. If its record is gone, another mention with its name stands in."""

    record: int
    name: str


def identity_of(node: Node, batch: int) -> Hashable:
    """Equal for the nodes that have one id within one source.

    Without a source, ids are unique only within one batch, and nodes that have only a name must share their types too.
    """
    if not node.anonymous:
        return node.source, node.id
    return node.source, node.id, batch, node.types if node.bare else ()


def compatible_parts(types: Mapping[int, Types], taxonomy: Taxonomy) -> list[list[int]]:
    """Records in groups that have no two disjoint types. Each joins the first group that it can, oldest first."""
    parts: list[tuple[set[str], list[int]]] = []
    for record in sorted(types):
        part = next((one for one in parts if not taxonomy.disjoint_pair(one[0].union(types[record]))), None)
        if part is None:
            parts.append(part := (set(), []))
        part[0].update(types[record])
        part[1].append(record)
    return [records for _, records in parts]


class Groups:
    """Union-find over records. A group is named by its lowest record."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}

    def __contains__(self, record: int) -> bool:
        return record in self._parents

    def __iter__(self) -> Iterator[int]:
        return iter(list(self._parents))

    def of(self, record: int) -> int:
        root = record
        while self._parents.get(root, root) != root:
            root = self._parents[root]
        while record != root:
            self._parents[record], record = root, self._parents[record]
        return root

    def join(self, one: int, other: int) -> None:
        low, high = sorted((self.of(one), self.of(other)))
        self._parents[low] = self._parents[high] = low


def reunited(entities: Mapping[int, Sequence[Member]], taxonomy: Taxonomy) -> dict[int, int]:
    """For each entity that shares an id with an older one and has no type disjoint with it, that older entity."""
    groups, first = Groups(), dict[Hashable, int]()
    types = {entity: {name for member in own for name in member.types} for entity, own in entities.items()}
    for entity in sorted(entities):
        for member in entities[entity]:
            one, other = groups.of(first.setdefault(member.identity, entity)), groups.of(entity)
            if one != other and not taxonomy.disjoint_pair(both := types[one] | types[other]):
                groups.join(one, other)
                types[min(one, other)] = both
    return {entity: groups.of(entity) for entity in entities if groups.of(entity) != entity}


def stand_in(end: End, members: Sequence[Member]) -> int | None:
    named = [member.record for member in members if member.node.name == end.name]
    return end.record if end.record in named else next(iter(named), None)


def components(
    members: Sequence[Member], links: Iterable[tuple[End, End]], earlier: Mapping[int, int] = {}
) -> list[list[Member]]:
    """The members that equal spellings, equal ids and the links hold together, oldest first.

    `earlier` has the entity that some records once had. Those hold together by it, and not by their spelling.
    """
    groups = Groups()
    first: dict[Hashable, int] = {}
    for member in sorted(members, key=lambda member: member.record not in earlier):
        spelled_so = first.setdefault(("spelling", member.node.name, member.types), member.record)
        entity = earlier.get(member.record)
        groups.join(first.setdefault(("entity", entity), member.record) if entity else spelled_so, member.record)
        groups.join(first.setdefault(("identity", member.identity), member.record), member.record)
    for one, other in links:
        left, right = stand_in(one, members), stand_in(other, members)
        if left and right:
            groups.join(left, right)
    found: dict[int, list[Member]] = {}
    for member in members:
        found.setdefault(groups.of(member.record), []).append(member)
    return [found[root] for root in sorted(found)]


def with_their_things(chosen: Iterable[Member], members: Sequence[Member]) -> list[Member]:
    things = {member.identity for member in chosen}
    return [member for member in members if member.identity in things]
