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

    A line has a confidence, ? if a person should look at it, the mapping and its evidence. The signs =, < and > are
    skos:exactMatch, skos:broadMatch and skos:narrowMatch.

    The evidence is what a schema states (owl:equivalentClass, owl:equivalentProperty, skos:exactMatch, LinkML's
    exact_mappings, a COM's equivalent_to), English names and synonyms, embeddings, definitions, structure and, if there
    is a store, shared instances. Names that differ in one word, such as min_price and max_price, are at most a
    question, unless the types share instances or differ only in their last noun. An element has at most one sure
    partner. Broader and narrower mappings are found only between types where one name ends in the other, and are never
    sure.

    In the file of -o, a doubtful row has a comment that begins with "To review: ". Delete the row to refuse it, or
    those words to accept it. --validate judges the accepted rows of any tool's file in order. A conflict is a cycle or
    a broken disjointness.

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
