"""Tells the resolver what is settled already: by the records' ids, and by people's decisions."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from itertools import chain

from ontokeep.engine.stages.unplaced import Unplaced
from ontokeep.engine.values import Pending
from ontokeep.governance.admission import Admission
from ontokeep.governance.identity import Groups, compatible_parts, identity_of
from ontokeep.graph import Graph
from ontokeep.graph.decisions import records_ever
from ontokeep.model.decisions.entities import Different, Listing, Merge
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.records import Node, slot_of
from ontokeep.ontology_store import Writer


def tie(store: Writer, admission: Admission, pending: Pending, unplaced: Unplaced, retyped: Mapping[int, int]) -> None:
    """Bind the mentions that are one thing by their ids, or by a person's word, to each other and to their entity."""
    groups = Groups()
    first, shared = dict[Hashable, int](), dict[Hashable, list[int]]()
    loose = pending.nodes.among(unplaced.among(pending.older))
    same_slot = store.records.by_slot(
        set(map(slot_of, chain((one.body for one in pending.repeated.values()), loose.values())))
    )
    without_entity = unplaced.among([record.id for record in same_slot])
    same_slot = [record for record in same_slot if record.id not in without_entity]
    bodies = {record.id: record.body for record in same_slot if isinstance(record.body, Node)}
    batches = {record.id: record.batch for record in same_slot if record.id not in pending.repeated}
    mentions = unplaced.among([*unplaced.with_shared_ids(bodies.values()), *retyped])
    nodes = bodies | pending.nodes.among([*bodies, *mentions])
    for record in chain(bodies, mentions):
        identity = identity_of(nodes[record], batches.get(record) or pending.batch_of(record, store.run))
        if first.setdefault(identity, record) != record:
            shared.setdefault(identity, [first[identity]]).append(record)
    for records in shared.values():
        if _share_only_a_name([nodes[record] for record in records]):
            continue
        types = {
            r: mentions[r].types if r in mentions else admission.node(bodies[r].types).types or () for r in records
        }
        for oldest, *others in compatible_parts(types, store.taxonomy):
            for record in others:
                groups.join(oldest, record)
    outside = {record.id for record in same_slot}
    before = {one.record: one for one in store.mentions.by_record(retyped.values())}
    types_of = store.entities.types_of({one.entity for one in before.values()})
    for record, old in retyped.items():
        if record not in mentions or old not in before:
            continue
        if not store.taxonomy.disjoint_pair({*mentions[record].types, *types_of[before[old].entity]}):
            groups.join(old, record)
            outside.add(old)
    for sides in Graph(store).anchored(store.decisions.standing(Merge, Listing)).values():
        outside.update(sides)
        for record in sides:
            groups.join(min(sides), record)

    placed = store.mentions.entity_of([record for record in outside if record in groups])
    entity_of_group = {groups.of(record): entity for record, entity in reversed(placed.items())}
    for record, mention in unplaced.among(list(groups)).items():
        mention.tie = groups.of(record)
        mention.entity = entity_of_group.get(mention.tie, 0)


def _share_only_a_name(nodes: list[Node]) -> bool:
    """Rows without ids have their names for ids. Their values say whether they are one thing."""
    first = nodes[0]
    are_rows = all(node.master or (node.anonymous and node.properties) for node in nodes)
    return are_rows and first.id == first.name and all(node.types == first.types for node in nodes)


def keep_apart(
    store: Writer, unplaced: Unplaced, settings: ResolutionSettings
) -> tuple[dict[int, tuple[int, ...]], ResolutionSettings]:
    """Give mentions the splits that people have made. Returns those of the known entities.

    Where all the records of one side are gone, the two names join the distinct names of the settings.
    """
    decisions = store.decisions.standing(Different)
    splits = Graph(store).anchored(decisions)
    records = {record for sides in splits.values() for record in sides}
    entity_of, mentions = store.mentions.entity_of(records), unplaced.among(records)
    apart: dict[int, dict[int, None]] = defaultdict(dict)
    for number, sides in splits.items():
        for record, side in sides.items():
            if record in mentions:
                mentions[record].apart += (side * number,)
            elif record in entity_of:
                apart[entity_of[record]][side * number] = None

    lapsed = [decisions[number].records for number, sides in splits.items() if len(set(sides.values())) < 2]
    nodes = records_ever(store, {record for pair in lapsed for record in pair})
    names = [tuple(getattr(nodes[record], "name", "") for record in pair) for pair in lapsed]
    distinct = (*settings.distinct, *(pair for pair in names if len(set(pair)) > 1))
    return {entity: tuple(own) for entity, own in apart.items()}, settings.model_copy(update={"distinct": distinct})
