"""The few things that SQLite and PostgreSQL do differently: connecting, locking, key lists and bulk loads."""

import json
import zlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import msgspec
import pydantic
import sqlalchemy as sa

from ontokeep.model.errors import InputError, OntokeepError, UnavailableError
from ontokeep.partitions.columns import Columns

Section = Literal["graph", "journal"]
"""The tables that a run's transaction writes, and those that outlive it."""
Lists = Mapping[str, Sequence[Any]]
"""One or more rows, as the values of each column."""

_DECODING_ERRORS = (msgspec.DecodeError, json.JSONDecodeError, UnicodeDecodeError, zlib.error, pydantic.ValidationError)
"""Input is checked where it is read, so one of these that ends a transaction comes from a stored value."""


class Backend(ABC):
    name: str
    """The store's place, fit to show: it holds no password."""

    @abstractmethod
    def exists(self) -> bool:
        """Whether connecting would find a database rather than make one."""

    @abstractmethod
    def check_new(self, connection: sa.Connection, tables: Collection[str]) -> None:
        """Refuse a database in which these tables cannot be made, or would not hold every text."""

    @abstractmethod
    def _engine(self, section: Section) -> sa.Engine: ...

    @abstractmethod
    def _begin(self, connection: sa.Connection, section: Section, write: bool) -> None: ...

    @abstractmethod
    def _explain(self, error: BaseException) -> OntokeepError | None:
        """What a driver's error means to a user; None when it is a fault of ours."""

    @abstractmethod
    def keys(self, values: Collection[int]) -> sa.TableValuedAlias:
        """The values as a table with the one column `value`, passed as a single parameter."""

    @abstractmethod
    def as_json_list(self, column: sa.ColumnElement[int]) -> sa.ColumnElement[str]: ...

    @abstractmethod
    def load(self, connection: sa.Connection, table: sa.Table, columns: Lists) -> None:
        """Insert many rows through the driver."""

    @abstractmethod
    def load_parts(self, connection: sa.Connection, table: sa.Table, count: int, parts: Iterable[Columns]) -> None:
        """Insert `count` rows that come as Arrow columns. The parts may be read later, on another thread."""

    @abstractmethod
    def insert_new(self, table: sa.Table) -> sa.Insert:
        """An insert that passes over the rows whose key is there."""

    @abstractmethod
    def _compact(self, connection: sa.Connection, tables: Sequence[str]) -> bool:
        """Returns false if a reader still holds on to what was deleted."""

    def compact(self, section: Section, tables: Sequence[str]) -> None:
        """Write the section's files anew, so that no deleted row is left in them."""
        with self._connected(section) as connection:
            if not self._compact(connection.execution_options(isolation_level="AUTOCOMMIT"), tables):
                raise UnavailableError("a reader is holding the store's old files", file=self.name)

    @contextmanager
    def transaction(self, section: Section, write: bool) -> Iterator[sa.Connection]:
        """One snapshot, or the section's one writer. Whatever the caller has not committed rolls back."""
        with self._connected(section) as connection:
            self._begin(connection, section, write)
            yield connection

    @contextmanager
    def _connected(self, section: Section) -> Iterator[sa.Connection]:
        try:
            with self._engine(section).connect() as connection:
                yield connection
        except _DECODING_ERRORS as error:
            raise self._damaged("a stored value cannot be read") from error
        except Exception as error:
            explained = self._explain(error.orig if isinstance(error, sa.exc.DBAPIError) and error.orig else error)
            if explained is None:
                raise
            raise explained from error

    def _damaged(self, why: object) -> InputError:
        return InputError(f"the store is damaged or foreign ({why})", file=self.name, remedy="Restore a backup.")

    def _busy(self) -> UnavailableError:
        return UnavailableError(
            "the store is busy with another run",
            file=self.name,
            remedy="Try again when it ends, or raise the setting busy_seconds.",
        )
