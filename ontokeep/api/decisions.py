"""Runs that record a person's decisions."""

from pathlib import Path

import msgspec

from ontokeep.api.base import Base, PathLike
from ontokeep.flows.acts import choosing, regrouping, reviewing, undoing
from ontokeep.model.decisions import Json
from ontokeep.model.errors import InputError
from ontokeep.model.runs import Run
from ontokeep.review.items import open_items


class Decisions(Base):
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

    def merge(self, *entities: str, reason: str = "") -> Run:
        """Make entities, each given by its id or its name, one."""
        return self._in_person("merge", lambda work: regrouping.merge(work, entities, reason), reason)

    def split(self, entity: str, *mentions: str, reason: str = "") -> Run:
        """Move mentions, each given by its record's id, its spelling or its source, to an entity of their own."""
        if not mentions:
            raise InputError("name the mentions to split off")
        return self._in_person("split", lambda work: regrouping.split(work, entity, mentions, reason), reason)

    def choose(self, entity: str, property: str, value: str, *, reason: str = "") -> Run:
        """Pick which of a property's values is shown."""
        return self._in_person("choose", lambda work: choosing.choose(work, entity, property, value, reason), reason)

    def undo(self, decision: str, *, reason: str = "") -> Run:
        """Take back a decision, or the closing of a fact's window."""
        return self._in_person("undo", lambda work: undoing.undo(work, decision, reason), reason)

    def evaluate(self, *, pairs: PathLike | None = None) -> Json:
        """Score entity resolution on a CSV of labelled pairs, or else on past reviews, and suggest thresholds."""
        from ontokeep.flows.evaluating import evaluate

        warnings: list[str] = []
        found = evaluate(self._runner, Path(pairs) if pairs else None, warnings)
        return {**msgspec.json.decode(msgspec.json.encode(found)), "warnings": warnings}
