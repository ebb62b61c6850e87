"""Checks for entities that are too many, too few, or alone."""

from itertools import product

from ontokeep.health.check import Offender, Subject, check, identities, some
from ontokeep.model import ids
from ontokeep.model.questions import merges_among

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
    merges = sorted(merges_among(store.items.every()), key=lambda merge: -merge[1].score)
    entity_of = store.mentions.entity_of({record for _, question in merges for record in question.mentions})
    entities, found = store.entities.get(set(entity_of.values())), []
    for item, question in merges:
        pair = (entities[entity_of[record]] for record in question.mentions)
        one, other = sorted(pair, key=lambda entity: (entity.name, entity.types, entity.id))
        keys = product(identities(one)[:_MOST_IDENTITIES], identities(other)[:_MOST_IDENTITIES])
        asked = "" if subject.seed else f" ({ids.ITEM}{item.id})"
        line = f"{subject.named(one)} and {subject.named(other)}: {question.why}{asked}"
        found.append(Offender(line, tuple(sorted({" = ".join(sorted(names)) for names in keys}))))
    return found


@check(
    "oversized-merge",
    "mess",
    problem="One entity has so many different names that it is likely several things.",
    remedy="See what joined them with `ontokeep explain`, and part them with `ontokeep split` or `ontokeep undo`.",
)
def oversized_merge(subject: Subject) -> list[Offender] | None:
    if subject.store is None:
        return None
    most, found = subject.settings.most_names, []
    for entity in subject.store.entities.with_spellings(most + 1, subject.since):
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
    alone = store.entities.orphans()
    if len(alone) <= subject.settings.most_orphans * store.totals.entities:
        return []
    return sorted(Offender(subject.named(entity), identities(entity)) for entity in alone)
