"""Reads the store as it is, or as it was after a run. Every look-up takes many keys and is one query."""

import json
from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, Generic, NamedTuple

import msgspec
import sqlalchemy as sa

from ontokeep.model.claims import Claim, Fact
from ontokeep.model.decisions import Decision
from ontokeep.model.ontology import Ontology
from ontokeep.model.records import Node, mark
from ontokeep.model.runs import Run
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.backends import Backend
from ontokeep.ontology_store.codec import Row, from_tuples
from ontokeep.ontology_store.rows import (
    SLOT_SPAN,
    DecisionRow,
    EntityRow,
    MentionRow,
    OntologyRow,
    RecordRow,
    RedirectRow,
    WaitingRow,
    source_base,
)
from ontokeep.ontology_store.schema import TABLES

Condition = sa.ColumnElement[bool]
CHUNK = 10_000


class Version(NamedTuple, Generic[Row]):
    """A row, with its span of transaction time."""

    row: Row
    added: int
    ended: int | None


class Scope(NamedTuple):
    """The rows that a run made, whose ids start at `first`, and the older ones that it touched."""

    first: int = 0
    older: Collection[int] = ()


class View:
    """One consistent snapshot. Keyword filters, such as `part="record"`, ask for equal columns."""

    def __init__(self, connection: sa.Connection, backend: Backend, after_run: int | None = None) -> None:
        self._connection = connection
        self._backend = backend
        self.after_run = after_run

    def as_of(self, run: int) -> "View":
        return View(self._connection, self._backend, run)

    def find(self, kind: type[Row], column: str, keys: Collection[int], **equal: object) -> list[Row]:
        """The rows whose `column` is among `keys`, in the order of their own key."""
        if not keys:
            return []
        table = TABLES[kind]
        return self._fetch(kind, self._select(kind, equal).where(self._among(table.c[column], keys)))

    def find_pairs(self, kind: type[Row], pairs: Collection[tuple[int, int]]) -> list[Row]:
        """The claims or facts that have one of these pairs of subject and object."""
        if not pairs:
            return []
        table, keys = TABLES[kind], self._backend.keys({subject << 32 | other for subject, other in pairs})
        paired = (table.c.subject == keys.c.value.bitwise_rshift(sa.literal_column("32"))) & (
            table.c.object == keys.c.value.bitwise_and(0xFFFFFFFF)
        )
        return self._fetch(kind, self._select(kind, {}).select_from(keys.join(table, paired)))

    def scan(self, kind: type[Row], **equal: object) -> Iterator[list[Row]]:
        """Every row, in the order of its key, a chunk at a time."""
        query = self._select(kind, equal).order_by(*TABLES[kind].primary_key)
        for chunk in self._connection.execute(query.execution_options(yield_per=CHUNK)).partitions():
            yield from_tuples(kind, chunk)

    def every(self, kind: type[Row], **equal: object) -> list[Row]:
        return [row for chunk in self.scan(kind, **equal) for row in chunk]

    def count(self, kind: type[Row], **equal: object) -> int:
        return self._count(self._select(kind, equal))

    def history(self, kind: type[Row], column: str, keys: Collection[int]) -> list[Version[Row]]:
        """Every version that the store had by this snapshot, oldest first."""
        table = TABLES[kind]
        query = sa.select(table).where(self._among(table.c[column], keys)).order_by(table.c.added, *table.primary_key)
        if self.after_run is not None:
            query = query.where(table.c.added <= self.after_run)
        found = self._connection.execute(query).all()
        return [
            Version(row, raw.added, raw.ended if self.after_run is None or (raw.ended or 0) <= self.after_run else None)
            for row, raw in zip(from_tuples(kind, found), found, strict=True)
        ]

    def versions(self, kind: type[Row]) -> Iterator[Version[Row]]:
        """Every version of every row, in no order."""
        for chunk in self._connection.execute(sa.select(TABLES[kind]).execution_options(yield_per=CHUNK)).partitions():
            yield from map(Version, from_tuples(kind, chunk), *zip(*(raw[-2:] for raw in chunk), strict=True))

    def records(self, ids: Collection[int]) -> dict[int, RecordRow]:
        return {row.id: row for row in self.find(RecordRow, "id", ids)}

    def nodes(self, ids: Collection[int]) -> dict[int, Node]:
        return {row.id: row.body for row in self.find(RecordRow, "id", ids) if isinstance(row.body, Node)}

    def types_of(self, entities: Collection[int]) -> dict[int, Types]:
        table, decode = TABLES[EntityRow], cache(msgspec.json.Decoder(Types).decode)
        query = sa.select(table.c.id, table.c.types).where(self._live(table), self._among(table.c.id, entities))
        return {entity: decode(types) for entity, types in self._connection.execute(query)}

    def entities(self, ids: Collection[int]) -> dict[int, EntityRow]:
        return {row.id: row for row in self.find(EntityRow, "id", ids)}

    def entity_of(self, records: Collection[int]) -> dict[int, int]:
        return {row.record: row.entity for row in self.find(MentionRow, "record", records)}

    def standing_decisions(self) -> list[DecisionRow]:
        return self.find(DecisionRow, "standing", [1])

    def anchored(self, decisions: Mapping[int, Decision]) -> dict[int, dict[int, int]]:
        """For each decision that has anchors, the side of each live record that they point at."""
        live: dict[int, list[int]] = {}
        for row in self.find(RecordRow, "slot", {a.slot for decision in decisions.values() for a in decision.anchors}):
            live.setdefault(mark(row.body), []).append(row.id)
        return {
            number: {record: anchor.side for anchor in decision.anchors for record in live.get(anchor.mark, ())}
            for number, decision in decisions.items()
            if decision.anchors
        }

    def sides(self, decisions: Mapping[int, Decision]) -> dict[int, tuple[set[int], set[int]]]:
        """For each decision that has anchors, the entities on each of its two sides."""
        anchored = self.anchored(decisions)
        entity_of = self.entity_of({record for sides in anchored.values() for record in sides})

        def entities(sides: dict[int, int], wanted: int) -> set[int]:
            return {entity_of[record] for record, side in sides.items() if side == wanted and record in entity_of}

        return {number: (entities(sides, 1), entities(sides, -1)) for number, sides in anchored.items()}

    def records_from(
        self, sources: Collection[str], *, nodes_only: bool, limit: int | None = None, before: int = 1 << 62
    ) -> list[RecordRow]:
        """The records of the sources whose ids are below `before`, at most about `limit` from each."""
        table, span = TABLES[RecordRow], SLOT_SPAN if nodes_only else 2 * SLOT_SPAN
        keys = self._backend.keys({source_base(source) for source in sources})
        within = table.c.slot.between(keys.c.value, keys.c.value + (span - 1))
        found = self._capped(keys, sa.select(table.c.id).where(within, table.c.id < before, self._live(table)), limit)
        wanted = set(sources)
        return [row for row in self._listed_records(found) if row.body.source in wanted]

    def nodes_by_id(self, id_keys: Collection[int], limit: int) -> list[RecordRow]:
        """The newest `limit` nodes for each key."""
        table, keys = TABLES[RecordRow], self._backend.keys(id_keys)
        query = (
            sa.select(table.c.id).where(table.c.id_key == keys.c.value, self._live(table)).order_by(table.c.id.desc())
        )
        return self._listed_records(self._capped(keys, query, limit))

    def records_citing(self, witness: str) -> list[RecordRow]:
        """The records that rest on a document or chunk other than their source. This reads every record."""
        body = TABLES[RecordRow].c.body
        cites = body.contains('"witnesses":') & body.contains(msgspec.json.encode(witness).decode(), autoescape=True)
        found = self._fetch(RecordRow, self._select(RecordRow, {}).where(cites))
        return [row for row in found if witness in getattr(row.body, "witnesses", ())]

    def blocks(self, block_keys: Collection[int], limit: int) -> dict[int, list[int]]:
        """At most `limit` live entities for each blocking key. A merged id stands for its successor."""
        block, redirect, entity = schema.block, TABLES[RedirectRow], TABLES[EntityRow]
        keys = self._backend.keys(block_keys)
        joined = block.outerjoin(redirect, (redirect.c.id == block.c.entity) & self._live(redirect)).join(
            entity, (entity.c.id == sa.func.coalesce(redirect.c.entity, block.c.entity)) & self._live(entity)
        )
        query = sa.select(entity.c.id).select_from(joined).where(block.c.key == keys.c.value).order_by(block.c.entity)
        return {key: sorted(set(ids)) for key, ids in self._capped(keys, query, limit).items()}

    def count_facts(self, *, current: bool) -> int:
        """Facts between entities, without property values; if `current`, only those whose window is open."""
        table = TABLES[Fact]
        query = self._select(Fact, {}).where(table.c.object != 0)
        return self._count(query.where(table.c.valid_to.is_(None)) if current else query)

    def count_values(self) -> int:
        return self.count(Fact, object=0)

    def count_fates(self, records: Scope) -> tuple[int, int, int]:
        """How many of the records are live, how many are admitted, and how many wait."""

        def count(kind: type[Row], column: str, *conditions: Condition) -> int:
            key = TABLES[kind].c[column]
            query = self._select(kind, {}).where(*conditions)
            older = self._count(query.where(self._among(key, records.older))) if records.older else 0
            return older + self._count(query.where(key >= records.first))

        claim, waiting = TABLES[Claim], TABLES[WaitingRow]
        admitted = count(MentionRow, "record") + count(Claim, "record", claim.c.position == 0, claim.c.predicate != "")
        return count(RecordRow, "id"), admitted, count(WaitingRow, "record", waiting.c.part == "record")

    def facts_with_a_missing_end(self, facts: Scope) -> list[int]:
        """The scope's older rows are entities, whose facts are looked at."""
        fact, entity = TABLES[Fact], TABLES[EntityRow]
        found: set[int] = set()
        for end in (fact.c.subject, fact.c.object):
            there = sa.exists().where(entity.c.id == end, self._live(entity))
            for scope in (fact.c.id >= facts.first, self._among(end, facts.older)):
                found.update(
                    self._connection.scalars(sa.select(fact.c.id).where(scope, self._live(fact), end != 0, ~there))
                )
        return sorted(found)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        """The ontology of this snapshot; for a writer, the one that its run started from."""
        table = TABLES[OntologyRow]
        found = self._fetch(OntologyRow, self._select(OntologyRow, {}).order_by(table.c.id.desc()).limit(1))
        return Taxonomy(Ontology.model_validate(found[0].body) if found else Ontology())

    def runs(self) -> list[Run]:
        """The published runs, oldest first."""
        reports = self._connection.scalars(self._runs(schema.run.c.report).order_by(schema.run.c.id))
        return [msgspec.json.decode(report, type=Run) for report in reports]

    def report(self, run: int) -> Run | None:
        """The report of one published run."""
        found = self._connection.scalar(self._runs(schema.run.c.report).where(schema.run.c.id == run))
        return None if found is None else msgspec.json.decode(found, type=Run)

    def last_run(self, before: str | None = None) -> int:
        """The last published run, or the last that ended before an instant; 0 when there is none."""
        query = self._runs(sa.func.max(schema.run.c.id))
        return self._connection.scalar(query if before is None else query.where(schema.run.c.at < before)) or 0

    def totals(self) -> dict[str, int]:
        """The live rows of each table after the last published run, without counting them."""
        found = self._connection.scalar(self._runs(schema.run.c.totals).order_by(schema.run.c.id.desc()).limit(1))
        return dict(json.loads(found or "{}"))

    def _runs(self, column: sa.ColumnElement[Any]) -> sa.Select[Any]:
        query = sa.select(column)
        return query if self.after_run is None else query.where(schema.run.c.id <= self.after_run)

    def _live(self, table: sa.Table) -> Condition:
        if self.after_run is None:
            return table.c.ended.is_(None)
        return (table.c.added <= self.after_run) & (table.c.ended.is_(None) | (table.c.ended > self.after_run))

    def _among(self, column: sa.ColumnElement[int], keys: Collection[int]) -> Condition:
        return column.in_(sa.select(self._backend.keys(keys).c.value))

    def _select(self, kind: type[Row], equal: dict[str, object]) -> sa.Select[Any]:
        table = TABLES[kind]
        return sa.select(table).where(self._live(table), *(table.c[name] == value for name, value in equal.items()))

    def _count(self, query: sa.Select[Any]) -> int:
        return self._connection.scalar(query.with_only_columns(sa.func.count(), maintain_column_froms=True)) or 0

    def _fetch(self, kind: type[Row], query: sa.Select[Any]) -> list[Row]:
        # Sorted here, because an ORDER BY tempts a planner away from the index that the look-up needs.
        return from_tuples(kind, sorted(self._connection.execute(query).all(), key=itemgetter(0, 1)))

    def _capped(self, keys: sa.TableValuedAlias, ids: sa.Select[Any], limit: int | None) -> dict[int, list[int]]:
        """Runs `ids` for each of the keys, and stops each at `limit`."""
        capped = ids.correlate(keys).limit(limit).subquery()
        listed = sa.select(self._backend.as_json_list(capped.c.id)).scalar_subquery()
        found = self._connection.execute(sa.select(keys.c.value, listed))
        return {key: msgspec.json.decode(text) for key, text in found if text and text != "[]"}

    def _listed_records(self, ids: dict[int, list[int]]) -> list[RecordRow]:
        return self.find(RecordRow, "id", {record for records in ids.values() for record in records})
