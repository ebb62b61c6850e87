"""The rows of the versioned tables, as values. Claims and facts are in the model, because the timeline needs them."""

from typing import Any

import msgspec

from ontokeep.model.decisions import Decision, Question
from ontokeep.model.hashing import key_of
from ontokeep.model.holds import Hold
from ontokeep.model.profiles import Spelling
from ontokeep.model.records import Edge, Node, Record
from ontokeep.model.taxonomy import Types

SLOT_SPAN = 1 << 31
"""A source's nodes have the slots from its base up to this many; its other records, as many again after them."""


class RecordRow(msgspec.Struct, gc=False):
    """A record as it arrived."""

    id: int
    batch: int
    """The run that brought it."""
    slot: int
    """Where to find it by source and id. Slots can collide, so a caller checks the body."""
    id_key: int | None
    """Where to find a node by its id alone."""
    body: Record


class MentionRow(msgspec.Struct, gc=False):
    """An admitted node record, and the entity that it belongs to."""

    record: int
    entity: int
    types: Types


class EntityRow(msgspec.Struct, gc=False):
    id: int
    types: Types
    name: str
    spellings: list[Spelling]


class RedirectRow(msgspec.Struct, gc=False):
    """A merged id, and the live entity that it now means."""

    id: int
    entity: int


class WaitingRow(msgspec.Struct, gc=False):
    """One hold on a record. The hold's keys are repeated as columns, so that they can be looked up."""

    record: int
    position: int
    part: str
    candidate: int
    wake: int
    hold: Hold


class DecisionRow(msgspec.Struct, gc=False):
    id: int
    mention: int
    """For a merge, one of the two records that it links; else 0."""
    standing: int
    """1 for the decisions that every run must know, which are all but the rules' merges; else 0."""
    decision: Decision


class ItemRow(msgspec.Struct, gc=False):
    """An open review item."""

    id: int
    topic: int
    """Its candidate or its pair of types; for a plain merge, its group."""
    one: int
    """For a merge, a mention of each entity, so that the item follows them through other merges."""
    other: int
    """Where `one` is 0, its group."""
    gain: float
    question: Question


class SnapshotRow(msgspec.Struct, gc=False):
    """A record's place in a data set that is replaced whole."""

    record: int
    snapshot: int
    """The key of the data set's name."""
    misses: int
    """How many times running it has been absent."""


class PickupRow(msgspec.Struct, gc=False):
    """The content that a watched file had when it was last ingested, each by its key. A rollback leaves it."""

    file: int
    content: int


class TombstoneRow(msgspec.Struct, gc=False):
    """All that is left of an erasure: numbers."""

    id: int
    """Its run."""
    erased: list[int]
    """The entities of which nothing is left."""
    touched: list[int]
    """The entities that lost something. A rollback past the erasure derives them again."""
    loosened: list[int]
    """The edges that lost an end, which it judges again."""
    last_ids: dict[str, int]
    """The highest id of each table before it, so that none is given out twice."""


class OntologyRow(msgspec.Struct, gc=False):
    id: int
    """The version."""
    body: dict[str, Any]


def source_base(source: str) -> int:
    """The first slot of a source. A slot starts with its source's hash, so one index finds both."""
    return key_of(source) >> 32 << 32


def node_slot(source: str, node_id: str) -> int:
    return source_base(source) + key_of(node_id) % SLOT_SPAN


def slot_of(record: Record) -> int:
    if isinstance(record, Node):
        return node_slot(record.source, record.id)
    text = f"{record.tail}\x1f{record.type}\x1f{record.head}" if isinstance(record, Edge) else record.text
    return source_base(record.source) + SLOT_SPAN + key_of(text) % SLOT_SPAN


def id_key(node_id: str, is_name: bool) -> int:
    """Ids that are names are filed apart, because only those mean the same in another source."""
    return key_of(node_id) >> 1 << 1 | is_name
