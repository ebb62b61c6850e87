"""Plans and applies the import of a schema.

A new version of an earlier import is compared with that one, and only the difference is applied. So upstream's
changes arrive, and people's edits, promoted elements and other schemas' declarations stay.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ontokeep.governance import edits, versions
from ontokeep.governance.draft import Draft, Kind, patch_between
from ontokeep.governance.merging import merge_in
from ontokeep.governance.versions import Schema
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model.iris import named_for
from ontokeep.model.ontology import ROOT, EntityType, Ontology, Owner, Property, Relation
from ontokeep.model.patches import Patch
from ontokeep.model.taxonomy import Taxonomy


class Plan(NamedTuple):
    schema: Schema
    """With the names that its elements have in the store."""
    replaces: list[int]
    """The imports that it is a new version of."""
    old: Ontology
    """What those declared."""
    others: list[Ontology]
    omitted: list[EntityType | Relation]
    """The store's elements that no schema will declare any longer."""
    warnings: list[str]
    is_repeat: bool
    """The store has this very schema from this path."""


def plan(draft: Draft, given: Schema, earlier: Mapping[int, Schema], replaces: str | None = None) -> Plan:
    """`earlier` holds the last version of each schema, by the number of its decision."""
    last = versions.predecessors(given, earlier, replaces)
    old = Ontology(
        types=tuple({one.name: one for n in reversed(last) for one in earlier[n].ontology.types}.values()),
        relations=tuple({one.name: one for n in reversed(last) for one in earlier[n].ontology.relations}.values()),
    )
    others = [schema.ontology for number, schema in earlier.items() if number not in last]
    declared = _names(others)
    schema = given._replace(ontology=named_for(given.ontology, draft.taxonomy.ontology, old, declared))
    needed = _needed(draft, others)
    omitted = [element for element in _omitted(old, schema.ontology, draft) if element.name not in needed]

    warnings = [] if last else list(versions.doubts(given, earlier))
    if omitted:
        names = ", ".join(element.name for element in omitted)
        warnings.append(f"{given.file} is read as a new version of {earlier[last[0]].file}, and omits {names}")
    known = _names([old, draft.taxonomy.ontology])
    before, after = ((*one.ontology.types, *one.ontology.relations) for one in (given, schema))
    warnings += [
        f"{given.file}: {was.name} is called {now.name} here, since another IRI has that name"
        for was, now in zip(before, after, strict=True)
        if was.name != now.name and now.name not in known
    ]
    is_repeat = [(earlier[n].ontology, earlier[n].paths[:1]) for n in last] == [(schema.ontology, schema.paths[:1])]
    return Plan(schema, last, old, others, omitted, warnings, is_repeat)


def apply(draft: Draft, plan: Plan, mapping: Mapping[str, str]) -> tuple[Patch | None, list[str]]:
    """Changes the draft. Gives the patch, or None where there is nothing to record, and the warnings."""
    before = draft.taxonomy.ontology
    mapped = [element.name for element in plan.omitted if element.name in mapping]
    schema = plan.schema._replace(ontology=_with_shared_parts(plan.schema.ontology, plan.old, plan.others))
    conflicts = list(merge_in(draft, schema, plan.old, kept=_needed(draft, plan.others).union(mapped)))
    for name in mapped:
        edits.merge(draft, name, mapping[name])
    patch = patch_between(before, draft.taxonomy.ontology)
    warnings = [*plan.warnings, *conflicts, *_fates(plan, before, draft)]
    return None if plan.is_repeat and patch == Patch() else patch, warnings


