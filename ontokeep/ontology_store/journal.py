"""What must outlive a run that rolls back: blocked runs with their batches, caches, and the audit of queries."""

import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

import msgspec
import sqlalchemy as sa

from ontokeep.model.runs import Run
from ontokeep.ontology_store import migrations
from ontokeep.ontology_store.answers import Answers
from ontokeep.ontology_store.backends import Backend
from ontokeep.ontology_store.query_audit import QueryAudit
from ontokeep.ontology_store.saved import SavedTargets
from ontokeep.ontology_store.schema import FORMAT, blocked_run, cache


class Journal:
    """Each call is a short transaction of its own."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.cache = Cached(backend, cache)
        self.answers = Answers(backend)
        self.targets = SavedTargets(backend)
        self.queries = QueryAudit(backend)
        with backend.transaction("journal", write=False) as connection:
            found = migrations.format_of(connection, "journal")
        if found < FORMAT:
            migrations.upgrade_journal(backend)

    def keep_blocked(self, report: Run, request: bytes | None) -> None:
        """Keep a blocked run's report, and what it was asked to do if that can be replayed, in place of any before."""
        packed = None if request is None else zlib.compress(request, 1)
        with writing(self._backend) as connection:
            connection.execute(blocked_run.delete().where(blocked_run.c.id == report.run))
            row = {"id": report.run, "report": msgspec.json.encode(report).decode(), "request": packed}
            connection.execute(blocked_run.insert(), row)

    def blocked_runs(self) -> list[Run]:
        with self._backend.transaction("journal", write=False) as connection:
            reports = connection.scalars(sa.select(blocked_run.c.report).order_by(blocked_run.c.id))
            return [msgspec.json.decode(report, type=Run) for report in reports]

    def blocked_request(self, run: int) -> bytes | None:
        with self._backend.transaction("journal", write=False) as connection:
            packed = connection.scalar(sa.select(blocked_run.c.request).where(blocked_run.c.id == run))
            return None if packed is None else zlib.decompress(packed)

    def last_blocked(self) -> int:
        with self._backend.transaction("journal", write=False) as connection:
            return connection.scalar(sa.select(sa.func.max(blocked_run.c.id))) or 0


class Cached:
    """One table of bytes by key: the model's `Cache`."""

    def __init__(self, backend: Backend, table: sa.Table) -> None:
        self._backend = backend
        self._table = table

    def get(self, keys: Collection[int]) -> Mapping[int, bytes]:
        with self._backend.transaction("journal", write=False) as connection:
            wanted = self._table.c.key.in_(sa.select(self._backend.keys(keys).c.value))
            return {row.key: row.value for row in connection.execute(sa.select(self._table).where(wanted))}

    def put(self, values: Mapping[int, bytes]) -> None:
        if values:
            with writing(self._backend) as connection:
                rows = [{"key": key, "value": value} for key, value in values.items()]
                connection.execute(self._backend.insert_new(self._table), rows)

    def swap(self, key: int, old: bytes | None, new: Mapping[int, bytes], unwanted: Collection[int]) -> bool:
        """Put `new` in and take `unwanted` out, all at once, but only if `key` still holds `old`."""
        table = self._table
        with writing(self._backend) as connection:
            held = table.update().where(table.c.key == key, table.c.value == old)
            claim = self._backend.insert_new(table) if old is None else held
            counted = claim.values(key=key, value=new[key]).execution_options(preserve_rowcount=True)
            if not connection.execute(counted).rowcount:
                return False
            connection.execute(table.delete().where(table.c.key.in_(unwanted)))
            for other in new.keys() - {key}:
                connection.execute(table.insert().values(key=other, value=new[other]))
            return True

    def drop_values(self) -> None:
        """Keep only the keys that hold nothing."""
        with writing(self._backend) as connection:
            connection.execute(self._table.delete().where(sa.func.length(self._table.c.value) > 0))


@contextmanager
def writing(backend: Backend) -> Iterator[sa.Connection]:
    with backend.transaction("journal", write=True) as connection:
        yield connection
        connection.commit()
