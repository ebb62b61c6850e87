"""`ontokeep review`: the borderline cases."""

from typing import TYPE_CHECKING

import click

from ontokeep.cli import text
from ontokeep.cli.changing import report
from ontokeep.cli.common import emit, json_option, open_store, reason_option, say, store_option, with_store
from ontokeep.model.json import Json
from ontokeep.model.phrasing import plural

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep

_SHOWN, _NAMED = 30, 3


@click.group(invoke_without_command=True)
@store_option
@click.option("--settings", metavar="FILE", help="The settings.  [default: ontokeep.toml]")
@click.pass_context
def review(context: click.Context, store: str | None, settings: str | None) -> None:
    """List and decide the borderline cases. With no command, go through them a key at a time.

    \b
    a, r, s   accept, reject, skip; a capital letter answers all that are listed
    f         follow the model's advice
    p, l, i   name a parent, an alias or an inverse
    w         give a reason for the next answer
    e         show the effect of accepting
    u, q      undo your last answer; quit
    """
    if context.invoked_subcommand is None:
        from ontokeep.cli.review_loop import Loop

        Loop(open_store(store or context.find_root().params.get("store"), settings)).run()
    elif store or settings:
        raise click.UsageError(f"put --store and --settings after `{context.invoked_subcommand}`")


@review.command("list")
@click.option("--limit", type=click.IntRange(1), help=f"How many lines.  [default: {_SHOWN}; all with --json]")
@click.option("--groups", is_flag=True, help="A line for each group of similar items, by the edges that it frees.")
@json_option
@with_store
def list_items(keep: "Ontokeep", limit: int | None, groups: bool, as_json: bool) -> None:
    """The open items, most useful first.

    Types and properties are grouped by their head noun, relations by their main verb, and merges by their types and
    their strongest evidence. Grouping goes by English words, so Ship and Vessel are two groups. The group g2 is the
    open items of r2's group up to r2, so an answer to it never reaches an item that came after the listing.
    """
    from ontokeep.review import wording

    most = limit or (None if as_json else _SHOWN)
    if groups:
        found = keep.review_groups(limit=most, members=None if as_json else _NAMED)["groups"]
        rows = [(g["id"], g["kind"], g["title"], _members(g)) for g in found]
    else:
        found = keep.review_items(limit=most)
        rows = [(i["id"], i["kind"], i["name"], f"{wording.grounds(i)}{_advised(wording.advice(i))}") for i in found]
    more = "More may be open; see --limit. " if len(found) == most else ""
    last = f"{more}Decide with `ontokeep review accept ID...`, `ontokeep review reject ID...` or `ontokeep review`."
    emit(found, as_json, lambda: [*text.table(rows), last] if found else ["Nothing is up for review."])


def _advised(advice: str) -> str:
    return f". {advice}" if advice else ""


def _members(group: Json) -> str:
    edges = f", holding {plural(group['edges'], 'edge')}" if group["edges"] else ""
    named = " | ".join(item["name"][:50] for item in group["items"][:_NAMED])
    return f"{plural(group['size'], 'item')}{edges}: {named}{' | ...' * (group['size'] > _NAMED)}"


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
    """Promote or merge, in one run. An ID is an item's, or a group's.

    Accepting a type, relation or property promotes it. An endpoints or datatype item widens the relation or the
    property. A mapping joins two elements of schemas, or puts one under the other. A conflict shows the other source's
    value in place of the master's. A merge makes two entities one. A link joins a waiting mention to an entity. A
    type-pair lets two types go together, and merges the names that only they kept apart.

    With --alias MEMBER, a group of types promotes that member, and the rest become its names. An item that is settled
    already is passed over with a warning. If a short name was accepted as one entity, accepting it as a second gives a
    warning, and that item stays open.

    \b
    ontokeep review accept r1 r4
    ontokeep review accept g2 --alias Organization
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


@review.command()
@click.argument("run", type=click.IntRange(1, 1 << 62))
@reason_option
@json_option
@with_store
def undo(keep: "Ontokeep", run: int, reason: str, as_json: bool) -> None:
    """Take back all that a person decided in a run.

    Its items are open again.
    """
    report(keep.undo_review(run, reason=reason), as_json)


@review.command("export")
@click.argument("file")
@with_store
def export_sheet(keep: "Ontokeep", file: str) -> None:
    """Write the queue to a new CSV file, for a spreadsheet.

    It never overwrites a file, and no cell can be read as a formula.
    """
    written = plural(keep.export_review(file), "item")
    say([f"Wrote {written} to {file}. Fill in the column decision, then `ontokeep review import` it."])


@review.command("import")
@click.argument("file")
@click.option("--dry-run", is_flag=True, help="Report what would happen, and change nothing.")
@json_option
@with_store
def import_sheet(keep: "Ontokeep", file: str, dry_run: bool, as_json: bool) -> None:
    """Apply the decisions in an exported CSV file, in one run.

    The column decision is accept or yes, reject or no, alias, inverse, follow (the advice), or skip or empty. The
    column target holds a new type's parent, or the name that an alias stands for, and the column reason says why. Rows
    may be sorted or removed, and only the columns id, question and decision must stay. Save it in UTF-8, with commas,
    semicolons or tabs.

    A wrong row stops the import with its line's number, as does a question that is not that of its id. A row that
    someone has settled meanwhile is passed over with a warning.
    """
    report(keep.import_review(file, dry_run=dry_run), as_json)
