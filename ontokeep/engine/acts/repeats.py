"""Tells a batch's new records from those that it repeats."""

from typing import NamedTuple

import numpy as np

from ontokeep.model.records import Edge, Malformed, Node, content, slot_of
from ontokeep.model.stored import StoredRecord
from ontokeep.ontology_store import Writer
from ontokeep.partitions.arrays import recur, starts
from ontokeep.partitions.batches import PackedBatch
from ontokeep.partitions.columns import Mask, as_values
from ontokeep.partitions.parts import with_ranges
from ontokeep.partitions.records import Packed, Statement, unpack


class Separated(NamedTuple):
    nodes: Packed[Node]
    edges: Packed[Edge]
    malformed: list[Malformed]
    """These three are new."""
    repeated: dict[int, StoredRecord]
    rivals: list[StoredRecord]
    """The other stored records that have the batch's slots."""


def separate_repeats(store: Writer, batch: PackedBatch) -> Separated:
    met, repeated = dict[int, StoredRecord](), dict[int, StoredRecord]()

    def stored(slots: set[int]) -> dict[bytes, StoredRecord]:
        found = store.records.by_slot(slots) if store.totals.records else []
        met.update((one.id, one) for one in found)
        return {content(one.body): one for one in found}

    def only_new(records: Packed[Statement]) -> Packed[Statement]:
        is_new = _are_first(records)
        for part, rows in with_ranges(records.parts if store.totals.records else ()):
            live = stored(set(as_values(part["slot"])))
            for at, record in enumerate(unpack(records.kind, part["body"]) if live else (), rows.start):
                if old := live.get(content(record)):
                    repeated[old.id], is_new[at] = StoredRecord(old.id, old.batch, record), False
        return records.only(is_new)

    nodes, edges, malformed = only_new(batch.nodes), only_new(batch.edges), dict[bytes, Malformed]()
    live = stored(set(map(slot_of, batch.rest.malformed)))
    for record in batch.rest.malformed:
        if old := live.get(content(record)):
            repeated[old.id] = old
        else:
            malformed.setdefault(content(record), record)
    # A repeat may bring a new native key, or the parts of a description that was stored as one text.
    store.replace(store.records, [one for number, one in repeated.items() if one != met[number]])
    rivals = [one for number, one in sorted(met.items()) if number not in repeated]
    return Separated(nodes, edges, list(malformed.values()), dict(sorted(repeated.items())), rivals)


def _are_first(records: Packed[Statement]) -> Mask:
    """Whether no earlier record has the same content."""
    digests, first = records.ints("digest"), np.ones(len(records), bool)
    if len(places := np.flatnonzero(recur(digests))):
        checks = records.ints("check")
        places = places[np.lexsort((checks[places], digests[places]))]
        first[places] = starts(digests[places]) | starts(checks[places])
    return first
