"""Claims and facts. A property's value has the object 0."""

from collections import Counter
from collections.abc import Collection
from typing import Any, Literal

import sqlalchemy as sa

from ontokeep.model.claims import Claim, Fact
from ontokeep.model.dates import instant
from ontokeep.model.stored import Pair, Value, Version
from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.table import Condition, Lookup, Scope, Snapshot, Table
from ontokeep.ontology_store.tables.entities import decode_types


class _Statements(Table[Value]):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_subject, self.by_object = Lookup(self, self.c.subject), Lookup(self, self.c.object)
        self.links_by_subject = Lookup(self, self.c.subject, self._is_link)

    def at(self, entities: Collection[int]) -> list[Value]:
        """Those with one of the entities at either end, values included."""
        return self.by_subject(entities) + Lookup(self, self.c.object, self._not_from(entities))(entities)

    def history_at(self, entities: Collection[int]) -> list[Version[Value]]:
        return self.by_subject.history(entities) + Lookup(self, self.c.object, self._not_from(entities)).history(
            entities
        )

    def between(self, pairs: Collection[Pair]) -> list[Value]:
        """Those that have one of these pairs of subject and object."""
        return self.fetch(self.select().select_from(self._paired(pairs))) if pairs else []

    def history_between(self, pairs: Collection[Pair]) -> list[Version[Value]]:
        return self.history(sa.select(*self.fields()).select_from(self._paired(pairs))) if pairs else []

    def values_of(self, entities: Collection[int]) -> list[Value]:
        return self.between([(entity, 0) for entity in entities])

    def of_relation(self, name: str) -> list[Value]:
        """This reads the whole table."""
        return self.fetch(self.select(self.c.predicate == name, self._is_link))

    def of_relation_from(self, name: str, subjects: Collection[int]) -> list[Value]:
        return Lookup(self, self.c.subject, self.c.predicate == name, self._is_link)(subjects)

    def of_relation_to(self, name: str, objects: Collection[int]) -> list[Value]:
        return Lookup(self, self.c.object, self.c.predicate == name)(objects)

    def pairs_touched_since(self, run: int) -> set[Pair]:
        return {(subject, other) for subject, other in self._touched(run, self.c.subject, self.c.object)}

    @property
    def _is_link(self) -> Condition:
        return self.c.object + 0 != 0  # adding 0 keeps the planner off this column's index

    def _not_from(self, entities: Collection[int]) -> Condition:
        return ~self.snapshot.among(self.c.subject + 0, entities)

    def _paired(self, pairs: Collection[Pair]) -> sa.Join:
        keys = self.snapshot.backend.keys({subject << 32 | other for subject, other in pairs})
        subject, other = keys.c.value.bitwise_rshift(sa.literal_column("32")), keys.c.value.bitwise_and(0xFFFFFFFF)
        return keys.join(self.sql, (self.c.subject == subject) & (self.c.object == other))


class Claims(_Statements[Claim]):
    kind, sql = Claim, schema.claim

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_record, self.of_edges = Lookup(self, self.c.record), Lookup(self, self.c.record, self.c.position == 0)

    def turned(self) -> list[Claim]:
        return self.fetch(self.select(self.c.turned))

    def count_turned(self, scope: Scope) -> int:
        return self._count_within(scope, self.c.record, self.c.turned)

    def count_admitted_edges(self, scope: Scope) -> int:
        return self._count_within(scope, self.c.record, self.c.position == 0, self.c.predicate != "")

    def count_by_relation(self, names: Collection[str], first_record: int = 0) -> Counter[str]:
        """How many edges each of these relations has."""
        among = (self._live, self.c.position == 0, self.c.predicate.in_(names), self.c.record >= first_record)
        query = sa.select(self.c.predicate, sa.func.count()).where(*among).group_by(self.c.predicate)
        return Counter({row[0]: row[1] for row in self.snapshot.connection.execute(query)} if names else {})


