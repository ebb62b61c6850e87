"""Scores pairs of units. Scoring reads its arguments and nothing else, so chunks of pairs can run anywhere."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp, log

import msgspec

from ontokeep.model.entity_names import folded, name_key
from ontokeep.model.matching import Mention, Signal
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.model.workers import Workers
from ontokeep.resolution.codes import same_maker
from ontokeep.resolution.findings import LEFT, LISTING, RIGHT, Counts, Findings
from ontokeep.resolution.name_signals import compare_names
from ontokeep.resolution.names import Kind
from ontokeep.resolution.properties import PropertyOdds
from ontokeep.resolution.units import Unit
from ontokeep.resolution.weights import WEIGHTS
from ontokeep.resolution.words import split

_UNCROWDED = 2000
"""Among more names than this, a near miss is ever more likely to be chance."""
_UNSURE = 0.84
"""The log-odds that an unsure pair cannot reach: a probability of 0.7."""
_CONTEXTS = 3
"""How many of a unit's mentions scoring looks at."""
_FAINTEST = -4.0
"""Weaker links, under a probability of 0.02, are dropped."""
_PAIRS_A_PIECE = 50_000

Pairs = Sequence[tuple[int, int, bool]]
"""Two units, and whether one document holds both."""


@dataclass(frozen=True)
class Background:
    """What scoring needs to know of the batch and the store as a whole."""

    counts: Counts
    properties: PropertyOdds
    population: int
    variety: Mapping[str, int]
    """For each core, how many units with properties have it."""


class Link(msgspec.Struct, gc=False):
    """The evidence on two units."""

    left: int
    right: int
    found: Findings
    weight: float = 0.0
    """The log-odds that they are one thing, before rivals are considered."""

    def weigh(self) -> "Link":
        self.weight = self._sum()
        if self.found.unsure:
            self.weight = min(self.weight, _UNSURE * self.weight / (1 + abs(self.weight)))  # the order is kept
        return self

    def signals(self) -> list[Signal]:
        """The signals, whose weights add up to `weight`."""
        column = self.found.column
        signals = [Signal(k, round(WEIGHTS[k][column] * size, 2), a, f) for k, size, a, f in self.found.signals]
        signals.append(Signal(Sig.TOO_LITTLE_TO_MERGE_ON, round(self.weight - self._sum(), 2)))
        return [signal for at, signal in enumerate(signals) if signal.weight or not at]

    def _sum(self) -> float:
        column = self.found.column
        return sum([WEIGHTS[kind][column] * strength for kind, strength, _, _ in self.found.signals])


def probability(weight: float) -> float:
    return 1 / (1 + exp(-max(weight, -50)))


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-9), 1 - 1e-9)
    return log(chance / (1 - chance))


def links_of(pairs: Pairs, units: Sequence[Unit], background: Background, workers: Workers) -> list[Link]:
    """The links that are worth keeping, in the order of their pairs."""
    return [link for links in workers.map(score_pairs, background, _pieces(pairs, units)) for link in links]


def _pieces(pairs: Pairs, units: Sequence[Unit]) -> Iterator[tuple[Pairs, dict[int, Unit]]]:
    for start in range(0, len(pairs), _PAIRS_A_PIECE):
        own = pairs[start : start + _PAIRS_A_PIECE]
        yield own, {at: _abridged(units[at]) for at in {pair[0] for pair in own} | {pair[1] for pair in own}}


def _abridged(unit: Unit) -> Unit:
    many = len(unit.mentions) > _CONTEXTS
    return msgspec.structs.replace(unit, mentions=unit.mentions[:_CONTEXTS]) if many else unit


def score_pairs(background: Background, piece: tuple[Pairs, Mapping[int, Unit]]) -> list[Link]:
    pairs, units = piece
    links = (Link(a, b, compare(units[a], units[b], local, background)).weigh() for a, b, local in pairs)
    return [link for link in links if link.weight > _FAINTEST]


