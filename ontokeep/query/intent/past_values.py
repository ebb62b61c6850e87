"""A query reads an entity's present values. An Intent about a time at which one was different must not get those."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from ontokeep.model.claims import Fact
from ontokeep.query.intent.plan import Period, Plan, refusal, terms_in
from ontokeep.timeline.windows import FOREVER, end_of, start_of

ValuesOf = Callable[[str], Iterable[Fact]]
"""The values of all times that entities have for a property."""


def refuse_past_values(plan: Plan, values_of: ValuesOf) -> None:
    if plan.at is None or plan.at.start is None:
        return
    table = plan.table
    terms = [*table.columns.values(), *(table.grouped or ()), *(term for term, _ in table.order)]
    terms += [term for test in (*plan.matches, *plan.late, *table.having) for term in terms_in(test)]
    read = {one.key for term in terms for one in term.operands if one.key and one.of_node and not one.built_in}
    for name in sorted(read):
        if _was_replaced(values_of(name), plan.at):
            cause = f"'{name}' has changed since then, and an Intent reads only its present value"
            raise refusal(
                "at", cause, "`ontokeep show NAME --at WHEN`, or SPARQL with --at, gives the value of a date."
            )


def _was_replaced(values: Iterable[Fact], period: Period) -> bool:
    """Whether some entity's value of that time has ended, and another has followed it."""
    by_entity = defaultdict(list)
    for fact in values:
        by_entity[fact.subject].append(fact)
    return any(
        start_of(later) >= end_of(then) and later.value != then.value
        for own in by_entity.values()
        for then in own
        if start_of(then) < (period.end or FOREVER) and (period.start or "") < end_of(then) < FOREVER
        for later in own
    )
