"""The review queue: reading it, and answering it."""

from ontokeep.api.base import Base
from ontokeep.flows.acts import reviewing
from ontokeep.model.decisions import Json
from ontokeep.model.errors import InputError
from ontokeep.model.runs import Run
from ontokeep.review.items import open_items


class Reviewing(Base):
    def review_items(self, *, limit: int | None = None) -> list[Json]:
        """The open items, most useful first."""
        with self._store.read() as view:
            return open_items(view, limit)

    def accept(
        self, *items: str, parent: str | None = None, alias: str | None = None, inverse: bool = False, reason: str = ""
    ) -> Run:
        """Promote or merge. A type can be given its `parent`; any name can be made an `alias` of a known one."""
        if (parent and alias) or (inverse and not alias):
            raise InputError(
                "give a parent or an alias, not both" if parent and alias else "only an alias can be inverse"
            )
        return self._in_person(
            "review", lambda work: reviewing.accept(work, items, reason, parent, alias, inverse), reason
        )

    def reject(self, *items: str, reason: str = "") -> Run:
        """Say no, and have that remembered."""
        return self._in_person("review", lambda work: reviewing.reject(work, items, reason), reason)
