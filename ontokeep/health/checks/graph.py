"""Checks that the graph is whole."""

from ontokeep.graph import Scope
from ontokeep.health.check import Subject, check
from ontokeep.model import ids

_REMEDY = "This is a fault in Ontokeep or a change made to the database by hand. Roll back to a run that passes."


@check("missing-end", "invariant", problem="A fact names an entity that does not exist.", remedy=_REMEDY)
def missing_end(subject: Subject) -> list[str] | None:
    if subject.store is None:
        return None
    broken = subject.store.facts.with_a_missing_end(subject.run.facts if subject.run else Scope())
    return [f"{ids.FACT}{fact} has a missing end" for fact in broken]


@check("records-add-up", "invariant", problem="A record is neither admitted nor waiting, or is both.", remedy=_REMEDY)
def records_add_up(subject: Subject) -> list[str] | None:
    if subject.store is None:
        return None
    found = []
    graph, scope = subject.store, subject.run.records if subject.run else Scope()
    live, waiting = graph.records.count(scope), graph.quarantine.count("record", scope)
    admitted = graph.mentions.count(scope) + graph.claims.count_admitted_edges(scope)
    if live != admitted + waiting:
        found.append(f"of {live} records, {admitted} are admitted and {waiting} wait")
    if subject.run and (counts := subject.run.counts):
        read = counts.nodes + counts.edges + counts.malformed
        fates = counts.admitted + counts.quarantined + counts.repeated + counts.skipped
        if read != fates:
            found.append(f"{read} records were read, and {fates} have a fate")
    return found
