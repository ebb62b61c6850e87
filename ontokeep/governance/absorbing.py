"""Makes one element of two. The kept one's definition stands, and it answers to the names of both."""

from collections.abc import Iterable
from typing import TypeVar

from ontokeep.governance.draft import Draft
from ontokeep.governance.limits import with_limits
from ontokeep.governance.vocabulary import inverse_spellings
from ontokeep.model import names
from ontokeep.model.iris import identity
from ontokeep.model.ontology import Element, EntityType, Property, Relation
from ontokeep.model.taxonomy import Taxonomy

Kind = TypeVar("Kind", bound=Element)


def with_names(kept: Kind, gone: Element) -> Kind:
    aliases = distinct((*kept.aliases, *gone.spellings()), but=kept.name)
    return _with_iris(kept, gone).model_copy(update={"aliases": aliases})


def _with_iris(kept: Kind, gone: Element) -> Kind:
    """Both IRIs go on meaning it."""
    iri = kept.iri or gone.iri
    others = (*kept.equivalent_to, *gone.equivalent_to, *filter(None, [gone.iri]))
    own = {identity(iri or ""), kept.name, gone.name}
    return kept.model_copy(
        update={"iri": iri, "equivalent_to": tuple(dict.fromkeys(o for o in others if identity(o) not in own))}
    )


def with_properties(kept: tuple[Property, ...], gone: Iterable[Property]) -> tuple[Property, ...]:
    """Both sets of properties. Of twins, the kept one stands and answers to both names."""
    merged = {own.name: own for own in kept}
    by_key = {names.noun_key(own.name): own.name for own in kept}
    for own in gone:
        twin = (
            own.name
            if own.name in merged
            else by_key.get(names.noun_key(own.name))
            if own.origin == "promoted"
            else None
        )
        merged[twin or own.name] = with_limits(with_names(merged[twin], own), own) if twin else own
    return tuple(merged.values())


def absorbed_type(kept: EntityType, gone: EntityType, taxonomy: Taxonomy) -> EntityType:
    both = (kept.name, gone.name)
    return with_names(kept, gone).model_copy(
        update={
            "parents": gone.parents if kept.name != gone.name and taxonomy.is_a(*both) else kept.parents,
            "properties": with_properties(kept.properties, gone.properties),
            "disjoint_with": tuple(n for n in dict.fromkeys(kept.disjoint_with + gone.disjoint_with) if n not in both),
            "overlaps_with": tuple(n for n in dict.fromkeys(kept.overlaps_with + gone.overlaps_with) if n not in both),
            "keys": tuple(dict.fromkeys(kept.keys + gone.keys)),
        }
    )


def absorbed_relation(kept: Relation, gone: Relation, inverse: bool) -> Relation:
    same, opposite = gone.spellings(), inverse_spellings(gone)
    pairs = tuple((head, tail) for tail, head in gone.endpoints) if inverse else gone.endpoints
    parents = (*kept.subproperty_of, *(() if inverse else gone.subproperty_of))
    return (kept if inverse else _with_iris(kept, gone)).model_copy(
        update={
            "subproperty_of": tuple(name for name in distinct(parents, but=kept.name) if name != gone.name),
            "cardinalities": tuple(dict.fromkeys(kept.cardinalities + (() if inverse else gone.cardinalities))),
            **{
                trait: getattr(kept, trait) or getattr(gone, trait)
                for trait in ("transitive", "irreflexive", "acyclic")
            },
            "aliases": distinct((*kept.aliases, *(opposite if inverse else same)), but=kept.name),
            "inverse_aliases": distinct((*kept.inverse_aliases, *(same if inverse else opposite)), but=kept.name),
            "endpoints": tuple(dict.fromkeys(kept.endpoints + pairs)) if kept.endpoints and pairs else (),
            "properties": with_properties(kept.properties, gone.properties),
        }
    )


def distinct(spellings: Iterable[str], but: str) -> tuple[str, ...]:
    return tuple(spelling for spelling in dict.fromkeys(spellings) if spelling != but)


def subproperties_moved(draft: Draft, old: str, new: str | None) -> list[Relation]:
    """The subproperties of a relation that goes, under the one that takes its place."""
    return [
        one.model_copy(update={"subproperty_of": distinct(filter(None, parents), but=one.name)})
        for one in draft.relations.values()
        if old in one.subproperty_of and one.name != old
        for parents in [[new if name == old else name for name in one.subproperty_of]]
    ]
