"""Admits nodes by their types, promotes the types that recur, and learns which types go together."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from ontokeep.engine.growth import Growth, Holds
from ontokeep.engine.retyping import as_retyped
from ontokeep.engine.values import Pending, Restored, Services, Touched, Withdrawn
from ontokeep.governance import overlaps
from ontokeep.governance.admission import Admission
from ontokeep.governance.draft import Draft
from ontokeep.governance.identity import identity_of
from ontokeep.graph.waiting import stances
from ontokeep.model.settings import GovernanceSettings, Settings
from ontokeep.model.taxonomy import Types
from ontokeep.model.topics import pair_topic
from ontokeep.ontology_store import Writer
from ontokeep.partitions.arrays import recur


def admit_types(
    store: Writer,
    settings: Settings,
    services: Services,
    restored: Restored,
    withdrawn: Withdrawn,
    pending: Pending,
    touched: Touched,
) -> tuple[Admission, Pending, Touched, Restored]:
    """The records that waited for a new type join the pending ones."""
    growth = Growth(store, settings, services)
    admission = growth.admission(restored.taxonomy)
    replaced = {new: withdrawn.records[old] for new, old in withdrawn.successors.items()}
    pending = replace(pending, nodes=as_retyped(store, pending.nodes, replaced))
    while True:
        admission, affected = growth.follow(admission)
        touched |= affected
        pending = pending.including(store, touched.records)
        if not growth.promote(["type"], admission, pending, _holds(admission, pending), {}):
            break
    _learn_overlaps(store, settings.governance, admission, pending)
    former_ids = {**_ids_before_rejection(store, admission, pending), **restored.former_ids}
    return growth.follow(admission)[0], pending, touched, Restored(restored.taxonomy, former_ids)


def _ids_before_rejection(store: Writer, admission: Admission, pending: Pending) -> dict[int, int]:
    """A Thing that left with its rejected type gets its id back when it returns."""
    nodes = pending.nodes.among(pending.older if admission.policy.links else ())
    records = [record for record, node in nodes.items() if admission.node(node.types).holds]
    last = {version.value.record: version for version in store.mentions.by_record.history(records)}
    return {record: version.value.entity for record, version in last.items() if version.ended is not None}


def _holds(admission: Admission, pending: Pending) -> Holds:
    codes, labels = pending.nodes.labels
    holds = [admission.node(own).holds for own in labels]
    held = np.array(list(map(bool, holds)), bool)[codes]
    return dict(
        zip(pending.nodes.ints("record")[held].tolist(), map(holds.__getitem__, codes[held].tolist()), strict=True)
    )


def _learn_overlaps(store: Writer, settings: GovernanceSettings, admission: Admission, pending: Pending) -> None:
    things = () if settings.require_approval else _with_several_types(admission, pending, store.run)
    if pairs := list(overlaps.recurring_pairs(things, settings.promote_things, admission.taxonomy)):
        said, draft = stances(store, admission.vocabulary), Draft(store.taxonomy)
        store.decide(
            overlaps.let_overlap(pair, records, f"{len(records)} things are given both", draft)
            for pair, records in pairs
            if not said[pair_topic(pair).key]
        )
        store.change_ontology(draft.taxonomy)


def _with_several_types(admission: Admission, pending: Pending, run: int) -> Iterator[tuple[int, str, Types]]:
    """A node may list several types, and one id may be given another type in each of its records."""
    first: dict[Hashable, int] = {}
    labels: dict[int, set[str]] = {}
    codes, given = pending.nodes.labels
    nodes = pending.nodes.where(
        np.array([len(own) > 1 for own in given], bool)[codes] | recur(pending.nodes.ints("node_key"))
    )
    for record, node in nodes.items():
        head = first.setdefault(identity_of(node, pending.batch_of(record, run)), record)
        if len(node.types) > 1 or (head != record and node.types != nodes[head].types):
            labels.setdefault(head, set(nodes[head].types)).update(node.types)
    for record, own in labels.items():
        yield (
            record,
            nodes[record].name,
            admission.taxonomy.leaves(name for label in own for name in admission.node((label,)).types or ()),
        )
