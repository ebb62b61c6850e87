"""A person's edits of the ontology. Old names keep resolving, and each edit is one patch."""

import re
from typing import NamedTuple

from ontokeep.governance.absorbing import absorbed_relation, absorbed_type, distinct, subproperties_moved, with_names
from ontokeep.governance.draft import Draft
from ontokeep.governance.validator import parent_fault
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model import names
from ontokeep.model.decisions.ontology import Edit
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.ontology import RELATED_TO, ROOT, Element, EntityType, Property, Relation
from ontokeep.model.patches import Patch
from ontokeep.model.taxonomy import Taxonomy


class Target(NamedTuple):
    """A type or relation, or one of its properties."""

    owner: EntityType | Relation
    own: Property | None = None

    @property
    def element(self) -> Element:
        return self.own or self.owner

    @property
    def kind(self) -> str:
        return "property" if self.own else "type" if isinstance(self.owner, EntityType) else "relation"

    @property
    def title(self) -> str:
        return f"{self.owner.name}.{self.own.name}" if self.own else self.owner.name


def lookup(name: str, taxonomy: Taxonomy) -> Target | None:
    """The element that a person means: `Type`, `RELATION` or `Owner.property`, in any of its spellings."""
    if exact := taxonomy.types.get(name) or taxonomy.relations.get(name):
        return Target(exact)
    vocabulary = Vocabulary(taxonomy)
    owner_name, _, own_name = name.rpartition(".")
    if owner_name and (owner := lookup(owner_name, taxonomy)):
        key = names.noun_key(own_name)
        owns = [p for p in owner.owner.properties if key in map(names.noun_key, p.spellings())]
        return next((Target(owner.owner, own) for own in sorted(owns, key=lambda own: own.name != own_name)), None)
    if (types := vocabulary.types(name)) and len(types) == 1 and types[0] != ROOT:
        return Target(taxonomy.types[types[0]])
    relation = vocabulary.relation(name)
    return Target(taxonomy.relations[relation[0]]) if relation and relation[0] != RELATED_TO else None


def require(name: str, taxonomy: Taxonomy, kind: str | None = None) -> Target:
    found = lookup(name, taxonomy)
    if found is None:
        owners = (*taxonomy.types.values(), *taxonomy.relations.values())
        known = [*(o.name for o in owners), *(f"{o.name}.{own.name}" for o in owners for own in o.properties)]
        raise InputError(
            f"the ontology has no {kind or 'type, relation or property'} '{name}'", remedy=did_you_mean(name, known)
        )
    if kind and found.kind != kind:
        raise InputError(f"'{name}' is a {found.kind}, not a {kind}")
    return found


def rename(draft: Draft, name: str, new_name: str) -> Edit:
    target = editable(draft, name)
    new_name = new_name.removeprefix(f"{target.owner.name}.") if target.own else new_name
    _refuse_if_taken(draft, target, new_name, "Use `ontokeep ontology merge` to make them one.")
    aliases = distinct((*target.element.aliases, target.element.name), but=new_name)
    patch = _replace(draft, target, target.element.model_copy(update={"name": new_name, "aliases": aliases}))
    return _edit(f"rename {target.kind} {target.title} to {new_name}", patch)


def alias(draft: Draft, name: str, other_name: str, *, inverse: bool = False) -> Edit:
    target = require(name, draft.taxonomy, "relation" if inverse else None)
    _refuse_if_taken(draft, target, other_name, "Use `ontokeep ontology merge` to make them one.")
    field = "inverse_aliases" if inverse else "aliases"
    spellings = distinct((*getattr(target.element, field), other_name), but=target.element.name)
    patch = _replace(draft, target, target.element.model_copy(update={field: spellings}))
    return _edit(f"alias {other_name} to {'the inverse of ' if inverse else ''}{target.kind} {target.title}", patch)


def deprecate(draft: Draft, name: str) -> Edit:
    target = editable(draft, name)
    patch = _replace(draft, target, target.element.model_copy(update={"deprecated": True}))
    return _edit(f"deprecate {target.kind} {target.title}", patch)


