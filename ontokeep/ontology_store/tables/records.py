"""Records, the holds on them, and what else is kept about them."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

import msgspec
import numpy as np
import sqlalchemy as sa

from ontokeep.model.hashing import key_of
from ontokeep.model.holds import HeldPart
from ontokeep.model.records import SLOT_SPAN, Node, first_slot, slot_of
from ontokeep.model.stored import Ban, Held, Pickup, SnapshotEntry, StoredRecord, Tombstone
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.table import Lookup, Scope, Snapshot, Table
from ontokeep.partitions import parts, records
from ontokeep.partitions.columns import Columns, as_ints, numbers

_MOST_NAMESAKES = 200


@lru_cache(maxsize=4096)
def _id_key(node_id: str, is_name: bool) -> int:
    """Ids that are names are filed apart, because only those mean the same in another source."""
    return key_of(node_id) >> 1 << 1 | is_name


class Records(Table[StoredRecord]):
    kind, sql = StoredRecord, schema.record
    derived = {
        "slot": lambda one: slot_of(one.body),
        "id_key": lambda one: _id_key(node.id, node.id == node.name) if isinstance(node := one.body, Node) else None,
    }

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_id, self.by_slot = Lookup(self, self.c.id), Lookup(self, self.c.slot)

    @staticmethod
    def rows(part: parts.Part, run: int, are_nodes: bool) -> Columns:
        """Those of packed records, with what `derived` gives one by one."""
        rows = {"id": part["record"], "batch": numbers(np.full(part.size, run)), **part.read("slot", "body")}
        if are_nodes:
            is_name = as_ints(part["flags"]) & records.NAMED_BY_ITS_ID != 0
            rows["id_key"] = numbers(as_ints(part["id"]) >> 1 << 1 | is_name)
        return rows

    def get(self, ids: Collection[int]) -> dict[int, StoredRecord]:
        return {record.id: record for record in self.by_id(ids)}

    def nodes(self, ids: Collection[int]) -> dict[int, Node]:
        return {record.id: record.body for record in self.by_id(ids) if isinstance(record.body, Node)}

    def from_sources(
        self, sources: Collection[str], *, nodes_only: bool, limit: int | None = None, before: int = 1 << 62
    ) -> list[StoredRecord]:
        """The records of the sources whose ids are below `before`, at most about `limit` from each."""
        keys, span = self.snapshot.backend.keys(set(map(first_slot, sources))), SLOT_SPAN * (1 if nodes_only else 2)
        within = self.c.slot.between(keys.c.value, keys.c.value + (span - 1))
        found = self.snapshot.capped(keys, sa.select(self.c.id).where(within, self.c.id < before, self._live), limit)
        wanted = set(sources)
        return [record for record in self._listed(found) if record.body.source in wanted]

    def with_node_ids(self, node_ids: Collection[str]) -> list[StoredRecord]:
        """The newest nodes that have one of these ids, in any source."""
        keys = self.snapshot.backend.keys({_id_key(one, is_name) for one in node_ids for is_name in (True, False)})
        query = sa.select(self.c.id).where(self.c.id_key == keys.c.value, self._live).order_by(self.c.id.desc())
        return self._listed(self.snapshot.capped(keys, query, _MOST_NAMESAKES))

    def nodes_with(self, words: Sequence[str], limit: int) -> list[StoredRecord]:
        """The nodes that have each word anywhere. This may read every record."""
        return self.fetch(self.select(self.c.id_key.is_not(None), self._has_words(self.c.body, words)).limit(limit))

    def citing(self, witness: str) -> list[StoredRecord]:
        """The records that rest on a document or chunk other than their source. This reads every record."""
        quoted = msgspec.json.encode(witness).decode()
        found = self.fetch(self.select(*(self.c.body.contains(t, autoescape=True) for t in ('"witnesses":', quoted))))
        return [record for record in found if witness in getattr(record.body, "witnesses", ())]

    def count(self, scope: Scope) -> int:
        return self._count_within(scope, self.c.id)

    def count_among(self, ids: Collection[int]) -> int:
        return self._count(*self.by_id.where(ids)) if ids else 0

    def _listed(self, ids: dict[int, list[int]]) -> list[StoredRecord]:
        return self.by_id({record for records in ids.values() for record in records})


class Quarantine(Table[Held]):
    kind, sql = Held, schema.waiting
    derived = {
        "part": lambda one: one.hold.part,
        "candidate": lambda one: one.hold.candidate,
        "wake": lambda one: one.hold.wake,
    }

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_record, self.by_candidate = Lookup(self, self.c.record), Lookup(self, self.c.candidate)
        self.by_event = Lookup(self, self.c.wake)

    def whole_records(self, first: int = 0) -> Iterator[Held]:
        """The holds on the records that wait whole, from the record `first` on."""
        return (held for chunk in self._scan(self.c.part == "record", self.c.record >= first) for held in chunk)

    def links(self, first: int = 0) -> Iterator[Held]:
        """The holds on the relations of edges that went in as links, from the record `first` on."""
        return (held for chunk in self._scan(self.c.part == "relation", self.c.record >= first) for held in chunk)

    def count(self, part: HeldPart, scope: Scope = Scope()) -> int:  # noqa: B008  (it is immutable)
        return self._count_within(scope, self.c.record, self.c.part == part)

    def count_arrived_by(self, run: int) -> int:
        """How many records that wait had arrived by a run."""
        record = schema.record
        old = sa.exists().where(record.c.id == self.c.record, record.c.batch <= run, self.snapshot.live(record))
        return self._count(self.c.part == "record", old)


class Snapshots(Table[SnapshotEntry]):
    kind, sql = SnapshotEntry, schema.snapshot

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_record, self.by_name = Lookup(self, self.c.record), Lookup(self, self.c.snapshot)

    def by_record_in(self, name: int) -> Lookup[SnapshotEntry]:
        return Lookup(self, self.c.record, self.c.snapshot == name)


class Pickups(Table[Pickup]):
    kind, sql = Pickup, schema.pickup

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_file = Lookup(self, self.c.file)


class Tombstones(Table[Tombstone]):
    kind, sql = Tombstone, schema.tombstone


class Bans(Table[Ban]):
    kind, sql = Ban, schema.ban

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_erasure = Lookup(self, self.c.erasure)
