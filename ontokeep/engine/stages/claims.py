"""Turns pending records into claims and holds, and does so again whenever the ontology grows."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

import numpy as np

from ontokeep.engine.stages.binding import bind
from ontokeep.engine.stages.descriptions import Descriptions, Untyped
from ontokeep.engine.stages.entities import Resolved
from ontokeep.engine.stages.places import Places
from ontokeep.engine.stages.verdicts import Case, judge_records
from ontokeep.engine.values import Pending, Withdrawn
from ontokeep.governance.admission import Admission
from ontokeep.model.claims import Claim
from ontokeep.model.holds import Hold
from ontokeep.model.records import Edge, Node
from ontokeep.model.stored import Pair
from ontokeep.model.taxonomy import Types
from ontokeep.model.workers import Workers
from ontokeep.ontology_store import Writer, from_rows
from ontokeep.partitions.columns import Ints, as_values, numbers
from ontokeep.partitions.parts import Part, Spill, gathered, with_ranges
from ontokeep.partitions.records import HAS_ONLY_A_DESCRIPTION, HAS_VALUES, Packed
from ontokeep.relations.sentences import Said

Value = TypeVar("Value")


class Judge:
    def __init__(
        self, store: Writer, withdrawn: Withdrawn, resolved: Resolved, descriptions: Descriptions, workers: Workers
    ) -> None:
        self._store, self._withdrawn, self._resolved = store, withdrawn, resolved
        self._descriptions, self._workers = descriptions, workers
        self._seen, self._spill = Pending(), Spill()
        self._parts: dict[Part, list[Types]] = {}
        """The records to judge, with the columns of a `Case` and the types that these refer to."""
        self._unbound: dict[int, Hold] = {}
        self._said: dict[int, Said] = {}
        self.claims: list[Part] = []
        self.holds: dict[int, tuple[Hold, ...]] = {}
        self.ends: dict[int, Pair] = {}
        """The entities at the ends of the edges that are held in whole or in part."""

    def judge(self, pending: Pending, admission: Admission) -> None:
        """Judges them all. Between two calls, records may only be added."""
        codes, labels = pending.nodes.labels
        verdicts = [admission.node(own) for own in labels]
        admitted = np.array([one.types is not None for one in verdicts], bool)[codes]
        places = self._resolved.places.of(np.where(admitted, pending.nodes.ints("record"), 0), self._store)
        wanted = np.array([bool(one.holds) for one in verdicts], bool)[codes] | (places.entities == 0)
        wanted |= pending.nodes.flagged(HAS_VALUES)
        wanted[: len(self._seen.nodes)] = False
        columns = {"entity": places.entities[wanted], "types": places.entity_types[wanted]}
        self._add(pending.nodes.only(wanted), columns, places.types)
        self._add_edges(Packed(Edge, pending.edges.parts[len(self._seen.edges.parts) :]), pending, places, admission)
        self._seen = pending

        spill, self.claims, self.holds, self.ends = Spill(), [], {}, {}
        pieces = ([*map(self._case, run)] for run in gathered(self._parts))
        for found in self._workers.map(judge_records, admission, pieces):
            self.claims.append(spill.keep(found.claims))
            self.holds |= found.holds
            self.ends |= found.ends

    def each_claim(self) -> Iterator[Claim]:
        return (claim for part in self.claims for claim in from_rows(Claim, part.read()))

    def _add_edges(self, edges: Packed[Edge], pending: Pending, nodes: Places, admission: Admission) -> None:
        bound = bind(self._store, edges, pending, self._withdrawn, nodes.entities)
        self._unbound |= bound.holds
        ends = self._resolved.places.of(bound.ends.ravel(), self._store)
        entities, own, types = (column.reshape(2, -1) for column in (ends.entities, ends.own_types, ends.entity_types))
        columns: dict[str, Ints] = {}
        for side, end in enumerate(("tail", "head")):
            columns |= {end: bound.ends[side], f"{end}_entity": entities[side]}
            columns |= {f"{end}_types": types[side], f"{end}_own": own[side]}
        self._add(edges, columns, ends.types)

        described = edges.flagged(HAS_ONLY_A_DESCRIPTION) & (bound.ends[0] != 0)
        if described.any():
            pairs, records = bound.ends[:, described].T.tolist(), set(bound.ends[:, described].ravel().tolist())
            named = pending.nodes.among(records)
            named |= self._store.records.nodes(records - named.keys())
            given = zip(edges.where(described).items(), pairs, types[:, described].T.tolist(), strict=True)
            untyped = {
                record: Untyped(edge, (named[tail].name, named[head].name), (ends.types[one], ends.types[other]))
                for (record, edge), (tail, head), (one, other) in given
            }
            self._said |= self._descriptions.read(untyped, admission)

    def _add(self, records: Packed[Node] | Packed[Edge], columns: Mapping[str, Ints], types: list[Types]) -> None:
        for part, rows in with_ranges(records.parts):
            more = self._spill.keep({name: numbers(own[rows].copy()) for name, own in columns.items()})
            self._parts[part.only("record", "body") | more] = types

    def _case(self, part: Part) -> Case:
        rows = part.read()

        def own(values: Mapping[int, Value]) -> dict[int, Value]:
            records = as_values(rows["record"]) if values else ()
            return {record: values[record] for record in records if record in values}

        return Case(rows, self._parts[part], own(self._resolved.near), own(self._unbound), own(self._said))
