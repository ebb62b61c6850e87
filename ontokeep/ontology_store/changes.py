"""What changed in a snapshot since an earlier run. Each look-up costs what those runs wrote, unless it says so."""

from collections.abc import Collection, Iterator
from typing import Any

import sqlalchemy as sa

from ontokeep.model.claims import Claim, Fact
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.codec import from_tuples
from ontokeep.ontology_store.rows import EntityRow, MentionRow, RedirectRow
from ontokeep.ontology_store.schema import TABLES
from ontokeep.ontology_store.view import Version, View

Pair = tuple[int, int]


class Changes(View):
    """A view that also knows how it differs from the store after the run `since`; 0 stands for an empty store."""

    def __init__(self, view: View, since: int) -> None:
        super().__init__(view._connection, view._backend, view.after_run)
        self.since, self.until = since, view.last_run()

    def ends(self) -> tuple[set[int], set[Pair]]:
        """The entities whose own rows or values changed, and the pairs of entities whose facts or claims did."""
        entities = {entity for (entity,) in self._touched(EntityRow, "id")}
        pairs = set(self._touched(Fact, "subject", "object"))
        if self.since:
            entities.update(entity for (entity,) in self._touched(MentionRow, "entity"))
            pairs.update(self._touched(Claim, "subject", "object"))
            entities.update(subject for subject, other in pairs if not other)
            for view in (self, self.as_of(self.since)):
                entities.update([redirect.id for redirect in view.find(RedirectRow, "entity", entities)])
        return entities, {(subject, other) for subject, other in pairs if other}

    def fact_versions(self, pairs: Collection[Pair]) -> list[Version[Fact]]:
        """Every version that the facts between these pairs have had."""
        table, keys = TABLES[Fact], self._backend.keys({subject << 32 | other for subject, other in pairs})
        paired = (table.c.subject == keys.c.value.bitwise_rshift(sa.literal_column("32"))) & (
            table.c.object == keys.c.value.bitwise_and(0xFFFFFFFF)
        )
        found = self._connection.execute(sa.select(table).select_from(keys.join(table, paired))).all()
        return [
            Version(fact, added, ended if ended and ended <= self.until else None)
            for fact, (*_, added, ended) in zip(from_tuples(Fact, found), found, strict=True)
            if added <= self.until
        ]

    def facts_dated_from(self, year: str, *, new_only: bool) -> list[Fact]:
        """The live facts between entities that start or end in that year or later. Unless `new_only`, it reads all."""
        table = TABLES[Fact]
        query = self._select(Fact, {}).where(
            table.c.object + 0 != 0, (table.c.valid_from >= year) | (table.c.valid_to >= year)
        )
        return self._fetch(Fact, query.where(table.c.added.between(self.since + 1, self.until)) if new_only else query)

    def time_of(self, run: int) -> str | None:
        """When a run was published. It tells this store's run from another store's of the same number."""
        at: str | None = self._connection.scalar(sa.select(schema.run.c.at).where(schema.run.c.id == run))
        return at

    def _touched(self, kind: type, *columns: str) -> Iterator[tuple[Any, ...]]:
        table = TABLES[kind]
        # A row that ended was added before, so from an empty store the first look-up finds every one.
        for run in (table.c.added, table.c.ended) if self.since else (table.c.added,):
            query = sa.select(*(table.c[name] for name in columns)).where(run.between(self.since + 1, self.until))
            yield from map(tuple, self._connection.execute(query).all())
