"""An entity as the sum of its mentions."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest

import msgspec

from ontokeep.model.entity_names import folded
from ontokeep.model.function_words import ARTICLES, TITLES
from ontokeep.model.records import Node
from ontokeep.model.taxonomy import Taxonomy, Types

RECORDS_PER_SPELLING, _MOST_EXEMPLARS = 3, 16
_FAIR_SHARE = 0.2
_WIDELY_USED = 0.2
"""Of the uses of the commonest name."""
_WORD = re.compile(r"\w+")
_IGNORED_WORDS = ARTICLES | TITLES
_MORE_THAN_A_NAME = re.compile(r"[(\[/]|['’]s |,.*,", re.IGNORECASE)
"""A remark in brackets, an alternative, an owner or an address."""


class Spelling(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """The mentions of an entity that have one name and one set of types."""

    name: str
    types: Types
    count: int
    records: list[int]
    """The first few of them."""
    passages: int = 0
    """How many passages an extractor summed up in them, where it says so."""
    master: bool = False
    """A master source spells it so."""


def spelling_of(record: int, node: Node, types: Types) -> Spelling:
    return Spelling(node.name, types, 1, [record], len(node.chunks), node.master)


def combined(spellings: Iterable[Spelling]) -> list[Spelling]:
    """The spellings with equal ones added up, oldest first."""
    by_form: dict[tuple[str, Types], Spelling] = {}
    for spelling in spellings:
        known = by_form.get((spelling.name, spelling.types))
        if known is None:
            by_form[spelling.name, spelling.types] = msgspec.structs.replace(spelling)
        else:
            known.count += spelling.count
            known.passages += spelling.passages
            known.master |= spelling.master
            known.records = sorted(known.records + spelling.records)[:RECORDS_PER_SPELLING]
    return sorted(by_form.values(), key=lambda spelling: spelling.records[0])


def fair_types(spellings: list[Spelling], taxonomy: Taxonomy) -> Types:
    """The commonest type, those that a fair share of the typed mentions give, and the subtypes of these."""
    given: dict[str, int] = {}
    for spelling in spellings:
        for name in spelling.types:
            given[name] = given.get(name, 0) + spelling.count
    if len(given) < 2:
        return tuple(given)
    least = min(max(given.values()), _FAIR_SHARE * sum(spelling.count for spelling in spellings if spelling.types))
    fair = {name for name, count in given.items() if count >= least}
    return taxonomy.leaves(name for name in given if not fair.isdisjoint(taxonomy.lineage(name)))


def display_name(spellings: list[Spelling]) -> str:
    """The name to show: a master source's, or else the fullest of those that are widely used."""
    spellings = [spelling for spelling in spellings if spelling.master] or spellings
    if len(spellings) == 1:
        return spellings[0].name
    counts: dict[str, int] = {}
    for spelling in spellings:
        counts[spelling.name] = counts.get(spelling.name, 0) + max(spelling.count, spelling.passages)
    words = {name: frozenset(_WORD.findall(folded(name))) - _IGNORED_WORDS for name in counts}
    uses, used = defaultdict[frozenset[str], int](int), defaultdict[str, int](int)
    for name, count in counts.items():
        uses[words[name]] += count
        for word in words[name]:
            used[word] += 1
    least = max(uses.values()) * _WIDELY_USED

    def rank(name: str) -> tuple[bool, bool, int, bool, int, int, str]:
        plain = not _MORE_THAN_A_NAME.search(name)
        fullness = sum(map(used.__getitem__, words[name]))
        mixed_case = not (name.isupper() or name.islower())
        return uses[words[name]] >= least, plain, fullness, mixed_case, counts[name], len(name), name

    return max(counts, key=rank)


def exemplars(spellings: list[Spelling]) -> list[tuple[int, Types]]:
    """A bounded sample of the records, with their types, that covers the commonest spellings first."""
    commonest = sorted(spellings, key=lambda spelling: -spelling.count)[:_MOST_EXEMPLARS]
    rounds = zip_longest(*([(record, s.types) for record in s.records] for s in commonest))
    return [pair for pairs in rounds for pair in pairs if pair][:_MOST_EXEMPLARS]