def _fates(plan: Plan, before: Ontology, draft: Draft) -> Iterator[str]:
    """Warns of the omitted properties that went, and of what is omitted but stays under another name."""
    was, now = Vocabulary(Taxonomy(before)), Vocabulary(draft.taxonomy)
    schemas = [Vocabulary(Taxonomy(one)) for one in (plan.schema.ontology, *plan.others)]
    omitted, gone = {element.name for element in plan.omitted}, []
    for owner in (*plan.old.types, *plan.old.relations):
        is_omitted = not any(_title(one, owner) for one in schemas)
        for own in [None] if is_omitted else owner.properties:
            title = f"{owner.name}.{own.name}" if own else owner.name
            if owner.name in omitted or any(_title(one, owner, own) for one in schemas):
                continue
            if kept := _title(now, owner, own):
                yield f"{plan.schema.file} omits {title}, which stays as {kept}"
            elif own and _title(was, owner, own):
                gone.append(title)
    if gone:
        yield f"{plan.schema.file} omits {', '.join(gone)}, so any values of these go to quarantine"


def _title(vocabulary: Vocabulary, owner: Owner, own: Property | None = None) -> str | None:
    """What an ontology calls a type or a relation, or a property of it."""
    if isinstance(owner, EntityType):
        name = next(iter(vocabulary.types(owner.name)), None)
        found = vocabulary.property_of_types((name,), own.name) if name and own else None
    else:
        name = (vocabulary.relation(owner.name) or (None,))[0]
        found = vocabulary.property_of_relation(vocabulary.taxonomy.relations[name], own.name) if name and own else None
    return (f"{name}.{found.name}" if name and found else None) if own else name


def _names(ontologies: Sequence[Ontology]) -> set[str]:
    return {element.name for one in ontologies for element in (*one.types, *one.relations)}


def _needed(draft: Draft, schemas: Sequence[Ontology]) -> set[str]:
    """What the schemas declare, and what that has been merged into."""
    declared = _names(schemas)
    owners = (*draft.types.values(), *draft.relations.values())
    return declared | {one.name for one in owners if not declared.isdisjoint(one.aliases)}


def _omitted(old: Ontology, new: Ontology, draft: Draft) -> list[EntityType | Relation]:
    """The store's elements that the last version declared, and that the new one does not even have as aliases."""
    now = Vocabulary(Taxonomy(new))
    types = [t.name for t in old.types if t.name in draft.types and t.name != ROOT and not now.types(t.name)]
    relations = [r.name for r in old.relations if r.name in draft.relations and not now.relation(r.name)]
    return [*(draft.types[name] for name in types), *(draft.relations[name] for name in relations)]


def _with_shared_parts(new: Ontology, old: Ontology, others: Sequence[Ontology]) -> Ontology:
    """The new version with the properties and endpoints that it drops but another schema declares too."""
    types = new.types
    if ROOT in _names([old]) - _names([new]):  # the root stays, and only loses this schema's properties
        types += (EntityType(name=ROOT),)
    return new.model_copy(
        update={
            "types": _kept(types, old.types, [t for other in others for t in other.types]),
            "relations": _kept(new.relations, old.relations, [r for other in others for r in other.relations]),
        }
    )


def _kept(new: Sequence[Kind], old: Sequence[Kind], others: Sequence[Kind]) -> tuple[Kind, ...]:
    was = {owner.name: owner for owner in old}
    properties = {(owner.name, own.name) for owner in others for own in owner.properties}
    endpoints = {(owner.name, pair) for owner in others if isinstance(owner, Relation) for pair in owner.endpoints}

    def kept(owner: Kind) -> Kind:
        former, has = was[owner.name], {own.name for own in owner.properties}
        more = tuple(own for own in former.properties if own.name not in has and (owner.name, own.name) in properties)
        fields: dict[str, object] = {"properties": owner.properties + more}
        if isinstance(owner, Relation) and isinstance(former, Relation) and owner.endpoints:
            pairs: list[tuple[str, str]] = [pair for pair in former.endpoints if (owner.name, pair) in endpoints]
            fields["endpoints"] = tuple(dict.fromkeys((*owner.endpoints, *pairs)))
        return owner.model_copy(update=fields)

    return tuple(kept(owner) if owner.name in was else owner for owner in new)
