"""Which entities and facts a projection must write, to go from one run and one instant to later ones."""

from typing import NamedTuple

from ontokeep.model.claims import Fact
from ontokeep.model.ontology import ROOT, Owner
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import View
from ontokeep.ontology_store.changes import Changes, Pair
from ontokeep.ontology_store.rows import EntityRow
from ontokeep.timeline import holds_at
from ontokeep.timeline.windows import FOREVER, end_of, start_of


class Delta(NamedTuple):
    entities: list[int]
    pairs: list[Pair]
    """The ends of facts."""
    next_change: str
    """The next instant at which a fact starts or stops holding, with no run."""


def delta(view: Changes, then: str, now: str, next_change: str) -> Delta:
    """`then` is the instant of the earlier projection, and `next_change` what its delta gave."""
    entities, pairs = view.ends()
    is_due = next_change <= now
    dated = view.facts_dated_from(min(then, now)[:4], new_only=not is_due)
    upcoming = [instant for fact in dated for instant in (start_of(fact), end_of(fact)) if instant > now]
    if view.since:
        before = view.as_of(view.since)
        pairs.update((fact.subject, fact.object) for fact in dated if holds_at(fact, then) != holds_at(fact, now))
        entities |= _with_other_choices(before, view)
        if before.taxonomy.ontology.version != view.taxonomy.ontology.version:
            entities |= _of_changed_types(before.taxonomy, view)
            pairs |= _of_changed_relations(before.taxonomy, view)
    return Delta(sorted(entities), sorted(pairs), min([FOREVER if is_due else next_change, *upcoming]))


def _with_other_choices(before: View, after: View) -> set[int]:
    """A person's choice among a property's values changes what is shown, and no row of the entity."""
    old, new = (
        {row.id: row.decision for row in view.standing_decisions() if row.decision.kind == "choose"}
        for view in (before, after)
    )
    changed = {number: (old | new)[number] for number in old.keys() ^ new.keys()}
    return {entity for entities, _ in after.sides(changed).values() for entity in entities}


def _dates(owner: Owner | None) -> dict[str, str]:
    """The properties whose values are published in another form than they are stored in."""
    return {own.name: own.datatype for own in (owner.properties if owner else ()) if own.datatype.startswith("date")}


def _of_changed_types(old: Taxonomy, view: View) -> set[int]:
    new = view.taxonomy
    changed = {
        subtype
        for name in old.types.keys() | new.types.keys()
        if (name in old and old.parents(name) != new.parents(name))
        or (name in old and _dates(old.types.get(name)) != _dates(new.types.get(name)))
        for subtype in new.subtree(name)
    }
    if not changed:
        return set()
    everything = ROOT in changed
    return {row.id for rows in view.scan(EntityRow) for row in rows if everything or not changed.isdisjoint(row.types)}


def _of_changed_relations(old: Taxonomy, view: View) -> set[Pair]:
    new = view.taxonomy.relations
    changed = [name for name, relation in old.relations.items() if _dates(relation) != _dates(new.get(name))]
    return {(f.subject, f.object) for name in changed for f in view.every(Fact, predicate=name) if f.object}
