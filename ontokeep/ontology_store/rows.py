"""Values as columns that are ready to load. A structured field is a line of JSON.

Workers make Arrow columns, which can be sent and kept in a scratch file. The run's own values go as lists, which
SQLite's driver needs in the end: the way through Arrow takes four times as long.
"""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa

from ontokeep.model.stored import Value
from ontokeep.ontology_store.table import Table
from ontokeep.ontology_store.tables.decisions import Decisions
from ontokeep.ontology_store.tables.entities import Entities
from ontokeep.ontology_store.tables.statements import Claims, Facts
from ontokeep.partitions.columns import Column, Columns, as_values, from_lines, lines, numbers, texts, with_nulls

_as_lines = msgspec.json.Encoder().encode_lines
_TABLES: dict[type, type[Table[Any]]] = {table.kind: table for table in (Entities, Decisions, Claims, Facts)}


def as_lists(table: Table[Value], values: Sequence[Value]) -> dict[str, list[Any]]:
    return {
        column.name: _as_lines(own).decode().split("\n")[:-1] if column.info.get("json") else own
        for column, own in table.by_column(values)
    }


def as_rows(kind: type[Value], values: Sequence[Value]) -> Columns:
    return {column.name: _column(column, own) for column, own in _TABLES[kind].by_column(values)}


def from_rows(kind: type[Value], rows: Columns) -> list[Value]:
    def values(field: msgspec.structs.FieldInfo, column: sa.Column[Any]) -> list[Any]:
        if column.info.get("json"):
            return from_lines(rows[field.name], msgspec.json.Decoder(field.type))
        own = as_values(rows[field.name])
        return list(map(bool, own)) if isinstance(column.type, sa.Boolean) else own

    return list(map(kind, *map(values, msgspec.structs.fields(kind), _TABLES[kind].fields())))


def _column(column: sa.Column[Any], values: list[Any]) -> Column:
    if column.info.get("json"):
        return lines(values)
    make: Callable[[list[Any]], Column] = texts if isinstance(column.type, sa.Text) else numbers
    blank = "" if make is texts else 0
    if not column.nullable:
        return make(values)
    present = np.array([value is not None for value in values], bool)
    return with_nulls(make([blank if value is None else value for value in values]), present)
