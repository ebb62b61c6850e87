"""Checks that one run does not undo much of the graph."""

from collections.abc import Callable

from ontokeep.health.check import Subject, check

_OVERRIDE = 'If it is right, replay it with `ontokeep override RUN --reason "..."`.'


def _sharp(subject: Subject, count: int, total: Callable[[], int], limit: float, what: str) -> list[str]:
    if count < subject.settings.least_regression:
        return []
    before = total()
    return (
        [f"the run {what.format(f'{count} of the {before}')}, over the limit of {limit:.0%}"]
        if count > limit * before
        else []
    )


@check(
    "facts-lost",
    "regression",
    problem="A run closes or removes a large share of the facts that were current.",
    remedy=f"Look for a relation wrongly declared single-valued, or a source that came cut short. {_OVERRIDE}",
)
def facts_lost(subject: Subject) -> list[str] | None:
    if (run := subject.run) is None:
        return None
    what = "closes or removes {} current facts"
    return _sharp(
        subject,
        run.changes.facts_lost,
        lambda: run.before.facts.count_links(current=True),
        subject.settings.most_facts_lost,
        what,
    )


@check(
    "entities-merged",
    "regression",
    problem="A run merges away a large share of the entities.",
    remedy=f"Look for a key property or an alias that many things share. {_OVERRIDE}",
)
def entities_merged(subject: Subject) -> list[str] | None:
    if (run := subject.run) is None:
        return None
    limit = subject.settings.most_entities_merged
    return _sharp(
        subject,
        run.changes.entities_merged,
        lambda: run.before.totals.entities,
        limit,
        "merges away {} entities",
    )


@check(
    "entities-lost",
    "regression",
    problem="A run leaves a large share of the entities without any mention.",
    remedy=f"Look for a snapshot that came cut short, or nodes sent again with a type that waits. {_OVERRIDE}",
)
def entities_lost(subject: Subject) -> list[str] | None:
    if (run := subject.run) is None:
        return None
    count, limit = run.changes.entities_lost, subject.settings.most_facts_lost
    return _sharp(subject, count, lambda: run.before.totals.entities, limit, "removes {} entities")


@check(
    "values-lost",
    "regression",
    problem="A run removes a large share of the property values.",
    remedy=f"Look for a property that a schema dropped or narrowed, or that a source stopped giving. {_OVERRIDE}",
)
def values_lost(subject: Subject) -> list[str] | None:
    if (run := subject.run) is None:
        return None
    count, limit = run.changes.values_lost, subject.settings.most_facts_lost
    return _sharp(subject, count, run.before.facts.count_values, limit, "removes {} property values")
