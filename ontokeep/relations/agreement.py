"""Whether the data bears out that two phrases of the table mean the same: by their ends' types, or by their pairs."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from ontokeep.model.ontology import ROOT, Relation
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.relations.senses import sense

Pair = tuple[int, int]
Ends = tuple[str, str]

_FITTING, _AGREEING, _SHARED = 0.8, 0.5, 0.5


class Phrase(NamedTuple):
    name: str
    things: int
    pairs: frozenset[Pair]
    """The entities that it joins, in its own direction."""
    ends: Counter[Ends]
    """Their types."""
    at_other_times: frozenset[Pair] = frozenset()
    """The pairs that another relation or phrase joins at another date, and so tells of another event."""


def fits(phrase: Phrase, relation: Relation, turned: bool, taxonomy: Taxonomy) -> bool:
    """Whether the relation's endpoints admit nearly all of its edges."""

    def admits(tail: str, head: str) -> bool:
        return taxonomy.fits(relation, taxonomy.leaves([tail]), taxonomy.leaves([head]))

    ways = (False, True) if relation.symmetric or sense(phrase.name).symmetric else (turned,)
    fitting = sum(n for ends, n in phrase.ends.items() if any(admits(*(ends[::-1] if way else ends)) for way in ways))
    return fitting >= _FITTING * phrase.ends.total()


def ends_agree(phrase: Phrase, others: Collection[Ends], turned: bool, ambiguous: bool, taxonomy: Taxonomy) -> bool:
    """Whether it runs between the same kinds of things. An untyped end is no objection, unless a word is ambiguous."""

    def agree(one: str, other: str) -> bool:
        return not ambiguous if ROOT in (one, other) else not taxonomy.conflict((one,), (other,))

    usual = {ends for ends in others if ROOT not in ends} or set(others) or {(ROOT, ROOT)}
    ways = (False, True) if sense(phrase.name).symmetric else (turned,)
    usual = {(head, tail) if way else (tail, head) for tail, head in usual for way in ways}
    agreeing = sum(n for ends, n in phrase.ends.items() if any(all(map(agree, ends, other)) for other in usual))
    return agreeing >= (_FITTING if ambiguous else _AGREEING) * phrase.ends.total()


def shares_pairs(phrase: Phrase, others: Collection[Pair], turned: bool) -> bool:
    shared = sum(((b, a) if turned else (a, b)) in others for a, b in phrase.pairs)
    return shared >= max(1, _SHARED * len(phrase.pairs))
