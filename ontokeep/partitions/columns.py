"""Makes Arrow columns of Python's and NumPy's values, and reads them back.

They are built from buffers, because `pyarrow.array` imports pandas, which takes longer than a small run.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeVar

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray
from xxhash import xxh3_64_intdigest

Value = TypeVar("Value")
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Column = Any
"""An Arrow array."""
Columns = dict[str, Column]
"""Columns of one length, by name."""

_as_lines = msgspec.json.Encoder().encode_lines


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def keys_of(values: Iterable[str]) -> Ints:
    """`key_of` for many texts at once."""
    hashes = np.fromiter(map(xxh3_64_intdigest, map(str.encode, values)), np.uint64)
    return (hashes ^ np.uint64(1 << 63)).view(np.int64)


def numbers(values: ArrayLike) -> Column:
    own = np.ascontiguousarray(values, np.int64)
    return pa.Array.from_buffers(pa.int64(), len(own), [None, pa.py_buffer(own)])


def texts(values: Iterable[str]) -> Column:
    encoded = list(map(str.encode, values))
    return _texts(b"".join(encoded), _offsets(ints(map(len, encoded))))


def lines(values: Sequence[object]) -> Column:
    """Each value as a line of JSON."""
    data = _as_lines(values)
    return _texts(data, np.concatenate(([0], np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)))


def lists(values: Sequence[Sequence[int]]) -> Column:
    return as_lists(ints(map(len, values)), numbers(ints(chain.from_iterable(values))))


def as_lists(sizes: Ints, items: Column) -> Column:
    return pa.LargeListArray.from_arrays(numbers(_offsets(sizes)), items)


def with_nulls(column: Column, present: Mask) -> Column:
    """The column must not be a slice."""
    bits = pa.py_buffer(np.packbits(present, bitorder="little"))
    return pa.Array.from_buffers(column.type, len(column), [bits, *column.buffers()[1:]])


def as_ints(column: Column) -> Ints:
    own = column.cast(pa.int64())
    return np.frombuffer(own.buffers()[1], np.int64, len(own), own.offset * 8) if len(own) else ints(())


def as_values(column: Column) -> list[Any]:
    is_plain = column.type == pa.int64() and not column.null_count
    values: list[Any] = as_ints(column).tolist() if is_plain else column.to_pylist()
    return values


def from_lines(column: Column, decoder: msgspec.json.Decoder[Value]) -> list[Value]:
    if not len(column):
        return []
    _, offsets, data = column.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[column.offset, column.offset + len(column)]]
    return decoder.decode_lines(memoryview(data)[start:end])


def without_newlines(column: Column) -> Column:
    return pc.utf8_rtrim(column, "\n")


def postings(column: Column) -> tuple[Ints, Ints]:
    """Each item of a column of lists, and the row that holds it."""
    return as_ints(column.flatten()), np.repeat(np.arange(len(column)), np.diff(as_ints(column.offsets)))


def coded(chunks: Sequence[Column]) -> tuple[Ints, Column]:
    """A number for each text of the chunks, and the distinct texts by their numbers, in the order of first use."""
    found = pa.chunked_array(chunks, pa.large_string()).dictionary_encode().chunks
    return (
        (np.concatenate([as_ints(c.indices) for c in found]), found[0].dictionary) if found else (ints(()), texts(()))
    )


def taken(columns: Columns, rows: ArrayLike) -> Columns:
    places = numbers(rows)
    return {name: column.take(places) for name, column in columns.items()}


def sorted_by(columns: Columns, *names: str) -> Columns:
    """Equal rows keep their order."""
    keys = pa.RecordBatch.from_arrays([columns[name] for name in names], names)
    return taken(columns, as_ints(pc.sort_indices(keys, [(name, "ascending") for name in names])))


def joined(several: Sequence[Columns]) -> Columns:
    return several[0] if len(several) == 1 else {n: pa.concat_arrays([one[n] for one in several]) for n in several[0]}


def length(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def _offsets(sizes: Ints) -> Ints:
    return np.concatenate(([0], np.cumsum(sizes)))


def _texts(data: bytes, offsets: Ints) -> Column:
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])
