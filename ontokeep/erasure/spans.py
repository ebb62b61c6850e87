"""Rewrites rows over transaction time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from ontokeep.model.stored import Value, Version


def at(versions: Iterable[Version[Value]], run: int) -> list[Value]:
    return [v.value for v in versions if v.added <= run and (v.ended is None or run < v.ended)]


def rederived(
    version: Version[Value], grounds: Sequence[Version[Any]], derive: Callable[[int], Value | None]
) -> Iterator[Version[Value]]:
    """The version, cut wherever what it rests on changes. `derive` gives the row after a run, or None for no row."""
    changes = {run for ground in grounds for run in (ground.added, ground.ended) if run}
    inside = sorted(run for run in changes if version.added < run < (version.ended or run + 1))
    open_version: Version[Value] | None = None
    for start, end in pairwise([version.added, *inside, version.ended]):
        assert start is not None
        row = derive(start)
        if open_version and row == open_version.value:
            open_version = open_version._replace(ended=end)
            continue
        if open_version:
            yield open_version
        open_version = None if row is None else Version(row, start, end)
    if open_version:
        yield open_version
