"""The bounded look-ups of a search. None returns more than its limit for a key, however many facts a hub has."""

from collections.abc import Collection
from typing import Literal

import sqlalchemy as sa

from ontokeep.model.claims import Fact
from ontokeep.model.dates import instant
from ontokeep.ontology_store.rows import EntityRow
from ontokeep.ontology_store.schema import TABLES
from ontokeep.ontology_store.view import View

End = Literal["subject", "object"]

_fact, _entity = TABLES[Fact], TABLES[EntityRow]


class Neighbours(View):
    def __init__(self, view: View) -> None:
        super().__init__(view._connection, view._backend, view.after_run)

    def edges(
        self,
        end: End,
        entities: Collection[int],
        moment: str,
        limit: int,
        *,
        only: str | None = None,
        other_than: Collection[str] = (),
    ) -> dict[int, list[Fact]]:
        """For each entity, facts that have it at this end and may hold at the moment; `holds_at` has the last word."""
        if not entities:
            return {}
        keys, at, column = self._backend.keys(entities), instant(moment), _fact.c
        # Texts of one length and layout compare alike under every collation.
        start, stop = column.valid_from, column.valid_to
        begun = start.is_(None) | (start <= sa.func.substr(at, 1, sa.func.length(start)))
        lasts = stop.is_(None) | (stop >= sa.func.substr(at, 1, sa.func.length(stop)))
        query = sa.select(column.id).where(column[end] == keys.c.value, column.object + 0 != 0, self._live(_fact))
        wanted = column.predicate.not_in(other_than) if only is None else column.predicate == only
        found = self._capped(keys, query.where(begun, lasts, wanted), limit)
        facts = {fact.id: fact for fact in self.find(Fact, "id", {n for own in found.values() for n in own})}
        return {entity: [facts[number] for number in sorted(own)] for entity, own in found.items()}

    def entity_ids(self, after: int, limit: int) -> list[int]:
        """The next ids of live entities, in order."""
        query = sa.select(_entity.c.id).where(_entity.c.id > after, self._live(_entity)).order_by(_entity.c.id)
        return list(self._connection.scalars(query.limit(limit)))

    def changed_entities(self, since: int, highest: int) -> set[int]:
        """The ids up to `highest` whose row or values changed after a run. It costs what the later runs wrote."""
        found: set[int] = set()
        until = self.last_run()
        for table, key, own in ((_entity, _entity.c.id, ()), (_fact, _fact.c.subject, (_fact.c.object + 0 == 0,))):
            for run in (table.c.added, table.c.ended):
                query = sa.select(key).where(run.between(since + 1, until), key + 0 <= highest, *own)
                found.update(self._connection.scalars(query))
        return found
