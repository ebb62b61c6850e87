"""Sets the units of a batch beside those of the stored entities that they may join, and pairs them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from itertools import chain, combinations, pairwise

import msgspec

from ontokeep.model.hashing import key_of
from ontokeep.model.matching import EntityIndex, KnownEntity, Mention
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.resolution.candidates import NameTable, counted_words
from ontokeep.resolution.descriptions import filed_keys, is_described, read_description, sought_keys
from ontokeep.resolution.documents import LONGEST_DOCUMENT, short_forms
from ontokeep.resolution.keys import COMMON, declared_key, spelling_key, word_key
from ontokeep.resolution.memory import MemoryIndex
from ontokeep.resolution.names import Kind, Name, kind_of, parse
from ontokeep.resolution.properties import PropertyReader
from ontokeep.resolution.units import Collapser, Unit
from ontokeep.resolution.user_lists import UserLists

_ALL_PAIRS = 24
"""Among more namesakes than this, each meets only the first few and its neighbours."""
_MOST_NAMED = 8
"""A name that a description gives finds nothing in the store if more entities than this bear it."""


class Units:
    """The units of a batch, then those of the stored entities that they may join."""

    def __init__(
        self, mentions: list[Mention], index: EntityIndex, taxonomy: Taxonomy, settings: ResolutionSettings
    ) -> None:
        self.table = NameTable()
        self.all: list[Unit] = []
        self.known: Mapping[int, KnownEntity] = {}
        self.in_one_document: set[tuple[int, int]] = set()
        """Pairs of units of which one may be the other's short form in a document that has both."""
        self._index = index
        self._taxonomy = taxonomy
        self._lists = UserLists(settings)
        self._reader = PropertyReader(taxonomy)
        self._kinds: dict[Types, Kind] = {}
        self._blocks: Mapping[int, list[int]] = {}
        self._asked: set[int] = set()
        self.population = index.size()
        spellings: dict[Types, dict[str, int]] = defaultdict(dict)
        numbers = self._number(mentions, spellings)
        self._fresh_names = len(self.table.names)
        nearby, exemplars = self._load(mentions, set().union(*spellings.values())) if self.population else ([], [])
        self.population += self._fresh_names
        numbers += self._number(nearby + exemplars, spellings)
        del spellings
        self.table.close()
        self._collapse(mentions + nearby + exemplars, numbers, len(mentions), len(mentions) + len(nearby))

    def keys_of(self, unit: Unit) -> set[int]:
        """The keys to file a unit under."""
        keys = set(self.table.keys_of(unit.number))
        if unit.spelt != (unit.name.core,):
            keys.update(map(key_of, unit.spelt))
        if unit.keys or unit.void_keys:
            keys.update(map(declared_key, unit.keys + unit.void_keys))
        if unit.about:
            keys.update(filed_keys(unit.about))
        return keys

    def hand_over(self) -> list[Unit]:
        """The units, for the caller to use up. Only `keys_of` still works."""
        self.table.names.clear()
        return self.all

    def pairs(self) -> list[tuple[int, int]]:
        """The pairs of units to compare. The first of each is of the batch."""
        alike = self.table.pairs(self._fresh_names)
        bearers: dict[int, list[int]] = {number: [] for pair in alike for number in pair}
        blocks: dict[Hashable, list[int]] = defaultdict(list)
        for at, unit in enumerate(self.all):
            if unit.number in bearers:
                bearers[unit.number].append(at)
            if unit.keys or unit.aliases:
                for key in chain(unit.keys, unit.aliases):
                    blocks[key].append(at)
        pairs = set(self.in_one_document)
        for block in chain(self._namesakes(), blocks.values()):
            pairs.update(self._within(block))
        for one, other in alike:
            ones, others = bearers[one], bearers[other]
            most = _ALL_PAIRS if len(ones) * len(others) <= 4 * _ALL_PAIRS else 8
            pairs.update((min(a, b), max(a, b)) for a in ones[:most] for b in others[:most])
        return sorted((a, b) for a, b in pairs if not self.all[a].stored)

    def word_counts(self, units: Iterable[int]) -> Counter[str]:
        """How many things bear each word of these units' names, in the batch and the store together."""
        wanted = {self.all[at].number for at in units}
        counts = self.table.word_counts(wanted)
        if self.known:
            fresh = {name.core: name for name in self.table.names[: self._fresh_names]}
            in_batch = Counter(word for name in fresh.values() for word in set(counted_words(name)))
            keys = {word: word_key(word) for word in counts}
            blocks = {**self._blocks, **self._index.blocks(set(keys.values()) - self._asked, COMMON)}
            for word, key in keys.items():
                counts[word] = max(counts[word], in_batch[word] + len(blocks.get(key, ())))
        return counts

    def _number(self, mentions: list[Mention], spellings: Mapping[Types, dict[str, int]]) -> list[int]:
        numbers = []
        for mention in mentions:
            number = spellings[mention.types].get(mention.name)
            if number is None:
                kind = self._kinds.get(mention.types)
                if kind is None:
                    kind = self._kinds[mention.types] = kind_of(mention.types, self._taxonomy)
                number = spellings[mention.types][mention.name] = self.table.number(parse(mention.name, kind))
            numbers.append(number)
        return numbers

    def _load(self, mentions: list[Mention], spellings: Collection[str]) -> tuple[list[Mention], list[Mention]]:
        """The stored mentions of the batch's documents, and the exemplars of every entity that matters."""
        exact = set(map(spelling_key, spellings))
        if self._lists:
            exact.update(spelling_key(alias) for name in spellings for alias in self._lists.aliases_of(name))
        for mention in mentions:
            if mention.properties:
                keys, _ = self._reader.read(mention.properties, mention.types)
                exact.update(map(declared_key, keys))
        described = {mention.name: mention for mention in reversed(mentions) if is_described(mention)}
        named = {key for mention in described.values() for key in sought_keys(read_description(mention))}
        self._asked = named | exact | self.table.sought()
        self._blocks = self._index.blocks(self._asked, COMMON)
        wanted = self.table.in_store(self._blocks).union(*(self._blocks.get(key, ()) for key in exact))
        wanted.update(e for key in named if len(block := self._blocks.get(key, ())) <= _MOST_NAMED for e in block)
        sources = {mention.source for mention in mentions if not mention.anonymous}
        nearby = sorted(self._index.in_sources(sources, LONGEST_DOCUMENT + 1), key=lambda mention: mention.id)
        self.known = self._index.entities(wanted | {m.entity for m in chain(mentions, nearby) if m.entity})
        seen = {mention.id for mention in nearby}
        exemplars = [
            msgspec.structs.replace(mention, entity=entity)
            for entity in sorted(self.known)
            for mention in self.known[entity].exemplars
            if mention.id not in seen
        ]
        return nearby, exemplars

    def _collapse(self, mentions: list[Mention], numbers: list[int], fresh: int, placed: int) -> None:
        names = [self.table.names[number] for number in numbers]
        local = list(short_forms(mentions[:placed], names[:placed], self._taxonomy))
        # Where a person has split namesakes, the exact spelling tells which is meant.
        split = {entity.id for entity in self.known.values() if entity.apart}
        contested = {name.core for m, name in zip(mentions, names, strict=True) if m.apart or m.entity in split}
        if self._lists:
            contested.update(name.core for m, name in zip(mentions, names, strict=True) if m.name in self._lists)
        collapser = Collapser(self._reader, self._lists, contested)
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


def blocking_keys(mentions: list[Mention], taxonomy: Taxonomy, settings: ResolutionSettings) -> dict[int, set[int]]:
    """The keys to file each mention's entity under, by the mention's id. Nothing is compared."""
    units = Units(mentions, MemoryIndex(taxonomy), taxonomy, settings)
    return {mention.id: keys for unit in units.all for keys in [units.keys_of(unit)] for mention in unit.mentions}


def _is_surname(name: Name) -> bool:
    return name.kind is Kind.PERSON and len(name.words) == 1
