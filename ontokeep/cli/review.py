"""`ontokeep review`: the borderline cases."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ontokeep.cli import text
from ontokeep.cli.changing import report
from ontokeep.cli.common import emit, json_option, reason_option, with_store

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep

_SHOWN = 30


@click.group()
def review() -> None:
    """List and decide the borderline cases."""


@review.command("list")
@click.option("--limit", type=click.IntRange(1), help=f"How many items.  [default: {_SHOWN}; all with --json]")
@json_option
@with_store
def list_items(keep: "Ontokeep", limit: int | None, as_json: bool) -> None:
    """The open items, most useful first."""
    items = keep.review_items(limit=limit)

    def lines() -> Iterator[str]:
        shown = items[: limit or _SHOWN]
        yield from text.table((item["id"], item["kind"], item["name"], _grounds(item)) for item in shown)
        more = f"{len(items) - len(shown):,} more are open. " if len(items) > len(shown) else ""
        yield f"{more}Decide with `ontokeep review accept ID...` or `ontokeep review reject ID...`."

    emit(items, as_json, lambda: lines() if items else ["Nothing is up for review."])


def _grounds(item: text.Json) -> str:
    if item["kind"] == "merge":
        signals = ", ".join(dict.fromkeys(signal["signal"] for signal in item["signals"]))
        return f"{' and '.join(item['entities'])}: {item['why']} ({signals})"
    edges = f", holding {text.plural(item['edges'], 'edge')}" if item.get("edges") else ""
    return f"{text.plural(item['things'], 'thing')}{edges}, such as {item['examples'][0][:50]}; {item['why']}"


@review.command()
@click.argument("items", metavar="ID...", nargs=-1, required=True)
@click.option("--parent", metavar="TYPE", help="Put the new type under this one.")
@click.option("--alias", metavar="NAME", help="Make it another name of this type, relation or property.")
@click.option("--inverse", is_flag=True, help="With --alias: the relation's ends are swapped.")
@reason_option
@json_option
@with_store
def accept(
    keep: "Ontokeep",
    items: tuple[str, ...],
    parent: str | None,
    alias: str | None,
    inverse: bool,
    reason: str,
    as_json: bool,
) -> None:
    """Promote or merge, in one run.

    \b
    ontokeep review accept r1 r4
    ontokeep review accept r2 --alias Organization
    """
    report(keep.accept(*items, parent=parent, alias=alias, inverse=inverse, reason=reason), as_json)


@review.command()
@click.argument("items", metavar="ID...", nargs=-1, required=True)
@reason_option
@json_option
@with_store
def reject(keep: "Ontokeep", items: tuple[str, ...], reason: str, as_json: bool) -> None:
    """Say no, in one run. It is remembered."""
    report(keep.reject(*items, reason=reason), as_json)
