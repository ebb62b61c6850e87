"""The distinct names of a run, numbered, with their keys. Workers read the spellings."""

from collections.abc import Iterator, Sequence
from itertools import chain

import msgspec
import numpy as np
import pyarrow as pa

from ontokeep.model.entity_names import name_key
from ontokeep.model.hashing import key_of
from ontokeep.model.workers import Workers
from ontokeep.partitions import parts as parting
from ontokeep.partitions.arrays import Index, in_order
from ontokeep.partitions.columns import (
    Column,
    Columns,
    Ints,
    as_ints,
    as_lists,
    as_values,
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
from ontokeep.partitions.parts import Part, dealt, kept
from ontokeep.resolution import keys
from ontokeep.resolution.mentions import Mentions
from ontokeep.resolution.names import Kind, Name, parse

_NAMES = msgspec.json.Decoder(Name)
_KINDS = {str(int(kind)): kind for kind in Kind}


def read_spellings(_: None, spellings: Column) -> Columns:
    """Each spelling starts with the number of its kind."""
    given = as_values(spellings)
    written = [spelling[1:] for spelling in given]
    names = [parse(text, _KINDS[spelling[0]]) for text, spelling in zip(written, given, strict=True)]
    shared = list(map(keys.shared_keys, names))
    return {
        "name": lines(names),
        "core": texts([name.core for name in names]),
        "core_key": numbers([own[0] for own in shared]),
        "length": numbers([len(name.words) for name in names]),
        "filed": lists([own + keys.acronym_keys(name) for own, name in zip(shared, names, strict=True)]),
        "sought": lists([own + keys.probes(name) for own, name in zip(shared, names, strict=True)]),
        "sound": numbers(ints(map(keys.sound_key, names))),
        "words": _word_keys(list(map(keys.filed_words, names))),
        "counted": _word_keys(list(map(_counted_words, names))),
        "spelt": numbers(keys_of(map(name_key, written))),
        "without_article": numbers([key_of(name_key(t[4:])) if t[:4].lower() == "the " else 0 for t in written]),
    }


def filing_keys(names: Columns) -> tuple[Ints, Ints]:
    """The keys that the names are filed under, and the place of the name that has each."""
    sounds = as_ints(names["sound"]), np.arange(len(names["sound"]))
    found, owners = map(np.concatenate, zip(postings(names["filed"]), sounds, postings(names["words"]), strict=True))
    return found, owners


def unpack_names(column: Column) -> list[Name]:
    return from_lines(column, _NAMES)


def _word_keys(words: list[Sequence[str]]) -> Column:
    keys_of_all = keys_of(map(keys.WORD.__add__, chain.from_iterable(words)))
    return as_lists(ints(map(len, words)), numbers(keys_of_all))


def _counted_words(name: Name) -> Sequence[str]:
    return (*name.words, *map(keys.code_stem, name.codes)) if name.codes else name.words


class NameTable:
    """Names are numbered in the order of their first mentions, so adding mentions changes no number."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self.spellings: list[Part] = []
        """What `read_spellings` gave."""
        self.of_mention = self.of_spelling = self.first_spelling = ints(())
        """The name of each mention and of each spelling, and the place of each name's first spelling."""

    def __len__(self) -> int:
        return len(self.first_spelling)

    def add(self, mentions: Mentions) -> None:
        codes, spellings = coded([part["spelling"] for part in mentions.parts])
        before = sum(part.size for part in self.spellings)
        self.spellings += kept(self._workers.map(read_spellings, None, _pieces(spellings)))
        self.of_spelling = coded([part["name"] for part in self.spellings])[0]
        self.of_mention = np.concatenate((self.of_mention, self.of_spelling[before + codes]))
        self.first_spelling = Index(self.of_spelling).places(np.arange(self.of_spelling.max(initial=-1) + 1))

    def bearers(self) -> tuple[Ints, Ints, Ints]:
        """The places of the mentions, name after name; where each name's start among these; and how many it has."""
        sizes = np.bincount(self.of_mention)
        return in_order(self.of_mention), np.cumsum(sizes) - sizes, sizes

    def column(self, name: str) -> Column:
        return next(dealt(self.spellings, [self.first_spelling], name))[name]

    def postings(self, name: str) -> tuple[Ints, Ints]:
        """The keys in a column of lists, and the number of the name that has each."""
        return postings(self.column(name))


def _pieces(spellings: Column) -> Iterator[Column]:
    step = max(parting.ROWS // 2, 1)
    return (pa.concat_arrays([spellings[start : start + step]]) for start in range(0, len(spellings) or 1, step))
