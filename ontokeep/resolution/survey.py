"""What must be seen of a batch as a whole, before any two mentions are compared. It holds only columns of numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np

from ontokeep.model.matching import EntityIndex, KnownEntity
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.model.workers import Workers
from ontokeep.partitions import parts as parting
from ontokeep.partitions.arrays import Index, distinct, in_parts, members_of, spans, starts
from ontokeep.partitions.columns import Column, Columns, Ints, Mask, ints
from ontokeep.partitions.parts import dealt
from ontokeep.resolution.candidates import name_pairs
from ontokeep.resolution.census import Properties
from ontokeep.resolution.documents import LONGEST_DOCUMENT, short_forms
from ontokeep.resolution.known import Known, load_known
from ontokeep.resolution.mentions import Mentions, unpack_mentions
from ontokeep.resolution.name_table import NameTable, unpack_names
from ontokeep.resolution.weights import Weights, default_weights
from ontokeep.resolution.word_counts import WordCounts, word_counts


@dataclass(frozen=True)
class Common:
    """What all the partitions of a batch are judged by."""

    taxonomy: Taxonomy
    settings: ResolutionSettings
    weights: Weights
    counts: WordCounts
    population: int
    tables: frozenset[int]
    """The keys of the sources of the batch that list too many things to be documents."""
    split: frozenset[int]
    """The known entities that a person has said something is not."""
    properties: Properties | None = None
    """None where one partition has all the mentions, and so can count them itself."""


@dataclass(frozen=True)
class Partition:
    """Mentions with their names. Its numbers are places among its own mentions and names."""

    mentions: Columns
    fresh: int
    """How many are of the batch. The stored ones come after them."""
    names: Columns
    name_of: Ints
    alike: Ints
    """The pairs of names that are worth comparing."""
    in_documents: Ints
    """Pairs of a mention and a longer one in its document that it may stand for."""


class Survey:
    """The mentions of the batch, then the stored ones that they may join."""

    def __init__(
        self,
        mentions: Mentions,
        index: EntityIndex,
        taxonomy: Taxonomy,
        settings: ResolutionSettings,
        workers: Workers,
        weights: Weights | None = None,
    ) -> None:
        self.table = NameTable(workers)
        self.table.add(mentions)
        self.fresh, fresh_names = mentions.size, len(self.table)
        known = load_known(mentions, self.table, index, settings) if index.size() else Known({}, [], [])
        self.known: Mapping[int, KnownEntity] = known.entities
        self.mentions = mentions
        if known.nearby or known.exemplars:
            self.table.add(stored := Mentions.of(known.nearby + known.exemplars, taxonomy, settings))
            self.mentions = Mentions(mentions.parts + stored.parts)
        self.alike = name_pairs(self.table, fresh_names)
        counts = word_counts(self.table, fresh_names, index if self.known else None)
        keys, sources = np.unique(self.mentions.ints("source")[: self.fresh + len(known.nearby)], return_inverse=True)
        tables = frozenset(keys[np.bincount(sources[: self.fresh], minlength=len(keys)) > LONGEST_DOCUMENT].tolist())
        population, split = index.size() + fresh_names, frozenset(one.id for one in self.known.values() if one.apart)
        self.common = Common(taxonomy, settings, weights or default_weights(), counts, population, tables, split)
        self.in_documents = self._short_forms(sources, workers)

    def whole(self) -> Partition:
        return next(self.partitions([np.arange(len(self.table))], [self.alike]))

    def partitions(self, names: list[Ints], alike: list[Ints]) -> Iterator[Partition]:
        """One for each ordered set of names, with all their mentions and the given pairs of them."""
        name_of, (order, firsts, sizes) = self.table.of_mention, self.table.bearers()
        members = [np.sort(order[spans(firsts[own], sizes[own])]) for own in names]
        del order, sizes, firsts
        mentions = dealt(self.mentions.parts, members, "mention", "id")
        spellings = [self.table.first_spelling[own] for own in names]
        rows = dealt(self.table.spellings, spellings, "name", "filed", "sound", "words")
        for own, pairs, places, columns, named in zip(names, alike, members, mentions, rows, strict=True):
            in_documents = Index(places).places(self.in_documents.ravel()).reshape(-1, 2)
            yield Partition(
                columns,
                int(np.searchsorted(places, self.fresh)),
                named,
                np.searchsorted(own, name_of[places]),
                np.searchsorted(own, pairs),
                in_documents[(in_documents >= 0).all(axis=1)],
            )

    def _short_forms(self, sources: Ints, workers: Workers) -> Ints:
        places = np.flatnonzero(self.mentions.ints("anonymous")[: len(sources)] == 0)
        places = places[self._may_hold_a_short_form(sources[places], places)]
        if not len(places):
            return ints(()).reshape(-1, 2)
        to = in_parts(sources[places], parting.ROWS)
        members = [places[own] for own in members_of(to, to.max() + 1)]
        spellings = [self.table.first_spelling[self.table.of_mention[own]] for own in members]
        names = dealt(self.table.spellings, [distinct(own) for own in spellings], "name")
        pieces = (
            (mentions["mention"], named["name"], np.searchsorted(distinct(own), own))
            for mentions, named, own in zip(
                dealt(self.mentions.parts, members, "mention"), names, spellings, strict=True
            )
        )
        found = workers.map(find_short_forms, self.common.taxonomy, pieces)
        return np.concatenate([own[pairs] for own, pairs in zip(members, found, strict=True)])

    def _may_hold_a_short_form(self, sources: Ints, places: Ints) -> Mask:
        """Whether each mention's source is short enough for a document, and has two whose types can be one thing's."""
        (codes, types), sizes = self.mentions.types, np.bincount(sources)
        found, short = np.zeros(len(sizes), bool), sizes[sources] <= LONGEST_DOCUMENT
        both = np.sort(sources[short] * len(types) + codes[places[short]])
        found[both[~starts(both)] // len(types)] = True
        source, code = np.divmod(both[~found[both // len(types)]], len(types))
        at = np.arange(len(source))
        for step in count(1):
            at = at[at + step < len(source)]
            if not len(at := at[source[at] == source[at + step]]):
                break
            pairs, inverse = np.unique(code[at] * len(types) + code[at + step], return_inverse=True)
            fit = [not self.common.taxonomy.conflict(types[p // len(types)], types[p % len(types)]) for p in pairs]
            found[source[at[np.array(fit)[inverse]]]] = True
            at = at[~found[source[at]]]
        return np.asarray(found[sources])


def find_short_forms(taxonomy: Taxonomy, piece: tuple[Column, Column, Ints]) -> Ints:
    mentions, names, name_of = unpack_mentions(piece[0]), unpack_names(piece[1]), piece[2].tolist()
    return np.array([*short_forms(mentions, [names[at] for at in name_of], taxonomy)], np.int64).reshape(-1, 2)
