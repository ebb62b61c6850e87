"""The questions that wait in the review queue. Like decisions, they refer to records and copy none of their text."""

from collections.abc import Iterable
from typing import ClassVar, Literal

import msgspec

from ontokeep.model.holds import topic
from ontokeep.model.mappings import Mapping
from ontokeep.model.matching import Signal
from ontokeep.model.topics import Tally, Topic, pair_topic


class Advice(msgspec.Struct, frozen=True, gc=False):
    """What the skeptic would do with a review item."""

    verdict: Literal["accept", "reject", "alias", "inverse", "unsure"]
    """`inverse` makes a phrase an alias of a relation that runs the other way."""
    target: str
    """The parent of a type to accept, or the name to make it an alias of; else empty."""
    reason: str
    model: str

    @property
    def parent(self) -> str | None:
        return self.target or None if self.verdict == "accept" else None

    @property
    def alias(self) -> str | None:
        return self.target if self.verdict in ("alias", "inverse") else None


class _Question(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    group: str
    """The title of its group of similar items."""
    records: tuple[int, ...] = ()
    """The records that its evidence rests on."""
    advice: Advice | None = None

    @property
    def group_key(self) -> int:
        return topic("group", self.group)


class CandidateQuestion(_Question, tag="candidate", frozen=True, kw_only=True):
    """Should this type, relation or property join the ontology?"""

    topic: Topic
    why: str
    tally: Tally
    edges: int = 0
    """How many edges wait for it."""

    @property
    def kind(self) -> str:
        return self.topic.kind


class TypePairQuestion(_Question, tag="type-pair", frozen=True, kw_only=True):
    """May one thing have both types? It stands for all the merges that only these two types prevent."""

    kind: ClassVar[str] = "type-pair"

    types: tuple[str, str]

    @property
    def topic(self) -> Topic:
        return pair_topic(self.types)

    @property
    def group_key(self) -> int:
        return self.topic.key

    @property
    def why(self) -> str:
        return "these two types keep equal names apart"


class MergeQuestion(_Question, tag="merge", frozen=True, kw_only=True):
    """Are these two entities one thing? `records` are the two mentions that were compared."""

    kind: ClassVar[str] = "merge"

    mentions: tuple[int, int]
    """A live mention of each entity, so that the question follows them through other merges."""
    score: float = 1.0
    signals: tuple[Signal, ...] = ()
    types: tuple[str, str] | None = None
    """Set when the names are equal, and only this pair of types keeps them apart."""

    @property
    def group_key(self) -> int:
        return pair_topic(self.types).key if self.types else topic("group", self.group)

    @property
    def why(self) -> str:
        if self.types:
            return f"only the types {' and '.join(self.types)} keep them apart"
        return f"the evidence scores {int(100 * self.score) / 100:.2f}"


class MappingQuestion(_Question, tag="mapping", frozen=True, kw_only=True):
    """Does this mapping between the elements of two schemas hold?"""

    kind: ClassVar[str] = "mapping"

    mapping: Mapping

    @staticmethod
    def about(mapping: Mapping) -> "MappingQuestion":
        return MappingQuestion(group=_MAPPING_GROUPS[mapping.review], mapping=mapping)

    @property
    def topic(self) -> Topic:
        return self.mapping.topic

    @property
    def why(self) -> str:
        return f"confidence {self.mapping.confidence:.2f}: {self.mapping.why}"


_MAPPING_GROUPS = ("likely mappings between schemas", "possible mappings between schemas")
MAPPING_GROUPS = tuple(topic("group", title) for title in _MAPPING_GROUPS)


class ConflictQuestion(_Question, tag="conflict", frozen=True, kw_only=True):
    """Is another source right against the master? `records` gave the master's value, and then the other."""

    kind: ClassVar[str] = "conflict"
    why: ClassVar[str] = "another source contradicts the master"

    entity: int
    name: str
    """The property's."""

    @staticmethod
    def about(entity: int, name: str, *records: int) -> "ConflictQuestion":
        return ConflictQuestion(group=_CONFLICTS, entity=entity, name=name, records=records)

    @property
    def topic(self) -> Topic:
        return Topic(topic("conflict", self.entity, self.name), "conflict", self.name)


_CONFLICTS = "values that contradict a master"
CONFLICTS = topic("group", _CONFLICTS)


class LinkQuestion(_Question, tag="link", frozen=True, kw_only=True):
    """Is a mention that a closed type keeps out this entity? `records` are that mention, and one of the entity."""

    kind: ClassVar[str] = "link"
    why: ClassVar[str] = "its type is closed, and it may be this entity"

    @staticmethod
    def about(waiting: int, known: int) -> "LinkQuestion":
        return LinkQuestion(group=_LINKS, records=(waiting, known))

    @property
    def topic(self) -> Topic:
        return Topic(topic("link", *self.records), "link", "")


_LINKS = "mentions that may be a row of a master"
LINKS = topic("group", _LINKS)

Question = CandidateQuestion | TypePairQuestion | MergeQuestion | MappingQuestion | ConflictQuestion | LinkQuestion


class Item(msgspec.Struct, frozen=True, gc=False):
    """A question in the queue."""

    id: int
    gain: float
    """What an answer is expected to be worth. The queue is ordered by it."""
    question: Question


def merges_among(items: Iterable[Item]) -> list[tuple[Item, MergeQuestion]]:
    return [(item, item.question) for item in items if isinstance(item.question, MergeQuestion)]
