"""The names at the other ends of the pending edges, for the resolver."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ontokeep.engine.values import Pending
from ontokeep.partitions.arrays import Index, searched, spans
from ontokeep.partitions.columns import Column, Ints, as_lists, as_values, ints, numbers, texts


class Adjacent(NamedTuple):
    """The `Neighbours` of some pending nodes, fit to send to a worker."""

    records: Ints
    names: Column

    def neighbours(self, mentions: Collection[int]) -> dict[int, frozenset[str]]:
        places = Index(self.records).places(ints(mentions))
        places = places[places >= 0]
        names = as_values(self.names.take(numbers(places)))
        return dict(zip(self.records[places].tolist(), map(frozenset, names), strict=True))


class Adjacency:
    """An end that no pending node of the edge's source has is named by its id."""

    def __init__(self, pending: Pending) -> None:
        self._nodes, self._edges = pending.nodes, pending.edges

    def of(self, records: Ints) -> Adjacent:
        keys, near, far, names = self._ends
        places = self._nodes.index.places(records)
        own = keys[places[places >= 0]]
        firsts = searched(near, own)
        sizes = searched(near, own, after=True) - firsts
        return Adjacent(records[places >= 0], as_lists(sizes, names.take(numbers(far[spans(firsts, sizes)]))))

    @cached_property
    def _ends(self) -> tuple[Ints, Ints, Ints, Column]:
        """The nodes' keys; each end's key in order, with the place of the other end's name; and the names."""
        keys, tails, heads = self._nodes.ints("node_key"), self._edges.ints("tail"), self._edges.ints("head")
        last, names = Index(keys[::-1]), [part["name"] for part in self._nodes.parts]
        found = {"tail": last.places(tails), "head": last.places(heads)}
        far, count = [], len(keys)
        for end, other in (("head", "tail"), ("tail", "head")):
            by_id = (found[end] < 0) & (found[other] >= 0)
            names.append(texts(getattr(edge, end) for edge in self._edges.where(by_id).values()))
            far.append(len(keys) - 1 - found[end])
            far[-1][by_id] = np.arange(count, count := count + len(names[-1]))
        near = np.concatenate((tails, heads))
        order = np.argsort(near)
        return keys, near[order], np.concatenate(far)[order], pa.concat_arrays(names)
