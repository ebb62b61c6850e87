"""Projections of the graph: Neo4j and files."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import msgspec

from ontokeep.api.base import Base, PathLike
from ontokeep.engine import jobs, publishing
from ontokeep.graph import lookup, reading
from ontokeep.model.cleaning import LikeReport
from ontokeep.model.dates import instant, now
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.files import replacing
from ontokeep.reports.export import export
from ontokeep.targets.neo4j import PublishReport
from ontokeep.targets.projection import Projection

_FORMATS = ("jsonl", "rdf", "graphml", "neo4j-csv")


class Publishing(Base):
    def publish(self, uri: str | None = None, *, rebuild: bool = False, beside_foreign: bool = False) -> PublishReport:
        """Send what changed to Neo4j. With `rebuild`, compare everything and repair what differs."""
        return publishing.publish(self._runner, uri, rebuild=rebuild, beside_foreign=beside_foreign)

    def verify(self, uri: str | None = None) -> list[str]:
        """One line for each way in which Neo4j differs from the store."""
        return publishing.drift(self._store, self.settings, uri)

    def export_to(
        self,
        format: str,
        output: PathLike | IO[bytes],
        *,
        at: str | None = None,
        known_at: int | str | None = None,
        quarantined: bool = False,
    ) -> list[Path]:
        """Write `jsonl`, `rdf` or `graphml` to a file or a stream, or `neo4j-csv` to a folder. Returns the files.

        `at` is the moment at which facts count as current. With `quarantined`, what waits is there too, marked.
        """
        from ontokeep.targets import files, rdf

        if format not in _FORMATS:
            remedy = did_you_mean(format, _FORMATS) or f"The formats are {', '.join(_FORMATS)}."
            raise InputError(f"the graph cannot be exported as '{format}'", remedy=remedy)
        moment = None if at is None else lookup.moment(at, "--at")
        target = Path(output) if isinstance(output, str | os.PathLike) else output
        path = target if isinstance(target, Path) else None
        with reading(self._store) as latest:
            graph = lookup.as_known(latest, known_at)
            projection = Projection(graph, instant(moment) if moment else now())
            if format == "neo4j-csv":
                if path is None:
                    raise InputError("neo4j-csv is several files", remedy="Name a folder with -o.")
                if moment:
                    raise InputError("neo4j-csv holds every moment, as a publish does", remedy="Leave out --at.")
                return files.write_admin_csv(projection, path, quarantined)
            with replacing(target) if isinstance(target, Path) else nullcontext(target) as stream:
                if format == "jsonl":
                    stream.writelines(msgspec.json.encode(row) + b"\n" for row in export(graph, moment))
                elif format == "rdf":
                    quads = rdf.quads(graph, now(), at=moment, quarantined=quarantined)
                    files.write_rdf(quads, stream, path.suffix if path else "")
                else:
                    files.write_graphml(projection, stream, quarantined)
        return [path] if path else []

    def export_like(self, like: PathLike, folder: PathLike, *, known_at: int | str | None = None) -> LikeReport:
        """Write a cleaned copy of GraphRAG's or LightRAG's output `like`, which the store has ingested."""
        from ontokeep.targets.cleaning import open_folder
        from ontokeep.targets.cleaning.like import write_like

        source, options = open_folder(Path(like)), jobs.read_options(self._runner, None, None)
        with reading(self._store) as graph:
            ledger = self._store.journal.targets.ledger(source.name)
            return write_like(lookup.as_known(graph, known_at), source, ledger, options, Path(folder))
