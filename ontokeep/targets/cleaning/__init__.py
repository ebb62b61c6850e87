"""Cleans the graph that a user's application reads, in its tool's own terms.

A target is read as tables of rows. The ledger turns those back into the rows that the extractor wrote, the store
governs these, and its verdicts give the rows to write. So cleaning a clean graph changes nothing, and any merge can be
split.
"""

from pathlib import Path

from ontokeep.model.errors import InputError
from ontokeep.model.neo4j_settings import Neo4jSettings, as_path, is_neo4j_uri
from ontokeep.readers.files import gather
from ontokeep.targets.cleaning import graphrag, lightrag
from ontokeep.targets.cleaning.folder import Folder
from ontokeep.targets.cleaning.neo4j import Neo4j
from ontokeep.targets.cleaning.target import Target

__all__ = ["Folder", "Target", "open_folder", "open_target"]


def open_target(place: str, neo4j: Neo4jSettings) -> Target:
    return Neo4j(place, neo4j) if is_neo4j_uri(place) else open_folder(as_path(place))


def open_folder(path: Path) -> Folder:
    """`path` is the folder, or its graph's file."""
    files = gather([path.parent if path.suffix == ".parquet" and path.is_file() else path])
    if found := graphrag.find(files) or lightrag.find(files):
        return found
    remedy = "Name the folder with GraphRAG's entities and relationships tables, or with LightRAG's GraphML file."
    raise InputError("this is the output of neither GraphRAG nor LightRAG", file=path, remedy=remedy)
