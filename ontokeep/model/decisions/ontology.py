"""Decisions about the ontology."""

from ontokeep.model import ids
from ontokeep.model.decisions.base import Decision, Editor, Texts
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT
from ontokeep.model.topics import Tally


class Earned(Decision, frozen=True, kw_only=True):
    """An answer to what the data asked for. Its records are examples."""

    tally: Tally = Tally()

    def subject(self, texts: Texts) -> str:
        return str(self.topic)

    def evidence(self, texts: Texts) -> Json:
        return self.tally.to_json(self.records, texts.records)


class Promotion(Earned, tag="promote", frozen=True, kw_only=True):
    """A relation or a property joins the ontology."""

    kind = "promote"


class TypePromotion(Earned, tag="promote-type", frozen=True, kw_only=True):
    kind = "promote"

    parent: str

    def subject(self, texts: Texts) -> str:
        return f"{self.topic} under {self.parent}"


class Alias(Earned, tag="alias", frozen=True, kw_only=True):
    """A name in the data becomes another name of a known type, relation or property."""

    kind = "alias"

    target: str
    inverse: bool = False

    def subject(self, texts: Texts) -> str:
        return f"{self.topic} as {'the inverse of ' if self.inverse else ''}{self.target}"


class Widening(Earned, tag="widen", frozen=True, kw_only=True):
    """A relation gets another pair of endpoints, or a property a wider datatype."""

    kind = "widen"


class Overlap(Earned, tag="overlap", frozen=True, kw_only=True):
    """One thing may have both of two types."""

    kind = "overlap"

    def subject(self, texts: Texts) -> str:
        return f"types {self.topic and self.topic.title}"


class Rejection(Earned, tag="reject", frozen=True, kw_only=True):
    """A candidate stays out of the ontology, or two types stay in conflict."""

    kind = "reject"

    edges: int = 0
    """How many edges were waiting for it."""
    group: str = ""

    def evidence(self, texts: Texts) -> Json:
        return {**super().evidence(texts), "edges": self.edges, "group": self.group}


class Removal(Rejection, tag="remove", frozen=True, kw_only=True):
    """An element leaves the ontology, and is not promoted again."""

    kind = "remove"


class Retyping(Decision, tag="retype", frozen=True, kw_only=True):
    """The anchored nodes have these types, whatever they say."""

    kind = "retype"

    entity: int = 0
    types: tuple[str, ...]

    def subject(self, texts: Texts) -> str:
        return f"{texts.entity(self.entity)} as {' and '.join(self.types) or ROOT}"

    def replay(self, editor: Editor) -> None:
        editor.judge_again(self.anchors)

    def undo(self, number: int, editor: Editor) -> Decision | None:
        editor.judge_again(self.anchors)
        return super().undo(number, editor)


class Edit(Decision, tag="edit", frozen=True, kw_only=True):
    kind = "edit"

    summary: str

    def subject(self, texts: Texts) -> str:
        return self.summary


class Import(Decision, tag="import", frozen=True, kw_only=True):
    """A schema is merged into the ontology. The one that made the store has no patch."""

    kind = "import"

    file: str
    schema: Json
    paths: tuple[str, ...] = ()
    """Where the schema was read from. Format 1 did not record it."""
    replaces: tuple[int, ...] = ()
    """The imports of the schema's earlier versions."""

    def subject(self, texts: Texts) -> str:
        return self.file

    def evidence(self, texts: Texts) -> Json:
        return {"paths": list(self.paths), "replaces": next(iter(self.replaces), None)}

    def undo(self, number: int, editor: Editor) -> Decision | None:
        if self.patch is None:
            raise InputError(f"{ids.DECISION}{number} made the store, and cannot be undone")
        return super().undo(number, editor)
