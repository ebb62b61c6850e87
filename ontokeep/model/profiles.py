"""An entity as the sum of its mentions."""

from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

import msgspec

from ontokeep.model.taxonomy import Taxonomy, Types

_RECORDS_PER_SPELLING, _MOST_EXEMPLARS = 3, 16
_FAIR_SHARE = 0.2


class Spelling(msgspec.Struct, array_like=True, gc=False):
    """The mentions of an entity that have one name and one set of types."""

    name: str
    types: Types
    count: int
    records: list[int]
    """The first few of them."""


def combined(spellings: Iterable[Spelling]) -> list[Spelling]:
    """The spellings with equal ones added up, oldest first."""
    by_form: dict[tuple[str, Types], Spelling] = {}
    for spelling in spellings:
        known = by_form.get((spelling.name, spelling.types))
        if known is None:
            by_form[spelling.name, spelling.types] = Spelling(*msgspec.structs.astuple(spelling))
        else:
            known.count += spelling.count
            known.records = sorted(known.records + spelling.records)[:_RECORDS_PER_SPELLING]
    return sorted(by_form.values(), key=lambda spelling: spelling.records[0])


def fair_types(spellings: list[Spelling], taxonomy: Taxonomy) -> Types:
    """The commonest type, those that a fair share of the typed mentions give, and the subtypes of these."""
    given: Counter[str] = Counter()
    for spelling in spellings:
        given.update(dict.fromkeys(spelling.types, spelling.count))
    if len(given) < 2:
        return tuple(given)
    least = min(max(given.values()), _FAIR_SHARE * sum(spelling.count for spelling in spellings if spelling.types))
    fair = {name for name, count in given.items() if count >= least}
    return taxonomy.leaves(name for name in given if not fair.isdisjoint(taxonomy.lineage(name)))


def display_name(spellings: list[Spelling]) -> str:
    """The name to show: a full name in mixed case where there is one, then the commonest, then the longest."""
    if len(spellings) == 1:
        return spellings[0].name
    counts: dict[str, int] = {}
    for spelling in spellings:
        counts[spelling.name] = counts.get(spelling.name, 0) + spelling.count
    return max(counts, key=lambda n: (not (n.isupper() or n.islower()), " " in n, counts[n], len(n), n))


def exemplars(spellings: list[Spelling]) -> list[tuple[int, Types]]:
    """A bounded sample of the records, with their types, that covers the commonest spellings first."""
    commonest = sorted(spellings, key=lambda spelling: -spelling.count)[:_MOST_EXEMPLARS]
    rounds = zip_longest(*([(record, s.types) for record in s.records] for s in commonest))
    return [pair for pairs in rounds for pair in pairs if pair][:_MOST_EXEMPLARS]
