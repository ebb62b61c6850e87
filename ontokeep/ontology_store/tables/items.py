"""The review queue. It is ranked and grouped in the database, so a page of it costs little however long it is.

The columns `topic`, `one` and `other` hold a merge's group and its two mentions. Any other item has its own topic, 0,
and its group in them.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import sqlalchemy as sa

from ontokeep.model.questions import Item, MergeQuestion
from ontokeep.model.stored import Version
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.table import Condition, Lookup, Snapshot, Table

_FIRST_PAGE = 64


class Group(NamedTuple):
    """What one group of items holds."""

    key: int
    merges: int
    others: int
    edges: int
    newest: int

    @property
    def size(self) -> int:
        """The question about a pair of types stands for all its merges."""
        return self.others or self.merges


def _columns(item: Item) -> tuple[int, int, int]:
    question = item.question
    if isinstance(question, MergeQuestion):
        return question.group_key, *question.mentions
    return question.topic.key, 0, question.group_key


class Items(Table[Item]):
    kind, sql = Item, schema.item
    derived = {
        "topic": lambda item: _columns(item)[0],
        "one": lambda item: _columns(item)[1],
        "other": lambda item: _columns(item)[2],
    }

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_id = Lookup(self, self.c.id)
        self.by_topic = Lookup(self, self.c.topic, self.c.one + 0 == 0)
        self.by_group = Lookup(self, self.c.other, self.c.one + 0 == 0)
        self.merges_by_group = Lookup(self, self.c.topic, self.c.one + 0 != 0)

    def on_mentions(self, records: Collection[int]) -> list[Item]:
        found = {item.id: item for side in (self.c.one, self.c.other) for item in Lookup(self, side)(records)}
        return [found[number] for number in sorted(found)]

    def ever_on(self, entities: Collection[int]) -> list[Version[Item]]:
        """The last version of each merge, open or not, that was asked about a mention of these entities."""
        mention, snapshot = schema.mention, self.snapshot
        records = sa.select(mention.c.record).where(snapshot.among(mention.c.entity, entities), snapshot.live(mention))
        asked = sa.union(*(sa.select(self.c.id).where(side.in_(records)) for side in (self.c.one, self.c.other)))
        numbers = snapshot.connection.scalars(asked).all() if entities else []
        return list({version.value.id: version for version in self.by_id.history(numbers)}.values())

    def type_pairs(self) -> list[Item]:
        return self.by_id(self.snapshot.connection.scalars(sa.select(self.c.id).where(*self._is_type_pair)).all())

    def count_open(self) -> int:
        """The merges behind a question about a pair of types do not count."""
        pairs = self.snapshot.connection.scalars(sa.select(self.c.topic).where(*self._is_type_pair)).all()
        return self._count() - (self._count(*self.merges_by_group.where(pairs)) if pairs else 0)

    def count_asked_by(self, run: int) -> int:
        """How many open items had been asked by a run. New evidence gives an item a new version, and no new age."""
        first = self.sql.alias()
        return self._count(sa.exists().where(first.c.id == self.c.id, first.c.added <= run))

    def groups(self) -> list[Group]:
        """By their most useful item, so that no group of lesser ones hides it."""
        is_merge, gain = self.c.one != 0, self.c.gain
        rows = (
            sa.select(
                sa.case((is_merge, self.c.topic), else_=self.c.other).label("key"),
                sa.case((is_merge, 1), else_=0).label("merge"),
                sa.case((is_merge, 0), else_=sa.func.floor(gain)).label("edges"),
                gain,
                self.c.id,
            )
            .where(self._live)
            .subquery()
        )
        merges, edges = sa.func.sum(rows.c.merge), sa.func.sum(rows.c.edges)
        query = sa.select(rows.c.key, merges, sa.func.count() - merges, edges, sa.func.max(rows.c.id))
        ranked = query.group_by(rows.c.key).order_by(
            sa.func.max(rows.c.gain).desc(), sa.func.sum(rows.c.gain).desc(), sa.func.min(rows.c.id)
        )
        return [Group(*map(int, row)) for row in self.snapshot.connection.execute(ranked)]

    def ranked(self, group: Group | None = None) -> Iterator[Item]:
        """Every item or those of a group, the most useful first. They are read a page at a time."""
        query = sa.select(self.c.id).where(self._live).order_by(self.c.gain.desc(), self.c.id)
        if group:
            query = query.where(self.c.other == group.key) if group.others else query.where(self.c.topic == group.key)
        done, size = 0, _FIRST_PAGE
        while numbers := self.snapshot.connection.scalars(query.offset(done).limit(size)).all():
            yield from sorted(self.by_id(numbers), key=lambda item: (-item.gain, item.id))
            if len(numbers) < size:
                return
            done, size = done + size, 4 * size

    @property
    def _is_type_pair(self) -> tuple[Condition, Condition]:
        return self._live, self.c.topic == self.c.other
