"""A language model's answers, each with the documents that it is about."""

from collections.abc import Collection, Iterator

import sqlalchemy as sa

from ontokeep.model.hashing import key_of
from ontokeep.ontology_store.backends import Backend
from ontokeep.ontology_store.schema import answer, answer_source
from ontokeep.ontology_store.table import CHUNK


class Answers:
    """Each call is a short transaction of its own."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def get(self, key: int, sources: Collection[str] = ()) -> bytes | None:
        """Two documents may share a passage, so an answer that is used again gains the new sources."""
        with self._backend.transaction("journal", write=False) as connection:
            value: bytes | None = connection.scalar(sa.select(answer.c.value).where(answer.c.key == key))
            known = set(connection.scalars(sa.select(answer_source.c.source).where(answer_source.c.key == key)))
        if value is not None and not known.issuperset(map(key_of, sources)):
            self.put(key, value, sources)
        return value

    def put(self, key: int, value: bytes, sources: Collection[str] = ()) -> None:
        with self._backend.transaction("journal", write=True) as connection:
            connection.execute(answer.delete().where(answer.c.key == key))
            connection.execute(self._backend.insert_new(answer), {"key": key, "value": value})
            for source in sources:
                connection.execute(self._backend.insert_new(answer_source), {"key": key, "source": key_of(source)})
            connection.commit()

    def every(self) -> Iterator[tuple[int, bytes]]:
        with self._backend.transaction("journal", write=False) as connection:
            for row in connection.execute(sa.select(answer).execution_options(yield_per=CHUNK)):
                yield row.key, row.value

    def about(self, source: str | None) -> set[int]:
        """The keys of the answers about a document, or about none."""
        cited = answer_source.c.source
        query = sa.select(answer.c.key).outerjoin(answer_source, answer_source.c.key == answer.c.key)
        with self._backend.transaction("journal", write=False) as connection:
            return set(connection.scalars(query.where(cited.is_(None) if source is None else cited == key_of(source))))

    def discard(self, keys: Collection[int]) -> None:
        with self._backend.transaction("journal", write=True) as connection:
            for table in (answer, answer_source):
                connection.execute(table.delete().where(table.c.key.in_(sa.select(self._backend.keys(keys).c.value))))
            connection.commit()
