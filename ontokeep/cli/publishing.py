"""The commands that project the graph: to files and to Neo4j."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontokeep.cli.common import emit, fail_if, json_option, say, with_store
from ontokeep.cli.reading import known_at_option
from ontokeep.cli.text import plural
from ontokeep.model.errors import InputError

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.model.cleaning import LikeReport
    from ontokeep.targets.neo4j import PublishReport

_MOST_LINES = 50
_BY_SUFFIX = {
    ".graphml": "graphml",
    **dict.fromkeys((".ttl", ".nt", ".nq", ".n3", ".trig", ".rdf", ".jsonld"), "rdf"),
}
_EXPORTS = """\b
Examples:
  ontokeep export -o graph.ttl
  ontokeep export --to neo4j-csv -o import/
  ontokeep export --like ragtest/output -o cleaned/
"""


@click.command(epilog=_EXPORTS)
@click.option(
    "--to",
    "target",
    type=click.Choice(["jsonl", "rdf", "graphml", "neo4j-csv"]),
    help="The format.  [default: by the suffix of -o, else jsonl]",
)
@click.option("--like", metavar="INPUT", help="Write in the layout of this output of GraphRAG or LightRAG.")
@click.option("-o", "--output", metavar="PATH", help="The file, or for neo4j-csv and --like the folder.")
@click.option("--at", metavar="WHEN", help="The moment at which facts count as current.")
@click.option("--quarantined", is_flag=True, help="Add what waits, marked as such. jsonl and --like always have it.")
@known_at_option
@click.option("--json", "as_json", is_flag=True, help="With --like, print its report as JSON.")
@with_store
def export(
    keep: "Ontokeep",
    target: str | None,
    like: str | None,
    output: str | None,
    at: str | None,
    quarantined: bool,
    known_at: str | None,
    as_json: bool,
) -> None:
    """Write the graph and the quarantine as JSON Lines, or the graph in another format."""
    output = None if output == "-" else output
    if output and not (target or like):
        target = _BY_SUFFIX.get(Path(output).suffix.lower())
    if at and like:
        raise InputError("--like takes no --at")
    if like:
        if target or not output:
            raise InputError("--like takes a folder with -o, and no --to")
        report = keep.export_like(like, output, known_at=known_at)
        emit(report.to_json(), as_json, lambda: _like_lines(report))
    else:
        files = keep.export_to(
            target or "jsonl", output or sys.stdout.buffer, at=at, known_at=known_at, quarantined=quarantined
        )
        if target == "neo4j-csv":
            say([f"In {output}, run: neo4j-admin database import full @{files[0].name} -- DATABASE"], err=True)
    sys.stdout.buffer.flush()


def _like_lines(report: "LikeReport") -> Iterator[str]:
    entities, relationships = (
        plural(report.entities, "entity", "entities"),
        plural(report.relationships, "relationship"),
    )
    yield f"Wrote {entities} and {relationships} for {report.tool}:"
    yield from (f"  {file}" for file in report.files)
    yield from (f"Left out {plural(count, 'edge')}: {cause}." for cause, count in report.left_out.items())
    yield "Out of date:"
    yield from (f"  {name}: {why}" for name, why in report.stale.items())


@click.command()
@click.argument("uri", required=False)
@click.option("--rebuild", is_flag=True, help="Compare everything with the store, and repair what differs.")
@click.option("--beside-foreign", is_flag=True, help="Publish even where other writers' nodes bear our labels.")
@json_option
@with_store
def publish(keep: "Ontokeep", uri: str | None, rebuild: bool, beside_foreign: bool, as_json: bool) -> None:
    """Send the last run to Neo4j, as a delta.

    URI defaults to the setting neo4j.uri. The login is read from NEO4J_USERNAME and NEO4J_PASSWORD.
    """
    report = keep.publish(uri, rebuild=rebuild, beside_foreign=beside_foreign)
    emit(report.to_json(), as_json, lambda: [published_line(report)])


def published_line(report: "PublishReport") -> str:
    if not report.transactions:
        return f"{report.target} already holds run {report.run}."
    how = {"first": "published whole", "delta": f"a delta from run {report.previous_run}", "rebuild": "rebuilt"}
    return (
        f"{report.target} holds run {report.run} ({how[report.mode]}{', resumed' if report.resumed else ''}): "
        f"{plural(report.nodes_written, 'node')} written and {report.nodes_removed:,} removed, "
        f"{plural(report.relationships_written, 'relationship')} written and {report.relationships_removed:,} removed."
    )


@click.command()
@click.argument("uri", required=False)
@json_option
@with_store
def verify(keep: "Ontokeep", uri: str | None, as_json: bool) -> None:
    """Compare Neo4j with the store, and exit 1 if they differ. It changes nothing."""
    drift = keep.verify(uri)

    def lines() -> Iterator[str]:
        yield from drift[:_MOST_LINES]
        more = " --json lists them all." if len(drift) > _MOST_LINES else ""
        repair = f"{plural(len(drift), 'difference')}.{more} `ontokeep publish --rebuild` repairs what Ontokeep owns."
        yield repair if drift else "Neo4j agrees with the store."

    emit({"status": "fail" if drift else "pass", "drift": drift}, as_json, lines)
    fail_if(bool(drift))


COMMANDS: list[click.Command] = [export, publish, verify]
