"""The commands that make a run on the data."""

from typing import TYPE_CHECKING

import click

from ontokeep.cli import text
from ontokeep.cli.common import emit, fail_if, json_option, pairs, reason_option, say, with_store

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.model.runs import Run

format_option = click.option("--format", help="The input's format, if it is not to be detected.")
map_option = click.option(
    "--map", "mapping", metavar="KEY=FIELD", multiple=True, help="The field that holds the type, relation or name."
)
snapshot_option = click.option(
    "--snapshot", metavar="NAME", help="The input replaces the last one given under this name."
)


def report(run: "Run", as_json: bool) -> None:
    """Warnings go to standard error, and a blocked run exits 1."""
    say((f"warning: {warning}" for one in (run, run.skeptic) if one for warning in one.warnings), err=True)
    emit(run.to_json(), as_json, lambda: text.run_summary(run))
    fail_if(run.status == "blocked")


@click.command()
@click.option(
    "--ontology", metavar="FILE", help="Any schema that schema_convert reads.  [default: a small upper ontology]"
)
@click.option("--format", help="The schema's format, if it is not to be detected.")
@json_option
@with_store
def init(keep: "Ontokeep", ontology: str | None, format: str | None, as_json: bool) -> None:
    """Make a store. It never resets one."""
    report(keep.init(ontology, format=format), as_json)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@format_option
@map_option
@snapshot_option
@click.option("--master", is_flag=True, help="Each row is a thing of its own, and its names and values win.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date such as 01/02/2024.")
@click.option("--dry-run", is_flag=True, help="Report what would happen, and change nothing.")
@json_option
@with_store
def ingest(
    keep: "Ontokeep",
    paths: tuple[str, ...],
    format: str | None,
    mapping: tuple[str, ...],
    snapshot: str | None,
    master: bool,
    date_order: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Govern an extractor's output, and publish it if it passes the gate.

    \b
    ontokeep ingest graphrag/output
    ontokeep ingest triples.csv --map relation=predicate --dry-run
    """
    if date_order:
        keep.settings = keep.settings.model_copy(
            update={"input": keep.settings.input.model_copy(update={"date_order": date_order})}
        )
    fields = pairs(mapping, "--map")
    report(
        keep.ingest(*paths, format=format, mapping=fields, snapshot=snapshot, master=master, dry_run=dry_run), as_json
    )


@click.command()
@click.argument("run", type=click.IntRange(1, 2**62))
@click.option("--reason", required=True, metavar="TEXT", help="Why the gate was wrong.")
@json_option
@with_store
def override(keep: "Ontokeep", run: int, reason: str, as_json: bool) -> None:
    """Replay a blocked run on the current state."""
    report(keep.override(run, reason=reason), as_json)


@click.command()
@click.option("--dry-run", is_flag=True, help="Report what would happen, and change nothing.")
@json_option
@with_store
def skeptic(keep: "Ontokeep", dry_run: bool, as_json: bool) -> None:
    """Have the configured model judge the open review items."""
    report(keep.skeptic(dry_run=dry_run), as_json)


@click.command()
@click.option("--source", metavar="NAME", help="A document, a chunk, or a file that named no source.")
@click.option("--record", "records", metavar="ID", multiple=True, help="A single record, such as x12.")
@reason_option
@json_option
@with_store
def retract(keep: "Ontokeep", source: str | None, records: tuple[str, ...], reason: str, as_json: bool) -> None:
    """Withdraw what a source said. It stays in the history."""
    report(keep.retract(source=source, records=records, reason=reason), as_json)


@click.command()
@click.argument("run", type=click.IntRange(1, 2**62))
@reason_option
@json_option
@with_store
def rollback(keep: "Ontokeep", run: int, reason: str, as_json: bool) -> None:
    """Return, as a new run, to the state after RUN. People's decisions stay."""
    report(keep.rollback(run, reason=reason), as_json)


@click.command()
@click.argument("decision", metavar="ID")
@reason_option
@json_option
@with_store
def undo(keep: "Ontokeep", decision: str, reason: str, as_json: bool) -> None:
    """Take back a decision (d12), or the closing of a fact (f12).

    `ontokeep explain NAME` lists the decisions about a thing. An undo is remembered, so later runs do not redo it.
    """
    report(keep.undo(decision, reason=reason), as_json)


@click.command()
@click.argument("entities", metavar="ENTITY...", nargs=-1, required=True)
@reason_option
@json_option
@with_store
def merge(keep: "Ontokeep", entities: tuple[str, ...], reason: str, as_json: bool) -> None:
    """Make entities, each given by id or name, one."""
    report(keep.merge(*entities, reason=reason), as_json)


@click.command()
@click.argument("entity")
@click.argument("mentions", metavar="MENTION...", nargs=-1, required=True)
@reason_option
@json_option
@with_store
def split(keep: "Ontokeep", entity: str, mentions: tuple[str, ...], reason: str, as_json: bool) -> None:
    """Move mentions to an entity of their own, for good.

    A MENTION is a spelling, a source, or a record's id.

    \b
    ontokeep split e7 "Norvik Bank"
    """
    report(keep.split(entity, *mentions, reason=reason), as_json)


@click.command()
@click.argument("entity")
@click.argument("name", metavar="PROPERTY")
@click.argument("value")
@reason_option
@json_option
@with_store
def choose(keep: "Ontokeep", entity: str, name: str, value: str, reason: str, as_json: bool) -> None:
    """Pick which of a property's values is shown."""
    report(keep.choose(entity, name, value, reason=reason), as_json)
