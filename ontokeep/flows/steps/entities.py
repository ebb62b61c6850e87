"""Gives each admitted node an entity, and mends the entities that have lost or changed mentions."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from ontokeep.flows.steps import membership, queue
from ontokeep.flows.steps.anchoring import carry_anchors
from ontokeep.flows.steps.entity_index import StoredEntities, as_mention
from ontokeep.flows.steps.growth import follow
from ontokeep.flows.steps.rulings import uphold, with_lapsed_splits
from ontokeep.flows.work import Work
from ontokeep.governance import overlaps
from ontokeep.governance.identity import Groups, compatible_parts, components, reunited, thing_of
from ontokeep.model.decisions import Decision
from ontokeep.model.matching import Cluster, Mention
from ontokeep.model.profiles import Spelling, combined
from ontokeep.model.records import Node
from ontokeep.ontology_store.rows import EntityRow, MentionRow, RecordRow
from ontokeep.resolution import resolve


def resolve_entities(work: Work) -> None:
    settled, heirs = _mend(work)
    unsettled = [record for record in work.nodes if record not in settled]
    uphold(work)
    judge = work.judged_by.node
    pending = {
        record: as_mention(record, work.nodes[record], types)
        for record in unsettled
        if (types := judge(work.nodes[record].types).types) is not None
    }
    _tie(work, pending)
    _learn_overlaps(work, pending)
    apart = _keep_apart(work, pending)
    if pending:
        mentions = [pending[record] for record in sorted(pending)]
        index, settings = StoredEntities(work, apart), with_lapsed_splits(work)
        resolution = resolve(mentions, index, work.draft.taxonomy, settings, work.embedder, work.workers)
        work.warnings += resolution.warnings
        _keep(work, resolution.clusters, pending, work.former_ids | heirs)
        queue.ask_about_merges(work, resolution.doubts)
    _rejoin(work)
    if work.draft.taxonomy.types != work.store.taxonomy.types and any(
        own.key for t in work.draft.types.values() for own in t.properties
    ):
        membership.file_anew(work, membership.members_of(work, work.shaken))  # a property may have become a key


def _rejoin(work: Work) -> None:
    """An id that disjoint types made two entities is one again once they are no longer disjoint."""
    before, now = work.store.taxonomy, work.draft.taxonomy
    if before.ontology.types == now.ontology.types or not any(one.disjoint_with for one in before.types.values()):
        return
    kin = work.store.find(RecordRow, "slot", {row.slot for row in work.older.values() if isinstance(row.body, Node)})
    members = membership.members_of(work, set(work.store.entity_of([row.id for row in kin]).values()))
    survivors = reunited(members, now)
    membership.absorb(work, survivors)
    work.entity_of = {record: survivors.get(entity, entity) for record, entity in work.entity_of.items()}


def _mend(work: Work) -> tuple[set[int], dict[int, int]]:
    """Take out the mentions that are no longer admitted, and loosen those that only they held in place.

    Returns the records that have an entity, and for some of the others an emptied entity whose id they may inherit.
    """
    store, judge = work.store, work.judged_by.node
    old = {m.record: m for m in store.find(MentionRow, "record", {*work.older, *work.withdrawn})}
    now = {record: judge(work.nodes[record].types).types if record in work.nodes else None for record in old}
    changed = [m for m in old.values() if now[m.record] != m.types]
    store.end(MentionRow, "record", [m.record for m in changed])
    kept = [MentionRow(m.record, m.entity, types) for m in changed if (types := now[m.record]) is not None]
    heirs = {}
    for record, former in work.successors.items():
        if former in old:
            node, mention = work.nodes[record], old[former]
            if (node.name, judge(node.types).types) == (getattr(work.withdrawn[former], "name", None), mention.types):
                kept.append(MentionRow(record, mention.entity, mention.types))
            else:
                heirs[record] = mention.entity
    store.add(kept)
    settled = {record for record in old if now[record] is not None} | {mention.record for mention in kept}

    members = membership.members_of(work, {mention.entity for mention in changed} | work.shaken)
    before = store.entities(members)
    lost_a_name = [
        e for e, own in members.items() if own and {s.name for s in before[e].spellings} - {m.node.name for m in own}
    ]
    links = membership.links_of(work, lost_a_name)
    loose = []
    for entity in lost_a_name:
        members[entity], *rest = components(members[entity], links[entity].values())
        loose += [member.record for part in rest for member in part]
    for entity, own in members.items():  # an id that was one thing is two once its types are disjoint
        _, *others = compatible_parts({member.record: member.types for member in own}, work.draft.taxonomy) or [[]]
        parted = {record for part in others for record in part}
        members[entity] = [member for member in own if member.record not in parted]
        loose += sorted(parted)
    store.end(MentionRow, "record", loose)
    work.pull(loose)
    membership.rebuild(work, members)
    survivors = {m.record: members[m.entity] for m in changed if m.record in work.withdrawn}
    carry_anchors(work, {former: record for record, former in work.successors.items()}, survivors)
    queue.reanchor(
        work,
        {m.record: members[m.entity][0].record if members[m.entity] else 0 for m in changed if now[m.record] is None},
    )
    return settled.difference(loose), {record: entity for record, entity in heirs.items() if not members[entity]}


def _tie(work: Work, pending: dict[int, Mention]) -> None:
    """Bind the mentions that are one thing by their ids, or by a person's word, to each other and to their entity."""
    groups = Groups()
    first: dict[Hashable, int] = {}
    shared: dict[Hashable, list[int]] = {}
    slots = {row.slot for row in work.repeats.values()} | {work.older[r].slot for r in pending if r in work.older}
    kin = [row for row in work.store.find(RecordRow, "slot", slots) if row.id not in pending] if pending else []
    things = [
        (r.id, thing_of(r.body, work.store.run if r.id in work.repeats else r.batch))
        for r in kin
        if isinstance(r.body, Node)
    ]
    for record, thing in (*things, *((r, thing_of(work.nodes[r], work.batch_of(r))) for r in pending)):
        if first.setdefault(thing, record) != record:
            shared.setdefault(thing, [first[thing]]).append(record)
    labels = {row.id: row.body.types for row in kin if isinstance(row.body, Node)}
    for records in shared.values():
        types = {r: pending[r].types if r in pending else work.judged_by.node(labels[r]).types or () for r in records}
        for part in compatible_parts(types, work.draft.taxonomy):
            for record in part[1:]:
                groups.join(part[0], record)
    outside = {row.id for row in kin}
    for sides in work.anchored("merge").values():
        outside.update(sides)
        for record in sides:
            groups.join(min(sides), record)

    placed = work.store.entity_of([record for record in outside if record in groups])
    entity_of_group = {groups.of(record): entity for record, entity in reversed(placed.items())}
    for record, mention in pending.items():
        if record in groups:
            mention.tie = groups.of(record)
            mention.entity = entity_of_group.get(mention.tie, 0)


