"""Moves mentions between entities, and keeps entities, redirects and merge links in step with them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from ontokeep.flows.steps.entity_index import as_mention
from ontokeep.flows.work import Work
from ontokeep.governance.identity import End, Member, stand_in, thing_of
from ontokeep.model.decisions import Decision
from ontokeep.model.profiles import Spelling, combined, display_name
from ontokeep.model.records import Node
from ontokeep.ontology_store.rows import DecisionRow, EntityRow, MentionRow, RedirectRow
from ontokeep.resolution import resolve
from ontokeep.resolution.memory import MemoryIndex


def entity_row(work: Work, entity: int, spellings: list[Spelling]) -> EntityRow:
    types = (
        spellings[0].types if len(spellings) == 1 else work.draft.taxonomy.leaves(t for s in spellings for t in s.types)
    )
    return EntityRow(entity, types, display_name(spellings), spellings)


def members_of(work: Work, entities: Collection[int]) -> dict[int, list[Member]]:
    mentions = work.store.find(MentionRow, "entity", entities)
    rows = work.store.records([mention.record for mention in mentions])
    members: dict[int, list[Member]] = {entity: [] for entity in sorted(entities)}
    for mention in mentions:
        row = rows[mention.record]
        assert isinstance(row.body, Node)
        members[mention.entity].append(Member(row.id, row.body, mention.types, thing_of(row.body, row.batch)))
    return members


def rebuild(work: Work, members: Mapping[int, Sequence[Member]]) -> None:
    """Write entities anew from their members. One that has none ends."""
    work.store.end(EntityRow, "id", [entity for entity, own in members.items() if not own])
    old = work.store.entities(members)
    rows = [
        entity_row(work, entity, combined(Spelling(m.node.name, m.types, 1, [m.record]) for m in own))
        for entity, own in members.items()
        if own
    ]
    work.store.replace(EntityRow, [row for row in rows if row != old.get(row.id)])
    work.shaken.update(members)


def absorb(work: Work, survivors: Mapping[int, int]) -> None:
    """Merge each entity into its survivor. Its id keeps resolving."""
    if not survivors:
        return
    store = work.store
    rows = store.entities({*survivors, *survivors.values()})
    moved = store.find(MentionRow, "entity", survivors)
    store.replace(MentionRow, [MentionRow(m.record, survivors[m.entity], m.types) for m in moved])
    work.pull(mention.record for mention in moved)
    earlier = [RedirectRow(r.id, survivors[r.entity]) for r in store.find(RedirectRow, "entity", survivors)]
    store.replace(RedirectRow, [*earlier, *(RedirectRow(*pair) for pair in survivors.items())])
    store.end(EntityRow, "id", survivors)

    spellings: dict[int, list[Spelling]] = defaultdict(list)
    for entity, row in rows.items():
        spellings[survivors.get(entity, entity)] += row.spellings
    merged = [entity_row(work, entity, combined(own)) for entity, own in spellings.items()]
    store.replace(EntityRow, merged)
    work.shaken.update(survivors, (row.id for row in merged if row.types != rows[row.id].types))
    work.absorbed = {old: survivors.get(new, new) for old, new in work.absorbed.items()} | dict(survivors)
    work.changes.entities_merged += len(survivors)


def links_of(work: Work, entities: Collection[int]) -> dict[int, dict[int, tuple[End, End]]]:
    """For each entity, the live merge decisions among the mentions that it has ever had."""
    owner = {entity: entity for entity in entities} | {
        r.id: r.entity for r in work.store.find(RedirectRow, "entity", entities)
    }
    home = {v.row.record: owner[v.row.entity] for v in work.store.history(MentionRow, "entity", owner)}
    links: dict[int, dict[int, tuple[End, End]]] = defaultdict(dict)
    for row in work.store.find(DecisionRow, "mention", home):
        links[home[row.mention]][row.id] = ends_of(row.decision)
    return links


def ends_of(merge: Decision) -> tuple[End, End]:
    assert merge.match and merge.evidence
    left, right = merge.evidence["names"]
    return End(merge.match.left, left), End(merge.match.right, right)


def separate(work: Work, entity: int, members: Sequence[Member], leavers: Collection[int]) -> None:
    """Make two entities of one. The side with the oldest mention keeps the id; the other gets back its own, if any."""
    store = work.store
    going = [m for m in members if (m.record in leavers) != (members[0].record in leavers)]
    records = {m.record for m in going}
    staying = [m for m in members if m.record not in records]

    crossing = [
        number
        for number, ends in links_of(work, [entity])[entity].items()
        if len({found in records for end in ends if (found := stand_in(end, members))}) == 2
    ]
    here = {m.record for m in members}
    crossing += [
        n for n, sides in work.anchored("merge").items() if len({r in records for r in sides if r in here}) == 2
    ]
    work.revoke(crossing)

    redirected = {redirect.id for redirect in store.find(RedirectRow, "entity", [entity])}
    former = sorted({v.row.entity for v in store.history(MentionRow, "record", records)} & redirected)
    unseated = min((work.former_ids[record] for record in records if record in work.former_ids), default=0)
    new = former[0] if former else unseated or store.new_ids(EntityRow, 1)[0]
    work.former_ids = {record: entity for record, entity in work.former_ids.items() if entity != new}
    store.end(RedirectRow, "id", former)
    store.add(RedirectRow(other, new) for other in former[1:])
    store.replace(MentionRow, [MentionRow(m.record, new, m.types) for m in going])
    work.absorbed.pop(new, None)
    rebuild(work, {entity: staying, new: going})
    file_anew(work, {new: going})


def file_anew(work: Work, entities: Mapping[int, Sequence[Member]]) -> None:
    """File entities that the resolver did not make, or whose keys have changed, so that it finds them."""
    entity_of = {member.record: entity for entity, members in entities.items() for member in members}
    mentions = [as_mention(m.record, m.node, m.types) for members in entities.values() for m in members]
    for mention in mentions:
        mention.tie = entity_of[mention.id]
    taxonomy = work.draft.taxonomy
    clusters = (
        resolve(mentions, MemoryIndex(taxonomy), taxonomy, work.settings.resolution, None).clusters if mentions else []
    )
    pairs = {(key, entity) for c in clusters for entity in {entity_of[r] for r in c.mentions} for key in c.keys}
    work.store.file_under(pairs, all_new=False)