class Facts(_Statements[Fact]):
    """Where a look-up takes `since`, it sees only what later runs wrote, or everything if that is None."""

    kind, sql = Fact, schema.fact

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_id = Lookup(self, self.c.id)

    def count_links(self, *, current: bool = False, since: int | None = None) -> int:
        """Facts between entities; if `current`, only those whose window is open."""
        return self._count(self._is_link, self._since(since), *[self.c.valid_to.is_(None)] * current)

    def count_by_relation(self) -> Counter[str]:
        query = sa.select(self.c.predicate, sa.func.count()).where(self._live, self._is_link).group_by(self.c.predicate)
        return Counter(dict(self.snapshot.connection.execute(query).tuples().all()))

    def page_of(self, relation: str, offset: int, limit: int) -> list[Fact]:
        query = self.select(self.c.predicate == relation, self._is_link)
        return self.fetch(query.order_by(self.c.id).offset(offset).limit(limit))

    def of_property(self, name: str) -> list[Fact]:
        """This reads every value."""
        return self.fetch(self.select(self.c.predicate == name, self.c.object == 0))

    def revalued_since(self, run: int) -> set[int]:
        """The entities of which a value came or went."""
        return {subject for (subject,) in self._touched(run, self.c.subject, only=[~self._is_link])}

    def count_values(self) -> int:
        return self._count(self.c.object == 0)

    def count_patterns(self, since: int | None = None) -> Counter[tuple[str, Types, Types | None]]:
        """How many facts have each predicate and types of ends. A property's value has no second end."""
        tail, head, live = schema.entity.alias("tail"), schema.entity.alias("head"), self.snapshot.live
        joined = self.sql.join(tail, (tail.c.id == self.c.subject) & live(tail)).outerjoin(
            head, (head.c.id == self.c.object) & live(head)
        )
        columns = (self.c.predicate, tail.c.types, head.c.types)
        query = sa.select(*columns, sa.func.count()).select_from(joined).where(self._live, self._since(since))
        found = self.snapshot.connection.execute(query.group_by(*columns))
        return Counter({(name, decode_types(a), b and decode_types(b)): count for name, a, b, count in found})

    def disputed(self, since: int | None) -> list[Fact]:
        return self.fetch(self.select(self._since(since), self.c.disputed, self._is_link))

    def dated_from(self, year: str, since: int | None) -> list[Fact]:
        """The facts and values that start or end in that year or later."""
        dated = (self.c.valid_from >= year) | (self.c.valid_to >= year)
        return self.fetch(self.select(dated, self._since(since)))

    def with_a_missing_end(self, scope: Scope) -> list[int]:
        """The scope's older values are entities, whose facts are looked at."""
        found: set[int] = set()
        for end in (self.c.subject, self.c.object):
            for within in (self.c.id >= scope.first, self.snapshot.among(end, scope.older)):
                # Each end once and in order, which reads the entities' pages one after another.
                own = (end + sa.literal_column("0")).label("entity")
                ends = sa.select(own).where(within, self._live, end != 0).group_by(own).subquery()
                there = sa.exists().where(schema.entity.c.id == ends.c.entity, self.snapshot.live(schema.entity))
                if missing := self.snapshot.connection.scalars(sa.select(ends.c.entity).where(~there)).all():
                    found.update(fact.id for fact in Lookup(self, end, within)(missing))
        return sorted(found)

    def around(
        self,
        end: Literal["subject", "object"],
        entities: Collection[int],
        moment: str,
        limit: int,
        *,
        only: str | None = None,
        other_than: Collection[str] = (),
    ) -> dict[int, list[Fact]]:
        """For each entity, at most `limit` facts that have it at this end and may hold at the moment."""
        if not entities:
            return {}
        keys, at, start, stop = (
            self.snapshot.backend.keys(entities),
            instant(moment),
            self.c.valid_from,
            self.c.valid_to,
        )
        # Texts of one length and layout compare alike under every collation.
        begun = start.is_(None) | (start <= sa.func.substr(at, 1, sa.func.length(start)))
        lasts = stop.is_(None) | (stop >= sa.func.substr(at, 1, sa.func.length(stop)))
        wanted = self.c.predicate.not_in(other_than) if only is None else self.c.predicate == only
        query: sa.Select[Any] = sa.select(self.c.id).where(self.c[end] == keys.c.value, self._is_link, self._live)
        found = self.snapshot.capped(keys, query.where(begun, lasts, wanted), limit)
        facts = {fact.id: fact for fact in self.by_id({number for own in found.values() for number in own})}
        return {entity: [facts[number] for number in sorted(own)] for entity, own in found.items()}
