"""The commands of retrieval."""

from typing import TYPE_CHECKING

import click

from ontokeep.cli.common import emit, json_option, say, with_store
from ontokeep.cli.operating import store
from ontokeep.cli.query import role_option

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep


@click.command()
@click.argument("question")
@click.option("--at", metavar="WHEN", help="The facts that held at this date.  [default: now]")
@click.option("--budget", metavar="TOKENS", default=1000, show_default=True, help="The most tokens of facts.")
@click.option("--hops", metavar="N", default=3, show_default=True, help="The most facts to follow in a row.")
@role_option
@json_option
@with_store
def search(
    keep: "Ontokeep", question: str, at: str | None, budget: int, hops: int, role: str | None, as_json: bool
) -> None:
    """Find the entities that a question means, and the facts around them. It needs no language model.

    \b
    ontokeep search "How old is Ada Lovelace's brother?"
    ontokeep search "Who led Skerry?" --at 2022 --budget 200
    """
    found = keep.search(question, at=at, budget=budget, hops=hops, role=role)
    emit(found.to_json(), as_json, lambda: ["\n\n".join(filter(None, [found.text, "\n".join(found.notes)]))])


@store.command()
@with_store
def index(keep: "Ontokeep") -> None:
    """Embed every entity that `search` cannot yet find by meaning. It can be stopped, and goes on where it was."""
    say([f"Entities in the index: {keep.index():,}."])


COMMANDS: list[click.Command] = [search]
