"""A store in a folder."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from ontokeep.model.errors import InputError, OntokeepError, UnavailableError
from ontokeep.ontology_store.backends import Backend, Lists, Section
from ontokeep.ontology_store.loading import Loader
from ontokeep.ontology_store.shared_connection import SharedConnection
from ontokeep.partitions.columns import Columns, as_values


class Sqlite(Backend):
    """A folder with one file for each section, so that the journal has a lock of its own."""

    def __init__(self, folder: Path, busy_seconds: float) -> None:
        self.name = str(folder)
        self._folder = folder.absolute()
        self._busy_seconds = busy_seconds
        self._engines: dict[Section, sa.Engine] = {}
        if folder.exists() and not folder.is_dir():
            raise InputError("a store is a folder, and this is a file", file=folder)

    def exists(self) -> bool:
        """The graph's file is made before the journal's, so a journal without it means that it was lost."""
        has_journal, graph = (self._folder / "journal.db").exists(), self._folder / "graph.db"
        has_graph = graph.exists() and graph.stat().st_size > 0
        if has_journal and not has_graph:
            cause = f"the store is damaged (graph.db is {'empty' if graph.exists() else 'missing'} beside journal.db)"
            raise InputError(cause, file=self.name, remedy="Restore a backup, or move the folder away to start anew.")
        return has_graph

    def check_new(self, connection: sa.Connection, tables: Collection[str]) -> None:
        if set(tables) & set(sa.inspect(connection).get_table_names()):
            raise self._damaged("it has tables, but no record of their format")

    def _engine(self, section: Section) -> sa.Engine:
        if section not in self._engines:
            self._engines[section] = sa.create_engine(
                "sqlite://", creator=lambda: self._connect(section), poolclass=sa.NullPool
            )
        return self._engines[section]

    def _connect(self, section: Section) -> sqlite3.Connection:
        if not self.exists():  # asked first, because SQLite would delete the log beside an empty file
            self._folder.mkdir(parents=True, exist_ok=True)
            if section == "journal":
                self._connect("graph").close()
        wait = self._busy_seconds if section == "graph" else 60
        connection = sqlite3.connect(
            self._folder / f"{section}.db",
            timeout=wait,
            isolation_level=None,
            check_same_thread=False,
            factory=SharedConnection,
        )
        connection.executescript(
            "PRAGMA page_size=16384;"  # it holds for a new file, and makes large loads a quarter faster
            "PRAGMA journal_mode=WAL; PRAGMA cache_size=-65536; PRAGMA journal_size_limit=67108864"
        )
        return connection

    @contextmanager
    def transaction(self, section: Section, write: bool) -> Iterator[sa.Connection]:
        with super().transaction(section, write) as connection:
            loader = connection.info["loader"] = Loader(connection)
            try:
                yield connection
            finally:
                loader.stop()

    def _begin(self, connection: sa.Connection, section: Section, write: bool) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def _compact(self, connection: sa.Connection, tables: Sequence[str]) -> bool:
        connection.exec_driver_sql("VACUUM")
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def _explain(self, error: BaseException) -> OntokeepError | None:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return self._busy()
        if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            return self._damaged(error)
        if isinstance(error, sqlite3.OperationalError) and str(error).startswith("Could not decode to UTF-8"):
            return self._damaged("a stored value cannot be read")
        if isinstance(error, sqlite3.OperationalError) and str(error).startswith(("no such table", "no such column")):
            return self._damaged(error)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            remedy = "Nothing was published. Check the folder's free space and permissions, then run it again."
            return UnavailableError(f"the store cannot be written ({error})", file=self.name, remedy=remedy)
        return None

    def keys(self, values: Collection[int]) -> sa.TableValuedAlias:
        return sa.func.json_each(json.dumps(sorted(values))).table_valued(sa.column("value", sa.BigInteger))

    def as_json_list(self, column: sa.ColumnElement[int]) -> sa.ColumnElement[str]:
        return sa.func.json_group_array(column)

    def load(self, connection: sa.Connection, table: sa.Table, columns: Lists) -> None:
        connection.info["loader"].load(table, len(next(iter(columns.values()))), [columns])

    def load_parts(self, connection: sa.Connection, table: sa.Table, count: int, parts: Iterable[Columns]) -> None:
        chunks = ({name: as_values(column) for name, column in part.items()} for part in parts)
        connection.info["loader"].load(table, count, chunks)

    def insert_new(self, table: sa.Table) -> sa.Insert:
        return table.insert().prefix_with("OR IGNORE")
