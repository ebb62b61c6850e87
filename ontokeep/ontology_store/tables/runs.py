"""Published runs, and the versions of the ontology."""

from collections import Counter
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from ontokeep.model.ontology import Ontology
from ontokeep.model.runs import Run
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.table import Lookup, Snapshot, Table

_run = schema.run.c


class Totals(NamedTuple):
    """What was live after a run. Each run keeps these, so nothing is counted."""

    records: int
    entities: int
    facts: int
    """With the values of properties."""
    holds: int
    erasures: int
    bans: int


class Runs:
    """A stored report lists its decisions without their subjects."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def every(self) -> list[Run]:
        """Oldest first."""
        reports = self._snapshot.connection.scalars(self._select(_run.report).order_by(_run.id))
        return [msgspec.json.decode(report, type=Run) for report in reports]

    def get(self, run: int) -> Run | None:
        found = self._of(_run.report, run)
        return None if found is None else msgspec.json.decode(found, type=Run)

    def last(self, before: str | None = None) -> int:
        """The last published run, or the last that ended before an instant; 0 when there is none."""
        query = self._select(sa.func.max(_run.id))
        return self._snapshot.connection.scalar(query if before is None else query.where(_run.at < before)) or 0

    def time_of(self, run: int) -> str | None:
        """When a run was published. It tells this store's run from another store's of the same number."""
        at: str | None = self._of(_run.at, run)
        return at

    def rules(self) -> int:
        """The version of the admission rules that all records were judged by after the last run."""
        return int(self._of(_run.rules, self.last()) or 0)

    def links(self) -> bool | None:
        """Whether only names wait, and their data goes in. None until an ingestion has settled that."""
        found = self._of(_run.links, self.last())
        return None if found is None else bool(found)

    def row_counts(self) -> Counter[str]:
        if self._snapshot.totals is None:
            self._snapshot.totals = Counter(
                msgspec.json.decode(self._of(_run.totals, self.last()) or "{}", type=dict[str, int])
            )
        return self._snapshot.totals

    def _of(self, column: sa.ColumnElement[Any], run: int) -> Any:
        return self._snapshot.connection.scalar(self._select(column).where(_run.id == run))

    def _select(self, column: sa.ColumnElement[Any]) -> sa.Select[Any]:
        last = self._snapshot.after_run
        return sa.select(column) if last is None else sa.select(column).where(_run.id <= last)


class OntologyVersion(msgspec.Struct):
    id: int
    body: dict[str, Any]


class Ontologies(Table[OntologyVersion]):
    kind, sql = OntologyVersion, schema.ontology

    def get(self, version: int) -> Ontology | None:
        return next((Ontology.model_validate(one.body) for one in Lookup(self, self.c.id)([version])), None)

    def latest(self) -> Ontology:
        found = self.fetch(self.select().order_by(self.c.id.desc()).limit(1))
        return Ontology.model_validate(found[0].body) if found else Ontology()
