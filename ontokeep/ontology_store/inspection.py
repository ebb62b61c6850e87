"""The counts and searches that the health checks need, done in the database."""

from collections import Counter
from typing import cast

import msgspec
import sqlalchemy as sa

from ontokeep.model.claims import Claim, Fact
from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store.codec import Row
from ontokeep.ontology_store.rows import EntityRow, ItemRow, RecordRow, WaitingRow
from ontokeep.ontology_store.schema import TABLES
from ontokeep.ontology_store.view import Condition, View

_entity, _fact, _claim = TABLES[EntityRow], TABLES[Fact], TABLES[Claim]
_types = msgspec.json.Decoder(Types).decode

_SHORTEST_SPELLING = len('["",[],1,[1]]')


class Inspection(View):
    """A view's snapshot. With `since`, its own methods see only the entities and facts written after that run."""

    def __init__(self, view: View, since: int | None = None) -> None:
        super().__init__(view._connection, view._backend, view.after_run)
        self._since = since

    def type_counts(self) -> dict[Types, int]:
        query = sa.select(_entity.c.types, sa.func.count()).where(self._within(_entity)).group_by(_entity.c.types)
        return dict(sorted((_types(types), count) for types, count in self._connection.execute(query)))

    def patterns(self) -> Counter[tuple[str, Types, Types | None]]:
        """How many facts have each predicate and types of ends. A property's value has no second end."""
        tail, head = (cast(sa.Table, _entity.alias(name)) for name in ("tail", "head"))
        joined = _fact.join(tail, (tail.c.id == _fact.c.subject) & self._live(tail)).outerjoin(
            head, (head.c.id == _fact.c.object) & self._live(head)
        )
        columns = (_fact.c.predicate, tail.c.types, head.c.types)
        query = sa.select(*columns, sa.func.count()).select_from(joined).where(self._within(_fact)).group_by(*columns)
        found = self._connection.execute(query)
        return Counter({(name, _types(one), other and _types(other)): count for name, one, other, count in found})

    def entities_with_spellings(self, least: int) -> list[EntityRow]:
        long_enough = sa.func.length(_entity.c.spellings) > least * _SHORTEST_SPELLING
        return [row for row in self._rows(EntityRow, long_enough) if len(row.spellings) >= least]

    def disputed_facts(self) -> list[Fact]:
        return self._rows(Fact, _fact.c.disputed, _fact.c.object + 0 != 0)

    def turned_claims(self) -> list[Claim]:
        return self._rows(Claim, _claim.c.turned)

    def orphans(self) -> list[EntityRow]:
        """The entities that no fact links to another."""
        as_subject = sa.exists().where(_fact.c.subject == _entity.c.id, _fact.c.object != 0, self._live(_fact))
        as_object = sa.exists().where(_fact.c.object == _entity.c.id, self._live(_fact))
        return self._rows(EntityRow, ~as_subject, ~as_object)

    def touched_entities(self) -> list[EntityRow]:
        """The entities in sight, and those of which a property's value came or went."""
        rows = {row.id: row for row in self._rows(EntityRow)}
        for column in (_fact.c.added, _fact.c.ended) if self._since else ():
            query = sa.select(_fact.c.subject).where(self._after(column), _fact.c.object + 0 == 0)
            rows |= self.entities(set(self._connection.scalars(query)) - rows.keys())
        return [rows[number] for number in sorted(rows)]

    def waiting_since(self, run: int) -> int:
        """How many records that wait had arrived by a run."""
        waiting, record = TABLES[WaitingRow], TABLES[RecordRow]
        old = sa.exists().where(record.c.id == waiting.c.record, record.c.batch <= run, self._live(record))
        return self._count(self._select(WaitingRow, {"part": "record"}).where(old))

    def items_open_since(self, run: int) -> int:
        """How many open items had been asked by a run. New evidence gives an item a new version, and no new age."""
        item = TABLES[ItemRow]
        first = item.alias()
        old = sa.exists().where(first.c.id == item.c.id, first.c.added <= run)
        return self._count(self._select(ItemRow, {}).where(old))

    def _rows(self, kind: type[Row], *conditions: Condition) -> list[Row]:
        return self._fetch(kind, sa.select(TABLES[kind]).where(self._within(TABLES[kind]), *conditions))

    def _within(self, table: sa.Table) -> Condition:
        return self._live(table) if self._since is None else self._live(table) & self._after(table.c.added)

    def _after(self, column: sa.ColumnElement[int]) -> Condition:
        # With both bounds a planner takes the column's index, and with one it reads the table.
        return column.between((self._since or 0) + 1, 1 << 62)
