"""Changes the store inside one run's transaction."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice, repeat
from operator import itemgetter

import msgspec
import sqlalchemy as sa

from ontokeep.model.claims import Fact
from ontokeep.model.runs import Run
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.backends import Backend
from ontokeep.ontology_store.codec import Row, to_columns
from ontokeep.ontology_store.rows import DecisionRow, EntityRow, ItemRow, RecordRow, TombstoneRow
from ontokeep.ontology_store.schema import TABLES
from ontokeep.ontology_store.view import CHUNK, Condition, Version, View


class Writer(View):
    """Sees its own changes. Nobody else does until `publish`."""

    def __init__(self, connection: sa.Connection, backend: Backend, last_blocked: int) -> None:
        super().__init__(connection, backend)
        self.previous_run = self.last_run()
        self.run = max(self.previous_run, last_blocked) + 1
        self._totals = Counter(super().totals())
        self._next_ids: dict[type, int] = {}
        self._erased_ids = self.every(TombstoneRow)[-1].last_ids if self._totals["tombstone"] else {}

    def totals(self) -> dict[str, int]:
        return dict(self._totals)

    def new_ids(self, kind: type[Row], count: int) -> range:
        """Ids that no published row has ever had."""
        if kind not in self._next_ids:
            highest = self._connection.scalar(sa.select(sa.func.max(TABLES[kind].c.id))) or 0
            self._next_ids[kind] = max(highest, self._erased_ids.get(TABLES[kind].name, 0)) + 1
        self._next_ids[kind] += count
        return range(self._next_ids[kind] - count, self._next_ids[kind])

    def last_ids(self) -> dict[str, int]:
        kinds = RecordRow, EntityRow, Fact, DecisionRow, ItemRow
        return {TABLES[kind].name: self.new_ids(kind, 0).start - 1 for kind in kinds}

    def add(self, rows: Iterable[msgspec.Struct]) -> None:
        """Add rows of one kind."""
        rows = iter(rows)
        while chunk := list(islice(rows, CHUNK)):
            table, names = TABLES[type(chunk[0])], (*chunk[0].__struct_fields__, "added")
            self._backend.load(self._connection, table, names, list(zip(*to_columns(chunk), repeat(self.run))))
            self._totals[table.name] += len(chunk)

    def end(self, kind: type[Row], column: str, keys: Collection[int], **equal: object) -> None:
        """End the live rows whose `column` is among `keys`."""
        if keys:
            table = TABLES[kind]
            self._end(table, self._among(table.c[column], keys), *(table.c[n] == value for n, value in equal.items()))

    def replace(self, kind: type[Row], rows: Collection[Row]) -> None:
        """Add rows in place of any that have the same first field."""
        column = kind.__struct_fields__[0]
        self.end(kind, column, {getattr(row, column) for row in rows})
        self.add(rows)

    def file_under(self, keys_and_entities: Iterable[tuple[int, int]], *, all_new: bool) -> None:
        """File entities under blocking keys. Pairs that cannot be there yet take the quicker way."""
        pairs = iter(keys_and_entities)
        while chunk := sorted(islice(pairs, 100 * CHUNK), key=itemgetter(0)):
            if all_new:
                self._backend.load(self._connection, schema.block, ("key", "entity"), list(chunk))
            else:
                values = [{"key": key, "entity": entity} for key, entity in chunk]
                self._connection.execute(self._backend.insert_new(schema.block), values)

    def restore(self, run: int, kind: type[Row], untouched: Collection[int] = ()) -> None:
        """Return a table to its state after `run`, but for the rows whose id is `untouched`."""
        table = TABLES[kind]
        scope = [~self._among(table.c.id, untouched)] if untouched else []
        self._end(table, table.c.added > run, *scope)
        names = kind.__struct_fields__
        then = sa.select(*(table.c[name] for name in names), sa.literal(self.run)).where(
            table.c.added <= run, table.c.ended > run, *scope
        )
        insert = table.insert().from_select([*names, "added"], then).execution_options(preserve_rowcount=True)
        self._totals[table.name] += self._connection.execute(insert).rowcount

    def rewrite(self, kind: type[Row], old: Sequence[Version[Row]], new: Sequence[Version[Row]]) -> None:
        """Put other versions in the place of some. Like the three that follow, it is for erasure alone."""
        table = TABLES[kind]
        keys = [column.name for column in table.primary_key]
        if old:
            chosen = table.delete().where(*(table.c[name] == sa.bindparam(f"old_{name}") for name in keys))
            values = [{f"old_{name}": getattr(v.row, name, v.added) for name in keys} for v in old]
            self._connection.execute(chosen, values)
        if new:
            columns = (*to_columns([v.row for v in new]), [v.added for v in new], [v.ended for v in new])
            self._backend.load(self._connection, table, table.c.keys(), list(zip(*columns, strict=True)))
        self._totals[table.name] += sum(v.ended is None for v in new) - sum(v.ended is None for v in old)

    def revise(self, kind: type[Row], versions: Iterable[Version[Row]], revised: Callable[[Row], Row | None]) -> None:
        changes = [(version, row) for version in versions if (row := revised(version.row)) != version.row]
        self.rewrite(kind, [old for old, _ in changes], [old._replace(row=row) for old, row in changes if row])

    def rewrite_reports(self, reports: Iterable[Run]) -> None:
        for report in reports:
            update = schema.run.update().where(schema.run.c.id == report.run)
            self._connection.execute(update.values(report=msgspec.json.encode(report).decode()))

    def unfile(self, entities: Collection[int]) -> None:
        self._connection.execute(schema.block.delete().where(self._among(schema.block.c.entity, entities)))

    def publish(self, report: Run) -> None:
        """Make the run visible, all at once."""
        row = {"id": self.run, "at": report.at, "totals": json.dumps(self._totals)}
        self._connection.execute(schema.run.insert(), {**row, "report": msgspec.json.encode(report).decode()})
        self._connection.commit()

    def _end(self, table: sa.Table, *conditions: Condition) -> None:
        live = (table.c.ended.is_(None), *conditions)
        # A row of this same run was never visible, so it leaves no version behind.
        # Adding 0 keeps the planner on the index of the keys, and off that of the runs.
        unseen = self._connection.execute(table.delete().where(*live, table.c.added + 0 == self.run))
        ended = self._connection.execute(table.update().where(*live).values(ended=self.run))
        self._totals[table.name] -= unseen.rowcount + ended.rowcount
