"""The elements of a schema in the one shape in which they are compared."""

from collections import defaultdict
from dataclasses import dataclass, replace

from ontokeep.alignment.words import Words, words_of
from ontokeep.model import names
from ontokeep.model.iris import identity
from ontokeep.model.mappings import ElementKind
from ontokeep.model.ontology import ROOT, Element, Ontology, Property


@dataclass(frozen=True, eq=False)
class Term:
    """A type, a relation, or all the properties of one name."""

    kind: ElementKind
    element: Element
    title: str
    """Its label, or else its name, as plain words."""
    spellings: dict[Words, float]
    """Each of its names, with how surely that name means it."""
    starts: frozenset[str] = frozenset()
    """The types that a relation starts from, or that have the property."""
    ends: frozenset[str] = frozenset()
    fields: frozenset[str] = frozenset()
    """The names of a type's own properties, and of the relations that start from it, when there are several."""

    @property
    def name(self) -> str:
        return self.element.name

    @property
    def id(self) -> str:
        return self.element.iri or self.name

    @property
    def iris(self) -> set[str]:
        """Its own IRI, and those that it is stated to be the same as."""
        return {identity(iri) for iri in (self.element.iri, *self.element.equivalent_to) if iri and ":" in iri}


def terms_of(ontology: Ontology, kind: ElementKind) -> list[Term]:
    """In the order of their names, so that the order of a file changes nothing."""
    if kind == "type":
        fields = {
            one.name: {"".join(words_of(own.name, "property")) for own in one.properties} for one in ontology.types
        }
        for relation in ontology.relations:
            for start, _ in relation.endpoints:
                fields.setdefault(start, set()).add("".join(words_of(relation.name, "property")))
        found = [
            replace(_term(kind, one), fields=frozenset(fields[one.name] if len(fields[one.name]) > 1 else ()))
            for one in ontology.types
            if one.name != ROOT
        ]
    elif kind == "relation":
        found = [
            _term(kind, one, {start for start, _ in one.endpoints}, {end for _, end in one.endpoints})
            for one in ontology.relations
        ]
    else:
        first: dict[str, Property] = {}
        owners: dict[str, set[str]] = defaultdict(set)
        for owner in sorted(ontology.types, key=lambda one: one.name):
            for own in owner.properties:
                first.setdefault(own.name, own)
                owners[own.name].add(owner.name)
        found = [_term(kind, own, owners[name]) for name, own in first.items()]
    return sorted(found, key=lambda term: term.name)


def _term(kind: ElementKind, element: Element, starts: set[str] | None = None, ends: set[str] | None = None) -> Term:
    # Beside a label, a name such as `MA_0000072` is only a code.
    is_code = bool(element.label) and sum(map(str.isdigit, element.name)) > 2
    main = [*filter(None, [element.label]), *([] if is_code else [element.name]), *element.labels.values()]
    spellings: dict[Words, float] = {}
    for sureness, texts in ((1.0, main), (0.95, element.aliases), (0.9, element.related_names)):
        for text in texts:
            if words := words_of(text, kind):
                spellings.setdefault(words, sureness)
    title = " ".join(names.words(main[0])).lower()
    return Term(kind, element, title, spellings, frozenset(starts or ()) - {ROOT}, frozenset(ends or ()) - {ROOT})
