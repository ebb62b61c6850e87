"""The commands that project the graph: to files and to Neo4j."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontokeep.cli.common import emit, fail_if, json_option, say, with_store
from ontokeep.cli.reading import known_at_option
from ontokeep.model.errors import InputError
from ontokeep.model.phrasing import plural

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
    """Write the graph and the quarantine as JSON Lines, or the graph in another format.

    jsonl has the entities, then the facts, closed ones too, then the quarantine. The same state gives the same lines.
    An entity has `values` only where a property has several. With --at, there are only the facts and values that held
    then.

    rdf is Turtle, unless the suffix is .nt, .nq, .trig, .rdf or .jsonld. An entity has its types and their ancestors,
    rdfs:label, skos:altLabel, ok:source and its values. A fact that holds is a triple, both ways if it is symmetric.
    Every fact is also an rdf:Statement with ok:validFrom, ok:validTo, ok:source, ok:confidence, ok:disputed and its
    properties. What waits is an ok:Quarantined with ok:type and ok:reason. A date such as 1990 is its first day, and a
    nested value an rdf:JSON literal. The prefix data: is urn:ontokeep:data#, ok: is urn:ontokeep:annotation#, and
    elements with no IRI are in urn:ontokeep:ontology#. In RDF/XML, a predicate that does not end in an XML name gains
    _xml, and is declared owl:equivalentProperty of its own IRI.

    graphml has the properties that `publish` writes. A node's labels are in `labels`, as :Company:Organization:Thing,
    and an edge's type is in `label`. Lists are JSON text. In all XML, a control character becomes its Unicode picture.

    neo4j-csv has all that `publish` writes. A column has one type, so rows in which a property has another go to a
    further file. A property whose name holds a brace or a parenthesis is refused.

    --like writes id_map.csv too, with the kind, old_id, new_id and ontokeep_id of each old entity and relationship.

    CSV values are written exactly, a leading = too, so open these files in a spreadsheet only as text.
    """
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

    Each transaction records how far the publish has come, and the next publish finishes one that was cut off. Of two at
    once, one exits 3. A fact that starts or ends in the future changes its type at the first publish after that moment.

    It exits 1 beside other writers' nodes that bear the ontology's labels, unless given --beside-foreign, and over
    another store's graph, unless given --rebuild. A rebuild repairs only the differences, so the graph is never empty
    meanwhile.

    A map, a mixed or nested list, or an integer past 64 bits becomes JSON text. A date becomes a Neo4j date: 1990 is
    its first day, and ok_stated keeps the text. A property with a name that Ontokeep uses gains an underscore, as in
    sources_. Labels and types are sent as parameters, so any text is safe. A symmetric relation is one relationship:
    match it without an arrow.

    The ontology is published as __Type__, __Relation__ and __Property__ nodes, joined by __SUBTYPE_OF__,
    __HAS_PROPERTY__, __STARTS_AT__ and __ENDS_AT__; the last two carry the number of their `pair` of endpoints. With
    `neo4j.quarantined`, waiting nodes are __Quarantined__ and waiting edges __QUARANTINED__, with ok_reason. An edge
    with a missing or ambiguous end is left out.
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
