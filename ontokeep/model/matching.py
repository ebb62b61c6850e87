"""What entity resolution is given, what it may look up, and what it decides."""

from collections.abc import Collection, Mapping, Sequence
from textwrap import shorten
from typing import Any, Protocol

import msgspec

from ontokeep.model.names import noun_key
from ontokeep.model.records import Node
from ontokeep.model.signal_kinds import SignalKind
from ontokeep.model.taxonomy import Types

_LONGEST_QUOTE = 100
_COSINES = (
    SignalKind.LIKENESS_OF_MEANING,
    SignalKind.MEANING_OF_THE_NAMES,
    SignalKind.SHARED_TOPICS,
    SignalKind.DESCRIPTIONS_AGREE,
)
_ABOUT_CONTEXTS = (
    SignalKind.SUBJECT_OF_THE_DESCRIPTION,
    SignalKind.ALSO_KNOWN_AS,
    SignalKind.DESCRIBED_AS_THE_OTHER,
    SignalKind.A_KIND_OF_THE_OTHER,
    SignalKind.DESCRIPTIONS_CLASH,
)
_ABOUT_SOURCES = (
    SignalKind.TWO_ROWS_OF_ONE_TABLE,
    SignalKind.ROW_OF_A_MASTER,
    SignalKind.SAME_DOCUMENT,
    SignalKind.UNTYPED_IN_THE_SAME_DOCUMENT,
    SignalKind.LISTED_APART_IN_ONE_SOURCE,
    SignalKind.LISTED_TWICE_WITH_OTHER_PROPERTIES,
)
_ABOUT_THE_SCORE = (
    SignalKind.BOTH_DESCRIBED,
    SignalKind.EARLIER_ANSWERS,
    SignalKind.TOO_LITTLE_TO_MERGE_ON,
    SignalKind.OTHER_THINGS_FIT_TOO,
    SignalKind.OTHER_NAMES_IN_THE_CLUSTERS,
    SignalKind.MANY_NAMES_TO_BE_NEAR,
)


class Mention(msgspec.Struct, gc=False, array_like=True, omit_defaults=True):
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
    chunks: tuple[str, ...] = ()
    """The passages from which an extractor wrote `context`. With any, `context` is a description."""
    row: str = ""
    """Its id in its source, unless that is only its name."""
    master: bool = False
    """It is a row of a master source. Two rows of one such source are two things."""


def as_mention(record: int, node: Node, types: Types, entity: int = 0) -> Mention:
    row = node.id if (node.properties or node.master) and not node.bare and node.id != node.name else ""
    return Mention(
        record, node.name, types, node.source, node.context, node.properties, 0, entity, (), node.anonymous,
        node.chunks, row, node.master,
    )  # fmt: skip


class KnownEntity(msgspec.Struct, gc=False):
    """An entity of the store."""

    id: int
    types: Types
    size: int
    """How many mentions it has."""
    exemplars: list[Mention]
    """A bounded sample of its mentions that covers its distinct spellings first."""
    apart: tuple[int, ...] = ()


class Neighbours(Protocol):
    def neighbours(self, mentions: Collection[int]) -> Mapping[int, frozenset[str]]:
        """For mentions of the batch or of the store, the names at the other ends of their edges."""


class EntityIndex(Neighbours, Protocol):
    """Bulk look-ups among the entities that the store held before this resolution. Each call is one query."""

    def size(self) -> int:
        """How many entities there are."""

    def blocks(self, keys: Collection[int], limit: int) -> Mapping[int, list[int]]:
        """For each blocking key that has any, at most `limit` of the entities filed under it."""

    def entities(self, ids: Collection[int]) -> Mapping[int, KnownEntity]: ...

    def in_sources(self, sources: Collection[str], limit: int) -> list[Mention]:
        """At most `limit` stored mentions from each source, with `entity` set."""


class Signal(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One comparison behind a score. It holds no name, value or description: `describe` reads them."""

    kind: SignalKind
    weight: float
    amount: float = 0.0
    """A similarity or a count, where the kind has one."""
    field: str = ""
    """The property that was compared, if any."""


def describe(signal: Signal, left: Mention, right: Mention) -> tuple[str, str]:
    """What the signal compared on each side, for a person to read."""
    if signal.field:
        return _value(left, signal.field), _value(right, signal.field)
    match signal.kind:
        case SignalKind.TYPES_CONFLICT | SignalKind.OTHER_TYPE | SignalKind.TYPE_IS_OUTVOTED:
            return ", ".join(left.types), ", ".join(right.types)
        case kind if kind in _COSINES:
            return f"cosine {signal.amount:.2f}", ""
        case SignalKind.SHARED_NEIGHBOURS | SignalKind.LISTED_APART_IN_ONE_PASSAGE:
            return f"{signal.amount:.0f} in common", ""
        case kind if kind in _ABOUT_CONTEXTS:
            return shorten(left.context, _LONGEST_QUOTE), shorten(right.context, _LONGEST_QUOTE)
        case kind if kind in _ABOUT_SOURCES:
            return left.source, right.source
        case kind if kind in _ABOUT_THE_SCORE:
            return "", ""
    return left.name, right.name


def _value(mention: Mention, field: str) -> str:
    for name, value in (mention.properties or {}).items():
        if noun_key(name) == noun_key(field):
            return f"{name}: {', '.join(map(str, value)) if isinstance(value, list) else value}"
    return field


class Match(msgspec.Struct, frozen=True, gc=False):
    """The evidence that two mentions name one thing."""

    left: int
    right: int
    score: float
    signals: tuple[Signal, ...]


def evidence_json(score: float, signals: Sequence[Signal], left: Node, right: Node) -> dict[str, Any]:
    """A score with its signals in words. The nodes are the two that were compared."""
    mentions = as_mention(0, left, left.types), as_mention(0, right, right.types)
    lines = [
        {"signal": signal.kind.label, "left": one, "right": other, "weight": round(signal.weight, 2)}
        for signal in signals
        for one, other in [describe(signal, *mentions)]
    ]
    return {"score": round(score, 3), "signals": lines}


class Cluster(msgspec.Struct, gc=False):
    """Mentions and known entities that are one thing."""

    mentions: list[int]
    """In the order of their ids, if they were given so."""
    entities: list[int]
    matches: list[Match]
    """The links that hold it together. Mentions that share a tie, an entity, or both name and types need none."""
    keys: Sequence[int]
    """The distinct signed 64-bit blocking keys of `mentions`, to file the entity under."""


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
