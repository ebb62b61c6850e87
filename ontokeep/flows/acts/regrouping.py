"""A person says that things are one, or that they differ."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product

import msgspec

from ontokeep.flows.steps import membership
from ontokeep.flows.work import Work
from ontokeep.governance.identity import Groups, Member, with_their_things
from ontokeep.model import ids
from ontokeep.model.decisions import Anchor, Decision, Json, Question, Stance
from ontokeep.model.entity_names import name_key
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.matching import Match, Mention
from ontokeep.model.profiles import exemplars
from ontokeep.ontology_store.rows import EntityRow, ItemRow
from ontokeep.reports.lookup import one_entity
from ontokeep.resolution import are_different_people


def merge(work: Work, names: Sequence[str], reason: str) -> None:
    entities = list({entity.id: entity for entity in (one_entity(work.store, name) for name in names)}.values())
    if len(entities) < 2:
        raise InputError(f"{' and '.join(names)} {'are already' if len(names) > 1 else 'is'} one entity")
    first, *others = (next(s.records[0] for s in entity.spellings if s.name == entity.name) for entity in entities)
    merge_mentions(work, [unlisted(first, other) for other in others], reason or "merged by a person", overrule=True)


def unlisted(one: int, other: int) -> ItemRow:
    """A question about two mentions that was never in the queue."""
    return ItemRow(0, 0, one, other, 0.0, Question("merge", ""))


def merge_mentions(
    work: Work,
    items: Sequence[ItemRow],
    reason: str,
    *,
    overrule: bool = False,
    because: int = 0,
    undoes: int = 0,
    reasons: Mapping[int, str] = {},
) -> None:
    """Record a merge for each item that no earlier answer settles. With `overrule`, earlier splits give way.

    An item may have a reason of its own in `reasons`. A model's merge that a split or a type speaks against stays open.
    """
    store, taxonomy = work.store, work.draft.taxonomy
    entity_of = store.entity_of({record for item in items for record in (item.one, item.other)})
    rows = store.entities(set(entity_of.values()))
    splits = store.sides({n: d for n, d in work.standing.items() if d.kind in ("split", "reject")}) if items else {}
    groups, decisions, left_open = Groups(), [], set()
    joined = {entity: [row] for entity, row in rows.items()}
    for item in items:
        one, other = rows[entity_of[item.one]], rows[entity_of[item.other]]
        pair = {groups.of(one.id), groups.of(other.id)}
        if len(pair) == 1:
            continue
        against = [n for n, sides in splits.items() if n in work.standing and _between(sides, pair, groups)]
        ones, others = joined[groups.of(one.id)], joined[groups.of(other.id)]
        if work.maker == "model" and (
            against
            or any(taxonomy.conflict(left.types, right.types) for left, right in product(ones, others))
            or _strangers(work, item, ones, others)
        ):
            left_open.add(item.id)
            continue
        if not overrule and any(work.standing[number].stance == "rejected" for number in against):
            work.warnings.append(f"{one.name} and {other.name} stay apart, by {ids.DECISION}{against[0]}")
            continue
        if not overrule and (strangers := _strangers(work, item, ones, others)):
            remedy = "Reject it, or if they are one, say so with `ontokeep merge`"
            work.warnings.append(f"{ids.ITEM}{item.id} stays open, since it would now join {strangers}. {remedy}")
            left_open.add(item.id)
            continue
        pairs = ((a, b) for left in ones for right in others for a in left.types for b in right.types)
        if clash := next((pair for pair in pairs if taxonomy.disjoint(*pair)), None):
            raise InputError(
                f"{one.name} and {other.name} cannot be one: {clash[0]} and {clash[1]} are declared disjoint"
            )
        work.revoke(against)
        groups.join(one.id, other.id)
        joined[groups.of(one.id)] = [*ones, *others]
        more = {"because": because} if because else {}
        decisions.append(_ruling(work, "merge", item, (one, other), reasons.get(item.id, reason), more))
    work.decide_in_person((msgspec.structs.replace(decision, undoes=undoes) for decision in decisions), reason)
    store.end(ItemRow, "id", {item.id for item in items} - left_open)


def _strangers(work: Work, item: ItemRow, ones: Sequence[EntityRow], others: Sequence[EntityRow]) -> str | None:
    """A short name that was given to one person must not then bridge to another, whom nobody was asked about."""
    asked = set((item.question.evidence or {}).get("names", ()))
    for one, other in product(ones, others):
        mentions = (Mention(at, row.name, row.types, str(at)) for at, row in enumerate((one, other), 1))
        if not {one.name, other.name} <= asked and are_different_people(
            next(mentions), next(mentions), work.draft.taxonomy, work.settings.resolution
        ):
            return f"{one.name} and {other.name}"
    return None


def _between(sides: tuple[set[int], set[int]], pair: set[int], groups: Groups) -> bool:
    return any({groups.of(one), groups.of(other)} == pair for one in sides[0] for other in sides[1])


def keep_apart(work: Work, items: Sequence[ItemRow], reason: str, reasons: Mapping[int, str] = {}) -> None:
    entity_of = work.store.entity_of({record for item in items for record in (item.one, item.other)})
    rows = work.store.entities(set(entity_of.values()))
    pairs = [(item, rows[entity_of[item.one]], rows[entity_of[item.other]]) for item in items]
    work.decide_in_person(
        (
            _ruling(work, "reject", item, (one, other), reasons.get(item.id, reason), {})
            for item, one, other in pairs
            if one is not other
        ),
        reason,
    )
    work.store.end(ItemRow, "id", [item.id for item in items])


def _ruling(
    work: Work, kind: str, item: ItemRow, entities: tuple[EntityRow, EntityRow], reason: str, more: Json
) -> Decision:
    nodes = work.store.nodes([item.one, item.other])
    names = [nodes[item.one].name, nodes[item.other].name]
    anchors: tuple[Anchor, ...] = ()
    for side, record, entity in zip((1, -1), (item.one, item.other), entities, strict=True):
        # A merge holds by the spellings that it joins, so that undoing another merge cannot undo it too.
        spellings = [s for s in entity.spellings if kind == "reject" or s.name == nodes[record].name]
        anchors += work.anchors({record, *(sample for sample, _ in exemplars(spellings))}, side)
    match = msgspec.structs.replace(item.question.match or Match(0, 0, 1.0, ()), left=item.one, right=item.other)
    evidence = {"names": names, "items": [item.id] if item.id else [], **more}
    if kind == "merge":
        return Decision("merge", " = ".join(names), reason, evidence=evidence, match=match, anchors=anchors)
    return Decision(
        "reject", " = ".join(names), reason, evidence=evidence, match=match, anchors=anchors, stance="rejected"
    )


def split(work: Work, name: str, mentions: Sequence[str], reason: str) -> None:
    """Each of `mentions` is a record's id, a spelling, or a source."""
    entity = one_entity(work.store, name)
    members = membership.members_of(work, [entity.id])[entity.id]
    chosen: list[Member] = []
    for wanted in mentions:
        found = (
            [m for m in members if m.record == ids.number(ids.RECORD, wanted)]
            or [m for m in members if m.node.name == wanted]
            or [m for m in members if m.node.source == wanted or name_key(m.node.name) == name_key(wanted)]
        )
        if not found:
            remedy = (
                did_you_mean(wanted, {m.node.name for m in members})
                or f"See `ontokeep explain {ids.ENTITY}{entity.id}`."
            )
            raise InputError(f"{entity.name} has no mention, spelling or source '{wanted}'", remedy=remedy)
        chosen += found
    split_off(work, entity.id, members, {m.record for m in chosen}, reason or "split by a person", "rejected")


def split_off(
    work: Work,
    entity: int,
    members: Sequence[Member],
    chosen: Collection[int],
    reason: str,
    stance: Stance,
    undoes: int = 0,
) -> None:
    going = with_their_things((member for member in members if member.record in chosen), members)
    leavers = {member.record for member in going}
    staying = [member for member in members if member.record not in leavers]
    if not staying:
        raise InputError(
            "that would leave nothing behind", remedy="Records with one source and one id are always one thing."
        )
    # One anchor stands for a spelling, unless both sides have it.
    shared = {(m.node.name, m.types) for m in staying} & {(m.node.name, m.types) for m in going}
    near = {(m.node.name, m.types): m.record for m in reversed(staying)}.values()
    far = {
        m.record if (m.node.name, m.types) in shared else (m.node.name, m.types): m.record for m in reversed(going)
    }.values()
    anchors = work.anchors(near, 1) + work.anchors(far, -1)
    membership.separate(work, entity, members, leavers)
    names = [going[0].node.name, staying[0].node.name]
    work.decide_in_person(
        [
            Decision(
                "split",
                " from ".join(names),
                reason,
                evidence={"names": names},
                anchors=anchors,
                stance=stance,
                undoes=undoes,
            )
        ],
        reason,
    )
