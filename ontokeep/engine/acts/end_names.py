"""Notes the names of the ends on an edge without a source, since a later file may use its ids for other things."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ontokeep.model.records import Edge, Node
from ontokeep.model.workers import Workers
from ontokeep.partitions.arrays import Index, are_among, distinct
from ontokeep.partitions.columns import Columns, as_ints, as_values, numbers, texts
from ontokeep.partitions.parts import chosen, kept
from ontokeep.partitions.records import ANONYMOUS, Packed, pack, unpack


def with_end_names(edges: Packed[Edge], nodes: Packed[Node], workers: Workers) -> Packed[Edge]:
    places = np.flatnonzero(nodes.flagged(ANONYMOUS))
    if not len(places):
        return edges
    index, sources = Index(nodes.ints("node_key")[places]), distinct(nodes.ints("source")[places])
    names = pa.concat_arrays([texts([""]), *(own["name"] for own in chosen(nodes.parts, places, "name"))])

    def pieces() -> Iterator[Columns]:
        for part in edges.parts:
            wanted = (as_ints(part["flags"]) & ANONYMOUS != 0) & are_among(as_ints(part["source"]), sources)
            ends = {end: names.take(numbers(index.places(as_ints(part[end])) + 1)) for end in ("tail", "head")}
            yield {"body": part["body"], "wanted": numbers(wanted), **ends}

    return Packed(Edge, kept(workers.map(name_ends, None, pieces())))


def name_ends(_: None, piece: Columns) -> Columns:
    edges = unpack(Edge, piece["body"])
    for edge, wanted, tail, head in zip(edges, *(as_values(piece[n]) for n in ("wanted", "tail", "head")), strict=True):
        if wanted:
            edge.end_names = tail, head
    return pack(edges)
