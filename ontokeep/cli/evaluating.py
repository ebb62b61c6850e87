"""`ontokeep evaluate`: how well the settings suit the user's own data."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ontokeep.cli import text
from ontokeep.cli.common import emit, json_option, say, with_store

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep


@click.command()
@click.option("--pairs", metavar="FILE", help="A CSV with the columns left, right and same.  [default: past reviews]")
@json_option
@with_store
def evaluate(keep: "Ontokeep", pairs: str | None, as_json: bool) -> None:
    """Score entity resolution on labelled pairs, and suggest thresholds."""
    found = keep.evaluate(pairs=pairs)
    say((f"warning: {warning}" for warning in found["warnings"]), err=True)

    def lines() -> Iterator[str]:
        yield f"{text.plural(found['pairs'], 'pair')}, {found['same']:,} labelled as one thing."
        rows = [
            (
                at["threshold"],
                *("-" if at[key] is None else f"{at[key]:.2f}" for key in ("precision", "recall", "f1")),
                at["wrongly_merged"],
                at["missed"],
                "current" * (at == found["current"]),
            )
            for at in found["curve"]
        ]
        yield from text.table([("threshold", "precision", "recall", "F1", "wrong", "missed", ""), *rows])
        yield f"Review would ask about {found['missed_but_in_review']} of the {found['current']['missed']} missed."
        yield from text.table(
            ("missed" if m["same"] else "wrong", m["left"], m["right"], f"{m['score']:.2f}") for m in found["mistakes"]
        )
        yield "Suggested for ontokeep.toml:\n[resolution]"
        yield from (f"{key} = {found[f'suggested_{key}']}" for key in ("merge_threshold", "review_threshold"))

    emit(found, as_json, lines)