def compare(left: Unit, right: Unit, local: bool, background: Background) -> Findings:
    one, other = left.first, right.first
    found = compare_names(left.name, right.name, background.counts, left.has_name_of(right))
    if declared := _declared(left, right, found.column):
        return declared
    if found.equal:
        _namesakes(found, left, right)
    if found.guessed:
        found.add(Sig.MANY_NAMES_TO_BE_NEAR, max(log(background.population / _UNCROWDED), 0))
        found.add(Sig.BOTH_SPELLINGS_RECUR, min(len(left.mentions), len(right.mentions)) > 1)
    if found.vague and local:
        found.add(
            Sig.UNTYPED_IN_THE_SAME_DOCUMENT if found.equal and not (one.types and other.types) else Sig.SAME_DOCUMENT
        )
    if not found.equal:
        _contexts(found, left, right)
        if Kind.UNKNOWN in (left.name.kind, right.name.kind) and found.has(Sig.ACRONYM, Sig.LOOSE_ACRONYM):
            found.unsure |= not found.has(Sig.SAME_DOCUMENT, Sig.FULL_NAME_IN_THE_CONTEXT)  # letters fit by chance
    against = background.properties.compare(found, left.values, right.values)
    if found.equal and against:
        variety = background.variety.get(left.name.core, 0)
        found.add(Sig.MANY_RECORDS_BEAR_THE_NAME, min(against, 3) * log(max(variety, 2) / 2))
    if one.source == other.source and not one.anonymous and not local:
        if found.equal:
            found.add(Sig.LISTED_TWICE_WITH_OTHER_PROPERTIES, min(against, 3))
        else:
            found.add(Sig.LISTED_APART_IN_ONE_SOURCE)
    return found


def _declared(left: Unit, right: Unit, column: int) -> Findings | None:
    """What the ontology or the settings say outright."""
    found = Findings(column, equal=True, declared=True)
    if shared := [name for name, value in left.keys if (name, value) in right.keys]:
        found.add(Sig.SAME_KEY, field=shared[0])
    elif any(group in right.aliases for group in left.aliases):
        found.add(Sig.KNOWN_ALIAS)
    return found if found.signals else None


def _namesakes(found: Findings, left: Unit, right: Unit) -> None:
    one, other = left.first, right.first
    if one.name == other.name:
        found.add(Sig.SAME_SPELLING)
    if left.anchored != right.anchored:
        found.add(Sig.SURNAME_KNOWN_IN_FULL_ELSEWHERE)
        found.vague = RIGHT if left.anchored else LEFT
    elif left.anchored:
        found.add(Sig.EACH_SURNAME_KNOWN_IN_FULL)
    elif bool(one.types) != bool(other.types):
        found.vague = RIGHT if one.types else LEFT


def _contexts(found: Findings, left: Unit, right: Unit) -> None:
    if found.vague:
        short, long = (left, right) if found.vague == LEFT else (right, left)
        spelling = short.first.name
        named = any(long.name.core in _letters(m.context) for m in short.mentions[:_CONTEXTS] if m.context)
        if named or any(f"({spelling}" in mention.context for mention in long.mentions[:_CONTEXTS]):
            found.add(Sig.FULL_NAME_IN_THE_CONTEXT)
        if found.signals[0][0] in (Sig.ACRONYM, Sig.SHORTENED_WORD):
            found.add(Sig.WRITTEN_WITH_STOPS, any("." in m.name for m in short.mentions[:_CONTEXTS]))
        if found.has(Sig.ACRONYM, Sig.LOOSE_ACRONYM, Sig.ACRONYM_IN_BRACKETS):
            capitals = any(sum(map(str.isupper, m.name)) > 1 for m in short.mentions[:_CONTEXTS])
            found.add(Sig.NOT_WRITTEN_IN_CAPITALS, not capitals)
    elif found.column == LISTING and not found.has(Sig.SAME_CODE, Sig.CODE_WITHIN_THE_OTHER):
        for one, other in ((left, right), (right, left)):
            text = _letters(other.first.context) if one.name.codes else ""
            if any(len(code) > 4 and code in text for code in one.name.codes):
                found.add(Sig.CODE_IN_THE_CONTEXT)
                found.unsure, found.contradicted = not same_maker(left.name, right.name), False
                return


@lru_cache(maxsize=16384)
def _letters(context: str) -> str:
    return "".join(split(folded(context[:1000])))


def add_neighbours(link: Link, left: Unit, right: Unit, neighbours: Mapping[int, frozenset[str]]) -> None:
    """Shared neighbours speak for a pair. An edge between the two speaks against it."""
    ones, others = (
        {name_key(name) for mention in sample(unit) for name in neighbours.get(mention.id, ())}
        for unit in (left, right)
    )
    own = name_key(left.first.name), name_key(right.first.name)
    if own[0] != own[1] and (own[1] in ones or own[0] in others):
        link.found.add(Sig.JOINED_BY_AN_EDGE)
    elif shared := ones & others:
        overlap = len(shared) / min(len(ones), len(others))
        link.found.add(Sig.SHARED_NEIGHBOURS, min(len(shared), 3) * overlap**0.5, amount=len(shared))
        link.found.unsure &= not (link.found.guessed and len(shared) > 1)
    link.weigh()


def sample(unit: Unit) -> list[Mention]:
    """The mentions whose neighbours are looked up."""
    return unit.mentions[:4]
