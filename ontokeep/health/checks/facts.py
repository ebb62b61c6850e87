"""Checks for edges that do not fit their relations."""

from collections import Counter, defaultdict

from ontokeep.health.check import Offender, Subject, check, identities, some
from ontokeep.model.claims import Fact
from ontokeep.model.phrasing import plural


@check(
    "endpoint-violations",
    "mess",
    problem="Edges run between types that their relation does not join, in either direction.",
    remedy="Widen the relation in `ontokeep review list`, or correct the extractor's prompt.",
)
def endpoint_violations(subject: Subject) -> list[Offender] | None:
    if (store := subject.whole) is None:
        return None
    taxonomy = subject.taxonomy
    holds = (held.hold for held in store.quarantine.whole_records())
    edges = Counter((hold.name, *hold.about, "waiting") for hold in holds if hold.reason == "wrong-endpoints")
    for (name, tail, head), count in store.facts.count_patterns().items():
        if head is None or (relation := taxonomy.relations.get(name)) is None:
            continue
        if not (taxonomy.fits(relation, tail, head) or (relation.symmetric and taxonomy.fits(relation, head, tail))):
            edges[name, taxonomy.most_specific(tail), taxonomy.most_specific(head), "admitted"] += count
    return [
        Offender(f"{pattern}: {plural(count, 'edge')} {fate}", (f"{pattern} {fate}",), count)
        for (name, start, end, fate), count in sorted(edges.items(), key=lambda pair: (-pair[1], pair[0]))
        for pattern in [f"{name} from {start} to {end}"]
    ]


@check(
    "overlapping-windows",
    "mess",
    problem="A single-valued relation has several values at one time.",
    remedy="Retract the wrong record, give the facts their dates, or let the relation have many values.",
)
def overlapping_windows(subject: Subject) -> list[Offender] | None:
    relations = subject.taxonomy.relations
    if (store := subject.store) is None or not any(relation.single_valued for relation in relations.values()):
        return None
    rivals: dict[tuple[int, str], list[tuple[int, Fact]]] = defaultdict(list)
    for fact in store.facts.disputed(subject.since):
        rivals[fact.subject, fact.predicate].append((fact.object, fact))
        if fact.predicate in relations and relations[fact.predicate].symmetric:
            rivals[fact.object, fact.predicate].append((fact.subject, fact))
    rows = store.entities.get({end for own in rivals.values() for _, f in own for end in (f.subject, f.object)})
    found = []
    for (entity, name), own in rivals.items():
        # In a run, the rival may be a fact that was disputed already. Of a symmetric fact, one end may be blameless.
        if entity in rows and (len(own) > 1 or not (name in relations and relations[name].symmetric)):
            values = some(sorted(rows[other].name + _window(fact) for other, fact in own if other in rows))
            keys = tuple(f"{key} {name}" for key in identities(rows[entity]))
            found.append(Offender(f"{subject.named(rows[entity])} {name} {values}", keys, len(own)))
    return sorted(found)


def _window(fact: Fact) -> str:
    return "".join(f" {word} {day}" for word, day in (("from", fact.valid_from), ("until", fact.valid_to)) if day)
