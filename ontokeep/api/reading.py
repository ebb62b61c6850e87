"""Reading a store."""

from collections.abc import Iterator

from ontokeep.api.base import Base, check_page
from ontokeep.model import ids
from ontokeep.model.decisions import Json
from ontokeep.model.runs import Run
from ontokeep.reports import explain, export, lookup, overview, show
from ontokeep.review.evidence import explain_item
from ontokeep.review.items import Items
from ontokeep.review.quarantine import quarantine_groups


class Reading(Base):
    def export(self, *, known_at: int | str | None = None) -> Iterator[Json]:
        """Entities, then facts, then the quarantine. `known_at` is a run, a date or a time."""
        with self._store.read() as view:
            yield from export.export(lookup.as_known(view, known_at))

    def show(self, name: str, *, at: str | None = None, known_at: int | str | None = None) -> list[Json]:
        """The entities of that name or id, with the facts true `at` a moment, as `known_at` a run or a time."""
        with self._store.read() as view:
            return show.show(lookup.as_known(view, known_at), name, None if at is None else lookup.moment(at, "--at"))

    def explain(self, what: str) -> list[Json]:
        """The decisions and evidence behind an entity, type, relation, property, fact, record, decision or item."""
        with self._store.read() as view:
            item = explain_item(view, number) if (number := ids.number(ids.ITEM, what)) else None
            return [item] if item else explain.explain(view, what)

    def quarantine(self, *, limit: int | None = None, offset: int = 0) -> list[Json]:
        """What waits, by cause, the largest groups first."""
        check_page(limit=limit, offset=offset)
        with self._store.read() as view:
            return quarantine_groups(view, self.settings.governance, limit, offset)

    def status(self) -> Json:
        with self._store.read() as view:
            open_items = sum(1 for _ in Items(view).ranked())
            return {"store": self._store.name, **overview.status(view), "open_items": open_items}

    def type_counts(self) -> dict[str, int]:
        with self._store.read() as view:
            return overview.type_counts(view)

    def runs(self) -> list[Run]:
        """Published and blocked runs, oldest first."""
        with self._store.read() as view:
            return sorted((*view.runs(), *self._store.journal.blocked_runs()), key=lambda run: run.run)
