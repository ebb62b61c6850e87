"""Aligns two schemas: the types first, then the relations and properties, whose ends the types explain."""

from collections import defaultdict
from collections.abc import Iterator
from collections.abc import Mapping as Table

from ontokeep.alignment import signals
from ontokeep.alignment.candidates import Pair
from ontokeep.alignment.coherence import Coherence
from ontokeep.alignment.signals import Signals, confidence
from ontokeep.alignment.structure import Structure
from ontokeep.alignment.terms import Term, terms_of
from ontokeep.model.embedding import Embedder
from ontokeep.model.mappings import BROADER, NARROWER, SAME, ElementKind, Evidence, Mapping, Predicate
from ontokeep.model.ontology import Ontology
from ontokeep.model.taxonomy import Taxonomy

SURE = 0.5
"""From this confidence up, a mapping needs no review, unless it competes with a surer one or has a conflict."""
WORTH_ASKING = 0.01
_MOST_FOR_A_TERM = 2
_CLEAR_LEAD = 2.0
"""In log odds."""


def align(
    left: Ontology,
    right: Ontology,
    embedder: Embedder | None = None,
    instances: Table[tuple[str, str], float] | None = None,
) -> list[Mapping]:
    """The mappings, surest first. `instances` gives, for pairs of types, the share of their entities in common."""
    sides, instances = (Taxonomy(left), Taxonomy(right)), instances or {}
    types = signals.by_names(terms_of(left, "type"), terms_of(right, "type"), sides, embedder, instances)
    for (one, other), found in types.items():
        found["shared instances"] = instances.get((one.name, other.name), 0)
    structure = Structure(*sides, _anchors(types))
    for pair, found in types.items():
        if (above := structure.ancestors(*pair)) is not None:
            found |= {"same ancestors": above, "other ancestors": not above}
        found["same descendants"] = structure.descendants(*pair) or 0
        if not (above or found["same descendants"] or found.get("only the topic is added")):
            found.pop("only one of its kind", None)  # on its name alone, `CargoShip` is a kind of `Ship`
    _add_leads(types)
    coherence = Coherence(left, right)
    mappings = list(_selected(types, coherence))
    sure = {one.subject_label: one.object_label for one in mappings if not one.review}
    likely = {(one.subject_label, one.object_label): one.confidence for one in mappings}
    mappings += _under_and_over(sure, sides, coherence)

    structure = Structure(*sides, sure)
    kinds: tuple[ElementKind, ...] = ("relation", "property")
    for kind in kinds:
        pairs = signals.by_names(terms_of(left, kind), terms_of(right, kind), sides, embedder)
        for (one, other), found in pairs.items():
            fits = structure.ends(one.starts, other.starts, likely), structure.ends(one.ends, other.ends, likely)
            if known := [fit for fit in fits if fit is not None]:
                found["same ends"] = sum(known) / (2 if kind == "relation" else 1)
                found["other ends"] = max(0, 1 - 2 * min(known))
        _add_leads(pairs)
        mappings += _selected(pairs, None)
    # One IRI is one element already.
    mappings = [one for one in mappings if one.subject_id == one.subject_label or one.subject_id != one.object_id]
    return sorted(mappings, key=lambda one: (-one.confidence, one.subject_id, one.object_id))


def _anchors(pairs: Table[Pair, Signals]) -> dict[str, str]:
    sure = sorted((confidence(pair, found), pair[0].name, pair[1].name) for pair, found in pairs.items())
    return {one: other for score, one, other in sure if score >= SURE}


def _add_leads(pairs: Table[Pair, Signals]) -> None:
    """A pair gains when neither of its terms has another partner that is nearly as good."""
    odds = {pair: signals.weight(found) for pair, found in pairs.items()}
    best: dict[Term, list[Pair]] = defaultdict(list)
    for pair in sorted(odds, key=lambda pair: -odds[pair]):
        for term in pair:
            best[term].append(pair)
    for pair, found in pairs.items():
        rival = max((odds[other] for term in pair for other in best[term][:2] if other != pair), default=0)
        if "shared words" in found:
            found["best of its rivals"] = min(max((odds[pair] - rival) / _CLEAR_LEAD, 0), 1)


def _selected(pairs: Table[Pair, Signals], coherence: Coherence | None) -> Iterator[Mapping]:
    """Each term has at most one sure partner. One that has none is offered its best few."""
    settled: set[Term] = set()
    offered: dict[Term, int] = defaultdict(int)
    scores = {pair: round(confidence(pair, found), 3) for pair, found in pairs.items()}
    for pair in sorted(
        pairs, key=lambda pair: (-scores[pair], pair[0].title != pair[1].title, *(t.name for t in pair))
    ):
        is_free = settled.isdisjoint(pair) and all(offered[term] < _MOST_FOR_A_TERM for term in pair)
        if scores[pair] < WORTH_ASKING or not (is_free or "stated" in pairs[pair]):
            continue
        is_sure, conflict = scores[pair] >= SURE, ""
        if coherence:
            conflict = (coherence.take if is_sure else coherence.fault)(pair[0].name, SAME, pair[1].name)
        if is_sure and not conflict:
            settled.update(pair)
        if is_sure or not conflict:
            for term in pair:
                offered[term] += 1
            found = signals.evidence(pairs[pair])
            yield _mapping(pair, SAME, scores[pair], found, review=not is_sure or bool(conflict), conflict=conflict)


def _under_and_over(sure: Table[str, str], sides: tuple[Taxonomy, Taxonomy], coherence: Coherence) -> Iterator[Mapping]:
    """A type with no equal is narrower than the other schema's type whose name its own ends in."""
    terms = [terms_of(side.ontology, "type") for side in sides]
    twins = dict(sure), {other: one for one, other in sure.items()}
    for here, there in ((0, 1), (1, 0)):
        predicate: Predicate = NARROWER if here else BROADER
        by_words = {words: term for term in terms[there] for words, sureness in term.spellings.items() if sureness == 1}
        for term in terms[here]:
            words = next(iter(term.spellings), ())
            wider = next(filter(None, (by_words.get(words[at:]) for at in range(1, len(words)))), None)
            if wider is None or term.name in twins[here]:
                continue
            # What follows from a sure mapping or from an ancestor's goes without saying.
            above = sides[here].lineage(term.name) - {term.name}
            if any(name in twins[here] and sides[there].is_a(twins[here][name], wider.name) for name in above):
                continue
            pair = (wider, term) if here else (term, wider)
            if not coherence.fault(pair[0].name, predicate, pair[1].name):
                found = (Evidence("one name ends in the other", 1, 0),)
                yield _mapping(pair, predicate, 0.4, found, review=True)


def _mapping(
    pair: Pair, predicate: Predicate, score: float, found: tuple[Evidence, ...], *, review: bool, conflict: str = ""
) -> Mapping:
    one, other = pair
    return Mapping(
        subject_id=one.id,
        predicate_id=predicate,
        object_id=other.id,
        confidence=score,
        review=review,
        kind=one.kind,
        subject_label=one.name,
        object_label=other.name,
        evidence=found,
        conflict=conflict,
    )
