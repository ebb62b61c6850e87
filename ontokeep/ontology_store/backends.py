"""The few things that SQLite and PostgreSQL do differently: connecting, locking, key lists and bulk loads."""

import json
import logging
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import sqlalchemy as sa

from ontokeep.model.errors import InputError, OntokeepError, UnavailableError

Part = Literal["graph", "journal"]

_PATIENCE = {"connect_timeout": "15", "keepalives_idle": "30", "keepalives_interval": "10", "tcp_user_timeout": "60000"}
"""libpq's own defaults would wait for hours on a server that has gone without a word."""

# Or Python would print what the driver could not roll back, beside the one line that reports a lost connection.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class Backend(ABC):
    name: str
    """The store's place, fit to show: it holds no password."""

    @abstractmethod
    def exists(self) -> bool:
        """Whether connecting would find a database rather than make one."""

    @abstractmethod
    def _engine(self, part: Part) -> sa.Engine: ...

    @abstractmethod
    def _begin(self, connection: sa.Connection, part: Part, write: bool) -> None: ...

    @abstractmethod
    def _explain(self, error: BaseException) -> OntokeepError | None:
        """What a driver's error means to a user; None when it is a fault of ours."""

    @abstractmethod
    def keys(self, values: Collection[int]) -> sa.TableValuedAlias:
        """The values as a table with the one column `value`, passed as a single parameter."""

    @abstractmethod
    def as_json_list(self, column: sa.ColumnElement[int]) -> sa.ColumnElement[str]: ...

    @abstractmethod
    def load(self, connection: sa.Connection, table: sa.Table, names: Sequence[str], rows: list[Sequence[Any]]) -> None:
        """Insert many rows through the driver."""

    @abstractmethod
    def insert_new(self, table: sa.Table) -> sa.Insert:
        """An insert that passes over the rows whose key is there."""

    @abstractmethod
    def _compact(self, connection: sa.Connection, tables: Sequence[str]) -> bool:
        """Returns false if a reader still holds on to what was deleted."""

    def compact(self, part: Part, tables: Sequence[str]) -> None:
        """Write the part's files anew, so that no deleted row is left in them."""
        with self._connected(part) as connection:
            if not self._compact(connection.execution_options(isolation_level="AUTOCOMMIT"), tables):
                raise UnavailableError("a reader is holding the store's old files", file=self.name)

    @contextmanager
    def transaction(self, part: Part, write: bool) -> Iterator[sa.Connection]:
        """One snapshot, or the part's one writer. Whatever the caller has not committed rolls back."""
        with self._connected(part) as connection:
            self._begin(connection, part, write)
            yield connection

    @contextmanager
    def _connected(self, part: Part) -> Iterator[sa.Connection]:
        try:
            with self._engine(part).connect() as connection:
                yield connection
        except Exception as error:
            explained = self._explain(error.orig if isinstance(error, sa.exc.DBAPIError) and error.orig else error)
            if explained is None:
                raise
            raise explained from error

    def _busy(self) -> UnavailableError:
        return UnavailableError(
            "the store is busy with another run",
            file=self.name,
            remedy="Try again when it ends, or raise the setting busy_seconds.",
        )


