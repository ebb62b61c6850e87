"""Checks for what wants tidying but harms nothing."""

from collections.abc import Iterator
from datetime import timedelta

from ontokeep.graph import Graph
from ontokeep.health.check import Offender, Subject, check, some
from ontokeep.health.checks import constraints, expectations
from ontokeep.model.phrasing import plural


@check(
    "large-quarantine",
    "mess",
    problem="A large share of the batch, or of the store, waits in quarantine.",
    remedy="See why with `ontokeep quarantine`, and decide with `ontokeep review list`.",
)
def large_quarantine(subject: Subject) -> list[Offender] | None:
    if subject.run and (counts := subject.run.counts):
        waiting, records, whose = counts.quarantined, counts.quarantined + counts.admitted, "the batch's new"
    elif subject.store and not subject.run:
        waiting, records, whose = (
            subject.store.quarantine.count("record"),
            subject.store.totals.records,
            "all",
        )
    else:
        return None
    if waiting <= subject.settings.most_quarantined * records:
        return []
    line = f"{waiting / records:.0%} of {whose} records wait ({waiting} of {records})"
    return [Offender(line, ("share",), round(waiting / records, 2))]


@check(
    "old-quarantine",
    "mess",
    problem="Records have waited so long that more data is unlikely to let them in.",
    remedy="See why with `ontokeep quarantine`. Then extend the ontology, or retract them.",
)
def old_quarantine(subject: Subject) -> list[Offender] | None:
    if subject.whole is None or subject.seed:
        return None
    days = subject.settings.quarantine_days
    old = subject.whole.quarantine.count_arrived_by(_run_before(subject, subject.whole, days))
    return [Offender(f"{plural(old, 'record')} waiting for over {plural(days, 'day')}", ("age",), old)] if old else []


@check(
    "old-queue",
    "mess",
    problem="Review items have been open for so long that nobody seems to answer them.",
    remedy="Answer them, starting from `ontokeep review list`.",
)
def old_queue(subject: Subject) -> list[Offender] | None:
    if subject.whole is None or subject.seed:
        return None
    days = subject.settings.queue_days
    old = subject.whole.items.count_asked_by(_run_before(subject, subject.whole, days))
    return [Offender(f"{plural(old, 'item')} open for over {plural(days, 'day')}", ("age",), old)] if old else []


def _run_before(subject: Subject, store: Graph, days: int) -> int:
    return store.runs.last(before=(subject.now - timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:%S.%fZ"))


@check(
    "long-queue",
    "mess",
    problem="More review items are open than anyone is likely to answer.",
    remedy="Answer the first ones of `ontokeep review list`, or raise the thresholds for review.",
)
def long_queue(subject: Subject) -> list[Offender] | None:
    if subject.store is None:
        return None
    items = subject.store.items.count_open()
    return (
        [Offender(f"{items} review items are open", ("size",), items)] if items > subject.settings.longest_queue else []
    )


@check(
    "nothing-checked",
    "mess",
    problem="There was nothing to check, so a pass would mean nothing.",
    remedy="Make sure that the gate is pointed at the right store or file.",
)
def nothing_checked(subject: Subject) -> Iterator[str]:
    if subject.store is None or (subject.run and not subject.run.counts):  # it is the ontology that is judged
        yield from [] if subject.taxonomy.types else ["the ontology has no types"]
    elif not subject.store.totals.records:
        yield "the store holds no records"


@check(
    "not-checked",
    "mess",
    problem="The verdict does not cover these parts.",
    remedy="`schema_convert FILE --all-losses` lists what was not read of a schema. `ontokeep health` judges all data.",
)
def not_checked(subject: Subject) -> list[Offender | str] | None:
    unread = [Offender(f"{some(places)}: {why}", (why,), len(places)) for why, places in subject.unread.items()]
    return [*unread, *expectations.left_out(subject), *constraints.left_out(subject)] or None


@check(
    "expired-waiver",
    "mess",
    problem="A waiver has passed its end date, so its offenders count again.",
    remedy="Remove it from `gate.waivers`, or give it a new date.",
)
def expired_waiver(subject: Subject) -> list[str] | None:
    if not subject.settings.waivers:
        return None
    return [
        f"the waiver of {waiver.check} ({waiver.reason}) ended on {waiver.until}"
        for waiver in subject.settings.waivers
        if waiver.until < subject.now.date()
    ]


@check(
    "neo4j-drift",
    "mess",
    problem="Neo4j differs from the last published run.",
    remedy="Repair it with `ontokeep publish --rebuild`, and find out who else writes there.",
)
def neo4j_drift(subject: Subject) -> list[str] | None:
    return subject.drift() if subject.drift else None
