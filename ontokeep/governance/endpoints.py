"""Learns which types a promoted relation runs between."""

import math
from collections import Counter
from collections.abc import Sequence

from ontokeep.governance.candidates import Candidate
from ontokeep.model import verbs
from ontokeep.model.ontology import ROOT, Relation
from ontokeep.model.records import Edge
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.relations.senses import sense
from ontokeep.relations.wording import wording

Ends = tuple[str, str]

_COVERAGE = 0.8
_FAIR_SHARE = 0.05
_REVERSED_SHARE = 1 / 3
_NARRATIVE_VERBS = frozenset({
    "add", "announce", "answer", "argue", "ask", "assert", "believe", "claim", "comment", "confirm", "declare", "deny",
    "describe", "discuss", "exclaim", "explain", "indicate", "mention", "note", "observe", "remark", "reply", "report",
    "reveal", "say", "speak", "state", "suggest", "talk", "tell", "think", "warn",
})  # fmt: skip


def observed_ends(candidate: Candidate) -> Counter[Ends]:
    """The types at the ends of a relation candidate's distinct edges, in the direction of its name."""
    passive = verbs.verb_key(candidate.name)[1]
    return Counter(
        (s.hold.about[0], s.hold.about[1])
        if verbs.verb_key(s.hold.name)[1] == passive
        else (s.hold.about[1], s.hold.about[0])
        for s in candidate.distinct
    )


def is_narrative(candidate: Candidate) -> bool:
    """A verb of speech between all kinds of ends tells how a text was written, not how the domain is."""
    if verbs.verb_key(candidate.name)[0] not in {verbs.verb_key(verb)[0] for verb in _NARRATIVE_VERBS}:
        return False
    typed = [count for ends, count in observed_ends(candidate).items() if ROOT not in ends]
    return max(typed, default=0) < _COVERAGE * candidate.things


def rests_on_synonyms(candidate: Candidate) -> bool:
    """Whether each edge that would widen a relation has it only by the table of common relations."""
    phrases = {one.body.phrase if isinstance(one.body, Edge) else "" for one in candidate.distinct}
    own = candidate.name
    return all(one and sense(one).key == sense(own).key and wording(one).key != wording(own).key for one in phrases)


def fair_share(edges: int) -> int:
    """How many of a relation's edges must have a pair of types before that is more than an extractor's slips."""
    return math.ceil(_FAIR_SHARE * edges)


def learned(observed: Counter[Ends], least: int, taxonomy: Taxonomy) -> tuple[Ends, ...]:
    """The pairs seen `least` times and on a fair share of the edges, and as many rarer ones as cover most edges.

    A pair that is mostly seen the other way round is left out, so that its edges are turned.
    """
    least = max(least, fair_share(observed.total()))
    ranked = sorted(observed, key=lambda ends: (ends.count(ROOT), -observed[ends], ends))
    pairs: list[Ends] = []
    covered = 0
    for ends in ranked:
        so_far = Relation(name="_", endpoints=tuple(pairs))
        tail, head = (taxonomy.leaves([end]) for end in ends)
        count = observed[ends]
        fits = bool(pairs) and taxonomy.fits(so_far, tail, head)
        minority = count < max(least, _REVERSED_SHARE * observed[ends[::-1]]) or ROOT in ends
        if fits or (pairs and minority and taxonomy.fits(so_far, head, tail)):
            covered += count
        elif count >= least or covered < _COVERAGE * observed.total():
            pairs.append(completed(ends, pairs))
            covered += count
    return tuple(pairs)


def completed(ends: Ends, known: Sequence[Ends]) -> Ends:
    """An untyped end says nothing, so the relation's usual type stands there rather than any type."""
    usual = known[0] if known else ends
    return usual[0] if ends[0] == ROOT else ends[0], usual[1] if ends[1] == ROOT else ends[1]
