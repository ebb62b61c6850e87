"""The audit of queries. It is in the journal, so a query never waits for a run."""

import json
import secrets
import time
from collections.abc import Callable

import sqlalchemy as sa

from ontokeep.model.json import Json
from ontokeep.ontology_store.backends import Backend
from ontokeep.ontology_store.schema import query_audit


class QueryAudit:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def add(self, entry: Json) -> None:
        # Escaped to ASCII, since a refused text may hold half of a character.
        row = {"at": time.time_ns(), "nonce": secrets.randbits(62), "entry": json.dumps(entry)}
        with self._backend.transaction("journal", write=True) as connection:
            connection.execute(query_audit.insert(), row)
            connection.commit()

    def latest(self, limit: int | None) -> list[Json]:
        """The newest first."""
        query = sa.select(query_audit.c.entry).order_by(query_audit.c.at.desc()).limit(limit)
        with self._backend.transaction("journal", write=False) as connection:
            return [json.loads(entry) for entry in connection.scalars(query)]

    def revise(self, revised: Callable[[Json], Json]) -> None:
        with self._backend.transaction("journal", write=True) as connection:
            for row in connection.execute(sa.select(query_audit)).all():
                if (entry := json.dumps(revised(json.loads(row.entry)))) != row.entry:
                    own = query_audit.update().where(query_audit.c.at == row.at, query_audit.c.nonce == row.nonce)
                    connection.execute(own.values(entry=entry))
            connection.commit()
