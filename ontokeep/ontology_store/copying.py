"""Copies a store, whole, to a place that has none."""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any

import sqlalchemy as sa

from ontokeep.model.errors import InputError
from ontokeep.ontology_store import migrations, schema
from ontokeep.ontology_store.backends import Backend, Section
from ontokeep.ontology_store.table import CHUNK


def copy_store(source: Backend, target: Backend) -> dict[str, int]:
    """The copy is one snapshot, so runs may go on meanwhile. Returns the rows of each table."""
    migrations.upgrade(target, create=True)
    with target.transaction("graph", write=True) as graph:
        if graph.scalar(sa.select(sa.func.count()).select_from(schema.run)):
            raise InputError("there is a store here already, and it was left as it is", file=target.name)
        counts = _copy(schema.graph, "graph", source, target, graph)
        # The graph commits last, so a copy that is cut off leaves no store, and can be made again.
        with target.transaction("journal", write=True) as journal:
            for table in schema.journal.sorted_tables:
                journal.execute(table.delete())
            counts |= _copy(schema.journal, "journal", source, target, journal)
            journal.commit()
        graph.commit()
    return counts


def _copy(
    tables: sa.MetaData, section: Section, source: Backend, target: Backend, into: sa.Connection
) -> dict[str, int]:
    counts = dict.fromkeys(tables.tables, 0)
    with closing(_chunks(tables, section, source)) as chunks:
        for table, rows in chunks:
            target.load(into, table, dict(zip(table.c.keys(), zip(*rows, strict=True), strict=True)))
            counts[table.name] += len(rows)
    return counts


def _chunks(tables: sa.MetaData, section: Section, source: Backend) -> Generator[tuple[sa.Table, list[Sequence[Any]]]]:
    """A generator, so that the target's errors do not pass through the source's transaction and take its name."""
    with source.transaction(section, write=False) as snapshot:
        for table in tables.sorted_tables:
            query = sa.select(table).order_by(*table.primary_key).execution_options(yield_per=CHUNK)
            with snapshot.execute(query) as result:
                for chunk in result.partitions():
                    yield table, [tuple(row) for row in chunk]
