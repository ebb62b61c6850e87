"""Mappings that come from outside, such as from an SSSOM file: finds their elements, and validates them as a set."""

from collections.abc import Iterable, Iterator
from typing import get_args

from msgspec.structs import replace

from ontokeep.alignment.coherence import Coherence
from ontokeep.alignment.terms import Term, terms_of
from ontokeep.model.iris import identity
from ontokeep.model.mappings import BROADER, NARROWER, SAME, ElementKind, Evidence, Mapping, Predicate
from ontokeep.model.ontology import Ontology

_TURNED: dict[Predicate, Predicate] = {SAME: SAME, BROADER: NARROWER, NARROWER: BROADER}


def located(mappings: Iterable[Mapping], left: Ontology, right: Ontology) -> Iterator[Mapping]:
    """Those that join the two schemas, each turned so that its subject is on the left."""
    ours, theirs = _index(left), _index(right)
    for one in mappings:
        ids = identity(one.subject_id), identity(one.object_id)
        found = (
            (ours[kind, a], predicate, theirs[kind, b])
            for kind in dict.fromkeys((one.kind, *get_args(ElementKind)))
            for (a, b), predicate in ((ids, one.predicate_id), (ids[::-1], _TURNED[one.predicate_id]))
            if (kind, a) in ours and (kind, b) in theirs
        )
        if match := next(found, None):
            subject, predicate, target = match
            yield Mapping(
                subject_id=subject.id,
                predicate_id=predicate,
                object_id=target.id,
                confidence=one.confidence if one.review else 1.0,
                review=one.review,
                comment=one.comment if one.review else "",
                kind=subject.kind,
                subject_label=subject.name,
                object_label=target.name,
                evidence=() if one.review else (Evidence("stated", 1, 0),),
            )


def validated(mappings: Iterable[Mapping], left: Ontology, right: Ontology) -> list[Mapping]:
    """Each mapping with its conflict, if it cannot hold with the two schemas and the mappings before it."""
    coherence = Coherence(left, right)
    return [
        replace(one, conflict=coherence.take(one.subject_label, one.predicate_id, one.object_label))
        if one.kind == "type"
        else one
        for one in located(mappings, left, right)
        if not one.review
    ]


def _index(ontology: Ontology) -> dict[tuple[str, str], Term]:
    terms = [term for kind in get_args(ElementKind) for term in terms_of(ontology, kind)]
    by_equivalent = {(term.kind, iri): term for term in terms for iri in term.iris}
    return by_equivalent | {(term.kind, identity(id)): term for term in terms for id in (term.name, term.id)}
