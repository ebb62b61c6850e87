"""Keeps columns in a scratch file, so that a run holds only the part that it works on."""

import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import IO

import numpy as np
import pyarrow as pa

from ontokeep.model.errors import UnavailableError
from ontokeep.partitions.columns import Column, Columns, Ints, as_ints, ints, joined, length, taken

ROWS = 40_000
"""About how many records make a part. No result depends on it."""
_MOST_BYTES_HELD = 8 << 20


class Part:
    """Some rows. Each column is in memory, or is read from a scratch file whenever it is wanted."""

    def __init__(self, size: int, columns: Mapping[str, Column | Callable[[], Column]]) -> None:
        self.size, self._columns = size, columns

    def __getitem__(self, name: str) -> Column:
        return own() if callable(own := self._columns[name]) else own

    def __or__(self, other: "Part") -> "Part":
        """The columns of both."""
        return Part(self.size, {**self._columns, **other._columns})

    def only(self, *names: str) -> "Part":
        return Part(self.size, {name: self._columns[name] for name in names})

    def read(self, *names: str) -> Columns:
        """These columns, or all."""
        return {name: self[name] for name in names or self._columns}


class Spill:
    """A scratch file, made once the parts outgrow memory. It has no name, so no kill leaves records behind."""

    def __init__(self) -> None:
        self._held = 0
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def keep(self, columns: Columns) -> Part:
        self._held += sum(column.nbytes for column in columns.values())
        if self._held <= _MOST_BYTES_HELD:
            return Part(length(columns), columns)
        try:
            return Part(length(columns), {name: self._write(column) for name, column in columns.items()})
        except OSError as error:
            remedy = "Nothing was published. Free some space there, or name another folder in TMPDIR."
            cause = f"a scratch file cannot be written ({error.strerror})"
            raise UnavailableError(cause, file=tempfile.gettempdir(), remedy=remedy) from None

    def _write(self, column: Column) -> Callable[[], Column]:
        rows = pa.RecordBatch.from_arrays([column], ["values"])
        with self._lock:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115  (it lasts as long as its parts)
                weakref.finalize(self, self._file.raw.close)
            start, size = self._file.seek(0, 2), self._file.write(rows.serialize())
            self._file.flush()
        return partial(self._read, start, size, rows.schema)

    def _read(self, start: int, size: int, schema: pa.Schema) -> Column:
        assert self._file
        with self._lock:
            self._file.seek(start)
            data = self._file.read(size)
        return pa.ipc.read_record_batch(pa.py_buffer(data), schema).column(0)


def kept(several: Iterable[Columns]) -> list[Part]:
    return list(map(Spill().keep, several))


def all_ints(parts: Sequence[Part], name: str) -> Ints:
    return np.concatenate([ints(()), *(as_ints(part[name]) for part in parts)])


def with_ranges(parts: Iterable[Part]) -> Iterator[tuple[Part, slice]]:
    """Each part with the places of its rows among those of all the parts."""
    start = 0
    for part in parts:
        yield part, slice(start, start := start + part.size)


def chosen(parts: Sequence[Part], places: Ints, *names: str) -> Iterator[Columns]:
    """The rows at these places, which are in order, a part at a time."""
    for part, rows in with_ranges(parts):
        if len(own := _within(places, rows)):
            yield part.read(*names) if len(own) == part.size else taken(part.read(*names), own)


def dealt(parts: Sequence[Part], members: Sequence[Ints], *names: str) -> Iterator[Columns]:
    """A new part of the rows at each ordered set of places. The sets may overlap. Of several, none is empty.

    Each old part is read once, and its share of each new part waits in a scratch file.
    """
    if len(members) == 1:
        yield joined([*chosen(parts, members[0], *names)] or [taken(parts[0].read(*names), ())])
        return
    spill, shares = Spill(), [list[Part]() for _ in members]
    for part, rows in with_ranges(parts):
        columns = part.read(*names)
        for share, places in zip(shares, members, strict=True):
            if len(own := _within(places, rows)):
                share.append(spill.keep(taken(columns, own)))
    for share in shares:
        yield joined([part.read() for part in share])


def _within(places: Ints, rows: slice) -> Ints:
    """Those of the ordered places that fall in a part, counted from its first row."""
    first, end = np.searchsorted(places, (rows.start, rows.stop))
    return places[first:end] - int(rows.start)


def gathered(parts: Iterable[Part], share: float = 1) -> Iterator[list[Part]]:
    """The parts in runs of up to that share of a full part, since each task has a cost of its own."""
    run, size = list[Part](), 0
    for part in parts:
        if run and size + part.size > ROWS * share:
            yield run
            run, size = [], 0
        run.append(part)
        size += part.size
    if run:
        yield run


def in_full_parts(parts: Iterable[Part]) -> list[Part]:
    """The same rows, with small parts joined."""
    spill, runs = Spill(), gathered(parts, 1 / 4)
    return [run[0] if len(run) == 1 else spill.keep(joined([part.read() for part in run])) for run in runs]
