"""`ontokeep erase`: the one command that removes anything."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ontokeep.cli import text
from ontokeep.cli.common import emit, fail_if, json_option, reason_option, say, with_store
from ontokeep.model.phrasing import plural

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.model.runs import Erasure


@click.command()
@click.argument("entity", required=False)
@click.option("--source", metavar="NAME", help="Erase what a document or a file said, in place of an entity.")
@click.option("--lift", type=int, metavar="RUN", help="Let later batches bring again what that run erased.")
@click.option("--yes", is_flag=True, help="Erase without asking.")
@reason_option
@json_option
@with_store
def erase(
    keep: "Ontokeep", entity: str | None, source: str | None, lift: int | None, yes: bool, reason: str, as_json: bool
) -> None:
    """Remove an entity or a source for good, from the history too. It cannot be undone.

    ENTITY is an id or a name, also of something that waits, was withdrawn or was blocked. Without --yes it shows what
    would go, and asks at a terminal; elsewhere it exits 1. Later batches are kept free of what was erased, until you
    lift that.

    With an entity go its mentions, the waiting nodes of its names, every edge at them, and unreadable lines that name
    it. An edge's end that has no node counts if it is the whole name. In the records that stay, its names and its
    e-mail address become [erased]. Decisions and review items about it go, and its names go from the reasons of the
    others and from run reports. An audited query loses its text and parameters if it has one of the entity's names,
    keys or e-mail addresses, or a value that no other record has.

    With a source goes all that it said, and the names that no other source has are removed in the same way.

    Either way, every embedding and the vector index go, with the cached answers of a model that name what is erased.
    For a source, so do the answers about it or about no single document.

    A name of one word, such as May, can be an ordinary word too. It is blanked only in records that share a named
    source or an edge with the entity, in the decisions and runs that rest on them, in searches, and in queries that
    have it as a whole value. The plan lists the other places. A person's surname counts as such a name, unless it is an
    English word or is in another thing's name.

    An erasure reads every record that the store has held, and then writes the store's files anew. On PostgreSQL,
    readers wait meanwhile. If that step is cut off, `ontokeep store compact` finishes it.
    """
    if lift is not None:
        if entity or source:
            raise click.UsageError("--lift takes no entity or source")
        lifted = keep.lift_erasure(lift, reason=reason)
        emit(lifted.to_json(), as_json, lambda: text.run_summary(lifted))
        return
    if not yes:
        plan = keep.erase(entity, source=source, dry_run=True)
        emit(plan.to_json(), as_json, lambda: _lines(plan))
        if as_json or not (sys.stdin.isatty() and click.confirm("Erase this for good?")):
            say(["Nothing was erased. To go ahead, add --yes."], err=True)
            sys.exit(1)
    done = keep.erase(entity, source=source, reason=reason)
    run = done.run
    assert run
    emit(done.to_json(), as_json, lambda: [*(_lines(done) if yes else ()), *text.run_summary(run)])
    fail_if(run.status == "blocked")


def _lines(erasure: "Erasure") -> Iterator[str]:
    nodes = plural(erasure.records - erasure.edges, "other record")
    rows = [
        ("entities", text.first(erasure.entities, 10) or "none"),
        ("records", f"{plural(erasure.edges, 'edge')} and {nodes}, with all that rests on them"),
        *[("blocked", f"{plural(erasure.blocked, 'record')} in blocked batches")] * bool(erasure.blocked),
        *[("from", text.first(erasure.sources, 10))] * bool(erasure.sources),
        *[("rewritten", f"{plural(erasure.rewritten, 'record')} that mention it")] * bool(erasure.rewritten),
        *[("cached", f"{plural(erasure.answers, 'answer')} of a model")] * bool(erasure.answers),
        *[("audit", f"{erasure.queries:,} of its queries")] * bool(erasure.queries),
        *[("name stays in", text.first(erasure.remaining, 10))] * bool(erasure.remaining),
    ]
    yield "Erased:" if erasure.run and erasure.run.status == "published" else "To erase:"
    yield from (f"  {line}" for line in text.table(rows))
