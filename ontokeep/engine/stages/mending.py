"""Mends the entities whose mentions were withdrawn, superseded or judged otherwise."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from ontokeep.engine import membership
from ontokeep.engine.anchoring import carry_anchors
from ontokeep.engine.stages.renaming import hold_together, is_the_same_row
from ontokeep.engine.values import Pending, Touched, Withdrawn
from ontokeep.governance.admission import Admission
from ontokeep.governance.identity import Member, compatible_parts, components, reunited
from ontokeep.model.decisions.entities import Merge
from ontokeep.model.questions import Item, merges_among
from ontokeep.model.records import Node, slot_of
from ontokeep.model.settings import Settings
from ontokeep.model.stored import Membership
from ontokeep.ontology_store import Writer
from ontokeep.resolution.properties import PropertyReader


class Mended(NamedTuple):
    placed: set[int]
    """The pending records that have an entity."""
    inherited: dict[int, int]
    """For some of the others, an id that no entity has now, and that theirs may take."""
    touched: Touched


def mend(
    store: Writer, settings: Settings, admission: Admission, pending: Pending, withdrawn: Withdrawn, told: Touched
) -> Mended:
    """Remove the mentions that are no longer admitted. Those that only they linked to an entity are resolved again."""
    nodes, judge = pending.nodes.among([*pending.older, *withdrawn.successors]), admission.node
    old = {one.record: one for one in store.mentions.by_record({*pending.older, *withdrawn.records})}
    now = {record: judge(nodes[record].types).types if record in nodes else None for record in old}
    now |= dict.fromkeys(told.released & old.keys())
    changed = [one for one in old.values() if now[one.record] != one.types]
    store.end(store.mentions.by_record, [one.record for one in changed])
    kept = [Membership(one.record, one.entity, types) for one in changed if (types := now[one.record]) is not None]
    renamed, rows, reader = {}, [], PropertyReader(store.taxonomy)
    for record, former in withdrawn.successors.items():
        if former in old:
            name_before, mention = getattr(withdrawn.records[former], "name", None), old[former]
            node, types, body = nodes[record], judge(nodes[record].types).types, withdrawn.records[former]
            if (node.name, types) == (name_before, mention.types):
                kept.append(Membership(record, mention.entity, mention.types))
            elif types == mention.types and isinstance(body, Node) and is_the_same_row(body, node, types, reader):
                rows.append(Membership(record, mention.entity, mention.types))
            else:
                renamed[record] = mention.entity
    kept += rows
    store.add(store.mentions, kept)

    members = membership.members_of(store, {mention.entity for mention in changed} | set(told.entities))
    before = store.entities.get(members)
    if rows:
        hold_together(store, settings, rows, members)
    waiting = [one for one in changed if now[one.record] is None and one.record not in withdrawn.records]
    parted = _part_what_they_joined(store, settings, waiting, members)
    lost_a_name = [
        e for e, own in members.items() if own and {s.name for s in before[e].spellings} - {m.node.name for m in own}
    ]
    links, loose = membership.links_of(store, lost_a_name), set[int]()
    for entity in lost_a_name:
        members[entity], *rest = components(members[entity], links[entity].values())
        loose.update(member.record for part in rest for member in part)
    for entity, own in members.items():  # an id that was one thing is two once its types are disjoint
        _, *others = compatible_parts({member.record: member.types for member in own}, store.taxonomy) or [[]]
        loose.update(*others)
        members[entity] = [member for member in own if member.record not in loose]
    inherited = {record: entity for record, entity in renamed.items() if not members[entity]}
    inherited |= {
        record: number for number, record in membership.former_ids(store, lost_a_name).items() if record in loose
    }
    store.end(store.mentions.by_record, loose)
    touched = membership.rebuild(store, members) | Touched(loose) | parted

    survivors = {one.record: members[one.entity] for one in changed if one.record in withdrawn.records}
    carry_anchors(store, withdrawn.records, {old: new for new, old in withdrawn.successors.items()}, survivors)
    stand_ins = {one.record: 0 for one in changed if now[one.record] is None}
    _move_questions(store, stand_ins | {record: own[0].record for record, own in survivors.items() if own})
    placed = {record for record in old if now[record] is not None} | {mention.record for mention in kept}
    return Mended(placed - loose, inherited, touched)


def _part_what_they_joined(
    store: Writer, settings: Settings, waiting: list[Membership], members: dict[int, list[Member]]
) -> Touched:
    """Undo the merges that a mention caused, if it is back in quarantine. What is split off leaves `members`."""
    grown = {one.entity for one in store.redirects.by_entity({one.entity for one in waiting})}
    touched = Touched()
    for entity in sorted(grown):
        gone = {one.record for one in waiting if one.entity == entity}
        versions = store.mentions.by_record.history(gone)
        arrivals = {(v.value.record, v.added) for v in versions} - {(v.value.record, v.ended) for v in versions}
        merged_in = {version.added for version in store.redirects.by_entity.history([entity])}
        if not (run := max(merged_in.intersection(run for _, run in arrivals), default=0)):
            continue
        earlier = store.as_of(run - 1).mentions.entity_of([member.record for member in members[entity]])
        personal, links = store.decisions.standing(Merge), membership.links_of(store, [entity])[entity]
        holding = [ends for n, ends in links.items() if n in personal or gone.isdisjoint(end.record for end in ends)]
        parts = [{member.record for member in part} for part in components(members[entity], holding, earlier)]
        ids = {min(earlier[r] for r in part if r in earlier): part for part in parts if not part.isdisjoint(earlier)}
        for _, leavers in sorted(ids.items())[1:]:
            touched |= membership.separate(store, settings.resolution, entity, members[entity], leavers)
            members[entity] = [member for member in members[entity] if member.record not in leavers]
    return touched


def reunite(store: Writer, pending: Pending) -> Touched:
    """An id that disjoint types made two entities is one again once they are no longer disjoint."""
    before = store.before.taxonomy
    if before.types == store.taxonomy.types or not any(one.disjoint_with for one in before.types.values()):
        return Touched()
    same_slot = store.records.by_slot(set(map(slot_of, pending.nodes.among(pending.older).values())))
    members = membership.members_of(store, set(store.mentions.entity_of([record.id for record in same_slot]).values()))
    return membership.absorb(store, reunited(members, store.taxonomy))


def _move_questions(store: Writer, stand_ins: Mapping[int, int]) -> None:
    """Point the merges of mentions that are gone at the mentions that stand in for them; 0 closes the question."""
    items, moved = store.items.on_mentions(stand_ins), []
    for item, question in merges_among(items):
        one, other = (stand_ins.get(record, record) for record in question.mentions)
        if one and other:
            moved.append(Item(item.id, item.gain, msgspec.structs.replace(question, mentions=(one, other))))
    store.end(store.items.by_id, [item.id for item in items])
    store.add(store.items, moved)
