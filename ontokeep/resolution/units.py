"""Collapses the mentions that nothing could tell apart into units."""

from collections import defaultdict
from collections.abc import Collection, Hashable

import msgspec

from ontokeep.model.entity_names import name_key
from ontokeep.model.matching import Mention
from ontokeep.model.taxonomy import Types
from ontokeep.resolution import rows
from ontokeep.resolution.descriptions import Description, is_described, read_description
from ontokeep.resolution.names import Name
from ontokeep.resolution.properties import PropertyReader, Values
from ontokeep.resolution.user_lists import UserLists

_MOST_DEFINITIONS = 8
"""Of one name's definitions in a batch, only the first so many are compared with each other."""


class Unit(msgspec.Struct, gc=False):
    """Mentions with one name, one set of types, the same properties and the same definition."""

    name: Name
    number: int
    """Of the name, in the table."""
    mentions: list[Mention]
    stored: bool
    anchored: bool
    """A bare surname that its document or its entity gives in full."""
    keys: Values
    values: Values
    apart: tuple[int, ...]
    aliases: tuple[int, ...]
    spelt: tuple[str, ...]
    """The `name_key`s of its spellings."""
    about: Description | None = None
    """Of its first mention, if that is described, or comes without a context from an extractor that describes."""
    row: str = ""
    """Its id or code, if it is a row of a table."""
    void_keys: Values = ()
    """Values of keys that identify nothing. It is still filed under them, so that later runs see who shares them."""

    def has_name_of(self, other: "Unit") -> bool:
        """Whether a spelling of each is the same but for case, accents and punctuation."""
        return any(key in other.spelt for key in self.spelt)

    def is_another_row_than(self, other: "Unit") -> bool:
        """Whether one table lists both, as two things."""
        if self.row == other.row or not (self.row and other.row) or self.first.source != other.first.source:
            return False
        if any(key in other.keys for key in self.keys):
            return False
        return (self.first.master and other.first.master) or rows.values_differ(self.values, other.values)

    @property
    def first(self) -> Mention:
        return self.mentions[0]


class Collapser:
    """Makes the units. Where a name's core is `contested`, each spelling is a unit of its own."""

    def __init__(self, reader: PropertyReader, lists: UserLists, contested: Collection[str]) -> None:
        self._reader = reader
        self._lists = lists
        self._contested = contested
        self._units: list[Unit] = []
        self._places: dict[Types, dict[Hashable, int]] = defaultdict(dict)
        self._definitions: dict[Hashable, set[str]] = defaultdict(set)

    def add(self, mention: Mention, name: Name, number: int, stored: bool, anchored: bool) -> int:
        """Returns the place of the mention's unit."""
        keys, values = self._reader.read(mention.properties, mention.types) if mention.properties else ((), ())
        contested, about = name.core in self._contested, None
        identity: Hashable = number
        if mention.chunks or is_described(mention):
            seen = self._definitions[number, mention.types, mention.entity]
            about = read_description(mention) if len(seen) < _MOST_DEFINITIONS else None
            seen.add(definition := about.definition if about else "")
            identity = identity, definition, about and about.life
        if mention.properties or mention.tie or mention.entity or mention.master or anchored or contested:
            identity = (
                identity, keys, values, mention.tie, mention.entity, mention.apart, stored,
                anchored and mention.source, contested and mention.name, mention.master and mention.id,
            )  # fmt: skip
        at = self._places[mention.types].setdefault(identity, len(self._units))
        if at < len(self._units):
            self._units[at].mentions.append(mention)
        else:
            apart, aliases = self._lists.of(mention.name) if contested else ((), ())
            apart = mention.apart + apart
            self._units.append(Unit(name, number, [mention], stored, anchored, keys, values, apart, aliases, (), about))
        return at

    def finish(self) -> list[Unit]:
        """Adds what shows only among all of a unit's mentions."""
        self._places.clear()
        for unit in self._units:
            names, core = {mention.name: None for mention in unit.mentions}, unit.name.core
            spelt = dict.fromkeys(map(name_key, names))
            if unit.about:  # under two types, a name is read in two ways, and only one of them drops the article
                spelt |= {name_key(name[4:]): None for name in names if name[:4].lower() == "the "}
            unit.spelt = (core,) if len(spelt) == 1 and core in spelt else tuple(spelt)  # one string less
        return self._units
