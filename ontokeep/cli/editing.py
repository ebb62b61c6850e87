"""The commands of `ontokeep ontology` that edit it. Each is one run."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from ontokeep.cli import text
from ontokeep.cli.changing import report
from ontokeep.cli.common import Command, json_option, reason_option, say, with_store
from ontokeep.model.phrasing import plural

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.model.runs import Run

_inverse_option = click.option("--inverse", is_flag=True, help="The relation's ends are swapped.")


def show_plan(run: "Run") -> None:
    affected = plural(run.changes.records_rejudged, "stored record")
    say([*text.ontology_changes(run.ontology_changes), f"{affected} affected."])


def _edit(command: Callable[..., "Run"]) -> Command:
    """Gives the command `reason` and `dry_run` to pass on, and reports its run."""

    @reason_option
    @click.option("--dry-run", is_flag=True, help="Show what it would change, and change nothing.")
    @json_option
    @with_store
    @wraps(command)
    def reported(keep: "Ontokeep", as_json: bool, **options: Any) -> None:
        run = command(keep, **options)
        if options["dry_run"] and not as_json:
            show_plan(run)
        report(run, as_json)

    return reported


@click.command()
@click.argument("name")
@click.argument("new_name")
@_edit
def rename(keep: "Ontokeep", name: str, new_name: str, **options: Any) -> "Run":
    """Rename a type, a relation or Type.property. The old name keeps resolving."""
    return keep.rename_element(name, new_name, **options)


@click.command()
@click.argument("name")
@click.argument("into")
@_inverse_option
@_edit
def merge(keep: "Ontokeep", name: str, into: str, **options: Any) -> "Run":
    """Fold a type, relation or property into another, with its data.

    INTO takes over its names, properties, subtypes and endpoints. Equal names that only the two types kept apart merge.
    """
    return keep.merge_element(name, into, **options)


@click.command()
@click.argument("name", metavar="TYPE")
@click.argument("parent")
@_edit
def move(keep: "Ontokeep", name: str, parent: str, **options: Any) -> "Run":
    """Give a type another parent.

    It is refused if it makes a cycle or breaks a disjointness. Edges and properties that no longer fit wait.
    """
    return keep.move_type(name, parent, **options)


@click.command()
@click.argument("name")
@click.option("--use", metavar="NAME", help="Move its data to this successor.")
@_edit
def deprecate(keep: "Ontokeep", name: str, **options: Any) -> "Run":
    """Mark a type, relation or property as not for new data."""
    return keep.deprecate_element(name, **options)


@click.command()
@click.argument("name")
@click.argument("other_name", metavar="ALIAS")
@_inverse_option
@_edit
def alias(keep: "Ontokeep", name: str, other_name: str, **options: Any) -> "Run":
    """Let NAME answer to ALIAS too, and replay what waited for it."""
    return keep.alias_element(name, other_name, **options)


@click.command()
@click.argument("name", metavar="TYPE")
@click.argument("subtype")
@click.argument("entities", metavar="[ENTITY]...", nargs=-1)
@click.option(
    "--where", metavar="RULE", multiple=True, help="Such as 'staff>=50'. Repeat it for rules that must all hold."
)
@_edit
def split(keep: "Ontokeep", name: str, subtype: str, entities: tuple[str, ...], **options: Any) -> "Run":
    """Make a subtype of TYPE, and move to it the entities that are listed or that meet the rules.

    A rule is a property or `name`, one of = != < <= > >= or ~ (contains), and a value. It is applied once, and not to
    later data.

    \b
    ontokeep ontology split Company Bank --where 'sector=finance'
    ontokeep ontology split Company Bank e12 'Norvik Ltd.'
    """
    return keep.split_type(name, subtype, *entities, **options)


@click.command()
@click.argument("entity")
@click.argument("type")
@_edit
def retype(keep: "Ontokeep", entity: str, type: str, **options: Any) -> "Run":
    """Give an entity another type, whatever its records say.

    It also holds for later mentions that would have joined the entity before. Edges and values that no longer fit wait.
    Every run reads these decisions, so keep them to thousands; `ontology merge` moves a whole type at no such cost.
    """
    return keep.retype(entity, type, **options)


@click.command()
@click.argument("name")
@_edit
def remove(keep: "Ontokeep", name: str, **options: Any) -> "Run":
    """Take a type, relation or property out. A type's entities go to its parent, and other data waits.

    A type's subtypes go to its parent too, and keep its properties. Later data of it waits, and is not promoted again.
    """
    return keep.remove_element(name, **options)


COMMANDS: list[click.Command] = [rename, merge, move, deprecate, alias, split, retype, remove]
