"""Exports a snapshot as RDF, GraphML or neo4j-admin CSV."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING

import msgspec

from ontokeep.model.chunking import batched
from ontokeep.model.projection import ID, MARKER, PUBLICATION
from ontokeep.targets import admin_csv, graphml
from ontokeep.targets.delta import delta
from ontokeep.targets.elements import Vertex, present
from ontokeep.targets.meta_graph import meta_graph
from ontokeep.targets.projection import CHUNK, Projection
from ontokeep.targets.quarantined import quarantined_elements
from ontokeep.targets.writing import STATE_ID, State

if TYPE_CHECKING:
    from pyoxigraph import Quad


def write_rdf(quads: Iterable["Quad"], stream: IO[bytes], suffix: str) -> None:
    """In the syntax that a file's suffix names, or else in Turtle."""
    from pyoxigraph import RdfFormat, serialize

    from ontokeep.targets import rdf_xml
    from ontokeep.targets.rdf import PREFIXES

    syntax = RdfFormat.from_extension(suffix.lower().removeprefix(".")) or RdfFormat.TURTLE
    if syntax == RdfFormat.RDF_XML:
        rdf_xml.write(quads, stream)
    else:
        serialize(quads, stream, syntax, prefixes=PREFIXES)


def write_graphml(projection: Projection, stream: IO[bytes], quarantined: bool) -> None:
    """Live entities, and the live version of every fact."""
    vertices, links = quarantined_elements(projection.graph) if quarantined else ([], [])
    elements = graphml.elements_of(chain(projection.every_vertex(), vertices), chain(projection.every_link(), links))
    graphml.write(elements, stream, directed=True)


def write_admin_csv(projection: Projection, folder: Path, quarantined: bool) -> list[Path]:
    """All that a publish writes, its own record included, so that later runs can follow as deltas."""
    graph, now = projection.graph, projection.now
    everything = delta(projection.difference, now, now, "")
    state = State(
        graph.runs.last(), True, graph.runs.time_of(graph.runs.last()) or "", now, everything.next_change, quarantined
    )
    record = Vertex([MARKER, PUBLICATION], present({ID: STATE_ID, **msgspec.structs.asdict(state), "token": None}))
    meta_vertices, meta_links = meta_graph(graph.taxonomy)
    more_vertices, more_links = quarantined_elements(graph) if quarantined else ([], [])
    entities = (vertex for some in batched(everything.entities, CHUNK) for vertex in projection.vertices(some))
    facts = (
        link
        for some in batched(everything.pairs, CHUNK)
        for link in projection.links(graph.facts.history_between(some))
    )
    return admin_csv.write(
        chain(entities, more_vertices, meta_vertices, [record]), chain(facts, more_links, meta_links), folder
    )
