"""Checks that the ontology has grown into a useful shape, and is used as it is meant."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from ontokeep.graph import Graph
from ontokeep.health.check import Offender, Subject, check
from ontokeep.model import names
from ontokeep.model.ontology import ROOT
from ontokeep.model.phrasing import plural
from ontokeep.model.taxonomy import Taxonomy

_FILLER = re.compile(r"(?<=...)(entity|node)$")
_SHORTEST_TYPO = 6


@check(
    "flat-tree",
    "mess",
    problem="Most promoted types hang from the root, so the hierarchy says little.",
    remedy="Give them parents with `ontokeep ontology move`, or import an upper ontology for the domain.",
)
def flat_tree(subject: Subject) -> Iterator[Offender]:
    promoted = [entity_type for entity_type in subject.taxonomy.types.values() if entity_type.origin == "promoted"]
    rootless = sum(entity_type.parents == (ROOT,) for entity_type in promoted)
    if rootless > max(subject.settings.most_under_root, len(promoted) / 2):
        yield Offender(f"{rootless} of {len(promoted)} promoted types hang from {ROOT}", ("flat",), rootless)


@check(
    "deep-tree",
    "mess",
    problem="A promoted type lies so deep that its line is likely a chain of synonyms.",
    remedy="Join the synonyms with `ontokeep ontology merge`, or lift it with `ontokeep ontology move`.",
)
def deep_tree(subject: Subject) -> Iterator[Offender]:
    taxonomy, level, seen, depth = subject.taxonomy, {ROOT}, {ROOT}, 0
    while level := {child for name in level for child in taxonomy.children.get(name, ())} - seen:
        seen |= level
        depth += 1
        for name in sorted(level) if depth > subject.settings.deepest_type else ():
            if taxonomy.types[name].origin == "promoted":
                yield Offender(f"{name} lies {depth} levels below {ROOT}", (name,), depth)


@check(
    "near-twin-types",
    "mess",
    problem="Two types have nearly the same name, so a query on one misses the entities of the other.",
    remedy="Make them one with `ontokeep ontology merge` or `ontokeep ontology alias`, or declare them disjoint.",
)
def near_twin_types(subject: Subject) -> Iterator[str]:
    """A schema's author meant a difference of one letter, and an extractor seldom does."""
    taxonomy = subject.taxonomy
    invented = {name for name, entity_type in taxonomy.types.items() if entity_type.origin == "promoted"}
    if subject.whole:
        holds = (row.hold for chunk in subject.whole.quarantine.scan() for row in chunk)
        invented |= {names.pascal_case(hold.name) for hold in holds if hold.reason == "unknown-type"}
    elif subject.run and not invented:
        return
    for one, other in sorted(_twins({*taxonomy.types, *invented}, invented)):
        if not taxonomy.disjoint(one, other):
            yield f"{one} and {other}"


def _twins(every: Iterable[str], invented: set[str]) -> set[tuple[str, str]]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    by_key: dict[str, list[str]] = {}
    for name in every:
        by_key.setdefault(_FILLER.sub("", names.noun_key(name)) or name, []).append(name)
    pairs = {(one, other) for own in by_key.values() for one in own for other in own}
    long_keys = [key for key in by_key if len(key) >= _SHORTEST_TYPO and key.isalpha()]
    for key in long_keys:
        if ones := invented.intersection(by_key[key]):
            near = process.extract(key, long_keys, scorer=OSA.distance, score_cutoff=1, limit=None)
            # The first letter tells Immigrant from Emigrant, and the last one Employer from Employee.
            twins = [twin for twin, _, _ in near if twin[0] == key[0] and twin[-1] == key[-1]]
            pairs |= {(one, other) for one in ones for twin in twins for other in by_key[twin]}
    return {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}


@check(
    "type-shares",
    "mess",
    problem="One ingestion changed the mix of types sharply, as a new prompt or model does.",
    remedy="Compare the extractor's prompt, model and input with those of earlier batches.",
)
def type_shares(subject: Subject) -> list[Offender] | None:
    store, run, settings = subject.store, subject.run, subject.settings
    if store is None or subject.seed or (run and run.counts is None):
        return None
    if run:
        before, after = run.before, store
    elif ingestions := [one.run for one in store.runs.every() if one.kind in ("ingest", "override")]:
        before, after = store.as_of(ingestions[-1] - 1), store.as_of(ingestions[-1])
    else:
        return None
    total = before.totals.entities
    if min(total, after.totals.entities) < settings.least_regression:
        return None
    if run:
        # No share moves further than the share of entities that changed, so a small run need not count the store.
        did = run.changes
        changed = did.entities_added + did.entities_merged + did.records_withdrawn + did.records_rejudged
        if changed <= settings.most_share_shift * total:
            return []
    old, new = _shares(before, subject.taxonomy), _shares(after, subject.taxonomy)
    return [
        Offender(f"{name} went from {old.get(name, 0):.0%} to {new.get(name, 0):.0%} of the entities", (name,))
        for name in sorted({*old, *new})
        if abs(new.get(name, 0) - old.get(name, 0)) > settings.most_share_shift
    ]


def _shares(graph: Graph, taxonomy: Taxonomy) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for types, count in graph.entities.count_by_types().items():
        counts[taxonomy.most_specific(types)] += count
    total = counts.total()
    return {name: count / total for name, count in counts.items()}


@check(
    "deprecated-in-use",
    "mess",
    problem="Data uses a type, a relation or a property that is deprecated.",
    remedy="Take it out of the extractor's prompt, and move its data with `ontokeep ontology deprecate --use`.",
)
def deprecated_in_use(subject: Subject) -> list[Offender] | None:
    taxonomy = subject.taxonomy
    types = {name for name, entity_type in taxonomy.types.items() if entity_type.deprecated}
    relations = {name for name, relation in taxonomy.relations.items() if relation.deprecated}
    properties = any(own.deprecated for entity_type in taxonomy.types.values() for own in entity_type.properties)
    if not (types or relations or properties) or (store := subject.store) is None:
        return None
    uses: Counter[str] = Counter()
    for own, count in store.entities.count_by_types(subject.since).items() if types else ():
        uses.update({f"the type {name}": count for name in types.intersection(own)})
    properties_of = cache(taxonomy.properties)
    for (name, tail, head), count in (
        store.facts.count_patterns(subject.since).items() if relations or properties else ()
    ):
        if head is not None and name in relations:
            uses[f"the relation {name}"] += count
        elif head is None and (definition := properties_of(tail).get(name)) and definition.deprecated:
            uses[f"the property {taxonomy.most_specific(tail)}.{name}"] += count
    return [Offender(f"{what} has {plural(count, 'use')}", (what,), count) for what, count in sorted(uses.items())]
