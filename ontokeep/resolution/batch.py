"""Makes the units of a partition, and pairs them."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import cached_property
from itertools import chain, combinations, pairwise

import numpy as np

from ontokeep.model.hashing import key_of
from ontokeep.model.matching import KnownEntity, Mention
from ontokeep.resolution.descriptions import filed_keys
from ontokeep.resolution.keys import declared_key
from ontokeep.resolution.mentions import unpack_mentions
from ontokeep.resolution.name_table import filing_keys, unpack_names
from ontokeep.resolution.names import Kind, Name
from ontokeep.resolution.properties import PropertyReader
from ontokeep.resolution.survey import Common, Partition
from ontokeep.resolution.units import Collapser, Unit
from ontokeep.resolution.user_lists import UserLists

_ALL_PAIRS = 24
"""Among more namesakes than this, each meets only the first few and its neighbours."""


class Units:
    """The units of the batch, then those of the stored entities that they may join."""

    def __init__(self, partition: Partition, common: Common, known: Mapping[int, KnownEntity] = {}) -> None:
        self.all: list[Unit] = []
        self.known = known
        self.in_one_document: set[tuple[int, int]] = set()
        """Pairs of units of which one may be the other's short form in a document that has both."""
        self._partition = partition
        mentions = unpack_mentions(partition.mentions["mention"])
        self.fresh = mentions[: partition.fresh]
        """The mentions of the batch."""
        self._collapse(mentions, PropertyReader(common.taxonomy), UserLists(common.settings), common.split)

    def keys_of(self, unit: Unit) -> set[int]:
        """The keys to file a unit under."""
        found, ends = self._keys
        keys = set(found[ends[unit.number] : ends[unit.number + 1]])
        if unit.spelt != (unit.name.core,):
            keys.update(map(key_of, unit.spelt))
        if unit.keys or unit.void_keys:
            keys.update(map(declared_key, unit.keys + unit.void_keys))
        if unit.about:
            keys.update(filed_keys(unit.about))
        return keys

    @cached_property
    def _keys(self) -> tuple[list[int], list[int]]:
        """Those of all the names, and where each name's start."""
        keys, owners = filing_keys(self._partition.names)
        return keys[np.argsort(owners, kind="stable")].tolist(), [0, *np.cumsum(np.bincount(owners)).tolist()]

    def pairs(self) -> set[tuple[int, int]]:
        """The pairs of units to compare, the lower first."""
        blocks: dict[Hashable, list[int]] = defaultdict(list)
        for at, unit in enumerate(self.all):
            if unit.keys or unit.aliases:
                for key in chain(unit.keys, unit.aliases):
                    blocks[key].append(at)
        pairs = self.in_one_document | self.alike_pairs()
        for block in chain(self._namesakes(), blocks.values()):
            pairs.update(self._within(block))
        return pairs

    def alike_pairs(self) -> set[tuple[int, int]]:
        """Those that have two names which are alike."""
        alike = self._partition.alike.tolist()
        bearers: dict[int, list[int]] = {number: [] for pair in alike for number in pair}
        for at, unit in enumerate(self.all):
            if unit.number in bearers:
                bearers[unit.number].append(at)
        pairs: set[tuple[int, int]] = set()
        for one, other in alike:
            ones, others = bearers[one], bearers[other]
            most = _ALL_PAIRS if len(ones) * len(others) <= 4 * _ALL_PAIRS else 8
            pairs.update((min(a, b), max(a, b)) for a in ones[:most] for b in others[:most])
        return pairs

    def _collapse(
        self, mentions: list[Mention], reader: PropertyReader, lists: UserLists, split: Collection[int]
    ) -> None:
        partition, table = self._partition, unpack_names(self._partition.names["name"])
        fresh, numbers, local = partition.fresh, partition.name_of.tolist(), partition.in_documents.tolist()
        names = [table[number] for number in numbers]
        # Where a person has split namesakes, the exact spelling tells which is meant.
        contested = {name.core for m, name in zip(mentions, names, strict=True) if m.apart or m.entity in split}
        if lists:
            contested.update(name.core for m, name in zip(mentions, names, strict=True) if m.name in lists)
        collapser = Collapser(reader, lists, contested)
        anchored = {short for short, _ in local if _is_surname(names[short])}
        in_full = {m.entity for m, name in zip(mentions[fresh:], names[fresh:], strict=True) if len(name.words) > 1}
        anchored.update(
            at for at in range(fresh, len(names)) if mentions[at].entity in in_full and _is_surname(names[at])
        )
        unit_of = [
            collapser.add(mention, name, number, at >= fresh, at in anchored)
            for at, (mention, name, number) in enumerate(zip(mentions, names, numbers, strict=True))
        ]
        self.all = collapser.finish()
        joined = ((unit_of[short], unit_of[long]) for short, long in local)
        self.in_one_document = {(min(pair), max(pair)) for pair in joined}

    def _namesakes(self) -> Iterator[list[int]]:
        """Units with one core, and units with one key whose cores differ since their kinds do."""
        first: dict[str, int] = {}
        blocks: dict[str, list[int]] = {}
        for at, unit in enumerate(self.all):
            for key in unit.spelt if unit.name.core in unit.spelt else (unit.name.core, *unit.spelt):
                if first.setdefault(key, at) != at:
                    blocks.setdefault(key, [first[key]]).append(at)
        return iter(blocks.values())

    def _within(self, block: list[int]) -> Iterator[tuple[int, int]]:
        if len(block) <= _ALL_PAIRS:
            yield from combinations(block, 2)
            return
        units = self.all
        leaders = sorted(block, key=lambda at: (not units[at].stored, -len(units[at].mentions)))[:4]
        pairs = [(leader, at) for leader in leaders for at in block if at != leader]
        by_values = sorted(block, key=lambda at: (units[at].first.types, units[at].values, units[at].name.address))
        by_spelling = sorted(block, key=lambda at: (units[at].first.types, units[at].first.name))
        for row in (by_values, by_spelling):
            pairs += [*pairwise(row), *zip(row, row[2:], strict=False)]
        yield from ((min(pair), max(pair)) for pair in pairs)


def _is_surname(name: Name) -> bool:
    return name.kind is Kind.PERSON and len(name.words) == 1
