"""What a graph that follows an ontology can hold, asked the way a query needs it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model import names
from ontokeep.model.ontology import RELATED_TO, ROOT, Ontology, Property, Relation
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.query.spelling import LONGEST_NAME, Guess, guess

Names = frozenset[str] | None
"""The types that a node may have, or the relations that an edge may have. None where the query leaves it open."""
Properties = dict[str, tuple[Property, ...]]
"""Every definition of each name."""

_ANY_ENDS = ((ROOT, ROOT),)


class Catalog:
    """Names here are the ontology's. Each language maps them to its own."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.taxonomy = Taxonomy(ontology)
        self.published = ontology.version > 0
        """The ontology is a store's, so the graph also holds what Ontokeep adds when it publishes."""
        self.relations = {relation.name: relation for relation in ontology.relations}
        used = {name for relation in ontology.relations for pair in relation.endpoints for name in pair}
        self.types = frozenset(self.taxonomy.types) | (used | set(self.taxonomy.children)) - {ROOT}
        if self.published:
            self.types |= {ROOT}
            self.relations = {n: one for n, one in self.relations.items() if n not in self.taxonomy.kept_as_inverse}
            self.relations.setdefault(RELATED_TO, self.taxonomy.relations[RELATED_TO])
        self.compatible_types = lru_cache(maxsize=4096)(self._compatible_types)
        self.between = lru_cache(maxsize=4096)(self._between)
        self.node_properties = lru_cache(maxsize=4096)(self._node_properties)
        self.edge_properties = lru_cache(maxsize=4096)(self._edge_properties)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.taxonomy)

    def fits(self, tail: Names, relations: Names, head: Names) -> bool:
        """Whether one edge can run from the tail to the head."""
        return bool(self.between(tail, relations, head))

    def ends(self, tail: Names, relations: Names, *, backwards: bool = False) -> Names:
        """The types at the far end of such an edge."""
        near = self.compatible_types(tail)
        pairs = (pair[::-1] if backwards else pair for r in self._among(relations) for pair in _pairs(r))
        found = frozenset(far for start, far in pairs if near is None or start in near)
        return None if ROOT in found else found

    def owners(self, name: str) -> list[str]:
        """The types and relations that define a property."""
        owners = (*self.ontology.types, *self.ontology.relations)
        return [owner.name for owner in owners if any(own.name == name for own in owner.properties)]

    def guess_type(self, name: str) -> Guess:
        meant = [found for found in self._vocabulary.types(name[:LONGEST_NAME]) if found != ROOT]
        return guess(name, self.types, meant)

    def guess_relation(self, name: str) -> Guess:
        meant = self._vocabulary.relation(name) if len(name) <= LONGEST_NAME else None
        if meant is None or meant[0] == RELATED_TO:
            return guess(name, self.relations)
        kept, swapped = self.taxonomy.keeping(*meant) if self.published else meant
        return replace(guess(name, self.relations, [kept]), swapped=swapped)

    def guess_property(self, name: str, known: Properties) -> Guess:
        key = names.noun_key(name[:LONGEST_NAME])
        meant = [
            option
            for option, definitions in known.items()
            if any(names.noun_key(spelling) == key for own in definitions for spelling in own.spellings())
        ]
        found = guess(name, known, meant)
        # A name that is right for another owner more likely sits on the wrong variable than has a letter wrong.
        misplaced = found.sure and names.letters(found.sure) != names.letters(name) and self.owners(name)
        return replace(found, sure=None) if misplaced else found

    def _compatible_types(self, types: Names) -> Names:
        """Every type that a node of one of these types may also have."""
        if types is None or ROOT in types:
            return None
        taxonomy, found = self.taxonomy, set[str]()
        for name in types:
            family = self._family([name])
            partners = {other for one, other in self._overlaps if one in family}
            found |= {other for other in family | self._family(partners) if not taxonomy.disjoint(name, other)}
        return frozenset(found | types)

    def _family(self, types: Iterable[str]) -> set[str]:
        taxonomy = self.taxonomy
        return {above for name in types for below in taxonomy.subtree(name) for above in taxonomy.lineage(below)}

    @cached_property
    def _overlaps(self) -> list[tuple[str, str]]:
        pairs = [(one.name, other) for one in self.ontology.types for other in one.overlaps_with]
        return pairs + [(other, one) for one, other in pairs]

    def _between(self, tail: Names, relations: Names, head: Names) -> tuple[str, ...]:
        """Those of the relations that can run from the tail to the head."""
        tails, heads = self.compatible_types(tail), self.compatible_types(head)
        return tuple(
            relation.name
            for relation in self._among(relations)
            if any((tails is None or a in tails) and (heads is None or b in heads) for a, b in _pairs(relation))
        )

    def _among(self, relations: Names) -> Iterable[Relation]:
        return self.relations.values() if relations is None else [self.relations[name] for name in sorted(relations)]

    def _node_properties(self, types: Names) -> Properties:
        compatible = self.compatible_types(types)
        return _by_name(
            own for t in self.ontology.types if compatible is None or t.name in compatible for own in t.properties
        )

    def _edge_properties(self, relations: Names) -> Properties:
        return _by_name(own for one in self._among(relations) for own in self.taxonomy.fact_properties(one).values())


def _pairs(relation: Relation) -> Iterator[tuple[str, str]]:
    for tail, head in relation.endpoints or _ANY_ENDS:
        yield tail, head
        if relation.symmetric:
            yield head, tail


def _by_name(properties: Iterable[Property]) -> Properties:
    found = defaultdict(list)
    for own in properties:
        found[own.name].append(own)
    return {name: tuple(definitions) for name, definitions in found.items()}
