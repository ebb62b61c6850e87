"""Keeping a store running: schedules and copies."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ontokeep.api.base import Base, PathLike
from ontokeep.flows import serving
from ontokeep.model.neo4j_settings import is_neo4j_uri
from ontokeep.ontology_store import Store


class Operating(Base):
    def schedule(
        self,
        folder: PathLike,
        *,
        cron: str,
        timezone: str = "UTC",
        name: str = "ontokeep",
        format: str | None = None,
        mapping: Mapping[str, str] | None = None,
        snapshot: str | None = None,
        schemas: Sequence[PathLike] = (),
        health_cron: str | None = None,
        clean: bool = False,
    ) -> None:
        """Serve the Prefect flows, and ingest the folder's new and changed files on a schedule, until stopped.

        With `clean`, the folder is a target, or the URI of one, and is cleaned in place instead.
        """
        serving.serve(
            self._runner,
            os.fspath(folder),
            cron=cron,
            timezone=timezone,
            name=name,
            schemas=[path if is_neo4j_uri(path) else str(Path(path).absolute()) for path in schemas],
            health_cron=health_cron,
            clean=clean,
            options={"format": format, "mapping": dict(mapping or {}), "snapshot": snapshot},
        )

    def copy(self, target: PathLike) -> dict[str, int]:
        """Copy the store, with all its history, to a new folder or an empty database. Returns each table's rows."""
        return self._store.copy_to(Store(os.fspath(target), self.settings.busy_seconds))

    def compact(self) -> None:
        """Write the store's files anew, without their free space. `erase` does this itself."""
        self._store.compact()
