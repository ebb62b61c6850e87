"""A mapping between the elements of two schemas. Its field names are SSSOM's where SSSOM has one."""

from typing import Final, Literal

import msgspec

from ontokeep.model.holds import topic
from ontokeep.model.topics import Topic

ElementKind = Literal["type", "relation", "property"]
Predicate = Literal["skos:exactMatch", "skos:broadMatch", "skos:narrowMatch"]

SAME: Final = "skos:exactMatch"
BROADER: Final = "skos:broadMatch"
"""The object is broader than the subject."""
NARROWER: Final = "skos:narrowMatch"


class Evidence(msgspec.Struct, frozen=True):
    """One reason for a mapping, or against it."""

    signal: str
    value: float
    """From 0 to 1."""
    weight: float
    """What it added to the log odds."""


class Mapping(msgspec.Struct, frozen=True, kw_only=True):
    subject_id: str
    """The element's IRI, or else its name."""
    predicate_id: Predicate = SAME
    object_id: str
    confidence: float = 1.0
    review: bool = False
    """A person should look at it."""
    kind: ElementKind = "type"
    subject_label: str = ""
    """The element's name in its schema."""
    object_label: str = ""
    evidence: tuple[Evidence, ...] = ()
    conflict: str = ""
    """What would break if it held together with the surer mappings."""
    comment: str = ""
    """What a file of mappings says in place of evidence."""

    @property
    def is_stated(self) -> bool:
        """Whether one of the two schemas says so itself."""
        return any(one.signal == "stated" for one in self.evidence)

    @property
    def topic(self) -> Topic:
        ends: tuple[str, ...] = (self.subject_id, self.object_id)
        ends = (
            (min(ends), max(ends)) if self.predicate_id == SAME else ends[:: 1 if self.predicate_id == BROADER else -1]
        )
        return Topic(topic("mapping", self.kind, self.predicate_id == SAME, *ends), "mapping", str(self))

    @property
    def why(self) -> str:
        signals = ", ".join(f"{one.signal} {one.value:.2f}" for one in self.evidence) or self.comment
        return f"{signals}; but {self.conflict}" if self.conflict else signals

    def __str__(self) -> str:
        sign = {SAME: "=", BROADER: "<", NARROWER: ">"}[self.predicate_id]
        return f"{self.kind} {self.subject_label} {sign} {self.object_label}"
