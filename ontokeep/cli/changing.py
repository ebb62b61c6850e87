"""The commands that make a run on the data."""

from typing import TYPE_CHECKING

import click

from ontokeep.cli import help_texts, text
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
    """Make a store. It never resets one.

    Without --ontology, the store starts with no relations and ten types: Person, Organization, Place, Event, Product,
    CreativeWork, Organism, Substance, Method and Concept. Each also answers to its usual word in other languages, and
    to the aliases Human, PER, Organisation, ORG, Location, GEO, GPE, LOC, WORK_OF_ART or LivingThing.

    `ingest` and `clean` make a store when there is none.
    """
    report(keep.init(ontology, format=format), as_json)


@click.command(epilog=help_texts.INGEST)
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

    A PATH is a file, a folder or the URI of a Neo4j. The formats are native, langchain, neo4j-graphrag, llama-index,
    graphrag, graphml, apoc, neo4j-csv, table, rdf and text.

    The KEY of --map is type, name or id for a node; relation, from or to for an edge; or source, context, valid_from or
    valid_to for both. A record without that FIELD is read as usual. A FIELD that no record has is an error.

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
    """Replay a blocked run on the current state.

    It is a new run, and only the gate's invariants can block it.
    """
    report(keep.override(run, reason=reason), as_json)


@click.command()
@click.option("--dry-run", is_flag=True, help="Report what would happen, and change nothing.")
@json_option
@with_store
def skeptic(keep: "Ontokeep", dry_run: bool, as_json: bool) -> None:
    """Have the configured model judge the open review items.

    It judges the items that have no advice yet: candidates that were seen more than once, and doubtful merges. It sees
    the evidence that a person sees, and answers accept, reject, alias, inverse (an alias that runs the other way) or
    unsure, with a reason. Advice is shown beside its item until the evidence changes. If the model fails or the budget
    ends, the items wait for the next run.

    Where the settings let it act, its verdict is a decision by `model` that `undo` takes back. It still only advises on
    an item that a person has decided meanwhile or reopened, on a merge across conflicting types or of things that
    anyone kept apart, on widening a declared relation, and on all changes under `governance.require_approval`.
    """
    report(keep.skeptic(dry_run=dry_run), as_json)


@click.command()
@click.option("--source", metavar="NAME", help="A document, a chunk, or a file that named no source.")
@click.option("--record", "records", metavar="ID", multiple=True, help="A single record, such as x12.")
@reason_option
@json_option
@with_store
def retract(keep: "Ontokeep", source: str | None, records: tuple[str, ...], reason: str, as_json: bool) -> None:
    """Withdraw what a source said. It stays in the history.

    Facts that it had closed are open again. Promoted types stay, and the source may be ingested again.
    """
    report(keep.retract(source=source, records=records, reason=reason), as_json)


@click.command()
@click.argument("run", type=click.IntRange(1, 2**62))
@reason_option
@json_option
@with_store
def rollback(keep: "Ontokeep", run: int, reason: str, as_json: bool) -> None:
    """Return, as a new run, to the state after RUN. People's decisions stay.

    Types that were promoted since then go too, and the same data may be ingested again.

    A person's decisions pass to an entity's other mentions, and apply again when their records come back. Two names
    that were split stay apart even if they return from other sources. Two that were merged must then be merged again.
    The same holds after `retract`.
    """
    report(keep.rollback(run, reason=reason), as_json)


@click.command()
@click.argument("decision", metavar="ID")
@reason_option
@json_option
@with_store
def undo(keep: "Ontokeep", decision: str, reason: str, as_json: bool) -> None:
    """Take back a decision (d12), or the closing of a fact (f12).

    `ontokeep explain NAME` lists the decisions about a thing. What followed from the decision is taken back too.
    Entities come back with their ids, and facts that are derived again get new ids.

    A rule never repeats a decision that was undone. When a person's decision is undone, its question is open again, and
    only a person can answer it. No later fact closes a fact that was reopened.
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

    The rest keeps the entity's id. When a new mention fits both sides, its exact spelling picks the side.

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
    """Pick which of a property's values is shown.

    All values are kept. Without a choice, the master's is shown, else the latest, else the one with the most sources.
    """
    report(keep.choose(entity, name, value, reason=reason), as_json)
