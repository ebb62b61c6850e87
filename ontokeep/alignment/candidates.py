"""Finds the few pairs that are worth scoring, so that the cost does not grow with the square of the size."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from ontokeep.alignment.terms import Term

Pair = tuple[Term, Term]

_NEAREST = 5
_ROWS_AT_ONCE = 512


def sharing(left: Sequence[Term], right: Sequence[Term], keys: Callable[[Term], Iterable[str]]) -> list[Pair]:
    """The pairs that have a key in common."""
    index: dict[str, list[Term]] = defaultdict(list)
    for term in right:
        for key in keys(term):
            index[key].append(term)
    return list(
        dict.fromkeys((one, other) for one in left for key in sorted(keys(one)) for other in index.get(key, ()))
    )


def nearest(left: Sequence[Term], right: Sequence[Term], ours: Any, theirs: Any) -> Iterator[Pair]:
    """Each term with its nearest on the other side, by the dot product of their rows, dense or sparse."""
    yield from ((left[row], right[column]) for row, column in _top(ours, theirs))
    yield from ((left[column], right[row]) for row, column in _top(theirs, ours))


def _top(rows: Any, columns: Any) -> Iterator[tuple[int, int]]:
    count = min(_NEAREST, columns.shape[0])
    for start in range(0, rows.shape[0] if count else 0, _ROWS_AT_ONCE):
        block = rows[start : start + _ROWS_AT_ONCE] @ columns.T
        block = block.toarray() if sparse.issparse(block) else block
        for row, best in enumerate(np.argpartition(-block, count - 1, axis=1)[:, :count]):
            yield from ((start + row, int(column)) for column in sorted(best) if block[row, column] > 0.2)


def as_dicts(rows: Any) -> list[dict[int, float]]:
    cuts = pairwise(rows.indptr)
    return [dict(zip(rows.indices[a:b].tolist(), rows.data[a:b].tolist(), strict=True)) for a, b in cuts]


def word_rows(texts: Sequence[Iterable[str]]) -> Any:
    """A sparse unit row of TF-IDF weights for each bag of words."""
    bags = [sorted(set(words)) for words in texts]
    counts = Counter(word for bag in bags for word in bag)
    columns = {word: at for at, word in enumerate(counts)}
    weights = [np.log(1 + len(bags) / np.array([counts[word] for word in bag], float)) for bag in bags]
    values = np.concatenate([np.zeros(0), *(row / (np.linalg.norm(row) or 1) for row in weights)])
    starts = np.cumsum([0, *map(len, bags)])
    places = [columns[word] for bag in bags for word in bag]
    return sparse.csr_matrix((values, places, starts), shape=(len(bags), len(columns) or 1))
