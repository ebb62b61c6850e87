"""What entity resolution is given, what it may look up, and what it decides."""

from collections.abc import Collection, Mapping
from typing import Any, Protocol

import msgspec

from ontokeep.model.taxonomy import Types


class Mention(msgspec.Struct, gc=False):
    """An admitted node record, as the resolver sees it."""

    id: int
    """The record's number in the store."""
    name: str
    types: Types
    source: str
    context: str = ""
    properties: dict[str, Any] | None = None
    """As they arrived: not yet judged against the ontology."""
    tie: int = 0
    """Mentions with the same tie, other than 0, are one thing whatever their names and types."""
    entity: int = 0
    """If not 0, the known entity that this mention must join."""
    apart: tuple[int, ...] = ()
    """A person's "these differ": what holds `n` never shares an entity with what holds `-n`."""
    anonymous: bool = False
    """`source` is a whole file, not a document."""


class KnownEntity(msgspec.Struct, gc=False):
    """An entity of the store."""

    id: int
    types: Types
    size: int
    """How many mentions it has."""
    exemplars: list[Mention]
    """A bounded sample of its mentions that covers its distinct spellings first."""
    apart: tuple[int, ...] = ()


class EntityIndex(Protocol):
    """Bulk look-ups among the entities that the store held before this resolution. Each call is one query."""

    def size(self) -> int:
        """How many entities there are."""

    def blocks(self, keys: Collection[int], limit: int) -> Mapping[int, list[int]]:
        """For each blocking key that has any, at most `limit` of the entities filed under it."""

    def entities(self, ids: Collection[int]) -> Mapping[int, KnownEntity]: ...

    def in_sources(self, sources: Collection[str], limit: int) -> list[Mention]:
        """At most `limit` stored mentions from each source, with `entity` set."""

    def neighbours(self, mentions: Collection[int]) -> Mapping[int, frozenset[str]]:
        """For mentions of the batch or of the store, the names at the other ends of their edges."""


class Signal(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One comparison behind a score."""

    name: str
    left: str
    right: str
    weight: float


class Match(msgspec.Struct, frozen=True, gc=False):
    """The evidence that two mentions name one thing."""

    left: int
    right: int
    score: float
    signals: tuple[Signal, ...]

    def to_json(self) -> dict[str, Any]:
        signals = [
            {"signal": s.name, "left": s.left, "right": s.right, "weight": round(s.weight, 2)} for s in self.signals
        ]
        return {"score": round(self.score, 3), "signals": signals}


class Cluster(msgspec.Struct, gc=False):
    """Mentions and known entities that are one thing."""

    mentions: list[int]
    entities: list[int]
    matches: list[Match]
    """The links that hold it together. Mentions that share a tie, an entity, or both name and types need none."""
    keys: list[int]
    """The signed 64-bit blocking keys of `mentions`, to file the entity under."""


class Doubt(msgspec.Struct, frozen=True, gc=False):
    """Two clusters that may be one thing, each named by one of its mentions."""

    match: Match
    gain: float
    """What an answer is expected to be worth; the review queue is ordered by it."""
    types: tuple[str, str] | None = None
    """Set when the names are equal and only this pair of types, sorted, keeps them apart."""


class Resolution(msgspec.Struct):
    """Every mention given is in exactly one cluster."""

    clusters: list[Cluster]
    doubts: list[Doubt]
    warnings: list[str] = []
