"""What parts two records of one name, and what joins them although their types conflict."""

from collections.abc import Mapping

from ontokeep.model.matching import KnownEntity
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution.findings import LEFT, RIGHT, Column, Findings
from ontokeep.resolution.links import Link
from ontokeep.resolution.lives import walks_clash, years_clash
from ontokeep.resolution.names import Kind
from ontokeep.resolution.properties import values_clash
from ontokeep.resolution.units import Unit

_ACROSS_TYPES = (
    Sig.SAME_WORDS, Sig.ADDED_WORD_SAYS_WHAT_IT_IS, Sig.SUBJECT_OF_THE_DESCRIPTION, Sig.ALSO_KNOWN_AS,
    Sig.LENGTH_OF_THE_ACRONYM,
)  # fmt: skip
_MAJORITY = 5
_LEAST_CANCELLED, _LEFT_AGAINST = 2.5, 0.5


def compare_namesakes(found: Findings, left: Unit, right: Unit) -> None:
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
    elif _is_identified(left) != _is_identified(right):
        found.vague = RIGHT if _is_identified(left) else LEFT
    if values_clash(left.values, right.values):
        found.contradict(Sig.VALUES_CLASH)


def _is_identified(unit: Unit) -> bool:
    return bool(unit.keys or unit.row)


def compare_lives(found: Findings, left: Unit, right: Unit) -> None:
    """One document, or a shared neighbour, may show one person in two walks of life."""
    if not (left.about and right.about):
        return
    one, other = left.about, right.about
    are_strangers = (
        found.equal and left.first.source != right.first.source and one.neighbours.isdisjoint(other.neighbours)
    )
    if years_clash(one.life, other.life) or (are_strangers and walks_clash(one.life, other.life)):
        found.contradict(Sig.DESCRIPTIONS_CLASH)
        found.unsure = True


def compare_types(found: Findings, left: Unit, right: Unit, weight: float) -> None:
    """An extractor's type is a vote against the pair. It cancels what the names weigh, and other evidence decides."""
    if found.column is Column.DESCRIBED:
        found.add(Sig.OTHER_TYPE)
        # `Ida's Warehouse` may be `Warehouse` under any type, but `Henry Ford` is not the company `Ford`.
        is_owned = any(unit.about and unit.about.forms[0].related for unit in (left, right))
        are_things = min(left.name.kind, right.name.kind) >= Kind.ARTEFACT
        is_fuller = (is_owned or are_things) and found.has(Sig.SAME_NOUN_WITH_WORDS_ADDED)
        found.unsure |= not (is_fuller or found.has(*_ACROSS_TYPES))
        return
    one, other = left.first, right.first
    found.add(Sig.TYPES_CONFLICT, max(weight, _LEAST_CANCELLED) + _LEFT_AGAINST)
    if found.equal:
        found.unsure = False
        # One sentence may name both the planet and the god, so it must have come twice.
        found.add(Sig.SAME_CONTEXT, bool(one.context) and one.context == other.context and left.stored != right.stored)


def add_majorities(links: list[Link], units: list[Unit], known: Mapping[int, KnownEntity]) -> None:
    """A type that a few mentions of a full name give, against many, is more likely a slip than a namesake."""
    for link in links:
        ends = units[link.left], units[link.right]
        if link.found.equal and link.found.has(Sig.TYPES_CONFLICT) and len(ends[0].name.words) > 1:
            few, many = sorted(known[u.first.entity].size if u.first.entity in known else len(u.mentions) for u in ends)
            link.found.add(Sig.TYPE_IS_OUTVOTED, many >= _MAJORITY * few)
            link.weigh()
