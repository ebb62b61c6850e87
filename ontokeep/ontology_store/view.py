"""Reads the store as it is, or as it was after a run."""

from dataclasses import replace

import msgspec
import sqlalchemy as sa

from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.table import Snapshot
from ontokeep.ontology_store.tables.decisions import Decisions
from ontokeep.ontology_store.tables.entities import Entities, Mentions, Redirects
from ontokeep.ontology_store.tables.items import Items
from ontokeep.ontology_store.tables.records import Bans, Pickups, Quarantine, Records, Snapshots, Tombstones
from ontokeep.ontology_store.tables.runs import Ontologies, Runs, Totals
from ontokeep.ontology_store.tables.statements import Claims, Facts


class View:
    """One consistent snapshot, with the look-ups of each table. For example, `view.facts.by_subject([12])`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self.after_run = snapshot, snapshot.after_run
        self.records, self.quarantine = Records(snapshot), Quarantine(snapshot)
        self.entities, self.mentions, self.redirects = Entities(snapshot), Mentions(snapshot), Redirects(snapshot)
        self.claims, self.facts = Claims(snapshot), Facts(snapshot)
        self.decisions, self.items = Decisions(snapshot), Items(snapshot)
        self.snapshots, self.pickups = Snapshots(snapshot), Pickups(snapshot)
        self.tombstones, self.bans = Tombstones(snapshot), Bans(snapshot)
        self.runs, self.ontologies = Runs(snapshot), Ontologies(snapshot)

    def as_of(self, run: int) -> "View":
        return View(replace(self._snapshot, after_run=run, taxonomy=None, totals=None))

    @property
    def taxonomy(self) -> Taxonomy:
        if self._snapshot.taxonomy is None:
            self._snapshot.taxonomy = Taxonomy(self.ontologies.latest())
        return self._snapshot.taxonomy

    @property
    def totals(self) -> Totals:
        rows = self.runs.row_counts()
        return Totals(*(rows[table] for table in ("record", "entity", "fact", "waiting", "tombstone", "ban")))

    @property
    def keys_version(self) -> int:
        """The version of the blocking keys that the entities are filed under."""
        return msgspec.json.decode(self._property("keys") or "0", type=int)

    def secret(self) -> bytes:
        """The store's own random key, for hashing what was erased. It is empty before the first erasure."""
        return bytes.fromhex(self._property("secret") or "")

    def _property(self, name: str) -> str | None:
        query = sa.select(schema.store_property.c.value).where(schema.store_property.c.name == name)
        found: str | None = self._snapshot.connection.scalar(query)
        return found
