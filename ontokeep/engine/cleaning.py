"""Cleans a target in place: govern it as a snapshot, pass the gate, plan, save what will be replaced, and apply."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from ontokeep.engine import jobs
from ontokeep.engine.run import Runner
from ontokeep.erasure import erased_names
from ontokeep.graph import Graph
from ontokeep.model.cleaning import Change, CleanReport, LastChange, Ledger
from ontokeep.model.collector import collector_paused
from ontokeep.model.dates import now
from ontokeep.model.errors import InputError, OntokeepError
from ontokeep.model.neo4j_settings import is_neo4j_uri
from ontokeep.model.runs import Run
from ontokeep.ontology_store import Writer
from ontokeep.partitions.batches import PackedBatch
from ontokeep.targets.cleaning import Target, open_target, plan
from ontokeep.targets.cleaning.target import ChangedError, Progress

Confirm = Callable[[CleanReport], bool]

_MOST_PARTS_NAMED = 5
_HOLDS_ERASED = "The target still names something that was erased, so no copy is kept, and a change cannot be undone."


@collector_paused()
def clean(
    runner: Runner,
    place: str,
    *,
    dry_run: bool = False,
    retype: bool = False,
    confirm: Confirm | None = None,
    progress: Progress = lambda *_: None,
) -> CleanReport:
    target, ledger, notes = open_target(place, runner.settings.neo4j), Ledger(), []
    if runner.store.exists():
        notes = _finish_the_last_change(runner, target, dry_run, progress)
        ledger = runner.store.journal.targets.ledger(target.name)
    reading = runner.step("read", lambda: plan.read(target, ledger))
    batch, plans = PackedBatch.of(target.batch(reading.raw.state, jobs.read_options(runner, None, None))), []

    def make_plan(store: Writer, report: Run) -> None:
        report.target = place if is_neo4j_uri(place) else target.name
        erased = None
        if store.totals.bans:
            erased = erased_names(store.bans.every(), store.secret(), single_words=bool(report.records.erased))
        plans.append((plan.plan(reading, batch.unpacked(), Graph(store), retype=retype), store.totals.erasures, erased))

    given = jobs.Input(batch, snapshot=f"clean {target.name}")
    run = jobs.run_input(runner, "ingest", given, dry_run=dry_run, last_step=("plan", make_plan))
    ((planned, erasures, erased),) = plans
    report = replace(planned.report, run=run, notes=notes + planned.report.notes)
    after, can_be_undone = planned.ledger, not (erased and (run.records.erased or erased.are_in(reading.current)))
    if erased and not can_be_undone:
        after = after.without(erased.are_in)
        report = replace(report, notes=[*report.notes, _HOLDS_ERASED], can_be_undone=False)
    if run.status == "blocked":
        return replace(report, status="blocked")
    if dry_run or report.status == "unchanged" or (confirm and not confirm(report)):
        return report
    with runner.store.write() as lock:
        _require_unchanged(target, reading.fingerprint, target.fingerprint(), "the plan was made")
        if lock.totals.erasures != erasures:
            raise ChangedError(
                "something was erased after the plan was made", remedy="Nothing was written. Clean again."
            )
        last = LastChange(
            target.change(reading.current, planned.state), ledger, after, now(), can_be_undone=can_be_undone
        )
        runner.store.journal.targets.save(target.name, ledger, last)
        runner.step("apply", lambda: _apply(runner, target, last, progress))
    return replace(report, status="applied")


@collector_paused()
def undo(
    runner: Runner,
    place: str,
    *,
    dry_run: bool = False,
    confirm: Confirm | None = None,
    progress: Progress = lambda *_: None,
) -> CleanReport:
    """Restore the target as its last change found it. The store's decisions stand."""
    target = open_target(place, runner.settings.neo4j)
    report = CleanReport(target=target.name, tool=target.tool)
    with runner.store.read():
        saved = runner.store.journal.targets
    was_undoing = bool((last := saved.last_change(target.name)) and last.is_undo)
    report.notes = _finish_the_last_change(runner, target, dry_run, progress)
    if was_undoing:
        return replace(report, status="undone")
    if (last := saved.last_change(target.name)) is None:
        remedy = (
            f"The store keeps a target's last change for {runner.settings.clean.undo_days:g} days, or until an erasure."
        )
        raise InputError("there is no change to undo", file=target.name, remedy=remedy)
    ledger = saved.ledger(target.name)
    state = target.read(ledger)
    _require_unchanged(target, last.fingerprint, target.fingerprint(state), f"it was cleaned at {last.at}")
    report.notes.append(f"This takes back the clean of {last.at}.")
    if dry_run or (confirm and not confirm(report)):
        return report
    with runner.store.write():
        if confirm:
            _require_unchanged(target, last.fingerprint, target.fingerprint(), f"it was cleaned at {last.at}")
        before = replace(last.before, keys=last.before.keys | ledger.keys)
        undoing = LastChange(target.inverse(last.change, state), ledger, before, now(), is_undo=True)
        saved.save(target.name, ledger, undoing)
        runner.step("undo", lambda: _apply(runner, target, undoing, progress))
    return replace(report, status="undone")


