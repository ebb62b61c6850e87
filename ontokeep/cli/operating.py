"""The commands that keep a store running."""

from typing import TYPE_CHECKING, Any

import click

from ontokeep.cli.changing import format_option, map_option, snapshot_option
from ontokeep.cli.common import emit, json_option, pairs, with_store
from ontokeep.model.phrasing import plural

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep


@click.command()
@click.argument("folder")
@click.option("--cron", required=True, metavar="WHEN", help="When to look for new and changed files.")
@click.option("--timezone", default="UTC", show_default=True, help="The time zone of the schedules.")
@click.option("--name", default="ontokeep", show_default=True, help="The name of the deployments.")
@click.option(
    "--schema", "schemas", metavar="FILE", multiple=True, help="An upstream schema to import on that schedule."
)
@click.option("--health-cron", metavar="WHEN", help="When to run the gate on the whole store.")
@click.option("--clean", is_flag=True, help="Clean FOLDER in place instead. It may be a Neo4j's URI.")
@format_option
@map_option
@snapshot_option
@with_store
def schedule(keep: "Ontokeep", folder: str, mapping: tuple[str, ...], **options: Any) -> None:
    """Serve the Prefect flows, and ingest a folder's new files on a schedule.

    It needs PREFECT_API_URL, and runs until it is stopped.

    Each tick ingests the new and changed files as one run. An output of several files is read whole if one has changed.
    With --snapshot the whole folder is, and a tick on which nothing changed does not count as an absence.

    A file that cannot be read fails the flow, holds up no other file, and is tried again. A file whose run was blocked
    is not tried again until it changes: use `ontokeep override`. With `neo4j.uri` set, a tick with nothing new brings
    Neo4j up to date.

    \b
    ontokeep schedule inbox --cron "0 2 * * *"
    ontokeep schedule rag_storage --clean --cron "0 4 * * *"
    """
    keep.schedule(folder, mapping=pairs(mapping, "--map"), **options)


@click.group()
def store() -> None:
    """Move, back up or compact the store."""


@store.command()
@click.argument("target")
@json_option
@with_store
def copy(keep: "Ontokeep", target: str, as_json: bool) -> None:
    """Copy the store, whole, to a new folder or an empty PostgreSQL database.

    The copy has the whole history and the blocked runs. It is one snapshot, so runs may go on meanwhile. It never
    overwrites a store.

    \b
    ontokeep store copy backups/monday
    ontokeep store copy postgresql://ontokeep@db/graph
    """
    rows = keep.copy(target)
    emit(
        rows,
        as_json,
        lambda: [f"Copied {plural(rows['run'], 'run')}, in {plural(sum(rows.values()), 'row')}."],
    )


@store.command()
@with_store
def compact(keep: "Ontokeep") -> None:
    """Write the store's files anew, without their free space."""
    keep.compact()


COMMANDS: list[click.Command] = [schedule, store]
