"""Checks the other sources against the master sources."""

from ontokeep.graph.masters import contradictions
from ontokeep.health.check import Offender, Subject, check, identities, some
from ontokeep.model.phrasing import clipped


@check(
    "contradicted-master",
    "mess",
    problem="Another source gives a value that differs from the master's.",
    remedy="Choose a value in `ontokeep review`, or correct the master. Until then the master's value is shown.",
)
def contradicted_masters(subject: Subject) -> list[Offender] | None:
    if subject.store is None or not (mastered := subject.store.entities.mastered(subject.since)):
        return None
    return [
        Offender(
            f"{subject.named(entity)} {name}: "
            + some(f"{clipped(str(one.value))} ({some(one.sources, 2)})" for one in others),
            tuple(f"{key} {name}" for key in identities(entity)),
            len(others),
        )
        for entity, name, _, others in contradictions(subject.store, mastered)
        if not subject.store.choice(entity, name)
    ]
