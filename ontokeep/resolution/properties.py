"""Compares the properties of two records, and learns from the batch which properties are worth comparing."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import log, sqrt
from typing import Any

from ontokeep.model.entity_names import folded, name_key
from ontokeep.model.names import noun_key
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.model.values import folded_value
from ontokeep.resolution import gazetteer
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.findings import Findings
from ontokeep.resolution.key_values import is_placeholder
from ontokeep.resolution.words import split

Values = tuple[tuple[str, str], ...]
"""Sorted pairs of a property and one of its values, both folded."""

_LONGEST_VALUE = 300
_ADDRESS = re.compile(r"(?:https?://)?(?:www\.)?([^\s,/]+\.[a-z]{2,}(?:/\S*?)?)/?")
_PRIOR_PAIRS = 6
_MOST_AGAINST = 2.0
"""Values change and sources disagree, so properties that are not lasting never split equal names."""
_LASTING = frozenset(map(noun_key, known.LASTING_PROPERTIES))
_PERMANENT = _LASTING - {"year", "author"}
_TELLING = frozenset(map(noun_key, known.TELLING_PROPERTIES))
_PROSE = frozenset({"description", "summary", "text", "context", "comment", "name", "title", "label"})


class PropertyReader:
    """Turns properties as they arrived into comparable values."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._declared: dict[Types, dict[str, str]] = {}

    def keys_of(self, types: Types) -> dict[str, str]:
        """The declared keys, by each of their folded spellings."""
        if types not in self._declared:
            own = self._taxonomy.properties(types).values()
            self._declared[types] = {noun_key(s): key.name for key in own if key.key for s in key.spellings()}
        return self._declared[types]

    def read(self, properties: Mapping[str, Any], types: Types) -> tuple[Values, Values]:
        """The values of declared keys, and those of the other properties."""
        declared = self.keys_of(types)
        keys, others = set[tuple[str, str]](), {}
        for name, value in properties.items():
            items = value if isinstance(value, list) else [value]
            texts = [folded_value(item) for item in items if isinstance(item, str | int | float)]
            texts = [text for text in texts if not is_placeholder(text)]
            if key := declared.get(noun_key(name)):
                keys.update((key, text) for text in texts)
            elif texts and noun_key(name) not in _PROSE and len(text := ", ".join(texts)) <= _LONGEST_VALUE:
                others[noun_key(name)] = folded(text)
        return tuple(sorted(keys)), tuple(sorted(others.items()))


def keys_conflict(ones: Iterable[tuple[str, str]], others: Iterable[tuple[str, str]]) -> bool:
    """Whether both have values for a declared key, and none in common."""
    ones, others = set(ones), set(others)
    return bool(({name for name, _ in ones} & {name for name, _ in others}) - {name for name, _ in ones & others})


def values_clash(ones: Values, others: Values) -> bool:
    """Whether a birth date or a standard number differs, or else all values do, and one of them seldom changes."""
    paired = _paired(ones, others)
    differing = {
        name: one for name, one, other in paired if similarity(one, other) < 0.5 and not _one_place(one, other)
    }
    if not _PERMANENT.isdisjoint(differing):
        return True
    texts = [name for name, value in differing.items() if any(map(str.isalpha, value))]
    return len(differing) == len(paired) and len(texts) > 1 and not _TELLING.isdisjoint(texts)


def _one_place(one: str, other: str) -> bool:
    return "" != gazetteer.place_of(name_key(one)) == gazetteer.place_of(name_key(other))


def similarity(one: str, other: str) -> float:
    """From 0 to 1. Numbers and web addresses are equal or not; text is compared by its words, in any order."""
    if one == other:
        return 1.0
    if (address := _ADDRESS.fullmatch(one)) and (another := _ADDRESS.fullmatch(other)):
        return float(address[1] == another[1])
    (ones, one_counts), (others, other_counts) = _words(one), _words(other)
    if not ones or not others:
        return 0.0
    if one_counts or other_counts:
        return float(ones <= others or others <= ones)
    return len(ones & others) / sqrt(len(ones) * len(others))


@lru_cache(maxsize=16384)
def _words(value: str) -> tuple[frozenset[str], bool]:
    """A value's words without initials, and whether any is a number."""
    words = frozenset(word for word in split(value) if len(word) > 1 or word.isdigit())
    return words, any(word[0].isdigit() for word in words)


def agreements(pairs: Iterable[tuple[Values, Values]]) -> Counter[tuple[str, bool]]:
    return Counter((name, similarity(one, other) >= 0.5) for pair in pairs for name, one, other in _paired(*pair))


class PropertyOdds:
    """For each property, how often two records of one thing agree on it, and how often two of any things do."""

    def __init__(self, agreed: Counter[tuple[str, bool]], values: Mapping[str, tuple[int, int]]) -> None:
        """`values` has the number of each property's values, and that of the ordered pairs of equal ones."""
        self._agree, self._differ = {}, {}
        for name, (total, equal) in values.items():
            prior, compared = 0.95 if name in _LASTING else 0.6, agreed[name, True] + agreed[name, False]
            same_thing = min((agreed[name, True] + prior * _PRIOR_PAIRS) / (compared + _PRIOR_PAIRS), 0.98)
            by_chance = (equal + 4) / (total * (total - 1) + 20)
            self._agree[name] = max(log(same_thing / max(by_chance, 0.01)), 0)
            self._differ[name] = max(log((1 - by_chance) / (1 - same_thing)), 0)

    def compare(self, found: Findings, ones: Values, others: Values) -> float:
        """Add a signal for each property that both have. Returns the strength of the lasting ones that differ."""
        lasting, allowance = 0.0, _MOST_AGAINST
        for name, one, other in _paired(ones, others):
            alike = similarity(one, other)
            strength = self._differ[name] * (1 - alike)
            if alike >= 0.5:
                found.add(Sig.PROPERTY_AGREES, self._agree[name] * alike, field=name)
                found.unsure &= self._agree[name] < 3
            elif name in _LASTING:
                found.add(Sig.PROPERTY_DIFFERS, strength, field=name)
                lasting += strength
            else:
                found.add(Sig.PROPERTY_DIFFERS, min(strength, allowance), field=name)
                allowance -= min(strength, allowance)
        return lasting


def _paired(ones: Values, others: Values) -> list[tuple[str, str, str]]:
    values = dict(others)
    return [(name, value, values[name]) for name, value in ones if name in values]
