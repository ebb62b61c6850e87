"""Inserts many rows into SQLite on a second thread, while the run goes on. SQLite needs no GIL for that."""

import sqlite3
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import sqlalchemy as sa

from ontokeep.ontology_store.backends import Columns

_FEW_PARAMETERS, _MANY_PARAMETERS = 999, 16_000
"""Of one statement. The thread waits for the GIL after each, so its statements are long."""
_LEAST_ROWS = 10_000
"""Fewer are inserted at once, unless others are queued."""
_MOST_QUEUED = 12


class Loader:
    """The inserts of one transaction. Every other statement waits for them, and raises their error."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._driver: sqlite3.Connection = connection.connection.driver_connection  # type: ignore[assignment]
        self._thread: ThreadPoolExecutor | None = None
        self._queued = deque[Future[None]]()

    def load(self, table: str, columns: Columns) -> None:
        large = len(next(iter(columns.values()))) >= _LEAST_ROWS
        if not (self._queued or (large and sqlite3.threadsafety == 3)):
            self._insert(table, columns, _FEW_PARAMETERS, "")
            return
        if self._thread is None:
            self._thread = ThreadPoolExecutor(1)
            self._driver.execute("CREATE TEMP TABLE this_transaction (unused)")
            for event in ("before_cursor_execute", "commit"):
                sa.event.listen(self._connection, event, lambda *_: self._wait())
        self._wait(_MOST_QUEUED)
        most = min(self._driver.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER), _MANY_PARAMETERS)
        # An error such as a full disk rolls the transaction back. Its table goes too, so no later insert gets through.
        guard = "WHERE NOT EXISTS (SELECT * FROM temp.this_transaction)"
        job = self._thread.submit(self._insert, table, columns, most if large else _FEW_PARAMETERS, guard)
        self._queued.append(job)

    def stop(self) -> None:
        """Drops what is still queued. Call it before the transaction rolls back."""
        if self._thread:
            self._thread.shutdown(cancel_futures=True)

    def _wait(self, most_left: int = 0) -> None:
        while len(self._queued) > most_left:
            self._queued[0].result()  # one that failed stays, and fails every later wait
            self._queued.popleft()

    def _insert(self, table: str, columns: Columns, most_parameters: int, guard: str) -> None:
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
        row, step = f"({','.join('?' * len(names))})", most_parameters // len(columns) * len(names)
        for at in range(0, len(values), step):
            part = values[at : at + step]
            rows = ",".join([row] * (len(part) // len(names)))
            self._driver.execute(f"{start} (VALUES {rows}) {guard}", [*same.values(), *part])
