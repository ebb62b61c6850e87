"""Checks for entities that are too many, too few, or alone."""

from itertools import product

from ontokeep.health.check import Offender, Subject, check, identities, some
from ontokeep.model import ids
from ontokeep.ontology_store.inspection import Inspection
from ontokeep.ontology_store.rows import ItemRow

_MOST_IDENTITIES = 4


@check(
    "suspected-duplicates",
    "mess",
    problem="Two entities may be one thing, and the evidence is too weak to merge them unasked.",
    remedy="Once the data is in a store, answer with `ontokeep review accept` or `ontokeep review reject`.",
)
def suspected_duplicates(subject: Subject) -> list[Offender] | None:
    if (store := subject.whole) is None:
        return None
    items = [item for item in store.every(ItemRow) if item.one]
    items.sort(key=lambda item: -item.question.match.score if item.question.match else 0)
    entity_of = store.entity_of({record for item in items for record in (item.one, item.other)})
    rows = store.entities(set(entity_of.values()))
    refusals = {row.id: row.decision for row in store.standing_decisions() if row.decision.stance == "rejected"}
    seen = {frozenset(pair) for sides in store.sides(refusals).values() for pair in product(*sides)}
    found = []
    for item in items:
        pair = frozenset(entity_of[r] for r in (item.one, item.other) if entity_of.get(r) in rows)
        if len(pair) == 2 and pair not in seen:
            seen.add(pair)
            one, other = sorted((rows[entity] for entity in pair), key=lambda row: (row.name, row.types, row.id))
            keys = product(identities(one)[:_MOST_IDENTITIES], identities(other)[:_MOST_IDENTITIES])
            asked = "" if subject.seed else f" ({ids.ITEM}{item.id})"
            line = f"{subject.named(one)} and {subject.named(other)}: {item.question.why}{asked}"
            found.append(Offender(line, tuple(sorted({" = ".join(sorted(names)) for names in keys}))))
    return found


@check(
    "oversized-merge",
    "mess",
    problem="One entity has so many different names that it is likely several things.",
    remedy="See what joined them with `ontokeep explain`, and part them with `ontokeep split` or `ontokeep undo`.",
)
def oversized_merge(subject: Subject) -> list[Offender] | None:
    if (changed := subject.changed) is None:
        return None
    most, found = subject.settings.most_names, []
    for entity in changed.entities_with_spellings(most + 1):
        if len(keys := identities(entity)) > most:
            spellings = some(sorted({spelling.name for spelling in entity.spellings}))
            found.append(Offender(f"{subject.named(entity)} has {len(keys)} names: {spellings}", keys, len(keys)))
    return sorted(found, key=lambda offender: (-offender.size, offender.line))


@check(
    "orphans",
    "mess",
    problem="Many entities are in no fact, so no walk through the graph reaches them.",
    remedy="See whether their edges wait, with `ontokeep quarantine`. If not, the extractor gave them none.",
)
def orphans(subject: Subject) -> list[Offender] | None:
    if (store := subject.whole) is None:
        return None
    alone = Inspection(store).orphans()
    if len(alone) <= subject.settings.most_orphans * store.totals().get("entity", 0):
        return []
    return sorted(Offender(subject.named(entity), identities(entity)) for entity in alone)
