"""Checks the relations that are declared acyclic or irreflexive."""

from collections import deque
from collections.abc import Collection, Iterator

from ontokeep.graph import Graph
from ontokeep.health.check import Offender, Subject, check, identities
from ontokeep.health.checks.constraints import changed_since, is_current
from ontokeep.model.claims import Fact


@check(
    "relation-cycle",
    "contract",
    problem="The current facts of an acyclic or irreflexive relation return to where they began.",
    remedy="Retract or correct one of the facts, split the entity that joins them, or relax the ontology.",
)
def relation_cycle(subject: Subject) -> list[Offender] | None:
    taxonomy, graph = subject.taxonomy, subject.store
    bound = [one for one in taxonomy.relations.values() if one.acyclic or one.irreflexive]
    if not bound or graph is None:
        return None
    since = changed_since(subject, lambda one: [(one.relations.get(r.name), one.subrelations(r.name)) for r in bound])
    new = None if since is None else graph.facts.between(graph.facts.pairs_touched_since(since))
    found = []
    for relation in bound:
        names = taxonomy.subrelations(relation.name)
        facts = [fact for name in names for fact in graph.facts.of_relation(name)] if new is None else new
        facts = [fact for fact in facts if fact.object and fact.predicate in names and is_current(subject, fact)]
        if relation.acyclic or relation.transitive:
            cycles = list(_cycles(_onward(subject, graph, names, {fact.subject for fact in facts}), facts))
        else:
            cycles = [[fact.subject] * 2 for fact in facts if fact.subject == fact.object]
        rows = graph.entities.get({entity for cycle in cycles for entity in cycle})
        for cycle in cycles:
            keys = tuple(f"{key} {relation.name}" for entity in cycle for key in identities(rows[entity]))
            found.append(Offender(f"{relation.name}: {' > '.join(rows[entity].name for entity in cycle)}", keys))
    return sorted(found)


def _onward(subject: Subject, graph: Graph, names: Collection[str], starts: set[int]) -> dict[int, set[int]]:
    """The facts of the relations that can be reached from the starts."""
    onward: dict[int, set[int]] = {}
    while starts:
        onward |= {start: set() for start in starts}
        facts = [f for name in names for f in graph.facts.of_relation_from(name, starts) if is_current(subject, f)]
        for fact in facts:
            onward[fact.subject].add(fact.object)
        starts = {fact.object for fact in facts} - onward.keys()
    return onward


def _cycles(onward: dict[int, set[int]], facts: list[Fact]) -> Iterator[list[int]]:
    """One cycle for each strongly connected component that one of the facts is part of."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import connected_components

    if not facts:
        return
    place = {entity: at for at, entity in enumerate(onward)}
    tails, heads = zip(*((place[a], place[b]) for a, others in onward.items() for b in others), strict=True)
    links = csr_matrix(([True] * len(tails), (tails, heads)), shape=(len(place), len(place)))
    component = dict(zip(place, connected_components(links, connection="strong")[1], strict=True))
    within = {component[f.subject]: f for f in facts if component[f.subject] == component[f.object]}
    for fact in within.values():
        paths = {fact.object: [fact.subject, fact.object]}
        waiting = deque(paths)
        while fact.subject not in paths:
            here = waiting.popleft()
            for other in sorted(onward[here] - paths.keys()):
                paths[other] = [*paths[here], other]
                waiting.append(other)
        yield paths[fact.subject]
