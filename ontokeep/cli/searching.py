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

    It looks up the question's longest names among all spellings; a note says when a match is a guess. Where words are
    left over, the vector index adds the nearest entities, but not for an unknown name. It then follows facts outward,
    and ranks each chain by how many of the question's words it explains, or else as in personalised PageRank. The best
    chains go in whole, until the budget ends. Words match the English stems of the ontology's names and aliases.

    At an entity with many facts, it reads 200 of each relation that the question calls for, and 25 of the rest. --hops
    is at most 6. A date in the question does not set --at. Without the embedding model, it goes by names alone.

    With --json, `outcome` is found (one chain has all that the question says), partial (`notes` says what was guessed
    or is missing) or none. It exits 0 in each case.

    \b
    ontokeep search "How old is Ada Lovelace's brother?"
    ontokeep search "Who led Skerry?" --at 2022 --budget 200
    """
    found = keep.search(question, at=at, budget=budget, hops=hops, role=role)
    emit(found.to_json(), as_json, lambda: ["\n\n".join(filter(None, [found.text, "\n".join(found.notes)]))])


@store.command()
@with_store
def index(keep: "Ontokeep") -> None:
    """Embed every entity that `search` cannot yet find by meaning. It can be stopped, and goes on where it was.

    The index has a vector of each entity's name, types, first contexts and text values, in the store's cache. It
    follows runs, undos and rollbacks, and an erasure drops it. A search compares the question with every vector, so it
    is exact, and its time grows with the number of entities. A process reads the whole index on its first search by
    meaning, at 768 bytes for each entity with the default model, so a large one suits `serve` and `mcp`.
    """
    say([f"Entities in the index: {keep.index():,}."])


COMMANDS: list[click.Command] = [search]
