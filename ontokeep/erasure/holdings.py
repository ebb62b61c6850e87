"""Every record that a store has ever held, and those of the batches that its gate blocked."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from ontokeep.graph import Graph
from ontokeep.model import ids
from ontokeep.model.records import Batch, Record
from ontokeep.ontology_store import Journal


class Place(NamedTuple):
    """Where a record is. Later records sort last."""

    blocked_run: int
    """0 for a record of the graph."""
    number: int
    """Its id, or its position in the blocked batch."""

    def __str__(self) -> str:
        return f"run {self.blocked_run}'s batch" if self.blocked_run else f"{ids.RECORD}{self.number}"


class _Request(msgspec.Struct):
    batch: Batch | None = None


class Holdings:
    """Each pass over it reads the graph's records again."""

    def __init__(self, graph: Graph, journal: Journal) -> None:
        self.graph = graph
        self.journal = journal
        self.blocked = {
            place: record
            for report in journal.blocked_runs()
            if (batch := batch_of(journal.blocked_request(report.run)))
            for place, record in placed(report.run, batch)
        }

    def __iter__(self) -> Iterator[tuple[Place, Record]]:
        yield from ((Place(0, version.value.id), version.value.body) for version in self.graph.records.versions())
        yield from self.blocked.items()


def batch_of(request: bytes | None) -> Batch | None:
    return msgspec.json.decode(request, type=_Request).batch if request else None


def placed(run: int, batch: Batch) -> Iterator[tuple[Place, Record]]:
    records: list[Record] = [*batch.nodes, *batch.edges, *batch.malformed]
    return ((Place(run, position), record) for position, record in enumerate(records))
