"""Decisions that map phrases and sentences onto relations."""

from ontokeep.model.decisions.base import Decision, Editor, Stance, Texts, Undo
from ontokeep.model.decisions.ontology import Alias, Earned
from ontokeep.model.patches import Patch


class Fold(Alias, tag="fold", frozen=True, kw_only=True):
    """The rules found that a phrase means a relation that has another name."""

    @property
    def stance_once_undone(self) -> Stance:
        """The phrase may still be a relation of its own, so a person is asked."""
        return "held"


class Reading(Earned, tag="read", frozen=True, kw_only=True):
    """Edges with no type get a declared relation, where one word of their descriptions speaks for it."""

    kind = "read"

    def subject(self, texts: Texts) -> str:
        return self.topic.title if self.topic else ""

    def undo(self, number: int, editor: Editor) -> Decision | None:
        """An undo that has a patch, even an empty one, can itself be undone."""
        super().undo(number, editor)
        return Undo(topic=self.topic, patch=Patch({}, {}), stance="rejected")
