"""A store in a PostgreSQL database."""

import logging
from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa

from ontokeep.model.errors import InputError, OntokeepError, UnavailableError
from ontokeep.ontology_store.backends import Backend, Lists, Section
from ontokeep.partitions.columns import Columns

_PATIENCE = {"connect_timeout": "15", "keepalives_idle": "30", "keepalives_interval": "10", "tcp_user_timeout": "60000"}
"""libpq's own defaults would wait for hours on a server that has gone without a word."""
_UNCHANGED = "The store is at its last published run."
_USE_UTF8 = "Use one made with CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0."

# Or Python would print what the driver could not roll back, beside the one line that reports a lost connection.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class Postgres(Backend):
    """One database for both sections. An advisory lock keeps it to one writer."""

    def __init__(self, url: sa.URL, busy_seconds: float) -> None:
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self._busy_seconds = busy_seconds
        try:
            url = url.set(drivername="postgresql+psycopg", query={**_PATIENCE, **url.query, "client_encoding": "utf8"})
            self._shared = sa.create_engine(url, poolclass=sa.NullPool)
        except ImportError:
            raise InputError("PostgreSQL needs a driver", remedy="Install ontokeep's `postgres` extra.") from None

    def exists(self) -> bool:
        return True

    def check_new(self, connection: sa.Connection, tables: Collection[str]) -> None:
        if (encoding := connection.scalar(sa.text("SHOW server_encoding"))) not in ("UTF8", "SQL_ASCII"):
            cause = f"the database's encoding is {encoding}, which cannot hold every name"
            raise InputError(cause, file=self.name, remedy=_USE_UTF8)
        if taken := [name for name in sorted(tables) if sa.inspect(connection).has_table(name)]:
            cause = f"the database has a table '{taken[0]}' that is not Ontokeep's, and it was left as it is"
            remedy = "Give the store an empty database, or an empty schema: add ?options=-csearch_path=NAME to the URL."
            raise InputError(cause, file=self.name, remedy=remedy)

    def _engine(self, section: Section) -> sa.Engine:
        return self._shared

    def _begin(self, connection: sa.Connection, section: Section, write: bool) -> None:
        if not write:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        elif section == "graph":
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = {max(1, int(self._busy_seconds * 1000))}")
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('ontokeep ' || current_schema()))")
        # A run reads tables that it has just filled, whose statistics still say that they are empty.
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
        # A run thinks for long between two statements. Keep-alives find a client that has really gone.
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")

    def _compact(self, connection: sa.Connection, tables: Sequence[str]) -> bool:
        connection.exec_driver_sql(f"SET lock_timeout = {max(1, int(self._busy_seconds * 1000))}")
        connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(tables)}")
        connection.exec_driver_sql("VACUUM FULL pg_statistic")  # the planner's samples are values too
        return True

    def _explain(self, error: BaseException) -> OntokeepError | None:
        import psycopg

        errors, said = psycopg.errors, str(error).partition("\n")[0]
        match error:
            case errors.LockNotAvailable():
                return self._busy()
            case errors.ReadOnlySqlTransaction():
                remedy = "Nothing was changed. Name the primary server, and a user that may write."
                return UnavailableError("the database is read-only", file=self.name, remedy=remedy)
            case errors.UntranslatableCharacter():
                cause = f"the database's encoding cannot hold a name ({said})"
                return InputError(cause, file=self.name, remedy=f"{_USE_UTF8} `ontokeep store copy` moves the store.")
            case errors.DataCorrupted() | errors.IndexCorrupted() | errors.CharacterNotInRepertoire():
                return self._damaged(said)
            case errors.UndefinedTable() | errors.UndefinedColumn():
                return self._damaged(said)
            case errors.DataError() | errors.DuplicateTable() | errors.InvalidSchemaName():
                return InputError(f"PostgreSQL cannot store this: {said}", file=self.name, remedy=_UNCHANGED)
            case errors.OperationalError() | errors.InternalError() | errors.InsufficientPrivilege():
                return UnavailableError(f"PostgreSQL cannot be used: {said}", file=self.name, remedy=_UNCHANGED)
        return None

    def keys(self, values: Collection[int]) -> sa.TableValuedAlias:
        array = sa.cast(sa.literal(f"{{{','.join(map(str, sorted(values)))}}}"), sa.ARRAY(sa.BigInteger))
        return sa.func.unnest(array).table_valued(sa.column("value", sa.BigInteger)).render_derived()

    def as_json_list(self, column: sa.ColumnElement[int]) -> sa.ColumnElement[str]:
        return sa.cast(sa.func.json_agg(column), sa.Text)

    def load(self, connection: sa.Connection, table: sa.Table, columns: Lists) -> None:
        names = ",".join(f'"{name}"' for name in columns)
        with connection.connection.cursor().copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
            for row in zip(*columns.values(), strict=True):
                copy.write_row(row)

    def load_parts(self, connection: sa.Connection, table: sa.Table, count: int, parts: Iterable[Columns]) -> None:
        from pyarrow import BufferOutputStream, Table, csv

        for part in parts:
            # Arrow quotes every text and leaves a null bare, which is how COPY tells a null from an empty text.
            rows, names = BufferOutputStream(), ",".join(f'"{name}"' for name in part)
            csv.write_csv(Table.from_arrays([*part.values()], [*part]), rows, csv.WriteOptions(include_header=False))
            with connection.connection.cursor().copy(f"COPY {table.name} ({names}) FROM STDIN (FORMAT csv)") as copy:
                copy.write(memoryview(rows.getvalue()).cast("B"))

    def insert_new(self, table: sa.Table) -> sa.Insert:
        from sqlalchemy.dialects.postgresql import insert

        return insert(table).on_conflict_do_nothing()