def move(draft: Draft, name: str, parent_name: str) -> Edit:
    child = editable(draft, name, "type").owner
    parent = parent_name if parent_name == ROOT else require(parent_name, draft.taxonomy, "type").owner.name
    if fault := parent_fault(child.name, parent, draft.taxonomy):
        raise InputError(f"{child.name} cannot move under {parent}: {fault}")
    return _edit(
        f"move type {child.name} under {parent}", draft.change(child.model_copy(update={"parents": (parent,)}))
    )


def add_subtype(draft: Draft, parent: str, name: str) -> Edit:
    unnamed = Target(EntityType(name=ROOT))
    _refuse_if_taken(draft, unnamed, name, "Use `ontokeep ontology retype` to move an entity to it.")
    return _edit(f"split type {name} from {parent}", draft.change(EntityType(name=name, parents=(parent,))))


def merge(draft: Draft, name: str, into_name: str, *, inverse: bool = False) -> Edit:
    """`name` becomes a name of `into_name`, which takes over its properties, children and endpoints."""
    gone = editable(draft, name, "relation" if inverse else None)
    qualified = f"{gone.owner.name}.{into_name}" if gone.own and "." not in into_name else into_name
    kept = require(qualified, draft.taxonomy, gone.kind)
    if gone.element is kept.element or kept.title == ROOT:
        raise InputError(f"'{name}' cannot be merged into {'itself' if gone == kept else ROOT}")
    if gone.own and kept.own:
        if gone.owner is not kept.owner:
            raise InputError(f"{gone.title} and {kept.title} have different owners")
        left = tuple(
            with_names(kept.own, gone.own) if p is kept.own else p for p in gone.owner.properties if p is not gone.own
        )
        patch = draft.change(gone.owner.model_copy(update={"properties": left}))
    elif isinstance(gone.owner, EntityType) and isinstance(kept.owner, EntityType):
        merged = absorbed_type(kept.owner, gone.owner, draft.taxonomy)
        patch = draft.change(merged, remove=[gone.owner], moved={gone.owner.name: merged.name})
    else:
        assert isinstance(gone.owner, Relation) and isinstance(kept.owner, Relation)
        under = subproperties_moved(draft, gone.owner.name, None if inverse else kept.owner.name)
        patch = draft.change(*under, absorbed_relation(kept.owner, gone.owner, inverse), remove=[gone.owner])
    return _edit(f"merge {gone.kind} {gone.title} into {kept.title}", patch)


def editable(draft: Draft, name: str, kind: str | None = None) -> Target:
    if name in (ROOT, RELATED_TO):
        raise InputError(f"{name} is built in, and cannot be changed so")
    return require(name, draft.taxonomy, kind)


def _refuse_if_taken(draft: Draft, target: Target, name: str, remedy: str) -> None:
    if re.search(r"^\s|\s$|[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", name):
        raise InputError(f"{name!r} cannot be a name, since it has a space at an end or a control character")
    if not names.letters(name) or name in (ROOT, RELATED_TO):
        raise InputError(f"'{name}' cannot be a name")
    taken = lookup(f"{target.owner.name}.{name}" if target.own else name, draft.taxonomy)
    if taken and taken.kind == target.kind and taken.element is not target.element:
        raise InputError(f"'{name}' already means the {taken.kind} {taken.title}", remedy=remedy)


def _replace(draft: Draft, target: Target, new: Element) -> Patch:
    if target.own:
        properties = tuple(new if own is target.own else own for own in target.owner.properties)
        return draft.change(target.owner.model_copy(update={"properties": properties}))
    assert isinstance(new, EntityType | Relation)
    if new.name == target.owner.name:
        return draft.change(new)
    if isinstance(new, Relation):
        return draft.change(*subproperties_moved(draft, target.owner.name, new.name), new, remove=[target.owner])
    return draft.change(new, remove=[target.owner], moved={target.owner.name: new.name})


def _edit(subject: str, patch: Patch) -> Edit:
    if not patch:
        raise InputError(f"to {subject} would change nothing")
    return Edit(summary=subject, reason="a person's edit", patch=patch)
