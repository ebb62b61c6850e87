"""Changes the store inside one run's transaction."""

import secrets
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa

from ontokeep.model.chunking import batched
from ontokeep.model.decisions import Decision
from ontokeep.model.records import Node
from ontokeep.model.runs import Run
from ontokeep.model.stored import Ban, StoredDecision, Value, Version
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.rows import as_lists
from ontokeep.ontology_store.table import CHUNK, Condition, Lookup, Snapshot, Table
from ontokeep.ontology_store.tables.runs import OntologyVersion
from ontokeep.ontology_store.view import View
from ontokeep.partitions.columns import Columns, Ints, length, numbers, without_newlines
from ontokeep.partitions.records import Packed, Statement


class Writer(View):
    """Sees its own changes. Nobody else does until `publish`."""

    def __init__(self, snapshot: Snapshot, last_blocked: int) -> None:
        super().__init__(snapshot)
        self._connection, self._backend = snapshot.connection, snapshot.backend
        self.previous_run = self.runs.last()
        self.run = max(self.previous_run, last_blocked) + 1
        self.before = self.as_of(self.previous_run)
        self.rules = self.runs.rules()
        """The version of the admission rules to record with this run."""
        self.links = self.runs.links()
        self._counts = self.runs.row_counts()
        snapshot.taxonomy = self.before.taxonomy
        erased = self.tombstones.every()[-1].last_ids if self.totals.erasures else {}
        self._next_ids = {
            table.sql.name: max(self._highest_id(table), erased.get(table.sql.name, 0)) + 1
            for table in (self.records, self.entities, self.facts, self.decisions, self.items)
        }
        self.first_record, self.first_entity, self.first_fact, self.first_decision, _ = self._next_ids.values()
        """The first ids that this run gives out."""

    def new_ids(self, table: Table[Any], count: int = 1) -> range:
        """Ids that no published value has ever had."""
        self._next_ids[table.sql.name] += count
        return range(self._next_ids[table.sql.name] - count, self._next_ids[table.sql.name])

    def last_ids(self) -> dict[str, int]:
        return {name: number - 1 for name, number in self._next_ids.items()}

    def add(self, table: Table[Value], values: Iterable[Value]) -> None:
        for chunk in batched(values, CHUNK):
            self._load(table, chunk, added=[self.run] * len(chunk))
            self._counts[table.sql.name] += len(chunk)

    def add_rows(self, table: Table[Any], count: int, parts: Iterable[Columns]) -> None:
        """`add` for values that come as `as_rows` makes them. The parts may be read later, on another thread."""
        encoded = {column.name for column in table.fields() if column.info.get("json")}
        ready = (
            {name: without_newlines(column) if name in encoded else column for name, column in part.items()}
            | {"added": numbers(np.full(length(part), self.run))}
            for part in parts
            if length(part)
        )
        self._backend.load_parts(self._connection, table.sql, count, ready)
        self._counts[table.sql.name] += count

    def add_records(self, records: Packed[Statement]) -> Packed[Statement]:
        """Returns them with their ids."""
        ids = self.new_ids(self.records, len(records))
        numbered = records.numbered(np.arange(ids.start, ids.stop))
        parts = (self.records.rows(part, self.run, records.kind is Node) for part in numbered.parts)
        self.add_rows(self.records, len(records), parts)
        return numbered

    def end(self, lookup: Lookup[Any], keys: Collection[int]) -> None:
        """End the live values that the look-up finds."""
        if keys:
            self._end(lookup.table.sql, *lookup.where(keys))

    def replace(self, table: Table[Value], values: Collection[Value]) -> None:
        """Add values in place of any that have the same first field."""
        key = table.fields()[0]
        self.end(Lookup(table, key), {getattr(value, key.name) for value in values})
        self.add(table, values)

    def decide(self, decisions: Iterable[Decision]) -> range:
        """Returns their ids."""
        made = list(decisions)
        numbers = self.new_ids(self.decisions, len(made))
        self.add(self.decisions, map(StoredDecision, numbers, made))
        return numbers

    def change_ontology(self, taxonomy: Taxonomy) -> None:
        self._snapshot.taxonomy = taxonomy

    def save_ontology(self, version: int) -> None:
        self.add(self.ontologies, [OntologyVersion(version, {**self.taxonomy.ontology.to_json(), "version": version})])

    def file_under(self, keys_and_entities: Iterable[tuple[int, int]], *, all_new: bool) -> None:
        """File entities under blocking keys. Pairs that cannot be there yet take the quicker way."""
        keys, entities = np.fromiter(chain.from_iterable(keys_and_entities), np.int64).reshape(-1, 2).T
        self.file_columns(keys, entities, all_new=all_new)

    def file_columns(self, keys: Ints, entities: Ints, *, all_new: bool) -> None:
        order = np.argsort(keys)
        keys, entities = keys[order], entities[order]
        chunks = ((keys[at : at + CHUNK], entities[at : at + CHUNK]) for at in range(0, len(keys), CHUNK))
        if all_new:
            parts = ({"key": numbers(own), "entity": numbers(owners)} for own, owners in chunks)
            self._backend.load_parts(self._connection, schema.block, len(keys), parts)
            return
        for own, owners in chunks:
            values = [{"key": key, "entity": entity} for key, entity in zip(own.tolist(), owners.tolist(), strict=True)]
            self._connection.execute(self._backend.insert_new(schema.block), values)

    def file_anew(self, keys_and_entities: Iterable[tuple[int, int]], version: int) -> None:
        """Replace all blocking keys with those of another version."""
        self._connection.execute(schema.block.delete())
        self.file_under(keys_and_entities, all_new=True)
        self._set_property("keys", str(version))

    def commit_keys(self) -> None:
        """Blocking keys are only an index, so renewing them needs no run."""
        self._connection.commit()

    def ban(self, hashes: Callable[[bytes], Iterable[int]]) -> None:
        """Keep what this run erased, as `hashes` makes it with the store's secret."""
        if not self.secret():
            self._set_property("secret", secrets.token_hex(32))
        self.add(self.bans, (Ban(self.run, one) for one in sorted(set(hashes(self.secret())))))

    def restore(self, run: int, kept_decisions: Collection[int]) -> None:
        """Return the data and the decisions to their state after `run`, but for the decisions that are kept."""
        data = (self.records, self.mentions, self.entities, self.redirects, self.claims, self.facts, self.quarantine)
        for table in (one.sql for one in (*data, self.items, self.snapshots, self.decisions)):
            scope = [~self._snapshot.among(table.c.id, kept_decisions)] if table is schema.decision else []
            self._end(table, table.c.added > run, *scope)
            names = [name for name in table.c.keys() if name not in ("added", "ended")]  # noqa: SIM118  (not a dict)
            then = sa.select(*table.c[*names], sa.literal(self.run)).where(table.c.added <= run, table.c.ended > run)
            insert = table.insert().from_select([*names, "added"], then.where(*scope))
            self._counts[table.name] += self._connection.execute(
                insert.execution_options(preserve_rowcount=True)
            ).rowcount
        self.rules, self.links = self.as_of(run).runs.rules(), self.as_of(run).runs.links()
        self.change_ontology(self.as_of(run).taxonomy)

    def rewrite(self, table: Table[Value], old: Sequence[Version[Value]], new: Sequence[Version[Value]]) -> None:
        """Put other versions in the place of some. Like the three that follow, it is for erasure alone."""
        sql, keys = table.sql, [column.name for column in table.sql.primary_key]
        if old:
            chosen = sql.delete().where(*(sql.c[name] == sa.bindparam(f"old_{name}") for name in keys))
            values = [{f"old_{name}": getattr(v.value, name, v.added) for name in keys} for v in old]
            self._connection.execute(chosen, values)
        if new:
            self._load(table, [v.value for v in new], added=[v.added for v in new], ended=[v.ended for v in new])
        self._counts[sql.name] += sum(v.ended is None for v in new) - sum(v.ended is None for v in old)

    def revise(
        self, table: Table[Value], versions: Iterable[Version[Value]], revised: Callable[[Value], Value | None]
    ) -> None:
        changes = [(version, value) for version in versions if (value := revised(version.value)) != version.value]
        self.rewrite(table, [old for old, _ in changes], [old._replace(value=new) for old, new in changes if new])

    def rewrite_reports(self, reports: Iterable[Run]) -> None:
        for report in reports:
            self._connection.execute(
                schema.run.update().where(schema.run.c.id == report.run).values(report=_text(report))
            )

    def unfile(self, entities: Collection[int]) -> None:
        self._connection.execute(schema.block.delete().where(self._snapshot.among(schema.block.c.entity, entities)))

    def publish(self, report: Run) -> None:
        """Make the run visible, all at once."""
        row = {
            "id": self.run,
            "at": report.at,
            "rules": self.rules,
            "links": None if self.links is None else int(self.links),
            "totals": msgspec.json.encode(self._counts).decode(),
        }
        self._connection.execute(schema.run.insert(), {**row, "report": _text(report)})
        self._connection.commit()

    def _highest_id(self, table: Table[Any]) -> int:
        return self._connection.scalar(sa.select(sa.func.max(table.c.id))) or 0

    def _load(self, table: Table[Value], values: Sequence[Value], **runs: Sequence[int | None]) -> None:
        self._backend.load(self._connection, table.sql, {**as_lists(table, values), **runs})

    def _set_property(self, name: str, value: str) -> None:
        table = schema.store_property
        self._connection.execute(table.delete().where(table.c.name == name))
        self._connection.execute(table.insert().values(name=name, value=value))

    def _end(self, table: sa.Table, *conditions: Condition) -> None:
        live = (table.c.ended.is_(None), *conditions)
        # A row of this same run was never visible, so it leaves no version behind.
        # Adding 0 keeps the planner on the index of the keys, and off that of the runs.
        unseen = self._connection.execute(table.delete().where(*live, table.c.added + 0 == self.run))
        ended = self._connection.execute(table.update().where(*live).values(ended=self.run))
        self._counts[table.name] -= unseen.rowcount + ended.rowcount


def _text(report: Run) -> str:
    """A decision's subject is read from its records, so that no copy of their text is kept."""
    decisions = [msgspec.structs.replace(decided, subject="") for decided in report.decisions]
    return msgspec.json.encode(msgspec.structs.replace(report, decisions=decisions)).decode()