def _learn_overlaps(work: Work, pending: dict[int, Mention]) -> None:
    settings, taxonomy = work.settings.governance, work.draft.taxonomy
    things: dict[int, list[Mention]] = defaultdict(list)
    for mention in pending.values():
        if mention.tie or len(mention.types) > 1:
            things[mention.tie or mention.id].append(mention)
    typed = ((own[0].name, taxonomy.leaves(t for mention in own for t in mention.types)) for own in things.values())
    stances = work.stances()
    for pair, names in overlaps.recurring_pairs(typed, settings.promote_things, taxonomy):
        if not settings.require_approval and not stances[overlaps.overlap_topic(pair)]:
            work.decide([overlaps.let_overlap(pair, names, f"{len(names)} things are given both", work.draft)])
    follow(work)


def _keep_apart(work: Work, pending: dict[int, Mention]) -> dict[int, tuple[int, ...]]:
    """Give mentions the splits that people have made. Returns those of the known entities."""
    splits = list(work.anchored("split", "reject").items()) if pending else []
    entity_of = work.store.entity_of({record for _, sides in splits for record in sides})
    apart: dict[int, dict[int, None]] = defaultdict(dict)
    for number, sides in splits:
        for record, side in sides.items():
            if record in pending:
                pending[record].apart += (side * number,)
            elif record in entity_of:
                apart[entity_of[record]][side * number] = None
    return {entity: tuple(tokens) for entity, tokens in apart.items()}


def _keep(work: Work, clusters: list[Cluster], pending: dict[int, Mention], heirs: dict[int, int]) -> None:
    store = work.store
    clusters.sort(key=lambda cluster: min(cluster.mentions, default=0))
    membership.absorb(
        work, {other: min(c.entities) for c in clusters for other in c.entities if other != min(c.entities)}
    )
    known = store.entities({min(cluster.entities) for cluster in clusters if cluster.entities})

    unclaimed = set(heirs.values())
    homes, rows = [], []
    for cluster in clusters:
        entity = min(cluster.entities, default=0)
        if not entity and unclaimed:
            entity = next((heirs[r] for r in cluster.mentions if heirs.get(r) in unclaimed), 0)
            unclaimed.discard(entity)
        entity = entity or store.new_ids(EntityRow, 1)[0]
        homes.append(entity)
        spellings = [Spelling(pending[r].name, pending[r].types, 1, [r]) for r in cluster.mentions]
        old = known.get(entity)
        rows.append(membership.entity_row(work, entity, combined([*old.spellings, *spellings] if old else spellings)))
        if old and old.types != rows[-1].types:
            work.shaken.add(entity)
        work.entity_of.update(dict.fromkeys(cluster.mentions, entity))

    store.end(EntityRow, "id", known)
    store.add(rows)
    store.add(MentionRow(record, work.entity_of[record], pending[record].types) for record in sorted(pending))
    for new in (True, False):
        filed = (
            (e, c) for e, c in zip(homes, clusters, strict=True) if (e >= work.first_entity and e not in known) == new
        )
        store.file_under(((key, entity) for entity, cluster in filed for key in set(cluster.keys)), all_new=new)
    work.changes.entities_added += sum(entity >= work.first_entity and entity not in known for entity in homes)
    merges = list(_merges(work, clusters))
    work.decide(merges)
    work.changes.merges += len(merges)


def _merges(work: Work, clusters: list[Cluster]) -> Iterator[Decision]:
    matches = [match for cluster in clusters for match in cluster.matches]
    stored = work.store.nodes({r for match in matches for r in (match.left, match.right) if r not in work.nodes})
    for match in matches:
        names = [(work.nodes.get(record) or stored[record]).name for record in (match.left, match.right)]
        reason = f"the evidence scores {match.score:.2f}"
        yield Decision("merge", " = ".join(names), reason, evidence={"names": names}, match=match)
