"""Values as Arrow columns that are ready to load, so that workers can make them without opening the store.

Each field of a value is the column of the same name, and a structured field is a line of JSON.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter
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

_TABLES: dict[type, type[Table[Any]]] = {table.kind: table for table in (Entities, Decisions, Claims, Facts)}


def as_rows(kind: type[Value], values: Sequence[Value]) -> Columns:
    table = _TABLES[kind]
    getters = {column.name: attrgetter(column.name) for column in table.fields()} | dict(table.derived)
    return {name: _column(table.sql.c[name], list(map(get, values))) for name, get in getters.items()}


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
