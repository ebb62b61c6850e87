"""Holds the entities to what people have said of them, whatever a rollback or a replay has done."""

from collections.abc import Collection, Sequence

from ontokeep.flows.steps import membership
from ontokeep.flows.work import Work
from ontokeep.governance.identity import Groups, Member, with_their_things
from ontokeep.model.matching_settings import ResolutionSettings


def uphold(work: Work) -> None:
    merges = {number: d for number, d in work.standing.items() if d.kind == "merge"}
    groups, named = Groups(), set()
    for ones, others in work.store.sides(merges).values():
        named |= ones | others
        for entity in ones | others:
            groups.join(min(ones | others), entity)
    membership.absorb(work, {entity: groups.of(entity) for entity in sorted(named) if groups.of(entity) != entity})

    splits = {number: d for number, d in work.standing.items() if d.kind in ("split", "reject")}
    for number in [number for number, (ones, others) in work.store.sides(splits).items() if ones & others]:
        # An earlier split of this loop may have moved the records, so each looks again.
        ones, others = work.store.sides({number: splits[number]})[number]
        sides = work.store.anchored({number: splits[number]})[number]
        for entity, members in membership.members_of(work, ones & others).items():
            leavers = _far_side(
                members, {r for r, side in sides.items() if side > 0}, {r for r, side in sides.items() if side < 0}
            )
            if 0 < len(leavers) < len(members):
                membership.separate(work, entity, members, leavers)


def with_lapsed_splits(work: Work) -> ResolutionSettings:
    """Where all the records of one side of a split are gone, its two names are still known to differ."""
    names = [
        tuple(evidence["names"])
        for number, sides in work.anchored("split", "reject").items()
        if len(set(sides.values())) < 2
        and (evidence := work.standing[number].evidence)
        and len(set(evidence["names"])) > 1
    ]
    settings = work.settings.resolution
    return settings.model_copy(update={"distinct": (*settings.distinct, *names)})


def _far_side(members: Sequence[Member], near: Collection[int], far: Collection[int]) -> set[int]:
    """The far records, and the mentions spelled like them and like no near one."""
    spellings = {(m.node.name, m.types) for m in members if m.record in far}
    spellings -= {(m.node.name, m.types) for m in members if m.record in near}
    chosen = (m for m in members if m.record in far or (m.node.name, m.types) in spellings)
    return {member.record for member in with_their_things(chosen, members)}
