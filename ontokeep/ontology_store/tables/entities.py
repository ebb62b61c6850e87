"""Entities, their mentions, and the ids of those that were merged away."""

from collections.abc import Collection, Sequence
from functools import cache

import msgspec
import sqlalchemy as sa

from ontokeep.model.ontology import ROOT
from ontokeep.model.stored import Entity, Membership, Redirect
from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.table import Lookup, Scope, Snapshot, Table

decode_types = msgspec.json.Decoder(Types).decode

_SHORTEST_SPELLING = len('["",[],1,[1]]')


class Entities(Table[Entity]):
    """Where a look-up takes `since`, it sees only what later runs wrote, or everything if that is None."""

    kind, sql = Entity, schema.entity

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_id = Lookup(self, self.c.id)

    def get(self, ids: Collection[int]) -> dict[int, Entity]:
        return {entity.id: entity for entity in self.by_id(ids)}

    def types_of(self, ids: Collection[int]) -> dict[int, Types]:
        query, decode = (
            sa.select(self.c.id, self.c.types).where(self._live, *self.by_id.where(ids)),
            cache(decode_types),
        )
        return {entity: decode(types) for entity, types in self.snapshot.connection.execute(query)} if ids else {}

    def ids_after(self, entity: int, limit: int) -> list[int]:
        query = sa.select(self.c.id).where(self.c.id > entity, self._live).order_by(self.c.id).limit(limit)
        return list(self.snapshot.connection.scalars(query))

    def filed_under(self, block_keys: Collection[int], limit: int) -> dict[int, list[int]]:
        """At most `limit` live entities for each blocking key. A merged id stands for its successor."""
        block, redirect, keys = schema.block, schema.redirect, self.snapshot.backend.keys(block_keys)
        joined = block.outerjoin(redirect, (redirect.c.id == block.c.entity) & self.snapshot.live(redirect)).join(
            self.sql, (self.c.id == sa.func.coalesce(redirect.c.entity, block.c.entity)) & self._live
        )
        query = sa.select(self.c.id).select_from(joined).where(block.c.key == keys.c.value).order_by(block.c.entity)
        return {key: sorted(set(ids)) for key, ids in self.snapshot.capped(keys, query, limit).items()}

    def count_by_types(self, since: int | None = None) -> dict[Types, int]:
        query = sa.select(self.c.types, sa.func.count()).where(self._live, self._since(since)).group_by(self.c.types)
        return dict(sorted((decode_types(types), count) for types, count in self.snapshot.connection.execute(query)))

    def with_spellings(self, least: int, since: int | None) -> list[Entity]:
        long_enough = sa.func.length(self.c.spellings) > least * _SHORTEST_SPELLING
        return [one for one in self.fetch(self.select(self._since(since), long_enough)) if len(one.spellings) >= least]

    def spelt_with(self, words: Sequence[str], limit: int) -> list[Entity]:
        """It may give some in which a word is not in a spelling."""
        return self.fetch(self.select(self._has_words(self.c.spellings, words)).limit(limit))

    def of_type(self, name: str, offset: int, limit: int) -> list[Entity]:
        """Those that have the type itself."""
        quoted = sa.func.replace(self.c.types, msgspec.json.encode(name).decode(), "") != self.c.types
        wanted = self.c.types == "[]" if name == ROOT else quoted
        return self.fetch(self.select(wanted).order_by(self.c.id).offset(offset).limit(limit))

    def mastered(self, since: int | None) -> list[Entity]:
        """The entities that have a row of a master source. Such a spelling ends in `true`."""
        return self._mastered(self._since(since))

    def mastered_among(self, ids: Collection[int]) -> list[Entity]:
        return self._mastered(*self.by_id.where(ids)) if ids else []

    def _mastered(self, *conditions: sa.ColumnElement[bool]) -> list[Entity]:
        found = self.fetch(self.select(*conditions, self.c.spellings.contains(",true]")))
        return [one for one in found if any(spelling.master for spelling in one.spellings)]

    def orphans(self) -> list[Entity]:
        """The entities that no fact links to another."""
        fact, live = schema.fact.c, self.snapshot.live(schema.fact)
        as_subject = sa.exists().where(fact.subject == self.c.id, fact.object != 0, live)
        return self.fetch(self.select(~as_subject, ~sa.exists().where(fact.object == self.c.id, live)))

    def touched_since(self, run: int) -> set[int]:
        return {entity for (entity,) in self._touched(run, self.c.id)}


class Mentions(Table[Membership]):
    kind, sql = Membership, schema.mention

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_record, self.by_entity = Lookup(self, self.c.record), Lookup(self, self.c.entity)

    def entity_of(self, records: Collection[int]) -> dict[int, int]:
        return {mention.record: mention.entity for mention in self.by_record(records)}

    def count(self, scope: Scope) -> int:
        return self._count_within(scope, self.c.record)

    def entities_touched_since(self, run: int) -> set[int]:
        return {entity for (entity,) in self._touched(run, self.c.entity)}


class Redirects(Table[Redirect]):
    kind, sql = Redirect, schema.redirect

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_id, self.by_entity = Lookup(self, self.c.id), Lookup(self, self.c.entity)

    def successors(self, ids: Collection[int]) -> dict[int, int]:
        """For each id that was merged away, the entity that it became."""
        return {redirect.id: redirect.entity for redirect in self.by_id(ids)}
