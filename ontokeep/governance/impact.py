"""What a change to the ontology means for the records already in the store."""

from dataclasses import dataclass, field

from ontokeep.governance.admission import endpoints_topic, property_topic, relation_topic, sense_topic, type_topic
from ontokeep.governance.vocabulary import Vocabulary, inverse_spellings
from ontokeep.model.ontology import Owner, Property
from ontokeep.model.taxonomy import Taxonomy

_TEXT = {"label", "labels", "aliases", "related_names", "description", "descriptions", "iri", "origin", "deprecated"}
_JUDGED_BY_THE_GATE = {"keys", "cardinalities", "subproperty_of", "transitive"}
_JUDGED_APART = _JUDGED_BY_THE_GATE | {"properties", "endpoints", "inverse", "inverse_aliases", "overlaps_with"}


@dataclass
class Impact:
    wake: set[int] = field(default_factory=set)
    """The events that waiting records may be waiting for."""
    types: set[str] = field(default_factory=set)
    """Admitted nodes of these types must be judged again; the root stands for untyped ones."""
    relations: set[str] = field(default_factory=set)
    """So must admitted edges of these relations."""
    descriptions: bool = False
    """So must the edges that are typed from their descriptions, or could be."""


def impact(before: Vocabulary, after: Taxonomy) -> Impact:
    """A change that only adds wakes what waits. Any other sends what was admitted to be judged again."""
    found, old = Impact(), before.taxonomy
    was, now = ([(one.name, one.label, one.endpoints) for one in own.declared_relations] for own in (old, after))
    found.descriptions = set(was) != set(now)
    for name, entity_type in after.types.items():
        if entity_type != old.types.get(name):
            for spelling in _gained(old.types.get(name), entity_type, found):
                found.wake.add(type_topic(spelling))
                found.types.update(set(before.types(spelling)) - {name})
    for name, entity_type in old.types.items():
        if _narrowed(entity_type, after.types.get(name)) or old.equivalents(name) != after.equivalents(name):
            found.types |= old.subtree(name)

    for name, relation in after.relations.items():
        former = old.relations.get(name)
        if relation != former:
            found.wake.add(endpoints_topic(name))
            for spelling in (*_gained(former, relation, found), *inverse_spellings(relation)):
                found.wake.update((relation_topic(spelling), sense_topic(spelling)))
                meant = before.relation(spelling)
                if meant and meant[0] != name:
                    found.relations.add(meant[0])
    for name, relation in old.relations.items():
        new = after.relations.get(name)
        if (
            new is None
            or _narrowed(relation, new)
            or not set(inverse_spellings(relation)) <= set(inverse_spellings(new))
        ):
            found.relations.add(name)
        elif relation.endpoints != new.endpoints:
            gained = set(new.endpoints) - set(relation.endpoints)
            # Edges that were turned round may fit a new pair as they stand. One of their ends may have no type.
            lets_turned_stand = any(
                old.fits(relation, old.leaves([head]), ()) or old.fits(relation, (), old.leaves([tail]))
                for tail, head in gained
            )
            if lets_turned_stand or not set(relation.endpoints) <= set(new.endpoints):
                found.relations.add(name)
    found.relations |= {name for name in old.relations if old.rival_relations(name) != after.rival_relations(name)}
    for pair in old.kept_as_inverse.items() ^ after.kept_as_inverse.items():
        found.relations.update(pair)
        found.wake.update(map(endpoints_topic, pair))
    return found


def properties_not_in(other: Owner | None, owner: Owner) -> list[Property]:
    """The owner's properties that the other lacks, or defines in another way."""
    theirs = {own.name: own for own in other.properties} if other else {}
    return [own for own in owner.properties if own is not theirs.get(own.name) and own != theirs.get(own.name)]


def _gained(old: Owner | None, new: Owner, found: Impact) -> set[str]:
    """The spellings that an element has gained. Its new and changed properties wake theirs."""
    for own in properties_not_in(old, new):
        found.wake.update(map(property_topic, own.spellings()))
    return set(new.spellings()) - set(old.spellings() if old else ())


def _narrowed(old: Owner, new: Owner | None) -> bool:
    """Whether what the old element admitted may now be judged otherwise."""
    if new is None:
        return True
    return old is not new and (
        not set(old.spellings()) <= set(new.spellings())
        or bool(properties_not_in(new, old))
        or any(getattr(old, f) != getattr(new, f) for f in type(old).__pydantic_fields__.keys() - _TEXT - _JUDGED_APART)
    )
