"""What the sentences around two names, and their neighbours in the graph, say of a pair."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ontokeep.model.entity_names import folded, name_key
from ontokeep.model.matching import Mention
from ontokeep.model.names import noun_key
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.codes import same_maker
from ontokeep.resolution.dictionary import lemma
from ontokeep.resolution.findings import LEFT, Column, Findings
from ontokeep.resolution.links import Link
from ontokeep.resolution.phrases import text_stems
from ontokeep.resolution.units import Unit
from ontokeep.resolution.untyped import region_of
from ontokeep.resolution.words import split

CONTEXTS = 3
"""How many of a unit's mentions scoring looks at."""


def compare_contexts(found: Findings, left: Unit, right: Unit) -> None:
    if found.has(Sig.SINGULAR_AND_PLURAL):
        ones, others = (set(text_stems(unit.first.context[:300])) for unit in (left, right))
        found.add(Sig.CONTEXTS_AGREE, 3 * len(ones & others) > len(ones | others))
        found.unsure |= not (
            found.has(Sig.CONTEXTS_AGREE, Sig.RARE_WORDS_AGREE_EXACTLY) or _are_common_nouns(left, right)
        )
    elif found.vague:
        short, long = (left, right) if found.vague == LEFT else (right, left)
        spelling = short.first.name
        named = any(long.name.core in _letters(m.context) for m in short.mentions[:CONTEXTS] if m.context)
        if named or any(f"({spelling}" in mention.context for mention in long.mentions[:CONTEXTS]):
            found.add(Sig.FULL_NAME_IN_THE_CONTEXT)
        if found.signals[0][0] in (Sig.ACRONYM, Sig.SHORTENED_WORD):
            found.add(Sig.WRITTEN_WITH_STOPS, any("." in m.name for m in short.mentions[:CONTEXTS]))
        if found.has(Sig.SHORTENED_WORD) and found.has(Sig.ALL_WORDS_PAIR_UP) and found.column is not Column.LISTING:
            found.unsure |= not _is_abbreviated(short, long)
        if found.has(Sig.ACRONYM, Sig.LOOSE_ACRONYM, Sig.ACRONYM_IN_BRACKETS):
            capitals = any(sum(map(str.isupper, m.name)) > 1 for m in short.mentions[:CONTEXTS])
            found.add(Sig.NOT_WRITTEN_IN_CAPITALS, not capitals)
    elif found.column is Column.LISTING and not found.has(Sig.SAME_CODE, Sig.CODE_WITHIN_THE_OTHER):
        for one, other in ((left, right), (right, left)):
            text = _letters(other.first.context) if one.name.codes else ""
            if any(len(code) > 4 and code in text for code in one.name.codes):
                found.add(Sig.CODE_IN_THE_CONTEXT)
                found.unsure, found.contradicted = not same_maker(left.name, right.name), False
                return


def _is_abbreviated(short: Unit, long: Unit) -> bool:
    """A stop shows that a word is cut short. With none, `India` is no short form of `Indiana`."""
    cut = (word for mention in short.mentions[:CONTEXTS] for word in re.findall(r"(\w+)\.", folded(mention.name)))
    return any(whole != word and whole.startswith(word) for word in cut for whole in long.name.words)


def _are_common_nouns(left: Unit, right: Unit) -> bool:
    """`Windows` with a capital may be a name of its own, unless its type says otherwise."""
    if not known.PLURALS_OF_THEIR_OWN.isdisjoint((left.name.core, right.name.core)):
        return False
    if left.first.name.islower() and right.first.name.islower():
        return True
    types = [noun_key(name) for unit in (left, right) for name in unit.first.types or ("",)]
    return known.COMMON_NOUN_TYPES.issuperset(types) and lemma(left.name.words[-1]) == lemma(right.name.words[-1])


def is_a_familiar_form(found: Findings) -> bool:
    """`I. Brandt` and `Bill Brandt` fit many people."""
    return found.column is Column.PERSON and found.has(Sig.INITIAL, Sig.NICKNAME) and found.has(Sig.ALL_WORDS_PAIR_UP)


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
    elif link.found.has(Sig.PLACE_WITH_ITS_REGION) and (region_of(left) in others or region_of(right) in ones):
        link.found.add(Sig.REGION_IS_A_NEIGHBOUR)
        link.found.unsure = False
    elif shared := ones & others:
        overlap = len(shared) / min(len(ones), len(others))
        link.found.add(Sig.SHARED_NEIGHBOURS, min(len(shared), 3) * overlap**0.5, amount=len(shared))
        respelt = link.found.has(Sig.OTHER_WORD_ORDER) or link.found.guessed or is_a_familiar_form(link.found)
        link.found.unsure &= not (respelt and len(shared) > 1)
    link.weigh()


def sample(unit: Unit) -> list[Mention]:
    """The mentions whose neighbours are looked up."""
    return unit.mentions[:4]
