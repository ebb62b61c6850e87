"""What a store holds, as values. Claims, facts, decisions and review items have files of their own."""

from typing import Generic, NamedTuple, TypeVar

import msgspec

from ontokeep.model.decisions import Decision
from ontokeep.model.holds import Hold
from ontokeep.model.profiles import Spelling, display_name, fair_types
from ontokeep.model.records import Record
from ontokeep.model.taxonomy import Taxonomy, Types

Value = TypeVar("Value", bound=msgspec.Struct)
Pair = tuple[int, int]


class Version(NamedTuple, Generic[Value]):
    """A value, with the run that added it and the run that ended it."""

    value: Value
    added: int
    ended: int | None


class StoredRecord(msgspec.Struct, gc=False):
    id: int
    batch: int
    """The run that brought it."""
    body: Record


class Membership(msgspec.Struct, gc=False):
    """An admitted node record, and the entity that it is a mention of."""

    record: int
    entity: int
    types: Types


class Entity(msgspec.Struct, gc=False):
    id: int
    types: Types
    name: str
    spellings: list[Spelling]

    @staticmethod
    def of(taxonomy: Taxonomy, number: int, spellings: list[Spelling]) -> "Entity":
        types = spellings[0].types if len(spellings) == 1 else fair_types(spellings, taxonomy)
        return Entity(number, types, display_name(spellings), spellings)


class Redirect(msgspec.Struct, gc=False):
    """A merged id, and the live entity that it now means."""

    id: int
    entity: int


class Held(msgspec.Struct, gc=False):
    """One hold on a record."""

    record: int
    position: int
    hold: Hold


class StoredDecision(msgspec.Struct, gc=False):
    id: int
    decision: Decision


class SnapshotEntry(msgspec.Struct, gc=False):
    """A record's place in a data set that is replaced whole."""

    record: int
    snapshot: int
    """The key of the data set's name."""
    misses: int
    """How many times running it has been absent."""


class Pickup(msgspec.Struct, gc=False):
    """The content that a watched file had when it was last ingested, each by its key. A rollback leaves it."""

    file: int
    content: int


class Tombstone(msgspec.Struct, gc=False):
    """The numbers that are left of an erasure."""

    id: int
    """Its run."""
    erased: list[int]
    """The entities of which nothing is left."""
    touched: list[int]
    """The entities that lost something. A rollback past the erasure derives them again."""
    loosened: list[int]
    """The edges that lost an end, which a rollback judges again."""
    last_ids: dict[str, int]
    """The highest id of each table before it, so that none is given out twice."""


class Ban(msgspec.Struct, gc=False):
    """A keyed hash of something erased, by which later batches are kept free of it."""

    erasure: int
    """The run that erased it."""
    hash: int
