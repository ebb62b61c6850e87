"""An IRI is an element's identity. This gives two elements with one local name two readable names."""

import re
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import TypeVar

from ontokeep.model.ontology import ROOT, Element, Ontology, Owner, Property

Kind = TypeVar("Kind", bound=Owner)

_NOT_A_NAME = re.compile(
    r"(ns|v|j|default)?[\d._-]*|www|ontolog(y|ies)|vocab(ulary)?|terms|elements|core|owl|rdf", re.I
)
_USUAL_PREFIXES = {"rdf-schema": "rdfs", "22-rdf-syntax-ns": "rdf", "owl": "owl", "XMLSchema": "xsd"}


def qualified(name: str, iri: str, taken: Container[str], prefix: str = "") -> str:
    """`name` after a word for its vocabulary, as in `foaf_Person`: the file's prefix, or else a word of the IRI."""
    namespace = re.sub(r"[^#/:]*[#/]*$", "", iri)
    host, *path = re.split(r"[/:#]+", re.sub(r"^\w+:/*", "", namespace))
    parts = [prefix, *(part.partition(".")[0] for part in reversed(path)), *reversed(host.split(".")[:-1] or [host])]
    words = [re.sub(r"\W+", "_", part) for part in parts if part[:1].isalpha() and not _NOT_A_NAME.fullmatch(part)]
    if words and max(map(len, words)) == 1 and "." in host:  # one letter tells a reader nothing
        words = [re.sub(r"\W+", "_", host)]
    words = [_USUAL_PREFIXES[part] for part in path if host == "www.w3.org" and part in _USUAL_PREFIXES] or words
    words.sort(key=lambda word: len(word) == 1)
    names = [f"{word}_{name}" for word in words or ["other"]]
    return next(one for one in chain(names, (f"{names[0]}_{n}" for n in count(2))) if one not in taken)


def named_for(new: Ontology, known: Ontology, last: Ontology | None = None, declared: Collection[str] = ()) -> Ontology:
    """`new` with the names that its elements have, or will have, beside those of `known`.

    `last` is its last version, as this function named it. `declared` holds the names that other schemas have given,
    which still mean their element after a person has renamed it.
    """
    last = last or Ontology()
    types = _names(new.types, known.types, last.types, declared)
    relations = _names(new.relations, known.relations, last.relations, declared)
    properties = _property_names(new, known, last)

    def renamed(owner: Kind, name: str, **fields: object) -> Kind:
        owns = {(own := _renamed_property(one, properties)).name: own for one in owner.properties}
        return owner.model_copy(update={"name": name, "properties": tuple(owns.values()), **fields})

    def of(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(types.get(name, name) for name in names)

    new_types = tuple(
        renamed(
            t,
            types[t.name],
            parents=of(t.parents),
            disjoint_with=of(t.disjoint_with),
            overlaps_with=of(t.overlaps_with),
        )
        for t in new.types
    )
    new_relations = tuple(
        renamed(
            r,
            relations[r.name],
            endpoints=tuple(map(of, r.endpoints)),
            inverse=relations.get(r.inverse or "", r.inverse),
            subproperty_of=tuple(relations.get(name, name) for name in r.subproperty_of),
            cardinalities=tuple(one.between(*of((one.type, one.to))) for one in r.cardinalities),
        )
        for r in new.relations
    )
    return new.model_copy(update={"types": new_types, "relations": new_relations})


@dataclass(frozen=True)
class RdfVocabulary:
    """What a reader of RDF data must know of the ontology, by each IRI's `identity`."""

    names: Mapping[str, str] = field(default_factory=dict)
    """The elements that data would miss by their IRI's local name, since it is not theirs, or is another's name."""
    iri_properties: frozenset[str] = frozenset()
    """The properties whose values are IRIs. A triple with one gives a value, and no edge."""


def vocabulary_of(ontology: Ontology) -> RdfVocabulary:
    owners = (*ontology.types, *ontology.relations)
    elements = [*owners, *(own for owner in owners for own in owner.properties)]
    names = {one.name for one in elements}
    found = {identity(iri): one for one in elements for iri in one.equivalent_to if ":" in iri}
    found |= {identity(one.iri): one for one in elements if one.iri}
    missed = {
        iri: one.name
        for iri, one in found.items()
        if (local := re.split(r"[#/:]", iri)[-1]) != one.name and (local in names or local not in one.aliases)
    }
    valued = {iri for iri, one in found.items() if isinstance(one, Property) and one.datatype == "uri"}
    return RdfVocabulary(missed, frozenset(valued.difference(map(_identity, ontology.relations))))


def identity(iri: str) -> str:
    """Vocabularies such as schema.org are written with both `http` and `https`."""
    return re.sub(r"^https:", "http:", iri)


def _identity(element: Element) -> str:
    return identity(element.iri or "")


def _names(
    new: Sequence[Element], known: Sequence[Element], last: Sequence[Element], declared: Collection[str]
) -> dict[str, str]:
    by_iri = {_identity(one): one.name for one in (*known, *last) if one.iri}
    aliases = {alias: one for one in known for alias in one.aliases if alias in declared}
    holders = aliases | {one.name: one for one in known}
    own = {one.name for one in last}
    found: dict[str, str] = {}
    used: set[str] = set()
    for element in sorted(new, key=lambda one: (_identity(one) not in by_iri, one.name not in holders)):
        name, holder = element.name, holders.get(element.name)
        same = by_iri.get(_identity(element))
        if name == ROOT:
            pass
        elif same and same not in used:
            name = name if same in own and same in element.aliases else same  # the new version renames it
        elif name in used or (name not in own and holder and holder.iri and element.iri):
            taken = (holders.keys() - own) | used | {one.name for one in new}
            name = qualified(name, element.iri or "", taken)
        elif holder and name not in own and holder.name not in used:
            name = holder.name
        found[element.name] = name
        used.add(name)
    return found


def _property_names(new: Ontology, known: Ontology, last: Ontology) -> dict[str, str]:
    """By IRI. One name is one IRI in the whole ontology, because RDF exports write it so."""

    def with_iris(ontology: Ontology) -> list[Property]:
        return [own for owner in (*ontology.types, *ontology.relations) for own in owner.properties if own.iri]

    theirs, own = with_iris(known), with_iris(last)
    by_iri = {_identity(one): one.name for one in (*theirs, *own)}
    pairs = {(_identity(one), one.name) for one in (*theirs, *own)}
    taken = {one.name for one in theirs} - {one.name for one in own}
    return {
        iri: by_iri.get(iri) or qualified(one.name, iri, taken)
        for one in with_iris(new)
        if ((iri := _identity(one)), one.name) not in pairs and one.name in taken
    }


def _renamed_property(own: Property, names: Mapping[str, str]) -> Property:
    """Data may still use its local name, on a type that has no other property of that name."""
    name = names.get(_identity(own), own.name)
    return own if name == own.name else own.model_copy(update={"name": name, "aliases": (*own.aliases, own.name)})
