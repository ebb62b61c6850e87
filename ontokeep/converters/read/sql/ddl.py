"""Applies one statement to the catalog, so that a folder of migrations ends as its database would."""

from itertools import pairwise

from ontokeep.converters.draft import INDEX
from ontokeep.converters.read.sql.catalog import Catalog, Column, Table
from ontokeep.converters.read.sql.columns import DEFAULT_VALUE, add_column, add_entry, column_list
from ontokeep.converters.read.sql.statements import Cursor, Statement, Word

_OTHER_ACTIONS = (
    "DROP",
    "ALTER",
    "MODIFY",
    "CHANGE",
    "RENAME",
    "AUTO_INCREMENT",
    "ALGORITHM",
    "LOCK",
    "ENGINE",
    "OWNER",
)


def apply(statement: Statement, catalog: Catalog) -> None:
    words = Cursor(statement.words)
    if statement.other:
        kind, name = statement.other
        catalog.draft.lose(name, INDEX if kind == "index" else f"a {kind} has no place in the COM")
    elif words.take("CREATE"):
        _create(words, statement, catalog)
    elif words.take("ALTER TABLE"):
        _alter(words, statement, catalog)
    elif words.take("ALTER TYPE"):
        domain = catalog.domains.get(words.name()[1].casefold())
        if domain and words.take("ADD VALUE IF NOT EXISTS", "ADD VALUE"):
            domain.values.append(words.next().text)  # the columns of this type share the list
    elif words.take("DROP TABLE IF EXISTS", "DROP TABLE"):
        for part in words.parts():
            catalog.drop(part.name())
    elif words.take("COMMENT ON"):
        is_column = words.next().keyword == "COLUMN"
        path = words.path()
        if words.take("IS") and words.peek().is_string and (is_column or statement.words[2].keyword == "TABLE"):
            _comment(catalog, path[:-1] if is_column else path, path[-1] if is_column else None, words.next().text)
    else:
        _extended_property(statement.words, catalog)


def _create(words: Cursor, statement: Statement, catalog: Catalog) -> None:
    modifiers = set()
    while words and (kind := words.next().keyword) not in ("TABLE", "INDEX", "DOMAIN", "TYPE"):
        modifiers.add(kind)
    words.take("IF NOT EXISTS")
    if kind == "INDEX":
        if words.seek("ON ONLY", "ON") and (table := catalog.find(words.name())):
            columns = column_list(words)
            if "UNIQUE" in modifiers and table.columns.keys() >= set(columns) and not words.seek("WHERE"):
                table.uniques.append(columns)
            else:
                catalog.draft.lose(f"{table.name}({', '.join(map(table.spelling, columns))})", INDEX)
        return
    schema, name = words.name()
    if kind != "TABLE":
        _create_type(words, name, statement, catalog)
    elif modifiers & {"TEMP", "TEMPORARY"} or name.startswith(("#", "sqlite_")):
        catalog.draft.lose(name, "a temporary or internal table is no type")
    elif not name:
        raise statement.error("CREATE TABLE names no table")
    else:
        _create_table(words, catalog.add(Table(schema, name)), statement, catalog)


def _create_table(words: Cursor, table: Table, statement: Statement, catalog: Catalog) -> None:
    if words.take("PARTITION OF"):
        table.partition_of = words.name()
        return
    if words.peek().keyword == "LIKE":
        add_entry(words, table, catalog, statement.dialect)
    elif words.peek().inside is not None or words.take("USING", "SHARING"):
        for entry in words.listed():
            if entry.peek(1).keyword != "=":  # an option of a virtual table
                add_entry(entry, table, catalog, statement.dialect)
    elif words.seek("AS", "OF"):
        catalog.draft.lose(table.name, "the columns of a table made from a query or a type are not read")
    else:
        raise statement.error(f"CREATE TABLE {table.name} has no columns")
    if words.take("INHERITS"):
        table.parents = [part.name() for part in words.listed()]
    if words.seek("COMMENT =", "COMMENT") and words.peek().is_string:
        table.comment = words.next().text


def _create_type(words: Cursor, name: str, statement: Statement, catalog: Catalog) -> None:
    if words.take("AS ENUM"):
        catalog.domains[name.casefold()] = Column(name, "string", values=[part.next().text for part in words.listed()])
        return
    words.take("AS", "FROM")
    if not words or words.peek().inside is not None or words.take("OBJECT", "TABLE", "VARRAY", "RANGE"):
        catalog.draft.lose(name, "a composite type has no place in the COM")
    else:
        entry = Cursor([Word(name), *words.words[words.at :]])
        catalog.domains[name.casefold()] = add_column(entry, Table("", name), catalog, statement.dialect)