class Sqlite(Backend):
    """A folder with one file for each part, so that the journal has a lock of its own."""

    def __init__(self, folder: Path, busy_seconds: float) -> None:
        self.name = str(folder)
        self._folder = folder.absolute()
        self._busy_seconds = busy_seconds
        self._engines: dict[Part, sa.Engine] = {}
        if folder.exists() and not folder.is_dir():
            raise InputError("a store is a folder, and this is a file", file=folder)

    def exists(self) -> bool:
        return (self._folder / "graph.db").exists()

    def _engine(self, part: Part) -> sa.Engine:
        if part not in self._engines:
            self._engines[part] = sa.create_engine(
                "sqlite://", creator=lambda: self._connect(part), poolclass=sa.NullPool
            )
        return self._engines[part]

    def _connect(self, part: Part) -> sqlite3.Connection:
        self._folder.mkdir(parents=True, exist_ok=True)
        wait = self._busy_seconds if part == "graph" else 60
        connection = sqlite3.connect(self._folder / f"{part}.db", timeout=wait, isolation_level=None)
        connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA cache_size=-200000; PRAGMA journal_size_limit=67108864"
        )
        return connection

    def _begin(self, connection: sa.Connection, part: Part, write: bool) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def _compact(self, connection: sa.Connection, tables: Sequence[str]) -> bool:
        connection.exec_driver_sql("VACUUM")
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def _explain(self, error: BaseException) -> OntokeepError | None:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return self._busy()
        if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            return InputError(f"the store is damaged or foreign ({error})", file=self.name, remedy="Restore a backup.")
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            remedy = "Nothing was published. Check the folder's free space and permissions, then run it again."
            return UnavailableError(f"the store cannot be written ({error})", file=self.name, remedy=remedy)
        return None

    def keys(self, values: Collection[int]) -> sa.TableValuedAlias:
        return sa.func.json_each(json.dumps(sorted(values))).table_valued(sa.column("value", sa.BigInteger))

    def as_json_list(self, column: sa.ColumnElement[int]) -> sa.ColumnElement[str]:
        return sa.func.json_group_array(column)

    def load(self, connection: sa.Connection, table: sa.Table, names: Sequence[str], rows: list[Sequence[Any]]) -> None:
        # Many rows to a statement spare the driver most of its work. 999 parameters are safe in every build.
        step, one = 999 // len(names), f"({','.join('?' * len(names))})"
        # OR FAIL spares a journal for each statement, which a run that rolls back whole has no use for.
        start = f"INSERT OR FAIL INTO {table.name} ({','.join(names)}) VALUES "
        whole = len(rows) - len(rows) % step
        cursor = connection.connection.cursor()
        groups = [tuple(chain.from_iterable(rows[at : at + step])) for at in range(0, whole, step)]
        cursor.executemany(start + ",".join([one] * step), groups)
        cursor.executemany(start + one, rows[whole:])

    def insert_new(self, table: sa.Table) -> sa.Insert:
        return table.insert().prefix_with("OR IGNORE")


class Postgres(Backend):
    """One database for both parts. An advisory lock keeps it to one writer."""

    def __init__(self, url: sa.URL, busy_seconds: float) -> None:
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self._busy_seconds = busy_seconds
        try:
            url = url.set(drivername="postgresql+psycopg", query={**_PATIENCE, **url.query})
            self._shared = sa.create_engine(url, poolclass=sa.NullPool)
        except ImportError:
            raise InputError("PostgreSQL needs a driver", remedy="Install ontokeep's `postgres` extra.") from None

    def exists(self) -> bool:
        return True

    def _engine(self, part: Part) -> sa.Engine:
        return self._shared

    def _begin(self, connection: sa.Connection, part: Part, write: bool) -> None:
        if not write:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        elif part == "graph":
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = {max(1, int(self._busy_seconds * 1000))}")
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('ontokeep ' || current_schema()))")
        # A run reads tables that it has just filled, whose statistics still say that they are empty.
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")

    def _compact(self, connection: sa.Connection, tables: Sequence[str]) -> bool:
        connection.exec_driver_sql(f"SET lock_timeout = {max(1, int(self._busy_seconds * 1000))}")
        connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(tables)}")
        connection.exec_driver_sql("VACUUM FULL pg_statistic")  # the planner's samples are values too
        return True

    def _explain(self, error: BaseException) -> OntokeepError | None:
        import psycopg

        if isinstance(error, psycopg.errors.LockNotAvailable):
            return self._busy()
        if isinstance(error, psycopg.OperationalError | psycopg.errors.InsufficientPrivilege):
            cause = f"PostgreSQL cannot be used: {str(error).splitlines()[0]}"
            return UnavailableError(cause, file=self.name, remedy="The store is at its last published run.")
        return None

    def keys(self, values: Collection[int]) -> sa.TableValuedAlias:
        array = sa.cast(sa.literal(f"{{{','.join(map(str, sorted(values)))}}}"), sa.ARRAY(sa.BigInteger))
        return sa.func.unnest(array).table_valued(sa.column("value", sa.BigInteger)).render_derived()

    def as_json_list(self, column: sa.ColumnElement[int]) -> sa.ColumnElement[str]:
        return sa.cast(sa.func.json_agg(column), sa.Text)

    def load(self, connection: sa.Connection, table: sa.Table, names: Sequence[str], rows: list[Sequence[Any]]) -> None:
        columns = ",".join(f'"{name}"' for name in names)
        with connection.connection.cursor().copy(f"COPY {table.name} ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    def insert_new(self, table: sa.Table) -> sa.Insert:
        from sqlalchemy.dialects.postgresql import insert

        return insert(table).on_conflict_do_nothing()


def backend_for(place: str, busy_seconds: float) -> Backend:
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
