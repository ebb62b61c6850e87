"""The tables that a script leaves behind. Columns are keyed in folded case, since SQL ignores it."""

from dataclasses import dataclass, field, replace

from ontokeep.converters.draft import Draft
from ontokeep.model.ontology import Scalar

Name = tuple[str, str]
"""A schema, which may be empty, and a name in it."""


@dataclass
class Column:
    name: str
    datatype: str | None = "any"
    many: bool = False
    required: bool = False
    values: list[Scalar] = field(default_factory=list)
    limits: tuple[tuple[str, str, Scalar], ...] = ()
    """Each as the name of its CHECK, if it comes from one, the limit and its value."""
    comment: str | None = None


@dataclass
class ForeignKey:
    columns: list[str]
    target: Name
    name: str = field(default="", compare=False)
    is_partial: bool = field(default=False, compare=False)
    """It is declared on partitions and does not bind the whole table, so its columns stay properties."""


@dataclass
class Table:
    schema: str
    name: str
    columns: dict[str, Column] = field(default_factory=dict)
    primary_key: list[str] = field(default_factory=list)
    uniques: list[list[str]] = field(default_factory=list)
    foreign_keys: list[ForeignKey] = field(default_factory=list)
    parents: list[Name] = field(default_factory=list)
    partition_of: Name | None = None
    comment: str | None = None

    def spelling(self, column: str) -> str:
        return self.columns[column].name if column in self.columns else column

    def add_foreign_key(self, key: ForeignKey) -> None:
        if key not in self.foreign_keys:
            self.foreign_keys.append(key)

    def drop_column(self, column: str) -> None:
        self.columns.pop(column, None)
        self.foreign_keys = [key for key in self.foreign_keys if column not in key.columns]
        self.uniques = [unique for unique in self.uniques if column not in unique]
        self.primary_key = [] if column in self.primary_key else self.primary_key

    def rename_column(self, old: str, new: str) -> None:
        if old in self.columns:
            self.columns[old].name = new
            self.columns = {column.name.casefold(): column for column in self.columns.values()}
            for columns in (self.primary_key, *self.uniques, *(key.columns for key in self.foreign_keys)):
                columns[:] = [new.casefold() if column == old else column for column in columns]


class Catalog:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.domains: dict[str, Column] = {}
        """User-defined types, each as a column that has it."""
        self._tables: dict[str, list[Table]] = {}
        self._renamed: dict[str, Table] = {}

    def find(self, name: Name) -> Table | None:
        schema, local = (part.casefold() for part in name)
        twins = self._tables.get(local, [])
        exact = (table for table in twins if table.schema.casefold() == schema)
        return next(exact, None) or next((table for table in twins if not (schema and table.schema)), None)

    def add(self, table: Table) -> Table:
        twins = self._tables.setdefault(table.name.casefold(), [])
        twins[:] = [*(twin for twin in twins if twin.schema.casefold() != table.schema.casefold()), table]
        return table

    def drop(self, name: Name) -> None:
        if table := self.find(name):
            self._tables[name[1].casefold()].remove(table)

    def rename(self, table: Table, name: str) -> None:
        self.drop((table.schema, table.name))
        self._renamed[table.name.casefold()] = table
        table.name = name
        self.add(table)

    def name_of(self, name: Name) -> str:
        """The type that a reference to a table stands for."""
        table = self.find(name) or self._renamed.get(name[1].casefold())
        if table and table.partition_of:
            table = self.find(table.partition_of) or table
        return table.name if table else name[1]

    def finished_tables(self) -> list[Table]:
        """The tables, with partitions folded into their parents and a schema's name before a name used twice."""
        finished = []
        for twins in self._tables.values():
            for table in twins:
                if table.partition_of and (parent := self.find(table.partition_of)):
                    self.draft.lose(table.name, "a partition is read as part of its table")
                    for key in table.foreign_keys:
                        parent.add_foreign_key(replace(key, is_partial=True))
                    continue
                if table is not twins[0]:
                    table.name = f"{table.schema}_{table.name}"
                finished.append(table)
        return finished
