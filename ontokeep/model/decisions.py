"""Decisions, and the questions that wait for one. Explaining a decision means reading it."""

from typing import Any, Literal

import msgspec

from ontokeep.model.matching import Match

Json = dict[str, Any]
Versions = tuple[Json | None, Json | None]
"""An element before and after a change, in its JSON form; None where it does not exist."""

Maker = Literal["rule", "model", "person"]
DecisionKind = Literal[
    "promote", "alias", "widen", "overlap", "edit", "import", "reject", "undo", "merge", "split", "reopen", "choose"
]
Stance = Literal["", "rejected", "held"]
"""What later runs must remember: `rejected` is never redone, and `held` is redone only by a person."""

CandidateKind = Literal["type", "relation", "property", "endpoints", "datatype"]


class Patch(msgspec.Struct, frozen=True, omit_defaults=True):
    """A change to the ontology that can be applied to a later version, forwards or backwards."""

    types: dict[str, Versions] = {}
    relations: dict[str, Versions] = {}
    moved: dict[str, str] = {}
    """For each type that the change takes away, the one that stands in for it."""

    def inverse(self) -> "Patch":
        added = {name for name, (before, _) in self.types.items() if before is None}
        return Patch(
            {name: (after, before) for name, (before, after) in self.types.items()},
            {name: (after, before) for name, (before, after) in self.relations.items()},
            {new: old for old, new in self.moved.items() if new in added},
        )


class Anchor(msgspec.Struct, frozen=True, array_like=True):
    """Points at a record in a way that still holds if the record is withdrawn and comes again."""

    slot: int
    mark: int
    side: int = 1
    """1 or -1: the side of a merge or split that the record is on."""


class Decision(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Who decided what, and why."""

    kind: DecisionKind
    subject: str
    reason: str
    by: Maker = "rule"
    actor: str = ""
    """The person's or the model's name."""
    evidence: Json | None = None
    candidate: int = 0
    """The key of the candidate that it answers."""
    about: tuple[str, ...] = ()
    """That candidate in words, so that a ruling on it outlives a rename, or a change in how names are folded."""
    stance: Stance = ""
    patch: Patch | None = None
    match: Match | None = None
    anchors: tuple[Anchor, ...] = ()
    undoes: int = 0


class Advice(msgspec.Struct, frozen=True, gc=False):
    """What the skeptic would do with a review item."""

    verdict: Literal["accept", "reject", "alias", "unsure"]
    target: str
    """The parent of a type to accept, or the name to make it an alias of; else empty."""
    reason: str
    model: str


class Question(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """What a review item asks."""

    kind: Literal["type", "relation", "property", "endpoints", "datatype", "merge", "type-pair"]
    name: str
    why: str = ""
    about: tuple[str, ...] = ()
    evidence: Json | None = None
    match: Match | None = None
    types: tuple[str, str] | None = None
    """The pair of types that keeps two equal names apart."""
    advice: Advice | None = None
