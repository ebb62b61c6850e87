"""A versioned table as typed values. Every look-up takes many keys and is one query."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter, itemgetter
from typing import Any, ClassVar, Generic, NamedTuple

import msgspec
import sqlalchemy as sa

from ontokeep.model.stored import Value, Version
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store.backends import Backend

Condition = sa.ColumnElement[bool]
CHUNK = 10_000


@dataclass
class Snapshot:
    """One transaction, as it is or as it was after a run. The views of one snapshot share it."""

    connection: sa.Connection
    backend: Backend
    after_run: int | None = None
    taxonomy: Taxonomy | None = None
    totals: Counter[str] | None = field(default=None, repr=False)
    """The live rows of each table. Both are read when they are first needed."""

    def live(self, table: sa.FromClause) -> Condition:
        if self.after_run is None:
            return table.c.ended.is_(None)
        return (table.c.added <= self.after_run) & (table.c.ended.is_(None) | (table.c.ended > self.after_run))

    def after(self, column: sa.ColumnElement[int], run: int) -> Condition:
        # With both bounds a planner takes the column's index, and with one it reads the table.
        return column.between(run + 1, 1 << 62 if self.after_run is None else self.after_run)

    def among(self, column: sa.ColumnElement[int], keys: Collection[int]) -> Condition:
        return column.in_(sa.select(self.backend.keys(keys).c.value))

    def capped(self, keys: sa.TableValuedAlias, ids: sa.Select[Any], limit: int | None) -> dict[int, list[int]]:
        """Runs `ids` for each of the keys, and stops each at `limit`."""
        capped = ids.correlate(keys).limit(limit).subquery()
        listed = sa.select(self.backend.as_json_list(capped.c.id)).scalar_subquery()
        found = self.connection.execute(sa.select(keys.c.value, listed))
        return {key: msgspec.json.decode(text) for key, text in found if text and text != "[]"}


class Scope(NamedTuple):
    """The values that a run made, whose ids start at `first`, and the older ones that it touched."""

    first: int = 0
    older: Collection[int] = ()


class Table(Generic[Value]):
    """Each field of a value is the column of the same name. `derived` fills the columns that only serve look-ups."""

    kind: ClassVar[Any]
    sql: ClassVar[sa.Table]
    derived: ClassVar[Mapping[str, Callable[[Any], object]]] = {}
    decoded_as: ClassVar[Mapping[str, Any]] = {}
    """The type of a JSON column, where it is not that of the field."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.c = snapshot, self.sql.c

    def scan(self) -> Iterator[list[Value]]:
        """Every live value, in the order of its key, a chunk at a time."""
        return self._scan()

    def every(self) -> list[Value]:
        return [value for chunk in self.scan() for value in chunk]

    def versions(self) -> Iterator[Version[Value]]:
        """Every version of every value, in no order."""
        query = sa.select(*self.fields(), self.c.added, self.c.ended).execution_options(yield_per=CHUNK)
        for rows in self.snapshot.connection.execute(query).partitions():
            yield from map(Version, self.decoded(rows), *zip(*(row[-2:] for row in rows), strict=True))

    def added_since(self, run: int) -> list[Value]:
        """The live values that later runs wrote."""
        return self.fetch(self.select(self._since(run)))

    def ended_since(self, run: int) -> list[Value]:
        """The values that were live after a run, and that later runs ended or replaced."""
        ended = self.snapshot.after(self.c.ended, run)
        return self.fetch(sa.select(*self.fields()).where(ended, self.c.added + 0 <= run))

    def keys_ended_since(self, run: int) -> set[int]:
        """The first field of each of those."""
        query = sa.select(self.fields()[0]).where(self.snapshot.after(self.c.ended, run), self.c.added + 0 <= run)
        return set(self.snapshot.connection.scalars(query))

    def count_added_since(self, run: int) -> int:
        return self._count(self._since(run))

    @classmethod
    def fields(cls) -> list[sa.Column[Any]]:
        return [cls.sql.c[name] for name in cls.kind.__struct_fields__]

    @classmethod
    def by_column(cls, values: Sequence[Value]) -> Iterator[tuple[sa.Column[Any], list[Any]]]:
        """What the values put in each column. That of a JSON column is not encoded yet."""
        getters = {name: attrgetter(name) for name in cls.kind.__struct_fields__} | dict(cls.derived)
        return ((cls.sql.c[name], list(map(get, values))) for name, get in getters.items())

    @classmethod
    def decoded(cls, rows: Sequence[Sequence[Any]]) -> list[Value]:
        """Columns past the value's own fields are ignored."""
        if not rows:
            return []
        columns = zip(zip(*rows, strict=True), cls._decoders(), strict=False)
        return list(map(cls.kind, *(own if decode is None else map(decode, own) for own, decode in columns)))

    @classmethod
    @cache
    def _decoders(cls) -> list[Callable[[str], Any] | None]:
        return [
            msgspec.json.Decoder(cls.decoded_as.get(own.name, own.type)).decode if column.info.get("json") else None
            for own, column in zip(msgspec.structs.fields(cls.kind), cls.fields(), strict=True)
        ]

    def select(self, *conditions: Condition) -> sa.Select[Any]:
        return sa.select(*self.fields()).where(self._live, *conditions)

    def fetch(self, query: sa.Select[Any]) -> list[Value]:
        # Sorted here, because an ORDER BY tempts a planner away from the index that the look-up needs.
        return self.decoded(sorted(self.snapshot.connection.execute(query).all(), key=itemgetter(0, 1)))

    def history(self, query: sa.Select[Any]) -> list[Version[Value]]:
        last = self.snapshot.after_run
        query = query.add_columns(self.c.added, self.c.ended).where(*([] if last is None else [self.c.added <= last]))
        rows: list[Any] = sorted(self.snapshot.connection.execute(query).all(), key=itemgetter(-2, 0, 1))
        return [
            Version(value, added, ended if last is None or (ended or 0) <= last else None)
            for value, (*_, added, ended) in zip(self.decoded(rows), rows, strict=True)
        ]

    @property
    def _live(self) -> Condition:
        return self.snapshot.live(self.sql)

    def _since(self, run: int | None) -> Condition:
        return sa.true() if run is None else self.snapshot.after(self.c.added, run)

    def _has_words(self, column: sa.Column[str], words: Sequence[str]) -> Condition:
        """In JSON. SQLite ignores the case of ASCII letters only, so others are tried in each usual case."""

        def has(word: str) -> Condition:
            forms = {word} if word.isascii() else {word, word.lower(), word.upper(), word.title()}
            texts = (msgspec.json.encode(form).decode()[1:-1] for form in sorted(forms))
            like = column.contains if self.snapshot.connection.dialect.name == "sqlite" else column.icontains
            return sa.or_(*(like(text, autoescape=True) for text in texts))

        return sa.and_(*map(has, words))

    def _scan(self, *conditions: Condition) -> Iterator[list[Value]]:
        query = self.select(*conditions).order_by(*self.sql.primary_key).execution_options(yield_per=CHUNK)
        return map(self.decoded, self.snapshot.connection.execute(query).partitions())

    def _count(self, *conditions: Condition) -> int:
        query = sa.select(sa.func.count()).select_from(self.sql).where(self._live, *conditions)
        return self.snapshot.connection.scalar(query) or 0

    def _count_within(self, scope: Scope, key: sa.Column[int], *conditions: Condition) -> int:
        older = self._count(self.snapshot.among(key, scope.older), *conditions) if scope.older else 0
        return older + self._count(key >= scope.first, *conditions)

    def _touched(self, run: int, *columns: sa.Column[int], only: Sequence[Condition] = ()) -> set[tuple[int, ...]]:
        """The columns of the rows that later runs added or ended."""
        # A row that ended was added before, so from an empty store the first look-up finds every one.
        moments = (self.c.added, self.c.ended) if run else (self.c.added,)
        queries = (sa.select(*columns).where(self.snapshot.after(moment, run), *only) for moment in moments)
        return {tuple(row) for query in queries for row in self.snapshot.connection.execute(query).all()}


class Lookup(Generic[Value]):
    """The values of a table by one of its indexes. Call it with the keys."""

    def __init__(self, table: Table[Value], column: sa.Column[int], *conditions: Condition) -> None:
        self.table, self._column, self._conditions = table, column, conditions

    def __call__(self, keys: Collection[int]) -> list[Value]:
        """The live values, in the order of their own key."""
        return self.table.fetch(self.table.select(*self.where(keys))) if keys else []

    def history(self, keys: Collection[int]) -> list[Version[Value]]:
        """Every version that the store had by this snapshot, oldest first."""
        return self.table.history(sa.select(*self.table.fields()).where(*self.where(keys))) if keys else []

    def where(self, keys: Collection[int]) -> list[Condition]:
        return [self.table.snapshot.among(self._column, keys), *self._conditions]
