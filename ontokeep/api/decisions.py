"""Runs that record a person's decisions."""

from ontokeep.api.base import Base
from ontokeep.engine.acts import regrouping, undoing
from ontokeep.model.errors import InputError
from ontokeep.model.runs import Run


class Decisions(Base):
    def merge(self, *entities: str, reason: str = "") -> Run:
        """Make entities, each given by its id or its name, one."""
        return self._in_person("merge", lambda editor: regrouping.merge(editor, entities, reason), reason)

    def split(self, entity: str, *mentions: str, reason: str = "") -> Run:
        """Move mentions, each given by its record's id, its spelling or its source, to an entity of their own."""
        if not mentions:
            raise InputError("name the mentions to split off")
        return self._in_person("split", lambda editor: regrouping.split(editor, entity, mentions, reason), reason)

    def choose(self, entity: str, property: str, value: str, *, reason: str = "") -> Run:
        """Pick which of a property's values is shown."""
        return self._in_person(
            "choose", lambda editor: regrouping.choose(editor, entity, property, value, reason), reason
        )

    def undo(self, decision: str, *, reason: str = "") -> Run:
        """Take back a decision, or the closing of a fact's window."""
        return self._in_person("undo", lambda editor: undoing.undo(editor, decision, reason), reason)
