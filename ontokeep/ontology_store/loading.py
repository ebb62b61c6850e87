"""Inserts many rows into SQLite on a second thread, while the run goes on. SQLite needs no GIL for that."""

import contextlib
import re
import sqlite3
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any

import sqlalchemy as sa

from ontokeep.ontology_store.backends import Lists
from ontokeep.ontology_store.shared_connection import SharedConnection

_PARAMETERS = 4_000
"""Of one statement. The thread waits for the GIL after each, so its statements are long."""
_LEAST_ROWS = 10_000
"""Fewer are inserted at once, unless others are queued for their table."""
_WORTH_A_NEW_INDEX = 50_000
_MOST_QUEUED = 12


class Loader:
    """The inserts of one transaction. A query waits for those of its tables, and any other statement for all."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._driver: SharedConnection = connection.connection.driver_connection  # type: ignore[assignment]
        self._thread: ThreadPoolExecutor | None = None
        self._queued = deque[tuple[str, Future[None]]]()
        self._is_stopped = False
        self._failure: sqlite3.Error | None = None

    def load(self, table: sa.Table, count: int, chunks: Iterable[Lists]) -> None:
        """The chunks, which have `count` rows in all, may be read later, on the other thread."""
        self._wait(len(self._queued) - _MOST_QUEUED)
        is_behind = any(name == table.name for name, _ in self._queued)
        if not (is_behind or (count >= _LEAST_ROWS and sqlite3.threadsafety == 3)):
            self._insert_all(table.name, chunks, [])
            return
        if self._thread is None:
            self._thread = ThreadPoolExecutor(1)
            sa.event.listen(self._connection, "before_cursor_execute", lambda *given: self._wait_for(given[2]))
            sa.event.listen(self._connection, "commit", lambda _: self._wait(len(self._queued)))
        indexes = [] if is_behind or count < _WORTH_A_NEW_INDEX else self._drop_indexes(table, count)
        self._queued.append((table.name, self._thread.submit(self._insert_all, table.name, chunks, indexes)))

    def stop(self) -> None:
        """Drops what is still queued. Call it before the transaction rolls back."""
        self._is_stopped = True
        if self._thread:
            self._thread.shutdown(cancel_futures=True)

    def _wait_for(self, statement: str) -> None:
        read = set(re.findall(r"(?<![.\w])\w+", statement)) if statement.startswith("SELECT") else None
        wanted = (at for at, (table, _) in enumerate(self._queued, 1) if read is None or table in read)
        self._wait(max(wanted, default=0))

    def _wait(self, count: int) -> None:
        """For the first so many. One that failed stays, and its error is raised by every later wait."""
        while self._queued and (count > 0 or self._queued[0][1].done()):
            self._queued[0][1].result()
            self._queued.popleft()
            count -= 1

    def _drop_indexes(self, table: sa.Table, count: int) -> list[str]:
        """Where the new rows outnumber the old, sorting them once is quicker than filing each. Returns the DDL."""
        if self._execute(f"SELECT 1 FROM {table.name} LIMIT 1 OFFSET {count}"):
            return []
        dropped = []
        with contextlib.suppress(sqlite3.OperationalError):  # SQLite drops none while a query is being read
            for index in sorted(table.indexes, key=lambda index: str(index.name)):
                if index.columns.keys() not in (["added"], ["ended"]):  # these only ever grow at their ends
                    ((statement,),) = self._execute("SELECT sql FROM sqlite_master WHERE name = ?", [index.name])
                    self._execute(f"DROP INDEX {index.name}")
                    dropped.append(statement)
        return dropped

    def _insert_all(self, table: str, chunks: Iterable[Lists], indexes: list[str]) -> None:
        for columns in chunks:
            self._insert(table, columns)
        for statement in indexes:
            self._execute(statement)

    def _execute(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        """An error such as a full disk rolls the transaction back, and a later statement would commit by itself."""
        with self._driver.turn:
            if self._driver.in_transaction and not self._is_stopped:
                try:
                    return self._driver.execute(statement, values).fetchall()
                except sqlite3.Error as error:
                    self._failure = error
                    raise
        raise self._failure or CancelledError()

    def _insert(self, table: str, columns: Lists) -> None:
        # Most of the cost is in passing values, so one that all rows share is passed once for each statement.
        first, *others = columns
        count = len(columns[first])
        same = {name: own[0] for name in others if (own := columns[name])[-1] == own[0] and own.count(own[0]) == count}
        names = [name for name in columns if name not in same]
        values: list[Any] = [None] * (count * len(names))
        for at, name in enumerate(names):
            values[at :: len(names)] = columns[name]
        # OR FAIL spares a journal for each statement, which a run that rolls back whole has no use for.
        start = f"INSERT OR FAIL INTO {table} ({','.join([*same, *names])}) SELECT {'?,' * len(same)}* FROM"
        most = min(self._driver.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER), _PARAMETERS)
        row, step = f"({','.join('?' * len(names))})", most // len(columns) * len(names)
        for at in range(0, len(values), step):
            part = values[at : at + step]
            rows = ",".join([row] * (len(part) // len(names)))
            self._execute(f"{start} (VALUES {rows})", [*same.values(), *part])
