"""What is saved about each cleaned target: its ledger, and its last change. Each call is a transaction of its own."""

import zlib
from collections.abc import Callable
from typing import TypeVar

import msgspec
import sqlalchemy as sa

from ontokeep.model.cleaning import LastChange, Ledger
from ontokeep.model.hashing import key_of
from ontokeep.ontology_store.backends import Backend
from ontokeep.ontology_store.schema import saved

Value = TypeVar("Value", Ledger, LastChange)

_PART = 32 << 20


class SavedTargets:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def ledger(self, target: str) -> Ledger:
        with self._backend.transaction("journal", write=False) as connection:
            return _get(connection, key_of(target), Ledger) or Ledger()

    def last_change(self, target: str) -> LastChange | None:
        with self._backend.transaction("journal", write=False) as connection:
            return _get(connection, key_of(target), LastChange)

    def save(self, target: str, ledger: Ledger, last: LastChange | None) -> None:
        with self._backend.transaction("journal", write=True) as connection:
            connection.execute(saved.delete().where(saved.c.target == key_of(target)))
            _put(connection, key_of(target), ledger, None)
            if last:
                _put(connection, key_of(target), last, last.at if last.after is None else None)
            connection.commit()

    def expire(self, before: str) -> None:
        """Drop the complete changes of all targets that were made by an instant."""
        with self._backend.transaction("journal", write=True) as connection:
            connection.execute(saved.delete().where(saved.c.completed <= before))
            connection.commit()

    def compact(self) -> None:
        """Leave no byte of what has been dropped."""
        self._backend.compact("journal", [saved.name])

    def purge(self, revised: Callable[[Ledger], Ledger]) -> None:
        """For an erasure. A last change holds whole files, so every one goes."""
        with self._backend.transaction("journal", write=True) as connection:
            for target in connection.scalars(sa.select(saved.c.target).distinct()).all():
                ledger, last = _get(connection, target, Ledger) or Ledger(), _get(connection, target, LastChange)
                ledger.rewrites = [*ledger.rewrites, *(last.after.rewrites if last and last.after else ())]
                connection.execute(saved.delete().where(saved.c.target == target))
                _put(connection, target, revised(ledger), None)
            connection.commit()


def _get(connection: sa.Connection, target: int, kind: type[Value]) -> Value | None:
    query = sa.select(saved.c.value).where(saved.c.target == target, saved.c.kind == _name(kind)).order_by(saved.c.part)
    packed = b"".join(connection.scalars(query))
    return msgspec.msgpack.decode(zlib.decompress(packed), type=kind) if packed else None


def _put(connection: sa.Connection, target: int, value: Ledger | LastChange, completed: str | None) -> None:
    packed = zlib.compress(msgspec.msgpack.encode(value), 1)
    for part, start in enumerate(range(0, len(packed), _PART)):
        row = {"target": target, "kind": _name(type(value)), "part": part, "completed": completed}
        connection.execute(saved.insert(), {**row, "value": packed[start : start + _PART]})


def _name(kind: type) -> str:
    return "ledger" if kind is Ledger else "change"
