"""Merges a declared schema into an ontology without dropping what the store has earned."""

from collections.abc import Iterator, Mapping, Sequence

from ontokeep.governance import absorbing
from ontokeep.governance.draft import Draft, Kind, patch_between
from ontokeep.governance.limits import with_limits
from ontokeep.governance.versions import Schema
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model.ontology import ROOT, Element, EntityType, Ontology, Owner, Relation
from ontokeep.model.patches import Patch
from ontokeep.model.taxonomy import Taxonomy

_SETTLED_ONCE = {
    "type": (),
    "relation": ("single_valued", "symmetric", "inverse"),
    "property": ("datatype", "many", "required", "key", "values", "pattern"),
}


def merge_in(draft: Draft, schema: Schema, old: Ontology, kept: set[str]) -> Iterator[str]:
    """Change the draft, and yield each conflict. Of what the new version omits, the elements in `kept` stay."""
    new = schema.ontology
    upstream = patch_between(old, new)
    store = Vocabulary(draft.taxonomy)
    twins = Vocabulary(Taxonomy(new))
    moved = {
        t.name: found[0]
        for t in new.types
        if t.name not in draft.types and upstream.types.get(t.name, (True,))[0] and (found := store.types(t.name))
    }
    known = Patch(
        {name: pair for name, pair in upstream.types.items() if all(pair)},
        {name: pair for name, pair in upstream.relations.items() if all(pair)},
    )

    types = {t.name: t for t in new.types if upstream.types.get(t.name, (True,))[0] is None}
    relations = {r.name: r for r in new.relations if upstream.relations.get(r.name, (True,))[0] is None}
    for name in sorted(types.keys() & draft.types.keys()):
        # What the type inherits is declared for it already, and a second definition could put its values out.
        inherited = {own.name: own for own in draft.taxonomy.properties([name]).values() if own.origin == "declared"}
        yield from _conflicts(
            "type",
            types[name],
            draft.types[name].model_copy(update={"properties": tuple(inherited.values())}),
            schema.file,
        )
        own_names = {own.name for own in draft.types[name].properties}
        added = tuple(own for own in types[name].properties if own.name in own_names or own.name not in inherited)
        added += tuple(
            tighter
            for own in types[name].properties
            if own not in added and (tighter := with_limits(inherited[own.name], own)) != inherited[own.name]
        )
        types[name] = types[name].model_copy(update={"properties": added})
    for name in sorted(relations.keys() & draft.relations.keys()):
        yield from _conflicts("relation", relations[name], draft.relations[name], schema.file)

    dropped = {
        name
        for versions in (upstream.types, upstream.relations)
        for name, (_, after) in versions.items()
        if after is None
    }
    remove: list[EntityType | Relation] = []
    for current in draft.types.values():
        adoptable = current.origin == "promoted" or current.name in dropped
        found = [current.name] if current.name in types else twins.types(current.name) if adoptable else []
        if current.name == ROOT:
            if ROOT in types:
                types[ROOT] = _overlaid_type(types[ROOT], current, draft.taxonomy)
        elif len(found) == 1 and found[0] != ROOT and (new_type := types.get(found[0]) or draft.types.get(found[0])):
            types[new_type.name] = _overlaid_type(new_type, current, draft.taxonomy)
            moved[current.name] = new_type.name
            remove += [current] if current.name != new_type.name else []
        elif current.name in dropped - kept:
            remove.append(current)
    for relation in draft.relations.values():
        adoptable = relation.origin == "promoted" or relation.name in dropped
        meant = (
            (relation.name, False)
            if relation.name in relations
            else twins.relation(relation.name)
            if adoptable
            else None
        )
        if meant and (successor := relations.get(meant[0]) or draft.relations.get(meant[0])):
            relations[successor.name] = _overlaid_relation(successor, relation, meant[1])
            remove += [relation] if relation.name != successor.name else []
        elif relation.name in dropped - kept:
            remove.append(relation)

    draft.change(*types.values(), *relations.values(), remove=remove, moved=moved, declared=new.types)
    draft.apply(Patch(known.types, known.relations, moved), new.types)
    _adopt_properties(draft, draft.types, new.types)
    _adopt_properties(draft, draft.relations, new.relations)


def _conflicts(kind: str, new: Owner, current: Owner, file: str) -> Iterator[str]:
    """Where two declarations disagree, the earlier one stands."""
    theirs = {own.name: own for own in new.properties}
    pairs: list[tuple[str, str, Element, Element]] = [(kind, current.name, current, new)]
    pairs += [
        ("property", f"{current.name}.{p.name}", p, theirs[p.name]) for p in current.properties if p.name in theirs
    ]
    for what, title, first, second in pairs:
        for field in _SETTLED_ONCE[what] if first.origin == "declared" else ():
            stands, other = getattr(first, field), getattr(second, field)
            if (
                stands not in (other, *[None] * (field == "pattern"))
                and other != type(second).__pydantic_fields__[field].default
            ):
                yield f"conflict: {file} gives the {what} {title} {field}={other}; the earlier {field}={stands} stands"


def _ranked(new: Kind, current: Kind) -> tuple[Kind, Kind]:
    """The element whose definition stands, then the other."""
    return (current, new) if current.origin == "declared" and current.name == new.name else (new, current)


def _overlaid_type(new: EntityType, current: EntityType, taxonomy: Taxonomy) -> EntityType:
    first, second = _ranked(new, current)
    stated = (*first.parents, *(second.parents if first is current else ()))
    parents = (
        tuple(p for p in dict.fromkeys(stated) if p != ROOT)
        or tuple(p for p in second.parents if p != first.name)
        or first.parents
    )
    return _with_texts(absorbing.absorbed_type(first, second, taxonomy), second).model_copy(update={"parents": parents})


def _overlaid_relation(new: Relation, current: Relation, inverse: bool) -> Relation:
    first, second = _ranked(new, current)
    return _with_texts(absorbing.absorbed_relation(first, second, inverse), second)


def _with_texts(kept: Kind, other: Kind) -> Kind:
    return kept.model_copy(update={f: getattr(kept, f) or getattr(other, f) for f in ("label", "description", "iri")})


def _adopt_properties(draft: Draft, current: Mapping[str, Owner], declared: Sequence[Owner]) -> None:
    """A declared property takes the place of its promoted twin."""
    changed = []
    for owner in declared:
        now = current.get(owner.name)
        promoted = [own for own in now.properties if own.origin == "promoted"] if now else []
        if now and promoted:
            earned = {own.name for own in promoted}
            stated = [
                *(p for p in now.properties if p.name not in earned),
                *(p for p in owner.properties if p.name in earned),
            ]
            properties = absorbing.with_properties(tuple(stated), promoted)
            if sorted(properties, key=lambda own: own.name) != sorted(now.properties, key=lambda own: own.name):
                changed.append(now.model_copy(update={"properties": properties}))
    draft.change(*changed)
