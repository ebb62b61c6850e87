"""How many things bear each word, in the batch and the store together."""

import numpy as np

from ontokeep.model.matching import EntityIndex
from ontokeep.partitions.arrays import Index, distinct, picked, starts
from ontokeep.partitions.columns import Ints, as_ints, ints
from ontokeep.resolution.keys import COMMON, word_key
from ontokeep.resolution.name_table import NameTable

_KEYS_A_QUERY = 50_000


class WordCounts:
    """It holds the words that recur, by their keys."""

    def __init__(self, keys: Ints, counts: Ints) -> None:
        self._counts: dict[int, int] = dict(zip(keys[counts > 1].tolist(), counts[counts > 1].tolist(), strict=True))

    def get(self, word: str, default: int, /) -> int:
        return self._counts.get(word_key(word), default)


def word_counts(table: NameTable, fresh: int, index: EntityIndex | None) -> WordCounts:
    """A thing is a distinct core. The first `fresh` names are the batch's, and `index` has the other things."""
    words, owners = table.postings("counted")
    cores = as_ints(table.column("core_key"))[owners]
    keys, counts = _counted(words, cores)
    if index:
        in_batch, fresh_counts = _counted(words[owners < fresh], cores[owners < fresh])
        total = picked(fresh_counts, Index(in_batch).places(keys))
        for start in range(0, len(keys), _KEYS_A_QUERY):
            blocks = index.blocks(asked := keys[start : start + _KEYS_A_QUERY].tolist(), COMMON)
            total[start : start + len(asked)] += ints(len(blocks.get(key, ())) for key in asked)
        counts = np.maximum(counts, total)
    return WordCounts(keys, counts)


def _counted(words: Ints, cores: Ints) -> tuple[Ints, Ints]:
    """The distinct words in order, and how many distinct cores hold each."""
    both = words * 31 + cores
    order = np.argsort(both)
    ordered = np.sort(words[order[starts(both[order])]])
    return distinct(ordered), np.diff(np.flatnonzero(starts(ordered)), append=len(ordered))
