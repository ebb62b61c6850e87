"""Copies a store, whole, to a place that has none."""

import sqlalchemy as sa

from ontokeep.model.errors import InputError
from ontokeep.ontology_store import migrations, schema
from ontokeep.ontology_store.backends import Backend
from ontokeep.ontology_store.view import CHUNK


def copy_store(source: Backend, target: Backend) -> dict[str, int]:
    """The copy is one snapshot, so runs may go on meanwhile. Returns the rows of each table."""
    migrations.upgrade(target, create=True)
    with target.transaction("graph", write=True) as graph, source.transaction("graph", write=False) as snapshot:
        if graph.scalar(sa.select(sa.func.count()).select_from(schema.run)):
            raise InputError("there is a store here already, and it was left as it is", file=target.name)
        counts = _copy(schema.graph, snapshot, graph, target)
        # The graph commits last, so a copy that is cut off leaves no store, and can be made again.
        with target.transaction("journal", write=True) as journal, source.transaction("journal", write=False) as kept:
            for table in schema.journal.sorted_tables:
                journal.execute(table.delete())
            counts |= _copy(schema.journal, kept, journal, target)
            journal.commit()
        graph.commit()
    return counts


def _copy(tables: sa.MetaData, source: sa.Connection, target: sa.Connection, backend: Backend) -> dict[str, int]:
    counts = dict.fromkeys(tables.tables, 0)
    for table in tables.sorted_tables:
        query = sa.select(table).order_by(*table.primary_key).execution_options(yield_per=CHUNK)
        for chunk in source.execute(query).partitions():
            backend.load(target, table, table.c.keys(), [tuple(row) for row in chunk])
            counts[table.name] += len(chunk)
    return counts
