"""Checks on the ontology's hierarchy."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from ontokeep.health.check import Offender, Subject, check
from ontokeep.model import ids
from ontokeep.model.decisions import Undo
from ontokeep.model.decisions.mappings import AcceptedMapping
from ontokeep.model.decisions.ontology import Alias, Edit, Import, Removal, TypePromotion
from ontokeep.model.phrasing import plural
from ontokeep.model.taxonomy import Taxonomy

_CHANGING_TYPES = (TypePromotion, Alias, Edit, Import, Removal, AcceptedMapping, Undo)


@check(
    "taxonomy-cycle",
    "invariant",
    problem="A type is its own ancestor.",
    remedy="Move one type of the cycle under another parent.",
)
def cycle(subject: Subject) -> Iterator[str]:
    parents = {name: list(entity_type.parents) for name, entity_type in subject.taxonomy.types.items()}
    while True:
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            names = error.args[1]
            yield " > ".join(names)
            parents[names[1]].remove(names[0])
        else:
            return


@check(
    "dangling-parent",
    "invariant",
    problem="A type's parent is absent, so queries on its ancestors miss its entities.",
    remedy="Restore the parent, or move the type under one that exists.",
)
def dangling_parent(subject: Subject) -> Iterator[str]:
    for name, entity_type in subject.taxonomy.types.items():
        yield from (
            f"{name} has the parent {p}, which does not exist" for p in entity_type.parents if p not in subject.taxonomy
        )


@check(
    "dangling-reference",
    "invariant",
    problem="An endpoint or a disjointness names a type that is absent.",
    remedy="Define that type, or correct the name.",
)
def dangling_reference(subject: Subject) -> Iterator[str]:
    taxonomy = subject.taxonomy
    references = [(r.name, end) for r in taxonomy.relations.values() for pair in r.endpoints for end in pair]
    references += [(t.name, other) for t in taxonomy.types.values() for other in (*t.disjoint_with, *t.overlaps_with)]
    yield from (
        f"{owner} names {name}, which does not exist"
        for owner, name in dict.fromkeys(references)
        if name not in taxonomy
    )


@check(
    "several-parents",
    "invariant",
    problem="A promoted type has more than one parent.",
    remedy="Keep one with `ontokeep ontology move`.",
)
def several_parents(subject: Subject) -> Iterator[str]:
    for name, entity_type in subject.taxonomy.types.items():
        if entity_type.origin == "promoted" and len(entity_type.parents) > 1:
            yield f"{name} hangs from {' and '.join(entity_type.parents)}"


@check(
    "earned-type-gone",
    "invariant",
    problem="A promoted type is gone, and no decision took it away, as when a seed is loaded over a grown ontology.",
    remedy="Roll back to a run that passes. Bring schemas in with `ontokeep ontology import`, which keeps such types.",
)
def earned_type_gone(subject: Subject) -> list[str] | None:
    if subject.store is None:
        return None
    at_the_start, now = (
        _answers_to((subject.run.before if subject.run else subject.store).taxonomy),
        _answers_to(subject.taxonomy),
    )
    earned: dict[str, int] = {}
    earned_again: set[str] = set()
    for number, decision in subject.store.decisions.standing(*_CHANGING_TYPES).items():
        for name, (before, after) in decision.patch.types.items() if decision.patch else ():
            if after is None:
                earned.pop(name, None)
                continue
            # A rule that promotes a lost type anew would hide the loss, and all else that went with it.
            if decision.topic and decision.by != "person":
                gained = {*after.get("aliases", ()), *([] if before else [name])}
                earned_again |= (gained & earned.keys()) - at_the_start
            if before is None and after["origin"] == "promoted":
                earned.setdefault(name, number)
    return [
        f"{name}, from {ids.DECISION}{number}, is gone"
        for name, number in earned.items()
        if name not in now or name in earned_again
    ]


def _answers_to(taxonomy: Taxonomy) -> set[str]:
    return {spelling for entity_type in taxonomy.types.values() for spelling in entity_type.spellings()}


@check(
    "disjoint-ancestors",
    "mess",
    problem="A type lies under two types that are declared disjoint, so nothing can have it.",
    remedy="Drop one of its parents, or the disjointness.",
)
def disjoint_ancestors(subject: Subject) -> Iterator[str]:
    taxonomy = subject.taxonomy
    if any(entity_type.disjoint_with for entity_type in taxonomy.types.values()):
        yield from (f"{name} lies under disjoint types" for name in taxonomy.types if taxonomy.disjoint(name, name))


@check(
    "disjoint-entities",
    "mess",
    problem="Entities have two types that are declared disjoint.",
    remedy="Retract their source and ingest it again, or drop the disjointness.",
)
def disjoint_entities(subject: Subject) -> list[Offender] | None:
    taxonomy = subject.taxonomy
    if not any(one.disjoint_with for one in taxonomy.types.values()) or subject.store is None:
        return None
    return [
        Offender(f"{plural(count, 'entity', 'entities')} of both {pair[0]} and {pair[1]}", (" ".join(types),), count)
        for types, count in subject.store.entities.count_by_types(subject.since).items()
        if (pair := taxonomy.disjoint_pair(types))
    ]
