"""Judges edges and properties against their entities' types, promotes what recurs, and stores claims and holds."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np

from ontokeep.engine.folding import with_close_relations
from ontokeep.engine.growth import Growth
from ontokeep.engine.stages.claims import Judge
from ontokeep.engine.stages.descriptions import Descriptions
from ontokeep.engine.stages.entities import Resolved
from ontokeep.engine.values import FactKey, Pending, Services, Touched, Withdrawn, fact_keys
from ontokeep.governance.admission import Admission
from ontokeep.governance.candidates import Candidate
from ontokeep.governance.ends import id_topic, node_topic
from ontokeep.graph.waiting import with_floors
from ontokeep.model.chunking import batched
from ontokeep.model.claims import Claim
from ontokeep.model.records import Edge, Node
from ontokeep.model.settings import Settings
from ontokeep.model.stored import Held
from ontokeep.ontology_store import Lookup, Writer, from_rows
from ontokeep.partitions import parts
from ontokeep.partitions.arrays import are_among
from ontokeep.partitions.columns import keys_of
from ontokeep.partitions.parts import all_ints, chosen
from ontokeep.partitions.records import Packed

Row = TypeVar("Row", Claim, Held)

_KINDS = ("relation", "endpoints", "property", "datatype")
_NODES_PER_HOLD = 4


@dataclass(frozen=True)
class Stated:
    claims: Sequence[parts.Part]
    """The rows of those of the pending records."""
    stale: Collection[FactKey]
    """The other facts whose claims came or went."""


@dataclass(frozen=True)
class Wanted:
    """The topics whose evidence may have changed."""

    keys: Collection[int]
    candidates: Sequence[Candidate]
    """Those that records still wait for."""


def admit_statements(
    store: Writer,
    settings: Settings,
    services: Services,
    admission: Admission,
    withdrawn: Withdrawn,
    resolved: Resolved,
    pending: Pending,
    touched: Touched,
) -> tuple[Stated, Wanted, Admission, Pending]:
    pending = pending.including(store, _affected(store, pending, withdrawn, touched))
    growth = Growth(store, settings, services)
    descriptions = Descriptions(services.embedder)
    judge = Judge(store, withdrawn, resolved, descriptions, services.workers)
    judge.judge(pending, admission)
    while growth.promote(_KINDS, admission, pending, judge.holds, judge.ends, judge.each_claim):
        admission, affected = growth.follow(admission)
        pending = pending.including(store, affected.records)
        judge.judge(pending, admission)
    descriptions.record_decisions(store)

    older = {*pending.older, *withdrawn.records}
    is_new = all_ints(judge.claims, "record") >= store.first_record
    again = [claim for rows in chosen(judge.claims, np.flatnonzero(~is_new)) for claim in from_rows(Claim, rows)]
    stale = fact_keys(_replace(store, store.claims.by_record, older, again)) | touched.facts
    store.add_rows(store.claims, int(is_new.sum()), chosen(judge.claims, np.flatnonzero(is_new)))
    holds = [Held(record, *numbered) for record in sorted(judge.holds) for numbered in enumerate(judge.holds[record])]
    waited = _replace(store, store.quarantine.by_record, older, holds)
    keys = {held.hold.candidate for held in (*holds, *waited)} - {0} | touched.topics
    candidates = with_floors(store, growth.candidates(keys, admission, pending, judge.holds, judge.ends))
    wanted = Wanted(keys, with_close_relations(candidates, store.taxonomy, settings, growth.likeness))
    return Stated(judge.claims, stale), wanted, admission, pending


def _affected(store: Writer, pending: Pending, withdrawn: Withdrawn, touched: Touched) -> set[int]:
    """The statements of entities that were merged, split or retyped, and the edges that waited for a node."""
    records = {one.record for own in (store.claims.at, store.mentions.by_entity) for one in own(touched.entities)}
    records |= touched.records
    if store.totals.holds:
        bodies = chain(
            _maybe_awaited(store, pending.nodes), withdrawn.records.values(), store.records.nodes(records).values()
        )
        for nodes in batched((body for body in bodies if isinstance(body, Node)), parts.ROWS):
            events = {*map(id_topic, {node.id for node in nodes}), *map(node_topic, nodes)}
            records.update(held.record for held in store.quarantine.by_event(events))
    return records


def _maybe_awaited(store: Writer, nodes: Packed[Node]) -> Packed[Node]:
    """The nodes whose ids waiting edges name; or all, where reading what waits would cost more than reading them."""
    if store.totals.holds * _NODES_PER_HOLD > len(nodes):
        return nodes
    waiting = (one.body for one in store.records.by_id({held.record for held in store.quarantine.whole_records()}))
    ends = keys_of(end for edge in waiting if isinstance(edge, Edge) for end in (edge.tail, edge.head))
    return nodes.only(are_among(nodes.ints("id"), ends))


def _replace(store: Writer, by_record: Lookup[Row], older: Collection[int], rows: list[Row]) -> list[Row]:
    """Store the rows in place of those that the older records had, writing only what differs. Returns the old ones."""
    old = by_record(older)
    before: dict[int, list[Row]] = defaultdict(list)
    after: dict[int, list[Row]] = defaultdict(list)
    for row in old:
        before[row.record].append(row)
    for row in rows:
        if row.record in before:
            after[row.record].append(row)
    same = {record for record, own in before.items() if own == after.get(record)}
    store.end(by_record, before.keys() - same)
    store.add(by_record.table, (row for row in rows if row.record not in same))
    return old
