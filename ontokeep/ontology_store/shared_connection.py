"""A connection to SQLite that two threads can use."""

import sqlite3
import threading
from collections.abc import Callable
from typing import Any


class SharedConnection(sqlite3.Connection):
    """Its threads take turns. SQLite keeps one error for a connection, so one thread's success would hide another's."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.turn = threading.RLock()

    def cursor(self) -> sqlite3.Cursor:  # type: ignore[override]
        return super().cursor(_Cursor)


def _in_turn(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(cursor: Any, *arguments: Any) -> Any:
        with cursor.connection.turn:
            return method(cursor, *arguments)

    return call


class _Cursor(sqlite3.Cursor):
    execute, close = _in_turn(sqlite3.Cursor.execute), _in_turn(sqlite3.Cursor.close)
    fetchone, fetchall = _in_turn(sqlite3.Cursor.fetchone), _in_turn(sqlite3.Cursor.fetchall)
    fetchmany = _in_turn(sqlite3.Cursor.fetchmany)
