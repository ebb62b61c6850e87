"""Opens a store. Opening never resets one."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import sqlalchemy as sa

from ontokeep.model.errors import InputError
from ontokeep.ontology_store import migrations, schema
from ontokeep.ontology_store.backends import Backend
from ontokeep.ontology_store.copying import copy_store
from ontokeep.ontology_store.journal import Journal
from ontokeep.ontology_store.postgres import Postgres
from ontokeep.ontology_store.sqlite import Sqlite
from ontokeep.ontology_store.table import Snapshot
from ontokeep.ontology_store.view import View
from ontokeep.ontology_store.writer import Writer


class Store:
    """A folder or a database URL. Nothing is touched until it is read or written, and no connection is kept."""

    def __init__(self, place: str, busy_seconds: float = 5) -> None:
        self._backend = _backend_for(place, busy_seconds)
        self.name = self._backend.name
        self.place = place if "://" in place else str(Path(place).expanduser().absolute())
        """Unlike `name`, it may hold a password."""

    @cached_property
    def journal(self) -> Journal:
        return Journal(self._backend)

    def exists(self) -> bool:
        """Whether a run has been published here."""
        if not (self._backend.exists() and migrations.upgrade(self._backend, create=False)):
            return False
        with self._backend.transaction("graph", write=False) as connection:
            return View(Snapshot(connection, self._backend)).runs.last() > 0

    @contextmanager
    def read(self) -> Iterator[View]:
        """The last published state. A reader never waits for a writer."""
        self._require()
        with self._backend.transaction("graph", write=False) as connection:
            yield View(Snapshot(connection, self._backend))

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Writer]:
        """The store's one writer. Its changes roll back unless it publishes them."""
        if create:
            migrations.upgrade(self._backend, create=True)
        else:
            self._require()
        with self._backend.transaction("graph", write=True) as connection:
            yield Writer(Snapshot(connection, self._backend), self.journal.last_blocked())

    def compact(self) -> None:
        self._require()
        self._backend.compact("graph", list(schema.graph.tables))
        self._backend.compact("journal", list(schema.journal.tables))

    def copy_to(self, target: "Store") -> dict[str, int]:
        self._require()
        return copy_store(self._backend, target._backend)

    def _require(self) -> None:
        if not self.exists():
            remedy = "Make one with `ontokeep ingest PATH` or `ontokeep init`, or name another with --store."
            raise InputError("there is no store here", file=self.name, remedy=remedy)


def _backend_for(place: str, busy_seconds: float) -> Backend:
    if "://" not in place:
        return Sqlite(Path(place).expanduser(), busy_seconds)
    if place.partition("://")[0].partition("+")[0] not in ("postgresql", "postgres"):
        cause = f"a store cannot be a {place.partition('://')[0]}:// URL"
        raise InputError(cause, remedy="Give a folder, for SQLite, or a postgresql:// URL.")
    try:
        return Postgres(sa.make_url(place), busy_seconds)
    except (sa.exc.ArgumentError, ValueError):
        remedy = "It should look like postgresql://user@host:5432/database."
        raise InputError("the store's URL cannot be read", remedy=remedy) from None
