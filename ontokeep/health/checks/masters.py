"""Checks the other sources against the master sources."""

from ontokeep.graph.details import FactDetails
from ontokeep.health.check import Offender, Subject, check, clipped, identities, some


@check(
    "contradicted-master",
    "mess",
    problem="Another source gives a value that differs from the master's.",
    remedy="Correct the master and ingest it again, or retract that source. The master's value is the one shown.",
)
def contradicted_masters(subject: Subject) -> list[Offender] | None:
    if subject.store is None or not (mastered := subject.store.entities.mastered(subject.since)):
        return None
    mentioned = [entity for entity in mastered if sum(spelling.count for spelling in entity.spellings) > 1]
    found = []
    for details in subject.store.entity_details(mentioned):
        for name, values in details.values.items():
            others = [one for one in values if not _is_mastered(one) and not one.fact.valid_to]
            if others and any(map(_is_mastered, values)):
                said = some(f"{clipped(str(one.value))} ({some(one.sources, 2)})" for one in others)
                keys = tuple(f"{key} {name}" for key in identities(details.entity))
                found.append(Offender(f"{subject.named(details.entity)} {name}: {said}", keys, len(others)))
    return found


def _is_mastered(value: FactDetails) -> bool:
    return any(node.master for node in value.records)
