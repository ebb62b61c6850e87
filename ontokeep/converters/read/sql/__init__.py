"""SQL DDL: a table is a type, and a foreign key or a join table a relation."""

import re

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.datatypes import FOREIGN_DATATYPE
from ontokeep.converters.draft import Draft, Fields
from ontokeep.converters.read.sql.catalog import Catalog, ForeignKey, Table
from ontokeep.converters.read.sql.ddl import apply
from ontokeep.converters.read.sql.statements import statements
from ontokeep.converters.source import Source

_ID_SUFFIX = re.compile(r"[_ ](?i:id|fk)$|(?<=[a-z0-9])(Id|ID)$")


def read(source: Source) -> Conversion:
    draft = Draft(source)
    catalog = Catalog(draft)
    for file in (source, *source.companions):
        for statement in statements(file):
            apply(statement, catalog)
    tables = catalog.finished_tables()
    referenced = {catalog.name_of(key.target) for table in tables for key in table.foreign_keys}
    for table in tables:
        sides = _join_sides(table)
        if sides:
            start, end = (catalog.name_of(side.target) for side in sides)
            _add_columns(
                draft,
                draft.add_relation(table.name, (start, end), single_valued=False, description=table.comment),
                table,
            )
        # A relation cannot be the end of another, so a join table that takes part in one is a type as well.
        if not sides or table.name in referenced or len(table.foreign_keys) > 2:
            _add_table(draft, catalog, table)
    return draft.finish("sql")


def _join_sides(table: Table) -> list[ForeignKey]:
    """The two foreign keys that make up a table's primary key, in the key's order."""
    key = table.primary_key
    sides = [each for each in table.foreign_keys if set(each.columns) < set(key)]
    if len(sides) != 2 or {*sides[0].columns, *sides[1].columns} != set(key):
        return []
    return sorted(sides, key=lambda side: sorted(map(key.index, side.columns)))


def _add_table(draft: Draft, catalog: Catalog, table: Table) -> None:
    owner = draft.add_type(table.name, description=table.comment, parents=map(catalog.name_of, table.parents))
    _add_columns(draft, owner, table)
    taken = set()
    for key in table.foreign_keys:
        target = catalog.name_of(key.target)
        names = [table.spelling(column) for column in key.columns]
        name = _ID_SUFFIX.sub("", names[0]) if len(names) == 1 and key.columns != ["id"] else target
        name = "_".join(names) if name in taken or not name else name
        taken.add(name)
        columns = [table.columns[column] for column in key.columns if column in table.columns]
        comment = columns[0].comment if len(columns) == 1 else None
        draft.add_relation(name, (table.name, target), single_valued=True, description=comment)
        if columns and all(column.required for column in columns):
            draft.add_cardinality(name, table.name, 1)


def _add_columns(draft: Draft, owner: Fields, table: Table) -> None:
    links = {column for key in table.foreign_keys if not key.is_partial for column in key.columns}
    for key, column in table.columns.items():
        if key in links:
            continue
        if column.datatype is None:
            draft.lose(f"{table.name}.{column.name}", FOREIGN_DATATYPE)
        draft.add_property(
            owner,
            column.name,
            datatype=column.datatype,
            many=column.many,
            required=column.required or key in table.primary_key,
            values=column.values,
            description=column.comment,
        )
        for _, limit, value in column.limits:
            draft.add_property(owner, column.name, **{limit: value})
    for unique in filter(None, [table.primary_key, *table.uniques]):
        names = [table.spelling(column) for column in unique]
        if links.isdisjoint(unique) and table.columns.keys() >= set(unique):
            draft.add_key(owner, names)
        elif not (_join_sides(table) and set(unique) == set(table.primary_key)):
            draft.lose(f"{table.name}({', '.join(names)})", "a key over a relation has no place in the COM")
