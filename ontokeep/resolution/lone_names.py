"""Most names meet no other. Such a name, always spelt and typed alike, is an entity with nothing to compare."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ontokeep.partitions import parts as parting
from ontokeep.partitions.arrays import spans, starts
from ontokeep.partitions.columns import Columns, Ints, Mask, as_ints
from ontokeep.partitions.parts import dealt
from ontokeep.resolution.name_table import filing_keys
from ontokeep.resolution.survey import Survey


class LoneNames(NamedTuple):
    names: Columns
    firsts: Columns
    """The first mention of each."""
    sizes: Ints
    mentions: Ints
    """The ids of all, name after name."""

    def keys(self) -> tuple[Ints, Ints]:
        """What `Units.keys_of` gives: the distinct keys of each, and the place of the name that has each key."""
        keys, owners = filing_keys(self.names)
        keys = np.concatenate((keys, as_ints(self.names["spelt"])))
        owners = np.concatenate((owners, np.arange(len(self.sizes))))
        order = np.lexsort((keys, owners))
        order = order[starts(keys[order]) | starts(owners[order])]
        return keys[order], owners[order]


def are_lone(survey: Survey, groups: Ints) -> Mask:
    """For each name. `groups` has the group of each."""
    table, mentions, (types, _) = survey.table, survey.mentions, survey.mentions.types
    lone = (np.bincount(groups)[groups] == 1) & (np.bincount(table.of_spelling) == 1)
    some_types = np.zeros(len(table), np.int64)
    some_types[table.of_mention] = types
    differs = (types != some_types[table.of_mention]) | (mentions.ints("tie") != 0) | (mentions.ints("master") != 0)
    differs |= (mentions.ints("valued") != 0) & (np.bincount(table.of_mention) > 1)[table.of_mention]
    differs[mentions.keys()[1]] = True
    lone[table.of_mention[differs]] = False
    return np.asarray(lone)


def lone_names(survey: Survey, names: Ints) -> Iterator[LoneNames]:
    """In parts."""
    if not len(names):
        return
    order, firsts, sizes = survey.table.bearers()
    members, ids = np.split(names, range(parting.ROWS, len(names), parting.ROWS)), survey.mentions.ints("id")[order]
    spellings = [survey.table.first_spelling[own] for own in members]
    rows = dealt(survey.table.spellings, spellings, "filed", "sound", "words", "spelt")
    mentions = dealt(survey.mentions.parts, [order[firsts[own]] for own in members], "mention")
    for own, named, first in zip(members, rows, mentions, strict=True):
        yield LoneNames(named, first, sizes[own], ids[spans(firsts[own], sizes[own])])