def _finish_the_last_change(runner: Runner, target: Target, dry_run: bool, progress: Progress) -> list[str]:
    """A change that was cut off has been agreed to already. Returns a note if there was one."""
    saved = runner.store.journal.targets
    oldest = datetime.now(UTC) - timedelta(days=runner.settings.clean.undo_days)
    saved.expire(oldest.strftime("%Y-%m-%dT%H:%M:%SZ"))
    with runner.store.write():
        last = saved.last_change(target.name)
        if last is None or last.after is None:
            if not dry_run:
                target.tidy()
            return []
        if dry_run:
            raise InputError(
                "its last change was cut off", file=target.name, remedy="Run it without --dry-run to finish that."
            )
        runner.step("finish", lambda: _apply(runner, target, last, progress))
    return [f"The {'undo' if last.is_undo else 'change'} of {last.at}, which had been cut off, was finished first."]


def _apply(runner: Runner, target: Target, last: LastChange, progress: Progress) -> None:
    saved, change, after = runner.store.journal.targets, last.change, last.after
    assert after is not None
    try:
        target.apply(change, progress)
    except ChangedError as error:
        # Some rows are old and some are new. The next clean finds which, since each rewrite says what it wrote.
        rewrites, keys = [*last.before.rewrites, *after.rewrites], after.keys | target.made_again(change)
        saved.save(target.name, replace(after, rewrites=rewrites, keys=keys), None)
        error.remedy = "Its work was left as it is. Clean again when it has finished."
        raise
    except OntokeepError as error:
        error.remedy += " The change may be only partly made. Once the cause is gone, the same command finishes it."
        raise
    target.follow(after.survivors)
    ledger = replace(after, keys=after.keys | target.made_again(change))
    # To undo, only the old files are needed.
    kept = Change(change.id, {name: (old, b"") for name, (old, _) in change.files.items()}, change.rows)
    done = (
        None
        if last.is_undo or not last.can_be_undone
        else replace(last, change=kept, after=None, fingerprint=target.fingerprint())
    )
    saved.save(target.name, ledger, done)
    target.tidy()
    if not last.can_be_undone:
        saved.compact()


def _require_unchanged(target: Target, then: dict[str, str], there: dict[str, str], since: str) -> None:
    if parts := sorted(part for part in then | there if then.get(part) != there.get(part)):
        more = f" and {len(parts) - _MOST_PARTS_NAMED} more" * (len(parts) > _MOST_PARTS_NAMED)
        cause = f"another writer has changed {', '.join(parts[:_MOST_PARTS_NAMED])}{more} since {since}"
        raise ChangedError(cause, file=target.name, remedy="Nothing was written.")
