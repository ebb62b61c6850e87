"""Cuts many values into runs of a bounded size."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Like `itertools.batched`, which Python 3.11 lacks."""
    rest = iter(items)
    while some := list(islice(rest, size)):
        yield some
