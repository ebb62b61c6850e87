"""The commands that read a store."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ontokeep.cli import help_texts, text
from ontokeep.cli.common import emit, json_option, with_store
from ontokeep.model.errors import InputError
from ontokeep.model.phrasing import plural

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep

known_at_option = click.option(
    "--known-at", metavar="WHEN", help="As the store knew it after a run (run:3), or at a date or time."
)


@click.command()
@json_option
@with_store
def status(keep: "Ontokeep", as_json: bool) -> None:
    """The store at a glance."""
    found = keep.status()
    emit(found, as_json, lambda: text.table((key.replace("_", " "), value) for key, value in found.items()))


@click.command()
@click.argument("number", metavar="[RUN]", type=int, required=False)
@json_option
@with_store
def runs(keep: "Ontokeep", number: int | None, as_json: bool) -> None:
    """List the runs, blocked ones too, or give one run's report."""
    found = keep.runs()
    if number is None:
        rows = [
            (
                r.run,
                r.at[:19] + "Z",
                r.kind,
                r.status,
                r.health.status,
                r.actor,
                r.reason or ", ".join(f for f, _ in r.files[:3]),
            )
            for r in found
        ]
        emit(
            [run.to_json() for run in found],
            as_json,
            lambda: text.table([("run", "at", "kind", "status", "health", "by", ""), *rows]),
        )
        return
    run = next((run for run in found if run.run == number), None)
    if run is None:
        raise InputError(f"there is no run {number}")
    emit(run.to_json(), as_json, lambda: [*text.run_summary(run), *(f"warning: {warning}" for warning in run.warnings)])


@click.command()
@click.argument("name")
@click.option("--at", metavar="WHEN", help="Only what was true at this date or time.")
@known_at_option
@json_option
@with_store
def show(keep: "Ontokeep", name: str, at: str | None, known_at: str | None, as_json: bool) -> None:
    """An entity, by name or id, with its properties and facts.

    \b
    ontokeep show "Ida Brandt" --at 2022-03 --known-at run:2
    """
    found = keep.show(name, at=at, known_at=known_at)
    emit(found, as_json, lambda: (line for entity in found for line in text.entity(entity)))


@click.command()
@click.argument("what")
@json_option
@with_store
def explain(keep: "Ontokeep", what: str, as_json: bool) -> None:
    """The decisions and the evidence behind something.

    WHAT is the name of an entity, a type, a relation or Type.property, or the id of an entity (e12), a fact (f12),
    a record (x12) or a decision (d12).
    """
    found = keep.explain(what)
    emit(
        found,
        as_json,
        lambda: (line for at, one in enumerate(found) for line in (*[""] * bool(at), *text.outline(one))),
    )


@click.command(epilog=help_texts.QUARANTINE)
@click.option(
    "--limit", default=30, show_default=True, type=click.IntRange(1), help="How many groups to print; JSON has all."
)
@json_option
@with_store
def quarantine(keep: "Ontokeep", limit: int, as_json: bool) -> None:
    """What waits and why, with the distance to promotion."""
    groups = keep.quarantine()

    def lines() -> Iterator[str]:
        for group in groups[:limit]:
            item = f" (review item {group['item']})" if group.get("item") else ""
            yield f"{group['records']:>6,}  {group['reason']} {group['name'][:60]}".rstrip() + f": {group['why']}{item}"
            yield f"        such as {' | '.join(example[:100] for example in group['examples'][:3])}"
        yield f"{plural(len(groups), 'group')}, the largest {limit} shown." if len(groups) > limit else ""

    emit(groups, as_json, lambda: filter(None, lines()) if groups else ["Nothing waits."])
