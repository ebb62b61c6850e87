"""Finds what the store holds that a batch's mentions may join."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np

from ontokeep.model.matching import EntityIndex, KnownEntity, Mention
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.taxonomy import Types
from ontokeep.partitions.columns import Ints, as_values
from ontokeep.partitions.parts import chosen
from ontokeep.resolution.candidates import in_store
from ontokeep.resolution.descriptions import is_described, read_description, sought_keys
from ontokeep.resolution.documents import LONGEST_DOCUMENT
from ontokeep.resolution.keys import COMMON, spelling_key
from ontokeep.resolution.mentions import Mentions, unpack_mentions
from ontokeep.resolution.name_table import NameTable
from ontokeep.resolution.user_lists import UserLists

_MOST_NAMED = 8
"""A name that a description gives finds nothing in the store if more entities than this bear it."""


class Known(NamedTuple):
    entities: Mapping[int, KnownEntity]
    nearby: list[Mention]
    """The stored mentions of the batch's documents."""
    exemplars: list[Mention]


def load_known(mentions: Mentions, table: NameTable, index: EntityIndex, settings: ResolutionSettings) -> Known:
    rows = chosen(mentions.parts, np.flatnonzero(mentions.ints("central")), "mention")
    central = [mention for own in rows for mention in unpack_mentions(own["mention"])]
    wanted = {*_by_name(table, index), *_by_what_else_they_give(central, mentions.keys()[0], index, settings)}
    found: dict[tuple[int, Types], Mention] = {}
    for part in mentions.parts:
        sources = {mention.source for mention in unpack_mentions(part["mention"]) if not mention.anonymous}
        found.update(((one.id, one.types), one) for one in index.in_sources(sources, LONGEST_DOCUMENT + 1))
    entities = index.entities(wanted | {m.entity for m in chain(central, found.values()) if m.entity})
    seen = {number for number, _ in found}
    exemplars = [
        msgspec.structs.replace(mention, entity=entity)
        for entity in sorted(entities)
        for mention in entities[entity].exemplars
        if mention.id not in seen
    ]
    return Known(entities, sorted(found.values(), key=lambda mention: mention.id), exemplars)


def _by_name(table: NameTable, index: EntityIndex) -> Iterator[int]:
    for part in table.spellings:
        spelt, sought, sounds, words = map(as_values, part.read("spelt", "sought", "sound", "words").values())
        blocks = index.blocks({*spelt, *sounds}.union(*sought, *words), COMMON)
        yield from (entity for key in spelt for entity in blocks.get(key, ()))
        for own in zip(sought, sounds, words, strict=True):
            yield from in_store(blocks, *own)


def _by_what_else_they_give(
    mentions: list[Mention], declared: Ints, index: EntityIndex, settings: ResolutionSettings
) -> Iterator[int]:
    """By listed aliases, by declared keys, and by the names in descriptions."""
    lists = UserLists(settings)
    exact = {spelling_key(alias) for one in (mentions if lists else ()) for alias in lists.aliases_of(one.name)}
    exact.update(declared.tolist())
    described = {mention.name: mention for mention in reversed(mentions) if is_described(mention)}
    named = {key for mention in described.values() for key in sought_keys(read_description(mention))}
    for key, block in index.blocks(named | exact, COMMON).items() if named or exact else ():
        if key in exact or len(block) <= _MOST_NAMED:
            yield from block
