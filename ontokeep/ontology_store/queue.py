"""Ranks and groups the open review items in the database, so that a page of them costs little however many there are.

A merge's group is its `topic`. Any other item has no mentions, and keeps its group in `other`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import sqlalchemy as sa

from ontokeep.ontology_store.rows import ItemRow
from ontokeep.ontology_store.schema import TABLES
from ontokeep.ontology_store.view import Condition, View

_item = TABLES[ItemRow]
_FIRST_PAGE = 64


class Tally(NamedTuple):
    """What one group holds."""

    key: int
    merges: int
    others: int
    edges: int
    newest: int

    @property
    def size(self) -> int:
        """The question about a pair of types stands for all its merges."""
        return self.others or self.merges


def group_of(item: ItemRow) -> int:
    return item.topic if item.one else item.other


class Queue(View):
    """A view's snapshot."""

    def __init__(self, view: View) -> None:
        super().__init__(view._connection, view._backend, view.after_run)

    def tallies(self) -> list[Tally]:
        """The groups that hold back the most edges first, then those that are worth the most."""
        is_merge, gain = _item.c.one != 0, _item.c.gain
        rows = (
            sa.select(
                sa.case((is_merge, _item.c.topic), else_=_item.c.other).label("key"),
                sa.case((is_merge, 1), else_=0).label("merge"),
                sa.case((is_merge, 0), else_=sa.func.floor(gain)).label("edges"),
                gain,
                _item.c.id,
            )
            .where(self._live(_item))
            .subquery()
        )
        merges, edges = sa.func.sum(rows.c.merge), sa.func.sum(rows.c.edges)
        newest = sa.func.max(rows.c.id)
        query = sa.select(rows.c.key, merges, sa.func.count() - merges, edges, newest).group_by(rows.c.key)
        ranked = query.order_by(edges.desc(), sa.func.sum(rows.c.gain).desc(), sa.func.min(rows.c.id))
        return [Tally(*map(int, row)) for row in self._connection.execute(ranked)]

    def ranked(self) -> Iterator[list[ItemRow]]:
        """Every item, the most useful first, a page at a time."""
        return self._pages()

    def members(self, group: Tally) -> Iterator[list[ItemRow]]:
        """The items of a group likewise; of a pair of types, only the question about the pair."""
        return self._pages(_item.c.other == group.key) if group.others else self.merges(group.key)

    def merges(self, topic: int) -> Iterator[list[ItemRow]]:
        return self._pages(_item.c.topic == topic, _item.c.one != 0)

    def type_pairs(self) -> list[ItemRow]:
        """These alone are their own group's topic."""
        return [item for page in self._pages(_item.c.topic == _item.c.other) for item in page]

    def _pages(self, *conditions: Condition) -> Iterator[list[ItemRow]]:
        query = sa.select(_item.c.id).where(self._live(_item), *conditions).order_by(_item.c.gain.desc(), _item.c.id)
        done, size = 0, _FIRST_PAGE
        while numbers := self._connection.scalars(query.offset(done).limit(size)).all():
            yield sorted(self.find(ItemRow, "id", numbers), key=lambda item: (-item.gain, item.id))
            if len(numbers) < size:
                return
            done, size = done + size, 4 * size
