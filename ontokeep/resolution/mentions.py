"""Mentions in parts, with the columns by which they are grouped before any of them is read."""

from collections.abc import Container, Iterable, Sequence
from functools import cache, cached_property
from operator import attrgetter

import msgspec
import pyarrow as pa

from ontokeep.model.matching import Mention
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.partitions import parts as parting
from ontokeep.partitions.columns import (
    Column,
    Columns,
    Ints,
    as_lists,
    coded,
    from_lines,
    ints,
    keys_of,
    lines,
    lists,
    numbers,
    postings,
    texts,
)
from ontokeep.partitions.parts import Part, all_ints, kept
from ontokeep.resolution.descriptions import is_described
from ontokeep.resolution.keys import declared_key
from ontokeep.resolution.names import kind_of
from ontokeep.resolution.properties import PropertyReader
from ontokeep.resolution.user_lists import UserLists

_NUMBERS = "id", "tie", "entity", "anonymous", "master"
_MENTIONS, _TYPES = msgspec.json.Decoder(Mention), msgspec.json.Decoder(Types)


def pack_mentions(
    mentions: Sequence[Mention], taxonomy: Taxonomy, settings: ResolutionSettings, central: Container[int] = ()
) -> Columns:
    """A mention is `central` if weighing it takes the store, the embedding model or all the descriptions of the batch.

    The run's own process resolves those, with all that they may join. The caller may name more of them by id.
    """
    kind, listed = cache(lambda types: str(int(kind_of(types, taxonomy)))), UserLists(settings) or ()

    def is_central(one: Mention) -> bool:
        return bool(one.chunks or one.entity or one.apart) or is_described(one)

    def keys(one: Mention) -> list[int]:
        found = reader.read(one.properties, one.types)[0] if one.properties and reader.keys_of(one.types) else ()
        return list(map(declared_key, found))

    reader, valued = PropertyReader(taxonomy), ints(map(bool, map(attrgetter("properties"), mentions)))
    return {
        "keys": lists(list(map(keys, mentions))) if valued.any() else as_lists(valued, numbers(())),
        "valued": numbers(valued),
        "mention": lines(mentions),
        "spelling": texts([kind(one.types) + one.name for one in mentions]),
        "types": lines([one.types for one in mentions]),
        "source": numbers(keys_of(map(attrgetter("source"), mentions))),
        "central": numbers([is_central(one) or one.id in central or one.name in listed for one in mentions]),
        **{name: numbers(ints(map(attrgetter(name), mentions))) for name in _NUMBERS},
    }


def unpack_mentions(column: Column) -> list[Mention]:
    return from_lines(column, _MENTIONS)


class Mentions:
    def __init__(self, parts: Iterable[Part]) -> None:
        self.parts = tuple(parts)
        self.size = sum(part.size for part in self.parts)

    @staticmethod
    def of(mentions: Sequence[Mention], taxonomy: Taxonomy, settings: ResolutionSettings) -> "Mentions":
        runs = (mentions[start : start + parting.ROWS] for start in range(0, len(mentions) or 1, parting.ROWS))
        return Mentions(kept(pack_mentions(run, taxonomy, settings) for run in runs))

    def ints(self, name: str) -> Ints:
        return all_ints(self.parts, name)

    def keys(self) -> tuple[Ints, Ints]:
        """The values of declared keys, and the place of the mention that has each."""
        return postings(pa.concat_arrays([part["keys"] for part in self.parts]))

    @cached_property
    def types(self) -> tuple[Ints, list[Types]]:
        """A number for the types of each mention, and the types that the numbers stand for."""
        codes, found = coded([part["types"] for part in self.parts])
        return codes, from_lines(found, _TYPES)