def _alter(words: Cursor, statement: Statement, catalog: Catalog) -> None:
    words.take("IF EXISTS")
    words.take("ONLY")
    name = words.name()
    words.take("WITH CHECK", "WITH NOCHECK")
    if (table := catalog.find(name)) is None:
        if words.peek().keyword == "ADD":
            catalog.draft.lose(f"{name[1]} (line {statement.line})", "ALTER TABLE names a table that is not defined")
        return
    adding = False
    for action in words.parts():
        # SQL Server writes ADD once for a list of entries.
        adding = action.take("ADD") or (adding and action.peek().keyword not in _OTHER_ACTIONS)
        if adding or action.take("MODIFY"):
            if action.take("PARTITION", "SUBPARTITION", "LOB", "OVERFLOW"):
                return  # storage
            action.take("COLUMN")
            action.take("IF NOT EXISTS")
            for entry in action.listed() if action.peek().inside is not None else _added(action):
                add_entry(entry, table, catalog, statement.dialect)
        else:
            _change(action, table, statement, catalog)


def _added(action: Cursor) -> list[Cursor]:
    """Oracle writes several ADDs with no comma between them."""
    rest = action.words[action.at :]
    cuts = [-1, *(at for at, word in enumerate(rest) if word.keyword == "ADD"), len(rest)]
    return [Cursor(rest[start + 1 : end]) for start, end in pairwise(cuts) if end > start + 1]


def _change(action: Cursor, table: Table, statement: Statement, catalog: Catalog) -> None:
    if action.take("ATTACH PARTITION"):
        if partition := catalog.find(action.name()):
            partition.partition_of = (table.schema, table.name)
    elif action.take("DROP CONSTRAINT IF EXISTS", "DROP CONSTRAINT", "DROP FOREIGN KEY", "DROP CHECK"):
        name = action.next().text.casefold()
        table.foreign_keys = [key for key in table.foreign_keys if key.name != name]
        for each in table.columns.values():
            each.limits = tuple(limit for limit in each.limits if limit[0] != name)
    elif action.take("DROP PRIMARY KEY"):
        table.primary_key = []
    elif action.take("DROP COLUMN IF EXISTS", "DROP COLUMN", "DROP"):
        table.drop_column(action.next().text.casefold())
    elif action.take("RENAME TO"):
        catalog.rename(table, action.name()[1])
    elif action.take("RENAME COLUMN", "RENAME"):
        old = action.next().text.casefold()
        if action.take("TO"):
            table.rename_column(old, action.next().text)
    elif action.take("CHANGE COLUMN", "CHANGE"):
        table.rename_column(action.next().text.casefold(), action.peek().text)
        add_column(action, table, catalog, statement.dialect)
    elif action.take("ALTER COLUMN", "ALTER") and (column := table.columns.get(action.next().text.casefold())):
        if action.take("SET NOT NULL", "DROP NOT NULL"):
            column.required = action.peek(-3).keyword == "SET"
        elif action.take("SET DATA TYPE", "TYPE") or action.peek().keyword not in ("SET", "DROP", "ADD"):
            entry = Cursor([Word(column.name), *action.words[action.at :]])
            add_column(entry, table, catalog, statement.dialect).required |= column.required
        elif action.take("SET DEFAULT", "ADD GENERATED"):
            catalog.draft.lose(f"{table.name}.{column.name}", DEFAULT_VALUE)


def _comment(catalog: Catalog, path: list[str], column: str | None, text: str) -> None:
    *_, schema, name = "", "", *path
    if table := catalog.find((schema, name)):
        if column is None:
            table.comment = text
        elif column.casefold() in table.columns:
            table.columns[column.casefold()].comment = text


def _extended_property(words: list[Word], catalog: Catalog) -> None:
    """SQL Server's comment: a name, a value, and then pairs such as `'TABLE', 'Orders'`."""
    arguments = [part.words[-1].text for part in Cursor(words[1:]).parts()]
    levels = dict(zip(map(str.upper, arguments[2::2]), arguments[3::2], strict=False))
    if arguments[:1] == ["MS_Description"] and "TABLE" in levels and levels.keys() <= {"SCHEMA", "TABLE", "COLUMN"}:
        _comment(catalog, [levels.get("SCHEMA", ""), levels["TABLE"]], levels.get("COLUMN"), arguments[1])
