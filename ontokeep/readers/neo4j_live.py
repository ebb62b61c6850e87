"""A live Neo4j, read in pages through read-only transactions and with no APOC."""

from pathlib import Path
from typing import Any

from ontokeep.model.errors import InputError
from ontokeep.model.neo4j_settings import Neo4jSettings
from ontokeep.model.projection import MARKER
from ontokeep.neo4j_io import connect
from ontokeep.neo4j_io.values import plain
from ontokeep.readers.drafts import Place, Reading
from ontokeep.readers.files import InputFile
from ontokeep.readers.property_graph import GraphNode, GraphRelationship, add_graph

FORMAT = "neo4j"

# Embeddings are most of a graph's bytes and are never kept, so they stay on the server.
PROPERTIES = """[key IN keys(x) WHERE NOT (toLower(key) ENDS WITH 'embedding' AND x[key] IS :: LIST<FLOAT>)
    | [key, x[key]]] AS properties"""
_NODES = f"MATCH (x) WHERE NOT x:{MARKER} RETURN elementId(x) AS key, labels(x) AS labels, {PROPERTIES}"
_RELATIONSHIPS = f"""MATCH (a)-[x]->(b) WHERE NOT a:{MARKER} AND NOT b:{MARKER}
    RETURN elementId(x) AS key, elementId(a) AS start, elementId(b) AS end, type(x) AS type, {PROPERTIES}"""
_PUBLISHED = f"""RETURN COUNT {{ (:{MARKER}) }} AS nodes,
    COUNT {{ (:{MARKER})-->() }} + COUNT {{ (:!{MARKER})-->(:{MARKER}) }} AS relationships"""


def read(uri: str, reading: Reading, settings: Neo4jSettings | None) -> str:
    """Add the graph's records to the batch, but for what Ontokeep published. Returns the name of their source."""
    with connect(settings, uri) as database:
        origin = InputFile(Path(database.name), database.name)
        nodes = [
            GraphNode(Place(origin, inside=f"node {row['key']}"), row["key"], tuple(sorted(row["labels"])), _said(row))
            for row in database.read(_NODES)
        ]
        relationships = [
            GraphRelationship(
                Place(origin, inside=f"relationship {row['key']}"),
                row["start"],
                row["end"],
                row["type"],
                _said(row),
                row["key"],
            )
            for row in database.read(_RELATIONSHIPS)
        ]
        (published,) = database.read(_PUBLISHED)
    if not nodes and not published["nodes"]:
        raise InputError("the database is empty", file=origin.name)
    reading.batch.skipped_nodes += published["nodes"]
    reading.batch.skipped_edges += published["relationships"]
    if not nodes:
        reading.batch.warnings.append(f"{origin.name}: it holds only what Ontokeep published, which is skipped")
    add_graph(nodes, relationships, reading, origin.name)
    return origin.name


def _said(row: dict[str, Any]) -> dict[str, Any]:
    return {key: plain(value) for key, value in row["properties"]}
