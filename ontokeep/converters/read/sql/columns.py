"""Reads one entry of a table's definition: a column or a constraint."""

import logging
from dataclasses import replace

from ontokeep.converters.datatypes import datatype_named
from ontokeep.converters.draft import INDEX
from ontokeep.converters.read.sql.catalog import Catalog, Column, ForeignKey, Table
from ontokeep.converters.read.sql.checks import add_check
from ontokeep.converters.read.sql.statements import Cursor

logging.getLogger("sqlglot").addHandler(logging.NullHandler())

DEFAULT_VALUE = "a default or generated value has no place in the COM"
_AFTER_THE_TYPE = frozenset({
    "", ",", "NOT", "NULL", "PRIMARY", "UNIQUE", "REFERENCES", "CONSTRAINT", "CHECK", "DEFAULT", "COLLATE", "AS",
    "GENERATED",
})  # fmt: skip


def add_entry(entry: Cursor, table: Table, catalog: Catalog, dialect: str) -> None:
    is_named = entry.take("CONSTRAINT")
    name = (
        entry.next().text if is_named and entry.peek().keyword not in ("PRIMARY", "FOREIGN", "UNIQUE", "CHECK") else ""
    )
    if entry.take("PRIMARY KEY"):
        table.primary_key = column_list(entry)
    elif entry.take("UNIQUE"):
        table.uniques.append(column_list(entry))
    elif entry.take("FOREIGN KEY"):
        columns = column_list(entry)
        if entry.seek("REFERENCES"):
            _add_reference(entry, table, columns, name)
    elif entry.take("CHECK"):
        add_check(entry.brackets().text, name, table, catalog, dialect)
    elif _is_index(entry):
        catalog.draft.lose(f"{table.name}({', '.join(map(table.spelling, column_list(entry)))})", INDEX)
    elif entry.take("LIKE"):
        if model := catalog.find(entry.name()):
            table.columns |= {key: replace(column) for key, column in model.columns.items()}
    elif is_named or entry.take("PERIOD FOR", "EXCLUDE USING", "SUPPLEMENTAL LOG", "DEFAULT"):
        catalog.draft.lose(f"{table.name} {name}".strip(), "a constraint of this kind has no place in the COM")
    else:
        add_column(entry, table, catalog, dialect)
        return
    if entry.seek("CONSTRAINT", "FOREIGN KEY"):  # SQLite lets constraints follow each other with no comma
        entry.at -= 1 if entry.peek(-1).keyword == "CONSTRAINT" else 2
        add_entry(entry, table, catalog, dialect)


def _is_index(entry: Cursor) -> bool:
    """Tells MySQL's `KEY name (columns)` from a column that is called key or index."""
    if entry.peek().keyword not in ("KEY", "INDEX", "FULLTEXT", "SPATIAL"):
        return False
    second = entry.peek(1)
    columns = second.inside or entry.peek(2).inside or entry.peek(3).inside
    is_length = bool(columns and (columns[0].text.isdigit() or columns[0].keyword == "MAX"))
    return (
        bool(columns)
        and not is_length
        and (
            second.keyword in ("KEY", "INDEX") or not datatype_named(second.keyword) or entry.peek(2).inside is not None
        )
    )


def column_list(entry: Cursor) -> list[str]:
    return [part.next().text.casefold() for part in entry.listed()]


def _add_reference(entry: Cursor, table: Table, columns: list[str], name: str) -> None:
    schema, target = entry.name()
    table.add_foreign_key(ForeignKey(columns, (schema, target), name.casefold()))


def add_column(entry: Cursor, table: Table, catalog: Catalog, dialect: str) -> Column:
    name = entry.next().text
    key, place = name.casefold(), f"{table.name}.{name}"
    column = table.columns[key] = _typed(entry, name, catalog, place, table.columns.get(key))
    constraint = ""
    while entry:
        if entry.take("NOT NULL"):
            column.required = True
        elif entry.take("CONSTRAINT"):
            constraint = entry.next().text
        elif entry.take("PRIMARY KEY"):
            table.primary_key = [key]
        elif entry.take("UNIQUE"):
            table.uniques.append([key])
        elif entry.take("REFERENCES"):
            _add_reference(entry, table, [key], constraint)
        elif entry.take("CHECK"):
            add_check(entry.brackets().text, constraint, table, catalog, dialect)
        elif entry.take("COMMENT"):
            column.comment = entry.next().text
        elif entry.take("DEFAULT NULL", "SET DEFAULT"):
            continue
        elif entry.take("DEFAULT", "AS", "AUTO_INCREMENT", "AUTOINCREMENT", "IDENTITY"):
            catalog.draft.lose(place, DEFAULT_VALUE)
        else:
            entry.next()
    return column


def _typed(entry: Cursor, name: str, catalog: Catalog, place: str, before: Column | None) -> Column:
    if entry.peek().keyword in _AFTER_THE_TYPE and (entry.peek().keyword or not entry.peek().text):
        return before or Column(name)  # SQLite needs no type, nor does Oracle's MODIFY
    entry.take("UNSIGNED", "NATIONAL", "NATIVE", "VARYING")
    kind = entry.name()[1].casefold()
    column = replace(catalog.domains.get(kind) or Column(name, datatype_named(kind)), name=name)
    column.comment = before.comment if before else None
    column.limits += tuple(limit for limit in before.limits if limit[0]) if before else ()
    entry.take("VARYING", "PRECISION")
    if entry.peek().inside is not None:
        arguments = [part.next().text for part in entry.listed()]
        if kind in ("enum", "set"):
            column.values, column.many = list(arguments), kind == "set"
        elif kind in ("number", "numeric", "decimal") and arguments[1:] in ([], ["0"]):
            column.datatype = "integer"
        elif kind == "tinyint" and arguments == ["1"]:
            column.datatype = "boolean"
        elif column.datatype == "string" and arguments and arguments[0].isdigit():
            column.limits += (("", "max_length", int(arguments[0])),)
        elif column.datatype == "float" and arguments and arguments[0].isdigit():
            catalog.draft.lose(place, "a precision has no place in the COM")
    entry.take("WITH TIME ZONE", "WITHOUT TIME ZONE")
    if entry and (entry.peek().keyword in ("[", "ARRAY") or not entry.peek().text):  # `[]` may read as an empty name
        column.many = True
    return column
