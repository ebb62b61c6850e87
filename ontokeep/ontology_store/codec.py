"""Turns rows into column values and back, a column at a time."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec

from ontokeep.ontology_store.schema import TABLES

Row = TypeVar("Row", bound=msgspec.Struct)

_encode = msgspec.json.Encoder().encode


@cache
def _decoders(kind: type[msgspec.Struct]) -> list[Callable[[str], Any] | None]:
    columns = TABLES[kind].c
    return [
        msgspec.json.Decoder(field.type).decode if columns[field.name].info.get("json") else None
        for field in msgspec.structs.fields(kind)
    ]


def to_columns(rows: Sequence[msgspec.Struct]) -> list[Sequence[Any]]:
    columns = zip(*map(msgspec.structs.astuple, rows), strict=True)
    return [
        column if decoder is None else list(map(bytes.decode, map(_encode, column)))
        for column, decoder in zip(columns, _decoders(type(rows[0])), strict=True)
    ]


def from_tuples(kind: type[Row], tuples: Sequence[Sequence[Any]]) -> list[Row]:
    """Columns past the row's own fields are ignored."""
    if not tuples:
        return []
    columns = zip(zip(*tuples, strict=True), _decoders(kind), strict=False)
    return list(map(kind, *(column if decoder is None else map(decoder, column) for column, decoder in columns)))
