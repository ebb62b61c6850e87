"""Moves mentions between entities, and keeps entities, redirects and blocking keys in step with them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from ontokeep.engine.values import Touched
from ontokeep.governance.identity import End, Member, identity_of, stand_in
from ontokeep.graph.decisions import records_ever
from ontokeep.graph.opening import keys_to_file
from ontokeep.model.decisions.entities import Listing, Merge
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.profiles import Spelling, combined, spelling_of
from ontokeep.model.records import Node, mark
from ontokeep.model.stored import Entity, Membership, Redirect
from ontokeep.ontology_store import Writer


def members_of(store: Writer, entities: Collection[int]) -> dict[int, list[Member]]:
    mentions = store.mentions.by_entity(entities)
    records = store.records.get([mention.record for mention in mentions])
    members: dict[int, list[Member]] = {entity: [] for entity in sorted(entities)}
    for mention in mentions:
        record = records[mention.record]
        assert isinstance(record.body, Node)
        members[mention.entity].append(
            Member(record.id, record.body, mention.types, identity_of(record.body, record.batch))
        )
    return members


def rebuild(store: Writer, members: Mapping[int, Sequence[Member]]) -> Touched:
    """Write entities again from their members. One that has none ends."""
    store.end(store.entities.by_id, [entity for entity, own in members.items() if not own])
    old = store.entities.get(members)
    new = [
        Entity.of(
            store.taxonomy,
            entity,
            combined(spelling_of(m.record, m.node, m.types) for m in own),
        )
        for entity, own in members.items()
        if own
    ]
    store.replace(store.entities, [entity for entity in new if entity != old.get(entity.id)])
    return Touched(entities=members.keys())


def absorb(store: Writer, survivors: Mapping[int, int]) -> Touched:
    """Merge each entity into its survivor. Its id keeps resolving."""
    if not survivors:
        return Touched()
    old = store.entities.get({*survivors, *survivors.values()})
    moved = store.mentions.by_entity(survivors)
    store.replace(store.mentions, [Membership(m.record, survivors[m.entity], m.types) for m in moved])
    earlier = [Redirect(one.id, survivors[one.entity]) for one in store.redirects.by_entity(survivors)]
    store.replace(store.redirects, [*earlier, *(Redirect(*pair) for pair in survivors.items())])
    store.end(store.entities.by_id, survivors)

    spellings: dict[int, list[Spelling]] = defaultdict(list)
    for number, entity in old.items():
        spellings[survivors.get(number, number)] += entity.spellings
    merged = [Entity.of(store.taxonomy, number, combined(own)) for number, own in spellings.items()]
    store.replace(store.entities, merged)
    retyped = {entity.id for entity in merged if entity.types != old[entity.id].types}
    return Touched({mention.record for mention in moved}, retyped | survivors.keys(), spellings.keys())


def links_of(store: Writer, entities: Collection[int]) -> dict[int, dict[int, tuple[End, End]]]:
    """For each entity, the standing merges among the mentions that it has ever had."""
    owner = {entity: entity for entity in entities} | {
        one.id: one.entity for one in store.redirects.by_entity(entities)
    }
    home = {v.value.record: owner[v.value.entity] for v in store.mentions.by_entity.history(owner)}
    merges = store.decisions.merges_by_mention(home)
    ends = ends_of(store, {record for merge in merges for record in merge.decision.records})
    links: dict[int, dict[int, tuple[End, End]]] = defaultdict(dict)
    for merge in merges:
        left, right = merge.decision.records
        links[home[left]][merge.id] = ends[left], ends[right]
    return links


def ends_of(store: Writer, records: Collection[int]) -> dict[int, End]:
    return {r: End(r, node.name) for r, node in records_ever(store, records).items() if isinstance(node, Node)}


def former_ids(store: Writer, entities: Collection[int]) -> dict[int, int]:
    """For each id that was merged into one of the entities, the oldest of the records that it last had."""
    versions = store.mentions.by_entity.history([redirect.id for redirect in store.redirects.by_entity(entities)])
    latest_first = sorted(versions, key=lambda version: (-(version.ended or 0), version.value.record))
    return {version.value.entity: version.value.record for version in reversed(latest_first)}


def separate(
    store: Writer,
    settings: ResolutionSettings,
    entity: int,
    members: Sequence[Member],
    leavers: Collection[int],
    spare_id: int = 0,
) -> Touched:
    """Make the leavers an entity of their own. They get back an id that they had, or else `spare_id` or a new one."""
    going = [member for member in members if member.record in leavers]
    staying = [member for member in members if member.record not in leavers]
    crossing = [
        number
        for number, ends in links_of(store, [entity])[entity].items()
        if len({found in leavers for end in ends if (found := stand_in(end, members))}) == 2
    ]
    marks = [{mark(member.node) for member in side} for side in (going, staying)]
    crossing += [
        number
        for number, merge in store.decisions.standing(Merge, Listing).items()
        if all(any(anchor.mark in side for anchor in merge.anchors) for side in marks)
    ]
    store.end(store.decisions.by_id, crossing)

    former = sorted(number for number, record in former_ids(store, [entity]).items() if record in leavers)
    new = former[0] if former else spare_id or store.new_ids(store.entities)[0]
    store.end(store.redirects.by_id, former)
    store.add(store.redirects, (Redirect(other, new) for other in former[1:]))
    moved = [Membership(member.record, new, member.types) for member in going]
    store.replace(store.mentions, moved)
    store.file_under(keys_to_file(store, moved, settings), all_new=False)
    return rebuild(store, {entity: staying, new: going})
