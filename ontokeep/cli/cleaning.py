"""`ontokeep clean`."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

from ontokeep.cli import text
from ontokeep.cli.common import emit, fail_if, json_option, say, with_store
from ontokeep.model.phrasing import plural

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.model.cleaning import CleanReport

_MOST_LINES = 10
_EXAMPLES = """\b
Examples:
  ontokeep clean rag_storage --dry-run
  ontokeep clean ragtest/output
  ontokeep clean neo4j://localhost --yes
  ontokeep clean neo4j://localhost --undo
"""


@click.command(epilog=_EXAMPLES)
@click.argument("target")
@click.option("--dry-run", is_flag=True, help="Show the plan, and change neither the target nor the store.")
@click.option("--yes", is_flag=True, help="Apply without asking.")
@click.option("--retype", is_flag=True, help="Change labels and relation types too. This can break your queries.")
@click.option("--undo", is_flag=True, help="Restore the target as its last change found it.")
@json_option
@with_store
def clean(keep: "Ontokeep", target: str, dry_run: bool, yes: bool, retype: bool, undo: bool, as_json: bool) -> None:
    """Govern a GraphRAG or LightRAG folder or a live Neo4j, and write the result back in place.

    It shows a plan and asks at a terminal. Elsewhere, without --yes, it shows the plan and exits 1.

    In Neo4j it needs no APOC. Relationships that have properties stay parallel, and nodes of different Graphiti groups
    or LightRAG workspaces are never merged. Each transaction checks the rows that it replaces, and holds at most
    `neo4j.batch_size` writes. Until a clean is finished, a few nodes labelled __Cleaning__ record its progress. Nodes
    and relationships that --undo brings back get new element ids.

    GraphRAG's rows that share a title and are different things stay apart.

    When LightRAG deletes a document, it rebuilds each entity's description from what it extracted under that one name.
    A merged entity then keeps its chunks and edges, but loses the descriptions of its other names until it is split.

    `erase` drops the copies that --undo needs, and the saved rows that name what is erased. While the target still
    names it, a clean keeps no copy, and its plan says that it cannot be undone.
    """
    shown: list[CleanReport] = []

    def ask(plan: "CleanReport") -> bool:
        if as_json or not sys.stdin.isatty():
            return False
        shown.append(plan)
        say(_plan(plan))
        return click.confirm("Apply this?")

    with ExitStack() as stack:
        bars: list[Any] = []

        def progress(done: int, total: int) -> None:
            if not bars:
                bars.append(
                    stack.enter_context(
                        click.progressbar(
                            length=total, label="Writing", file=sys.stderr, hidden=not sys.stderr.isatty()
                        )
                    )
                )
            bars[0].update(done - bars[0].pos)

        options: dict[str, Any] = {"dry_run": dry_run, "confirm": None if yes else ask, "progress": progress}
        report = keep.undo_clean(target, **options) if undo else keep.clean(target, retype=retype, **options)
    emit(report.to_json(), as_json, lambda: [*(() if shown else _plan(report)), _outcome(report, dry_run)])
    fail_if(report.status == "blocked" or (report.status == "planned" and not dry_run))


def _plan(report: "CleanReport") -> Iterator[str]:
    if report.run is None or report.status == "blocked":
        yield from text.run_summary(report.run) if report.run else ()
        yield from report.notes
        return
    yield f"{report.tool} at {report.target}. Health: {report.run.health.status}."
    rows = [(name, f"{old:,} -> {new:,}") for name, (old, new) in (("nodes", report.nodes), ("edges", report.edges))]
    rows += _listed("merge", [f"{merge.into} <- {' | '.join(merge.names)}" for merge in report.merges])
    rows += _listed("split off", report.splits)
    for applied, title in ((True, "retype"), (False, "with --retype")):
        changes = [one for one in report.retypings if one.applied == applied]
        rows += _listed(title, [f"{one.kind} {one.old or '(none)'} -> {one.new} ({one.rows:,})" for one in changes])
    if report.communities:
        rows.append(
            (
                "communities",
                f"{len(report.communities):,} change, and keep their reports: {text.first(report.communities, 8)}",
            )
        )
    if report.run.open_items:
        rows.append(("review", f"{plural(report.run.open_items, 'question')}; the next clean applies your answers"))
    yield from (f"  {line}" for line in (*text.table(rows), *report.notes))


def _listed(title: str, lines: list[str]) -> list[tuple[str, str]]:
    more = [f"and {len(lines) - _MOST_LINES:,} more; --json has all"] * (len(lines) > _MOST_LINES)
    return [("" if at else title, line) for at, line in enumerate([*lines[:_MOST_LINES], *more])]


def _outcome(report: "CleanReport", dry_run: bool) -> str:
    return {
        "planned": "This was a dry run." if dry_run else "The target was not changed. To go ahead, add --yes.",
        "applied": "Applied." + " `ontokeep clean TARGET --undo` takes it back." * report.can_be_undone,
        "unchanged": "There is nothing to change.",
        "blocked": "The target was not changed.",
        "undone": "Undone. The store's decisions stand, so the next clean would make the change again.",
    }[report.status]
