"""Merges a declared schema into an ontology without dropping what the store has earned.

A schema that the store has seen before is compared with its last version, and only the difference is applied. So
upstream's changes arrive, and people's edits and promoted elements stay.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ontokeep.governance import edits
from ontokeep.governance.draft import Draft, Kind, patch_between
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model.decisions import Patch
from ontokeep.model.ontology import ROOT, Element, EntityType, Ontology, Owner, Relation
from ontokeep.model.taxonomy import Taxonomy

_NEARLY = 0.8
_VERSION = re.compile(r"([-_ ]?(v?[0-9]+|old|new))+$")
_SETTLED_ONCE = {
    "type": (),
    "relation": ("single_valued", "symmetric", "inverse"),
    "property": ("datatype", "many", "required", "key", "values"),
}


class Schema(NamedTuple):
    """A schema, under the name of the file that it came from."""

    file: str
    ontology: Ontology


def predecessor(schema: Schema, earlier: Mapping[int, Schema]) -> int | None:
    """The schema that this one is a new version of.

    It has the same IRI; or nearly the same types; or some of them, and the same file name but for a version.
    """
    types = {entity_type.name for entity_type in schema.ontology.types}
    for number, old in reversed(list(earlier.items())):
        shared = len(types & {entity_type.name for entity_type in old.ontology.types})
        if schema.ontology.iri and old.ontology.iri:
            if schema.ontology.iri == old.ontology.iri:
                return number
        elif shared and (
            shared >= _NEARLY * max(len(types), len(old.ontology.types)) or _stem(old.file) == _stem(schema.file)
        ):
            return number
    return None


def _stem(file: str) -> str:
    return _VERSION.sub("", file.partition(".")[0].casefold())


def omitted(old: Ontology, new: Ontology, draft: Draft) -> list[EntityType | Relation]:
    """The store's elements that the last version declared, and that the new one does not even have as aliases."""
    now = Vocabulary(Taxonomy(new))
    types = [
        draft.types[t.name] for t in old.types if t.name in draft.types and t.name != ROOT and not now.types(t.name)
    ]
    return [
        *types,
        *(draft.relations[r.name] for r in old.relations if r.name in draft.relations and not now.relation(r.name)),
    ]


def merge_in(draft: Draft, schema: Schema, old: Ontology, kept: set[str]) -> Iterator[str]:
    """Change the draft, and yield each conflict. Of what the new version omits, the elements in `kept` stay."""
    new = schema.ontology
    upstream = patch_between(old, new)
    store = Vocabulary(draft.taxonomy)
    twins = Vocabulary(Taxonomy(new))
    moved = {
        t.name: found[0]
        for t in new.types
        if t.name not in draft.types and t.name not in upstream.types and (found := store.types(t.name))
    }
    known = Patch(
        {name: pair for name, pair in upstream.types.items() if all(pair)},
        {name: pair for name, pair in upstream.relations.items() if all(pair)},
    )

    types = {t.name: t for t in new.types if upstream.types.get(t.name, (True,))[0] is None}
    relations = {r.name: r for r in new.relations if upstream.relations.get(r.name, (True,))[0] is None}
    for name in types.keys() & draft.types.keys():
        yield from _conflicts("type", types[name], draft.types[name], schema.file)
    for name in relations.keys() & draft.relations.keys():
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
        if len(found) == 1 and found[0] != ROOT and (heir := types.get(found[0]) or draft.types.get(found[0])):
            types[heir.name] = _overlaid_type(heir, current, draft.taxonomy)
            moved[current.name] = heir.name
            remove += [current] if current.name != heir.name else []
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

    draft.change(*types.values(), *relations.values(), remove=remove, moved=moved)
    draft.apply(Patch(known.types, known.relations, moved))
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
            if stands != other and other != type(second).__pydantic_fields__[field].default:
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
    return _with_texts(edits.absorbed_type(first, second, taxonomy), second).model_copy(update={"parents": parents})


def _overlaid_relation(new: Relation, current: Relation, inverse: bool) -> Relation:
    first, second = _ranked(new, current)
    return _with_texts(edits.absorbed_relation(first, second, inverse), second)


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
            properties = edits.with_properties(tuple(stated), promoted)
            if sorted(properties, key=lambda own: own.name) != sorted(now.properties, key=lambda own: own.name):
                changed.append(now.model_copy(update={"properties": properties}))
    draft.change(*changed)
