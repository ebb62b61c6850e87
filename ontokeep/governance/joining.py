"""Makes a mapping hold in an ontology that has both of its elements."""

from msgspec.structs import replace

from ontokeep.governance import absorbing
from ontokeep.governance.draft import Draft, patch_between
from ontokeep.governance.limits import with_limits
from ontokeep.governance.validator import parent_fault, sameness_fault
from ontokeep.model.mappings import BROADER, SAME, Mapping
from ontokeep.model.ontology import ROOT, Element, Property
from ontokeep.model.patches import Patch
from ontokeep.model.taxonomy import Taxonomy


class Elements:
    """Finds the elements of mappings, which may have been renamed or merged since."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        properties = [own for one in taxonomy.types.values() for own in one.properties]
        self._by_name: dict[tuple[str, str], Element] = {}
        kinds = {"type": taxonomy.types.values(), "relation": taxonomy.relations.values(), "property": properties}
        for kind, elements in kinds.items():
            self._by_name |= {(kind, alias): one for one in elements for alias in one.aliases}
            self._by_name |= {(kind, one.name): one for one in elements}

    def of(self, mapping: Mapping) -> tuple[Element, Element] | None:
        """The subject and the object, or the narrower and the broader. None when there is nothing left to decide."""
        one, other = (self._by_name.get((mapping.kind, name)) for name in (mapping.subject_label, mapping.object_label))
        if one is None or other is None or one.name == other.name:
            return None
        if mapping.predicate_id == SAME:
            return one, other
        child, parent = (one, other) if mapping.predicate_id == BROADER else (other, one)
        if mapping.kind == "type":
            return None if self.taxonomy.is_a(child.name, parent.name) else (child, parent)
        holds = mapping.kind == "property" or parent.name in self.taxonomy.implied_relations(child.name)
        return None if holds else (child, parent)

    def fault(self, mapping: Mapping) -> str | None:
        if mapping.kind == "property" or (pair := self.of(mapping)) is None:
            return None
        if mapping.kind == "relation":
            child, parent = (one.name for one in pair)
            is_cycle = mapping.predicate_id != SAME and child in self.taxonomy.implied_relations(parent)
            return f"{parent} already lies under {child}, so this would make a cycle" if is_cycle else None
        check = sameness_fault if mapping.predicate_id == SAME else parent_fault
        return check(pair[0].name, pair[1].name, self.taxonomy)


def join(draft: Draft, mapping: Mapping, pair: tuple[Element, Element]) -> Patch:
    """Of two equal elements the subject keeps its name, unless only the object was declared."""
    before, (one, other), moved = draft.taxonomy.ontology, pair, {}
    if mapping.predicate_id == SAME and one.origin != "declared" and other.origin == "declared":
        one, other = other, one
    if isinstance(one, Property) and isinstance(other, Property):
        _join_properties(draft, one, other)
    elif mapping.kind == "relation" and mapping.predicate_id == SAME:
        kept, gone = draft.relations[one.name], draft.relations[other.name]
        under = absorbing.subproperties_moved(draft, gone.name, kept.name)
        draft.change(*under, absorbing.absorbed_relation(kept, gone, inverse=False), remove=[gone])
    elif mapping.kind == "relation":
        child = draft.relations[one.name]
        draft.change(child.model_copy(update={"subproperty_of": (*child.subproperty_of, other.name)}))
    elif mapping.predicate_id == SAME:
        first, second, moved = draft.types[one.name], draft.types[other.name], {other.name: one.name}
        parents = _parents(draft.taxonomy, one, *first.parents, *second.parents)
        merged = absorbing.absorbed_type(first, second, draft.taxonomy).model_copy(update={"parents": parents})
        draft.change(merged, remove=[second], moved=moved)
    else:
        narrower = draft.types[one.name]
        draft.change(
            narrower.model_copy(update={"parents": _parents(draft.taxonomy, one, other.name, *narrower.parents)})
        )
    return replace(patch_between(before, draft.taxonomy.ontology), moved=moved)


def _parents(taxonomy: Taxonomy, child: Element, *names: str) -> tuple[str, ...]:
    """A promoted type has one parent."""
    needed = taxonomy.leaves(names)
    parents = tuple(name for name in dict.fromkeys(names) if name in needed) or (ROOT,)
    return parents[:1] if child.origin == "promoted" else parents


def _join_properties(draft: Draft, kept: Property, gone: Property) -> None:
    """On every type that has it, the property takes the other's name and IRI, or is folded into the other."""
    changed = []
    for owner in draft.types.values():
        properties = {own.name: own for own in owner.properties}
        if old := properties.pop(gone.name, None):
            renamed = old.model_copy(update={"name": kept.name, "iri": kept.iri})
            properties[kept.name] = with_limits(absorbing.with_names(properties.get(kept.name, renamed), old), old)
            changed.append(owner.model_copy(update={"properties": tuple(properties.values())}))
    draft.change(*changed)
