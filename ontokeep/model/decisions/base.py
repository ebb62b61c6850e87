"""What every decision has, what it may read to describe itself, and what it may do to a store."""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any, ClassVar, Literal, Protocol, Self

import msgspec

from ontokeep.model import ids
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.patches import Patch
from ontokeep.model.records import Record
from ontokeep.model.topics import Topic

Maker = Literal["rule", "model", "person"]
Stance = Literal["", "rejected", "held"]
"""What later runs must remember: `rejected` is never done again, and `held` is done again only by a person."""


class Anchor(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    """Points at a record in a way that still holds if the record is withdrawn and comes again."""

    slot: int
    mark: int
    side: int = 1
    """1 or -1: the side of a merge or split that the record is on."""
    row: int = 0
    """Where it is not 0, only a record with this `row_mark` is meant."""


class Texts(Protocol):
    """The words that a decision refers to. Names are those of the run that made the decision."""

    @property
    def records(self) -> Mapping[int, Record]:
        """At least the decision's own records, live or withdrawn, unless they were erased."""

    def entity(self, number: int) -> str: ...

    def fact(self, number: int) -> str: ...

    def value(self, records: Sequence[int], name: str) -> str:
        """The value, as JSON, that these records gave a property."""

    def other(self, number: int) -> str:
        """Another decision's kind and subject."""


class Editor(Protocol):
    """The changes that a decision can make. The run then derives all that follows from them."""

    def change_ontology(self, patch: Patch) -> None: ...

    def revert(self, number: int, patch: Patch) -> Patch:
        """Take a decision's change to the ontology back. Returns what that came to."""

    def reconsider(self, topic: Topic) -> None:
        """Judge again the records that wait for the topic, and its question."""

    def join(self, anchors: Sequence[Anchor]) -> None:
        """Make the entities of the anchors one."""

    def separate(self, anchors: Sequence[Anchor]) -> None:
        """See that no entity has anchors of both sides."""

    def revisit(self, anchors: Sequence[Anchor]) -> None:
        """Derive again the facts of the anchors' records, and the questions about their entities."""

    def judge_again(self, anchors: Sequence[Anchor]) -> None:
        """Admit the anchors' records anew."""

    def release(self, number: int, anchors: Sequence[Anchor]) -> None:
        """Resolve anew the mentions that a decision put in their entity, and their namesakes that followed them."""

    def cut(self, number: int, records: Sequence[int], stance: Stance) -> "Decision":
        """Part the two mentions that a merge linked. Returns the split."""

    def rejoin(self, anchors: Sequence[Anchor], split: int) -> "Decision | None":
        """Returns the merge of a split's two sides, or None when they are not two live entities."""

    def reinstate(self, numbers: Collection[int]) -> None:
        """Let revoked decisions stand again."""


class Decision(msgspec.Struct, tag_field="kind", frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """Who decided what, and why. It holds only what it changed, and refers to its evidence by record."""

    kind: ClassVar[str]
    """The word that users see."""

    reason: str = ""
    by: Maker = "rule"
    actor: str = ""
    """The person's or the model's name."""
    records: tuple[int, ...] = ()
    """The records that it rests on. 0 stands for one that was erased."""
    anchors: tuple[Anchor, ...] = ()
    """The records that it holds for."""
    topic: Topic | None = None
    patch: Patch | None = None
    stance: Stance = ""
    items: tuple[int, ...] = ()
    """The review items that it answered."""
    because: int = 0
    """The decision that it follows from, and is undone with."""
    undoes: int = 0

    def subject(self, texts: Texts) -> str:
        raise NotImplementedError

    def evidence(self, texts: Texts) -> Json:
        return {}

    def replay(self, editor: Editor) -> None:
        """Make it hold again, as after a rollback."""
        if self.patch:
            editor.change_ontology(self.patch)
        if self.topic:
            editor.reconsider(self.topic)
        editor.revisit(self.anchors)

    def undo(self, number: int, editor: Editor) -> "Decision | None":
        """Take it back. Returns the decision that makes later runs remember that."""
        patch = editor.revert(number, self.patch) if self.patch else None
        if self.topic:
            editor.reconsider(self.topic)
        editor.revisit(self.anchors)
        return Undo(topic=self.topic, patch=patch, stance=self.stance_once_undone if self.topic else "")

    @property
    def stance_once_undone(self) -> Stance:
        """What a rule did is not done again. What a person did becomes a question again."""
        return "" if self.stance else "held" if self.by == "person" else "rejected"

    def without(self, records: Mapping[int, int], marks: Collection[int]) -> Self | None:
        """What is left once these records and marks are erased; None when it is about nothing that is left.

        Each record maps to one that stays and has the same spelling in the same entity, or else to 0.
        """
        anchors = tuple(anchor for anchor in self.anchors if anchor.mark not in marks)
        if {anchor.side for anchor in anchors} != {anchor.side for anchor in self.anchors}:
            return None
        left = tuple(0 if record in records else record for record in self.records)
        return msgspec.structs.replace(self, anchors=anchors, records=left)


class Undo(Decision, tag="undo", frozen=True, kw_only=True):
    """Takes another decision back."""

    kind = "undo"

    def subject(self, texts: Texts) -> str:
        return texts.other(self.undoes)

    def undo(self, number: int, editor: Editor) -> Decision | None:
        if self.patch is None:
            cause = f"{ids.DECISION}{number} only withdrew a decision"
            raise InputError(cause, remedy="Make that decision again instead.")
        return super().undo(number, editor)


def kinds_of(*bases: type[Decision]) -> list[type[Decision]]:
    """The kinds that can be stored, among these classes and all their subclasses."""
    below = [kind for base in bases for kind in kinds_of(*base.__subclasses__())]
    return list(dict.fromkeys([*(base for base in bases if hasattr(base, "kind")), *below]))


def any_decision() -> Any:
    """The type that a stored decision is decoded as."""
    return reduce(or_, kinds_of(Decision))
