"""Reading a store."""

from collections.abc import Iterator

from ontokeep.api.base import Base, check_page
from ontokeep.graph import lookup, reading
from ontokeep.graph.decisions import with_subjects
from ontokeep.model import ids
from ontokeep.model.json import Json
from ontokeep.model.runs import Run
from ontokeep.reports import activity, explain, export, overview, show
from ontokeep.review.evidence import explain_item
from ontokeep.review.quarantine import quarantine_groups


class Reading(Base):
    def export(self, *, known_at: int | str | None = None) -> Iterator[Json]:
        """Entities, then facts, then the quarantine. `known_at` is a run, a date or a time."""
        with reading(self._store) as graph:
            yield from export.export(lookup.as_known(graph, known_at))

    def show(self, name: str, *, at: str | None = None, known_at: int | str | None = None) -> list[Json]:
        """The entities of that name or id, with the facts true `at` a moment, as `known_at` a run or a time."""
        with reading(self._store) as graph:
            return show.show(lookup.as_known(graph, known_at), name, None if at is None else lookup.moment(at, "--at"))

    def explain(self, what: str) -> list[Json]:
        """The decisions and evidence behind an entity, type, relation, property, fact, record, decision or item."""
        with reading(self._store) as graph:
            item = explain_item(graph, number) if (number := ids.number(ids.ITEM, what)) else None
            return [item] if item else explain.explain(graph, what)

    def quarantine(self, *, limit: int | None = None, offset: int = 0) -> list[Json]:
        """What waits, by cause, the largest groups first."""
        check_page(limit=limit, offset=offset)
        with reading(self._store) as graph:
            return quarantine_groups(graph, self.settings.governance, limit, offset)

    def status(self) -> Json:
        """The store at a glance, as `ontokeep status --json` prints it."""
        with reading(self._store) as graph:
            return {"store": self._store.name, **overview.status(graph)}

    def type_counts(self) -> dict[str, int]:
        """How many entities each type has."""
        with reading(self._store) as graph:
            return overview.type_counts(graph)

    def runs(self) -> list[Run]:
        """Published and blocked runs, oldest first."""
        with reading(self._store) as graph:
            published = with_subjects(graph, graph.runs.every())
            return activity.in_order(published, self._store.journal.blocked_runs())
