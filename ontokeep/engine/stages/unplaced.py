"""The admitted nodes that have no entity yet, as the resolver's mentions."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from ontokeep.engine.values import Pending
from ontokeep.governance.admission import Admission
from ontokeep.model.matching import Mention, as_mention
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.records import Node
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.model.workers import Workers
from ontokeep.partitions.arrays import are_among, recur
from ontokeep.partitions.columns import Columns, as_ints, ints
from ontokeep.partitions.parts import chosen, kept
from ontokeep.partitions.records import Packed, node_keys, unpack
from ontokeep.resolution.mentions import Mentions, pack_mentions


class _Shared(NamedTuple):
    taxonomy: Taxonomy
    settings: ResolutionSettings
    types: dict[tuple[str, ...], Types]
    """By labels."""


class _Piece(NamedTuple):
    nodes: Columns
    changed: dict[int, Mention]
    central: set[int]


class Unplaced:
    """Mentions are made on the workers, except those that `among` returns. The resolver sees changes to those."""

    def __init__(self, pending: Pending, admission: Admission, placed: Collection[int]) -> None:
        self._nodes, (self._codes, self._labels) = pending.nodes, pending.nodes.labels
        verdicts = {own: admission.node(own).types for own in self._labels}
        self._types = {own: types for own, types in verdicts.items() if types is not None}
        self._records, self._older = pending.nodes.ints("record"), ints(pending.older)
        self._is_unplaced = np.array([own in self._types for own in self._labels], bool)[self._codes]
        self._is_unplaced &= ~are_among(self._records, ints(placed))
        self._made: dict[int, Mention] = {}

    def __bool__(self) -> bool:
        return bool(self._is_unplaced.any())

    def among(self, records: Collection[int]) -> dict[int, Mention]:
        """Those of the records that are unplaced."""
        if not records:
            return {}
        nodes = self._nodes.where(self._is_unplaced & are_among(self._records, ints(records)))
        for record in nodes.keys() - self._made.keys():
            self._made[record] = as_mention(record, nodes[record], self._types[nodes[record].types])
        return {record: self._made[record] for record in sorted(nodes)}

    def with_types(self, is_wanted: Callable[[Types], bool]) -> list[int]:
        wanted = np.array([own in self._types and is_wanted(self._types[own]) for own in self._labels], bool)
        return list(self._records[self._is_unplaced & wanted[self._codes]].tolist())

    def with_shared_ids(self, others: Collection[Node]) -> list[int]:
        """Those that may have the source and id of another, or of one of these nodes."""
        own = self._nodes.ints("node_key")[self._is_unplaced]
        return list(self._records[self._is_unplaced][recur(own) | are_among(own, node_keys(others))].tolist())

    def packed(
        self, taxonomy: Taxonomy, settings: ResolutionSettings, central: Collection[int], workers: Workers
    ) -> Mentions:
        """In the order of their records."""
        made, marked = np.sort(ints(self._made)), np.sort(ints(central))

        def piece(nodes: Columns) -> _Piece:
            first, last = as_ints(nodes["record"])[[0, -1]]
            changed, own = (one[slice(*np.searchsorted(one, (first, last + 1)))].tolist() for one in (made, marked))
            return _Piece(nodes, {record: self._made[record] for record in changed}, set(own))

        shared = _Shared(taxonomy, settings, self._types)
        return Mentions(kept(workers.map(make_mentions, shared, map(piece, self._in_order()))))

    def _in_order(self) -> Iterator[Columns]:
        """The new records are in order already."""
        is_older = are_among(self._records, self._older)
        older = self._nodes.where(self._is_unplaced & is_older)
        yield from (part.read("record", "body") for part in Packed.with_ids(Node, dict(sorted(older.items()))).parts)
        yield from chosen(self._nodes.parts, np.flatnonzero(self._is_unplaced & ~is_older), "record", "body")


def make_mentions(shared: _Shared, piece: _Piece) -> Columns:
    records, types = as_ints(piece.nodes["record"]).tolist(), shared.types
    mentions = [
        piece.changed.get(record) or as_mention(record, node, types[node.types])
        for record, node in zip(records, unpack(Node, piece.nodes["body"]), strict=True)
    ]
    return pack_mentions(mentions, shared.taxonomy, shared.settings, piece.central)
