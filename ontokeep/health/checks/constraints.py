"""Checks of the rules that no single record can break: counts, and keys of several properties."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from ontokeep.governance.limits import broken_limit
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.graph import Graph
from ontokeep.health.check import Offender, Subject, check, identities, too_large
from ontokeep.health.values import Valued, cell, entities_of, members
from ontokeep.model.claims import Fact
from ontokeep.model.ontology import ROOT, EntityType, Property
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.timeline import holds_at


@check(
    "relation-counts",
    "mess",
    problem="An entity lacks a required relation, or has more facts of one than the ontology allows.",
    remedy="Correct the facts at their source, merge the entities that are one, or relax the ontology.",
)
def relation_counts(subject: Subject) -> list[Offender] | None:
    taxonomy, graph = subject.taxonomy, subject.store
    rules = [(name, count) for name, relation in taxonomy.relations.items() for count in relation.cardinalities]
    if not rules or graph is None or too_large(subject, "relation-counts"):
        return None
    since = changed_since(subject, lambda one: [(one.relations.get(name), one.subrelations(name)) for name, _ in rules])
    if since is None:
        entities = graph.entities.every()
    else:
        ends = {end for pair in graph.facts.pairs_touched_since(since) for end in pair}
        entities = graph.entities.by_id({*ends, *graph.entities.touched_since(since)})
    bound = [
        (entity, own)
        for entity in entities
        if (own := [rule for rule in rules if _is_a(taxonomy, entity.types, rule[1].type)])
    ]
    reached = _neighbours(subject, graph, {entity.id for entity, _ in bound})
    types = graph.entities.types_of({other for others in reached.values() for other in others})
    found = []
    for entity, own in bound:
        for name, rule in own:
            # An entity with no type may yet prove to be of the one that is asked for.
            others = [types[other] for other in reached.get((entity.id, name), ())]
            count = sum(_is_a(taxonomy, kinds, rule.to) for kinds in others)
            open_ones = others.count(()) if rule.to != ROOT else 0
            if count + open_ones < rule.min or (rule.max is not None and count > rule.max):
                line = f"{subject.named(entity)}: {name} needs {rule}; found {count}"
                found.append(Offender(line, tuple(f"{key} {name} {rule}" for key in identities(entity))))
    return sorted(found)


@check(
    "value-constraints",
    "mess",
    problem="Entities share a key of several properties, or a list or a name is outside its limits.",
    remedy="Correct the value at its source, merge the entities that share a key, or relax the ontology.",
)
def value_constraints(subject: Subject) -> list[Offender] | None:
    taxonomy, graph = subject.taxonomy, subject.store
    owners = _with_value_rules(taxonomy)
    if not owners or graph is None or too_large(subject, "value-constraints"):
        return None
    since = changed_since(subject, lambda one: [one.types.get(name) for name in sorted(owners)])
    vocabulary, found = Vocabulary(taxonomy), []
    for name, entities in entities_of(graph, since, owners).items():
        for one, rule in _broken(taxonomy.types[name], entities, vocabulary):
            keys = tuple(f"{key} {rule}" for key in identities(one.entity))
            found.append(Offender(f"{subject.named(one.entity)}: {rule}", keys))
    return sorted(found)


def changed_since(subject: Subject, rules: Callable[[Taxonomy], object]) -> int | None:
    """A run is judged on what it changed, unless it changed the rules."""
    return subject.since if subject.run and rules(subject.run.before.taxonomy) == rules(subject.taxonomy) else None


def _is_a(taxonomy: Taxonomy, types: Collection[str], wanted: str) -> bool:
    return wanted == ROOT or any(taxonomy.is_a(name, wanted) for name in types)


def is_current(subject: Subject, fact: Fact) -> bool:
    return not (fact.valid_from or fact.valid_to) or holds_at(fact, subject.now.strftime("%Y-%m-%dT%H:%M:%SZ"))


def _neighbours(subject: Subject, graph: Graph, entities: set[int]) -> dict[tuple[int, str], set[int]]:
    """By entity and relation, where its current facts lead, through subproperties, symmetry and inverses too."""
    taxonomy = subject.taxonomy
    found: dict[tuple[int, str], set[int]] = defaultdict(set)
    for fact in graph.facts.at(entities):
        for name in taxonomy.implied_relations(fact.predicate) if fact.object and is_current(subject, fact) else ():
            found[fact.subject, name].add(fact.object)
            if back := name if taxonomy.relations[name].symmetric else taxonomy.inverses.get(name):
                found[fact.object, back].add(fact.subject)
    return found


def _is_left(own: Property) -> bool:
    """Admission sees one record's values, and not the name, which readers take out of them."""
    return own.min_count is not None or own.max_count is not None or (own.name == "name" and bool(own.limits))


def _broken(owner: EntityType, entities: list[Valued], vocabulary: Vocabulary) -> Iterator[tuple[Valued, str]]:
    for own in filter(_is_left, owner.properties):
        for one in entities:
            values = members(one.value(own.name), own.many)
            fault = next(filter(None, (broken_limit(value, own) for value in values)), "")
            if values and len(values) < (own.min_count or 0):
                fault = f"it must have at least {own.min_count} values"
            elif own.max_count is not None and len(values) > own.max_count:
                fault = f"it must have at most {own.max_count} values"
            if fault:
                yield one, f"{owner.name}.{own.name}: {fault}"
    for key in owner.keys:
        names = [now.name if (now := vocabulary.property_of_types((owner.name,), name)) else name for name in key]
        holders: dict[tuple[object, ...], list[Valued]] = defaultdict(list)
        for one in entities:
            holders[tuple(cell(one.value(name)) for name in names)].append(one)
        for shared, sharing in holders.items():
            if len(sharing) > 1 and None not in shared:
                yield from ((one, f"{owner.name}({', '.join(names)}) is a key; found {shared}") for one in sharing)


def left_out(subject: Subject) -> Iterator[str]:
    """What a large run leaves to `ontokeep health`."""
    taxonomy = subject.taxonomy
    for code, any_rules in (
        ("relation-counts", any(one.cardinalities for one in taxonomy.relations.values())),
        ("value-constraints", _with_value_rules(taxonomy)),
    ):
        if any_rules and too_large(subject, code):
            yield f"{code}, since the run judged over {subject.settings.most_expected_in_run:,} records"


def _with_value_rules(taxonomy: Taxonomy) -> set[str]:
    return {name for name, one in taxonomy.types.items() if one.keys or any(map(_is_left, one.properties))}
