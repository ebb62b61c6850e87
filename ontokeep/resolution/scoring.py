"""Scores pairs of units. Scoring reads its arguments and nothing else, so chunks of pairs can run anywhere."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log

import msgspec

from ontokeep.model.hashing import key_of
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.model.workers import Workers
from ontokeep.resolution.described import are_described, compare_described
from ontokeep.resolution.findings import Column, Counts, Findings
from ontokeep.resolution.links import Link
from ontokeep.resolution.name_signals import compare_names, is_a_short_form_of_a_country
from ontokeep.resolution.names import Kind
from ontokeep.resolution.namesakes import compare_lives, compare_namesakes, compare_types
from ontokeep.resolution.properties import PropertyOdds
from ontokeep.resolution.surroundings import CONTEXTS, compare_contexts, is_a_familiar_form
from ontokeep.resolution.units import Unit
from ontokeep.resolution.untyped import compare_untyped
from ontokeep.resolution.weights import Weights

_UNCROWDED = 2000
"""Among more names than this, a near miss is ever more likely to be chance."""
_FAINTEST = -4.0
"""Weaker links, under a probability of 0.02, are dropped."""
_DOUBTFUL_IN_A_LISTING = (
    Sig.NUMBERS_DIFFER,
    Sig.CONTRASTING_WORD_ADDED,
    Sig.CODES_DIFFER,
    Sig.CODES_DIFFER_IN_THEIR_ENDING,
)
_PAIRS_A_PIECE = 50_000

Pairs = Sequence[tuple[int, int, bool, bool]]
"""Two units, whether one document holds both, and whether their types conflict."""


@dataclass(frozen=True)
class Background:
    """What scoring needs to know of the batch and the store as a whole."""

    counts: Counts
    properties: PropertyOdds
    population: int
    variety: Mapping[str, int]
    """For each core, how many units with properties have it."""
    tables: frozenset[int]
    """The keys of the sources of the batch that list too many things to be documents."""
    weights: Weights


def links_of(pairs: Pairs, units: Sequence[Unit], background: Background, workers: Workers) -> list[Link]:
    """The links that are worth keeping, in the order of their pairs."""
    return [link for links in workers.map(score_pairs, background, _pieces(pairs, units)) for link in links]


def _pieces(pairs: Pairs, units: Sequence[Unit]) -> Iterator[tuple[Pairs, dict[int, Unit]]]:
    for start in range(0, len(pairs), _PAIRS_A_PIECE):
        own = pairs[start : start + _PAIRS_A_PIECE]
        yield own, {at: _abridged(units[at]) for at in {pair[0] for pair in own} | {pair[1] for pair in own}}


def _abridged(unit: Unit) -> Unit:
    many = len(unit.mentions) > CONTEXTS
    return msgspec.structs.replace(unit, mentions=unit.mentions[:CONTEXTS]) if many else unit


def score_pairs(background: Background, piece: tuple[Pairs, Mapping[int, Unit]]) -> list[Link]:
    pairs, units = piece
    links = (
        Link(a, b, compare(units[a], units[b], local, conflict, background), background.weights).weigh()
        for a, b, local, conflict in pairs
    )
    return [link for link in links if link.weight > _FAINTEST]


def compare(left: Unit, right: Unit, local: bool, conflict: bool, background: Background) -> Findings:
    one, other = left.first, right.first
    found = compare_names(left.name, right.name, background.counts, left.has_name_of(right))
    if (found.equal or not conflict) and (declared := _declared(left, right, found.column)):
        declared.add(Sig.TYPES_CONFLICT, conflict)
        return declared
    described = are_described(left, right, found.column)
    if found.equal:
        compare_namesakes(found, left, right)
    if found.guessed:
        found.add(Sig.MANY_NAMES_TO_BE_NEAR, max(log(background.population / _UNCROWDED), 0))
        found.add(Sig.BOTH_SPELLINGS_RECUR, min(len(left.mentions), len(right.mentions)) > 1)
    if found.vague and local:
        found.add(
            Sig.UNTYPED_IN_THE_SAME_DOCUMENT if found.equal and not (one.types and other.types) else Sig.SAME_DOCUMENT
        )
    if not found.equal:
        compare_contexts(found, left, right)
        unknown = Kind.UNKNOWN in (left.name.kind, right.name.kind) or not (one.types and other.types)
        if unknown and not described:
            compare_untyped(found, left, right, local)
        if found.unsure and found.column is Column.ARTEFACT and _adds_its_type(left, right):
            found.add(Sig.ADDED_WORD_SAYS_WHAT_IT_IS)
            found.unsure = False
        found.unsure |= is_a_familiar_form(found) and not (local or described)
    if (
        found.column is Column.LISTING
        and one.source != other.source
        and {key_of(one.source), key_of(other.source)} <= background.tables
    ):
        # Each catalogue lists a thing once, so the best partner in the other one needs no more proof.
        found.unsure &= not (one.types and other.types) or found.has(*_DOUBTFUL_IN_A_LISTING)
    settled = found.equal and not found.has(Sig.QUALIFIER_ON_ONE_SIDE)
    if found.has(Sig.SAME_PLACE) and found.column in (Column.PLACE, Column.ORGANISATION):
        settled = is_a_short_form_of_a_country(left.name, right.name)
    if described and not settled:
        found = compare_described(left, right, found, background.weights.total(found), background.counts)
    if conflict:
        compare_types(found, left, right, background.weights.total(found))
    against = background.properties.compare(found, left.values, right.values)
    compare_lives(found, left, right)
    if left.is_another_row_than(right):
        found.contradict(Sig.TWO_ROWS_OF_ONE_TABLE)
        found.unsure = True
    elif one.master != other.master:
        found.add(Sig.ROW_OF_A_MASTER)
    if found.equal and against:
        variety = background.variety.get(left.name.core, 0)
        found.add(Sig.MANY_RECORDS_BEAR_THE_NAME, min(against, 3) * log(max(variety, 2) / 2))
    if one.source == other.source and not (one.anonymous or local or found.column is Column.DESCRIBED):
        if found.equal:
            found.add(Sig.LISTED_TWICE_WITH_OTHER_PROPERTIES, min(against, 3))
        else:
            found.add(Sig.LISTED_APART_IN_ONE_SOURCE)
    return found


def _adds_its_type(left: Unit, right: Unit) -> bool:
    """As `Norvik software` does to `Norvik`, when both are of the type Software."""
    short, long = sorted((left.name.words, right.name.words), key=len)
    return long[:-1] == short and all(long[-1] in map(str.lower, unit.first.types) for unit in (left, right))


def _declared(left: Unit, right: Unit, column: Column) -> Findings | None:
    """What the ontology or the settings say outright."""
    found = Findings(column, equal=True, declared=True)
    if shared := [name for name, value in left.keys if (name, value) in right.keys]:
        found.add(Sig.SAME_KEY, field=shared[0])
    elif any(group in right.aliases for group in left.aliases):
        found.add(Sig.KNOWN_ALIAS)
    return found if found.signals else None
