"""Questions about an ontology's hierarchy. Answers are cached, and a cycle or a missing parent is survived."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from itertools import combinations_with_replacement

from ontokeep.model.iris import identity
from ontokeep.model.ontology import RELATED_TO, ROOT, Element, Ontology, Property, Relation

Types = tuple[str, ...]
"""An entity's types: sorted, with no type beside its own subtype, and empty for a plain Thing."""

PHRASE = "phrase"
"""The property in which a link keeps the name that its edge came with."""
_PHRASE = Property(name=PHRASE, datatype="string", origin="builtin")
_RELATED_TO = Relation(name=RELATED_TO, symmetric=True, origin="builtin")


class Taxonomy:
    """An index over one version of an ontology."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.types = {entity_type.name: entity_type for entity_type in ontology.types}
        self.relations = {RELATED_TO: _RELATED_TO} | {relation.name: relation for relation in ontology.relations}
        self.declared_relations = [r for r in ontology.relations if r.origin == "declared" and r.name != RELATED_TO]
        self.children: dict[str, list[str]] = defaultdict(list)
        self._disjoint: dict[str, set[str]] = defaultdict(set)
        self._overlapping: dict[str, set[str]] = defaultdict(set)
        for entity_type in ontology.types:
            for parent in entity_type.parents:
                self.children[parent].append(entity_type.name)
            for index, others in (
                (self._disjoint, entity_type.disjoint_with),
                (self._overlapping, entity_type.overlaps_with),
            ):
                for other in others:
                    index[entity_type.name].add(other)
                    index[other].add(entity_type.name)
        self._same_types = _equivalents(self.types)
        self._lineages: dict[str, frozenset[str]] = {}
        self._conflicts: dict[tuple[Types, Types], bool] = {}

    def __contains__(self, name: str) -> bool:
        return name == ROOT or name in self.types

    def parents(self, name: str) -> tuple[str, ...]:
        return self.types[name].parents if name in self.types else ()

    def equivalents(self, name: str) -> set[str]:
        return self._same_types.get(name, set())

    def lineage(self, name: str) -> frozenset[str]:
        """The type, its ancestors and the root, with the types that are equivalent to any of them."""
        if name not in self._lineages:
            above = _reached(
                name, lambda one: (*self.parents(one), *self._same_types.get(one, ())) if one != ROOT else ()
            )
            self._lineages[name] = frozenset({ROOT, *above})
        return self._lineages[name]

    def subtree(self, name: str) -> set[str]:
        """The type and its descendants, with the types that are equivalent to any of them."""
        return _reached(name, lambda one: (*self.children.get(one, ()), *self._same_types.get(one, ())))

    def implied_relations(self, name: str) -> tuple[str, ...]:
        """The relation, then those that each of its facts is also a fact of."""
        return self._implied.get(name) or (name,)

    def subrelations(self, name: str) -> tuple[str, ...]:
        """The relation, then those whose facts are also its facts."""
        return (name, *sorted(one for one, implied in self._implied.items() if name in implied[1:]))

    def rival_relations(self, name: str) -> tuple[str, ...]:
        """The single-valued relation that this one is or is under, then the others under it. Empty if there is none."""
        return self._rivals.get(name, ())

    @cached_property
    def inverses(self) -> dict[str, str]:
        """For each relation whose inverse is a relation too, that one. It may have been renamed or merged since."""
        called = {alias: name for name, one in self.relations.items() for alias in one.aliases}
        called |= {name: name for name in self.relations}
        stated = {
            name: called[one.inverse]
            for name, one in self.relations.items()
            if one.inverse and called.get(one.inverse, name) != name
        }
        return {inverse: name for name, inverse in stated.items()} | stated

    @cached_property
    def kept_as_inverse(self) -> dict[str, str]:
        """The relations whose edges are turned round into facts of their inverse, each with that inverse.

        Of a pair, the one that has all their rules keeps the facts. Where each has its own, each keeps its facts.
        """
        in_a_hierarchy = {one for implied in self._implied.values() for one in implied}

        def rules(name: str) -> set[tuple[str, str]]:
            one = self.relations[name]
            shared = [flag for flag in ("symmetric", "transitive", "irreflexive", "acyclic") if getattr(one, flag)]
            return {
                *(("flag", flag) for flag in shared),
                *(("property", own.name) for own in one.properties),
                *[("direction", name)] * (one.single_valued or name in in_a_hierarchy),
            }

        def rank(name: str) -> tuple[int, bool, bool, str]:
            one = self.relations[name]
            return -len(rules(name)), not one.endpoints, not one.inverse, name

        return {
            name: other
            for name, other in self.inverses.items()
            if self.inverses.get(other) == name and rules(name) <= rules(other) and rank(other) < rank(name)
        }

    def keeping(self, name: str, swapped: bool) -> tuple[str, bool]:
        """The relation that keeps the facts of this one, and whether they then run against their edges."""
        return (self.kept_as_inverse[name], not swapped) if name in self.kept_as_inverse else (name, swapped)

    @cached_property
    def _rivals(self) -> dict[str, tuple[str, ...]]:
        """A relation that is under several single-valued ones belongs to the widest."""
        found: dict[str, tuple[str, ...]] = {}
        families = (self.subrelations(name) for name, one in self.relations.items() if one.single_valued)
        for family in sorted(families, key=lambda family: (-len(family), family)):
            symmetric = self.relations[family[0]].symmetric
            own = tuple(name for name in family if name not in found and self.relations[name].symmetric == symmetric)
            found |= dict.fromkeys(own, own)
        return found

    @cached_property
    def _implied(self) -> dict[str, tuple[str, ...]]:
        same = _equivalents(self.relations)

        def above(name: str) -> list[str]:
            return [one for one in (*self.relations[name].subproperty_of, *same.get(name, ())) if one in self.relations]

        return {name: (name, *sorted(_reached(name, above) - {name})) for name in self.relations if above(name)}

    def is_a(self, name: str, ancestor: str) -> bool:
        return ancestor in self.lineage(name)

    def leaves(self, names: Iterable[str]) -> Types:
        """The names less those that another one implies."""
        distinct = set(names) - {ROOT}
        if len(distinct) < 2:
            return tuple(distinct)
        return tuple(sorted(n for n in distinct if not any(self.is_a(o, n) and not self.is_a(n, o) for o in distinct)))

    def most_specific(self, names: Collection[str]) -> str:
        """The deepest of the types; among equals, the first by name."""
        return min(names, key=lambda name: (-len(self.lineage(name)), name), default=ROOT)

    def disjoint(self, one: str, other: str) -> bool:
        """Whether the ontology declares that nothing has both types."""
        return self._linked(self._disjoint, one, other)

    def disjoint_pair(self, names: Iterable[str]) -> tuple[str, str] | None:
        """Two of the types that nothing has together. A type under two disjoint ones is such a pair with itself."""
        pairs = combinations_with_replacement(sorted(set(names)), 2) if self._disjoint else ()
        return next((pair for pair in pairs if self.disjoint(*pair)), None)

    def conflict(self, ones: Types, others: Types) -> bool:
        """Whether things with these two sets of types cannot be one thing. A plain Thing conflicts with nothing."""
        if not ones or not others or ones == others:
            return False
        if (ones, others) not in self._conflicts:
            pairs = [(one, other) for one in ones for other in others]
            self._conflicts[ones, others] = any(self.disjoint(*pair) for pair in pairs) or not any(
                self.is_a(one, other) or self.is_a(other, one) or self._linked(self._overlapping, one, other)
                for one, other in pairs
            )
        return self._conflicts[ones, others]

    def fits(self, relation: Relation, tail: Types, head: Types) -> bool:
        """Whether a fact of the relation may run from a thing of the types `tail` to one of the types `head`."""
        return not relation.endpoints or any(
            self._fits_end(tail, start) and self._fits_end(head, end) for start, end in relation.endpoints
        )

    def properties(self, types: Iterable[str]) -> dict[str, Property]:
        """The own and inherited properties of the types, by name. The most specific definition stands."""
        owners = {ROOT}.union(*map(self.lineage, types)) & self.types.keys()
        from_the_root = sorted(owners, key=lambda name: (len(self.lineage(name)), name))
        return {own.name: own for name in from_the_root for own in self.types[name].properties}

    def fact_properties(self, relation: Relation) -> dict[str, Property]:
        """An edge that is typed from its description keeps the properties that it had as a link."""
        phrase = [_PHRASE] if relation.name == RELATED_TO else []
        return {own.name: own for own in (*phrase, *self.relations[RELATED_TO].properties, *relation.properties)}

    def _fits_end(self, types: Types, end: str) -> bool:
        return not types or any(self.is_a(name, end) for name in types)

    def _linked(self, index: dict[str, set[str]], one: str, other: str) -> bool:
        lineage = self.lineage(other)
        return any(not lineage.isdisjoint(index[name]) for name in self.lineage(one) if name in index)


def _reached(start: str, steps: Callable[[str], Iterable[str]]) -> set[str]:
    seen, open_names = {start}, [start]
    while open_names:
        for name in steps(open_names.pop()):
            if name not in seen:
                seen.add(name)
                open_names.append(name)
    return seen


def _equivalents(elements: Mapping[str, Element]) -> dict[str, set[str]]:
    """The elements that each is stated to be the same as, in both directions."""
    stated = [(one.name, identity(other)) for one in elements.values() for other in one.equivalent_to]
    known = elements.values() if stated else ()
    names = {identity(alias): one.name for one in known for alias in one.aliases}  # it may have been renamed since
    names |= {identity(id): one.name for one in known for id in (one.iri, one.name) if id}
    found: dict[str, set[str]] = defaultdict(set)
    for name, other in stated:
        if names.get(other, name) != name and ROOT not in (name, names[other]):
            found[name].add(names[other])
            found[names[other]].add(name)
    return found
