"""Brings a store to today's format. Revisions are numbered files, and a revision's number is its format."""

import logging
from pathlib import Path

import sqlalchemy as sa

from ontokeep.model.errors import InputError
from ontokeep.ontology_store.backends import Backend, Section
from ontokeep.ontology_store.schema import FORMAT, graph, journal


def format_of(connection: sa.Connection, part: Section) -> int:
    """0 for an empty database."""
    if not sa.inspect(connection).has_table(f"{part}_format"):
        return 0
    return int(connection.scalar(sa.text(f"SELECT version_num FROM {part}_format")) or 0)


def upgrade(backend: Backend, create: bool) -> bool:
    """Migrate the store if it is older, or make it if asked to. Returns whether there is a store."""
    with backend.transaction("graph", write=False) as connection:
        found = format_of(connection, "graph")
    if found > FORMAT:
        cause = f"the store has format {found}, and this release reads up to format {FORMAT}"
        raise InputError(cause, file=backend.name, remedy="Upgrade ontokeep.")
    if found == 0 and not create:
        return False
    if found < FORMAT:
        # The graph commits last, so a migration that is cut off starts again.
        with backend.transaction("graph", write=True) as connection:
            _check_if_new(backend, connection, "graph")
            upgrade_journal(backend)
            _migrate(connection, "graph")
    return True


def upgrade_journal(backend: Backend) -> None:
    with backend.transaction("journal", write=True) as connection:
        _check_if_new(backend, connection, "journal")
        _migrate(connection, "journal")


def _check_if_new(backend: Backend, connection: sa.Connection, part: Section) -> None:
    if format_of(connection, part) == 0:
        backend.check_new(connection, (graph if part == "graph" else journal).tables)


def _migrate(connection: sa.Connection, part: Section) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "part": part})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    logging.getLogger(__name__).info("bringing the %s to format %d", part, FORMAT)
    command.upgrade(config, "head")
    connection.commit()
