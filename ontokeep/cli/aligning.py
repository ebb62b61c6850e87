"""`ontokeep ontology align`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontokeep.cli.common import emit, fail_if, json_option, say, with_store

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep


@click.command()
@click.argument("left", metavar="A")
@click.argument("right", metavar="B")
@click.option("-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Write them as SSSOM/TSV.")
@click.option("--validate", metavar="FILE", help="Judge the mappings of this SSSOM file instead. Exit 1 on a conflict.")
@json_option
@with_store
def align(keep: "Ontokeep", left: str, right: str, output: Path | None, validate: str | None, as_json: bool) -> None:
    """Propose mappings between two schemas, surest first. It needs no store.

    \b
    ontokeep ontology align crm.ttl billing.sql -o mappings.sssom.tsv
    """
    import msgspec

    from ontokeep import api

    if validate:
        mappings = api.validate_mappings(left, right, validate)
    else:
        mappings = keep.align(left, right, warn=lambda warning: say([f"warning: {warning}"], err=True))
    if output:
        api.write_mappings(mappings, output)
    doubtful, conflicts = sum(one.review for one in mappings), sum(bool(one.conflict) for one in mappings)
    rows = (f"{one.confidence:.2f} {'?' if one.review else ' '} {one}  ({one.why})" for one in mappings)
    summary = f"Mappings: {len(mappings) - doubtful} sure, {doubtful} to review (?), {conflicts} in conflict."
    emit(msgspec.to_builtins(mappings), as_json, lambda: [*(() if output else rows), summary])
    fail_if(bool(validate and conflicts))
