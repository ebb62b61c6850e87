"""Writes the cleaned graph in the layout of the extractor that it came from, for that tool's own queries."""

import csv
from collections.abc import Iterable
from pathlib import Path

from ontokeep.graph import Graph
from ontokeep.model.errors import InputError
from ontokeep.model.files import replacing_in
from ontokeep.readers.files import gather
from ontokeep.targets.like import graphrag, lightrag
from ontokeep.targets.like.cleaned import Cleaned, LikeReport, Moved

__all__ = ["LikeReport", "write_like"]

ID_MAP = "id_map.csv"


def write_like(graph: Graph, now: str, like: Path, folder: Path) -> LikeReport:
    """`like` is the extractor's output, which gives the layout and the old ids. It is only read."""
    files = gather([like.parent if like.suffix == ".parquet" and like.is_file() else like])
    if any(file.path.parent.resolve() == folder.resolve() for file in files):
        raise InputError("this folder holds the input", file=folder, remedy="Write to another one.")
    for own_files, write in ((graphrag.own_files, graphrag.write), (lightrag.own_files, lightrag.write)):
        if own := own_files(files):
            with replacing_in(folder) as draft:
                report, moved = write(Cleaned(graph, now), own, draft)
                _write_map(moved, draft / ID_MAP)
            report.files = [str(folder / Path(name).name) for name in (*report.files, ID_MAP)]
            return report
    remedy = "Name the folder with GraphRAG's entities and relationships tables, or LightRAG's GraphML file."
    raise InputError("this is the output of neither GraphRAG nor LightRAG", file=like, remedy=remedy)


def _write_map(moved: Iterable[Moved], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
        writer.writerows([Moved._fields, *moved])
