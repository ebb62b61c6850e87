"""`ontokeep ontology`: see it, compare it and change it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontokeep.cli import aligning, editing, text
from ontokeep.cli.changing import report
from ontokeep.cli.common import emit, fail_if, json_option, pairs, say, with_store

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.model.ontology import Ontology
    from ontokeep.model.runs import Run

_CHANGES_IN_THE_LOG = 8


@click.group()
def ontology() -> None:
    """See, compare and change the ontology."""


for command in (aligning.align, *editing.COMMANDS):
    ontology.add_command(command)


@ontology.command()
@click.option("--version", type=int, help="An earlier version.")
@click.option("--to", "format", metavar="FORMAT", help="Write it in any format that schema_convert writes.")
@json_option
@with_store
def show(keep: "Ontokeep", version: int | None, format: str | None, as_json: bool) -> None:
    """The types as a tree with their counts, then the relations."""
    from ontokeep.api import write_schema

    found = keep.ontology(version)
    if format:
        written = write_schema(found, format)
        say((f"lost: {loss.place}: {loss.reason}" for loss in written.losses), err=True)
        click.echo(written.text, nl=False)
    else:
        emit(found.to_json(), as_json, lambda: text.tree(found, keep.type_counts() if version is None else {}))


@ontology.command()
@json_option
@with_store
def log(keep: "Ontokeep", as_json: bool) -> None:
    """The versions, newest first, each with its run and its changes."""
    versions = list({run.ontology_version: run for run in reversed(keep.runs()) if run.status == "published"}.values())

    def lines() -> Iterator[str]:
        for run in versions:
            made = f"run {run.run}  {run.at[:19]}Z  {run.kind}  {run.actor}  {run.reason}"
            yield f"v{run.ontology_version}  {made}".rstrip()
            entries = [*map(str, run.decisions)] or [
                f"{change.subject} {change.change}" for change in run.ontology_changes
            ]
            yield from (f"    {entry}" for entry in entries[:_CHANGES_IN_THE_LOG])
            if len(entries) > _CHANGES_IN_THE_LOG:
                yield f"    and more: `ontokeep ontology diff {run.ontology_version - 1} {run.ontology_version}`"

    keys = ("run", "at", "kind", "actor", "reason", "decisions", "ontology_changes")
    emit(
        [{"version": run.ontology_version, **{key: run.to_json()[key] for key in keys}} for run in versions],
        as_json,
        lines,
    )


@ontology.command()
@click.argument("before", metavar="A")
@click.argument("after", metavar="B")
@click.option("--fail-on-breaking", is_flag=True, help="Exit 1 if any change is breaking.")
@json_option
@with_store
def diff(keep: "Ontokeep", before: str, after: str, fail_on_breaking: bool, as_json: bool) -> None:
    """Mark each change from A to B as compatible or breaking.

    Each is a schema file of any format, a stored version (v3), or `current`.

    A change is breaking when data or queries that fit A may not fit B: something is removed and leaves no alias, a type
    loses an ancestor, a datatype, value set, limit, count or endpoint narrows, a query would find less, or something
    becomes required, a key, disjoint, acyclic or single-valued. Order is never a change. Dropping a key is compatible,
    though its values then stop merging entities.

    It then lists what it could not read of each file, and so did not compare; with --json, on standard error.

    \b
    ontokeep ontology diff old.ttl new.ttl --fail-on-breaking
    ontokeep ontology diff v1 current
    """
    import msgspec

    from ontokeep import api
    from ontokeep.converters.conversion import by_reason
    from ontokeep.health.check import some

    unread: list[str] = []

    def load(name: str) -> "Ontology":
        if Path(name).exists() or not re.fullmatch(r"current|v?[0-9]+", name):
            conversion = api.read_schema(name)
            unread.extend(f"  {name}: {some(places)}: {why}" for why, places in by_reason(conversion.losses).items())
            return conversion.ontology
        return keep.ontology(None if name == "current" else int(name.removeprefix("v")))

    changes = api.diff(load(before), load(after))
    emit(msgspec.to_builtins(changes), as_json, lambda: text.ontology_changes(changes))
    if unread:
        say(["These parts were not compared, so a change in them is not counted:", *unread], err=as_json)
    fail_if(fail_on_breaking and any(change.breaking for change in changes))


@ontology.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option("--format", help="The schemas' format, if it is not to be detected.")
@click.option(
    "--map", "mapping", metavar="OLD=NEW", multiple=True, help="Where the data of an omitted type or relation goes."
)
@click.option(
    "--replaces", metavar="EARLIER", help="The import that this is a new version of: its path, name, IRI or decision."
)
@click.option("--mappings", metavar="FILE", help="SSSOM that says which of its elements the ontology has already.")
@click.option("--dry-run", is_flag=True, help="Show the plan, and change nothing.")
@click.option("--yes", is_flag=True, help="At a terminal, apply the plan without asking.")
@json_option
@with_store
def import_schemas(
    keep: "Ontokeep",
    paths: tuple[str, ...],
    format: str | None,
    mapping: tuple[str, ...],
    replaces: str | None,
    mappings: str | None,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Merge schemas into the ontology: show the plan, then apply it as a gated run.

    It never drops what the store has promoted: a declared element adopts its promoted twin, with its data. One IRI is
    one element under any name, and a name that another IRI holds gets a prefix, as in ledger_Account. Without IRIs, the
    name decides. Where two schemas declare one element, their parents, properties, aliases, limits and endpoints are
    joined. Where they disagree, the earlier one stands, and the plan names the conflict.

    A stated equivalence is applied at once, as is an accepted row of --mappings; negated rows and other predicates,
    such as skos:closeMatch, are passed over. Every other mapping with a confidence of 0.1 or more goes to review, where
    only a person decides it. On a yes, the ontology's element keeps its name and IRI if it was declared, and the
    other's name becomes an alias. Answers that would make a cycle or break a disjointness are refused together.

    A schema only adds, unless it is a new version of an earlier import. It is one if it has the same IRI, has the same
    path (absolute, or from the store's folder), or is given --replaces once. Where the store knows no path, as in a
    store of format 1, the same file name counts if the schema omits nothing.

    Of a new version only the difference is applied, so edits made here survive. What it omits is removed, unless
    another schema declares it. If the store has data of an omitted type or relation, the import exits 1 until --map
    says where the data goes. The values of an omitted property wait. A newly required value is asked of every stored
    entity.
    """

    def attempt(dry_run: bool) -> "Run":
        return keep.import_schemas(
            *paths,
            format=format,
            mapping=pairs(mapping, "--map"),
            replaces=replaces,
            mappings=mappings,
            dry_run=dry_run,
        )

    asks = sys.stdin.isatty() and not (yes or dry_run or as_json)
    run = attempt(dry_run or asks)
    if not as_json:
        editing.show_plan(run)
    if asks and run.ontology_changes:
        say((f"warning: {warning}" for warning in run.warnings), err=True)
        click.confirm("Apply this plan?", abort=True, err=True)
    report(attempt(False) if asks else run, as_json)
