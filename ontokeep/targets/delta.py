"""Which entities and facts a projection must write, to go from one run and one instant to later ones."""

from typing import NamedTuple

from ontokeep.graph import Difference, Graph
from ontokeep.model.ontology import ROOT, Owner
from ontokeep.model.stored import Pair
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.timeline import holds_at
from ontokeep.timeline.support import changes_after
from ontokeep.timeline.windows import FOREVER


class Delta(NamedTuple):
    entities: list[int]
    pairs: list[Pair]
    """The ends of facts."""
    next_change: str
    """The next instant at which a fact starts or stops holding, with no run."""


def delta(difference: Difference, then: str, now: str, next_change: str) -> Delta:
    """`then` is the instant of the earlier projection, and `next_change` what its delta gave."""
    (entities, pairs), graph, before = difference.touched(), difference.after, difference.before.taxonomy
    is_due = next_change <= now
    dated = graph.facts.dated_from(min(then, now)[:4], None if is_due else difference.since)
    upcoming = changes_after(dated, now)
    if difference.since:
        pairs.update((f.subject, f.object) for f in dated if f.object and holds_at(f, then) != holds_at(f, now))
        values = (fact for fact in dated if not fact.object)
        entities.update(f.subject for f in values if changes_after([f], then) != changes_after([f], now))
        if before.ontology.version != graph.taxonomy.ontology.version:
            entities |= _of_changed_types(before, graph)
            pairs |= _of_changed_relations(before, graph)
    return Delta(sorted(entities), sorted(pairs), min([FOREVER if is_due else next_change, *upcoming]))


def _dates(owner: Owner | None) -> dict[str, str]:
    """The properties whose values are published in another form than they are stored in."""
    return {own.name: own.datatype for own in (owner.properties if owner else ()) if own.datatype.startswith("date")}


def _of_changed_types(old: Taxonomy, graph: Graph) -> set[int]:
    new = graph.taxonomy
    changed = {
        subtype
        for name in old.types.keys() | new.types.keys()
        if (name in old and (old.parents(name), old.equivalents(name)) != (new.parents(name), new.equivalents(name)))
        or (name in old and _dates(old.types.get(name)) != _dates(new.types.get(name)))
        for subtype in new.subtree(name)
    }
    if not changed:
        return set()
    everything = ROOT in changed
    return {row.id for rows in graph.entities.scan() for row in rows if everything or not changed.isdisjoint(row.types)}


def _of_changed_relations(old: Taxonomy, graph: Graph) -> set[Pair]:
    new = graph.taxonomy.relations
    changed = [name for name, relation in old.relations.items() if _dates(relation) != _dates(new.get(name))]
    changed += [name for name in old.relations if old.implied_relations(name) != graph.taxonomy.implied_relations(name)]
    return {(f.subject, f.object) for name in changed for f in graph.facts.of_relation(name)}
