"""Finds the described things that share rare words or neighbours, and those that a description names."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain
from math import log, sqrt
from sys import intern

from ontokeep.resolution.descriptions import Description, filed_keys, sought_keys
from ontokeep.resolution.findings import COMMON

_RAREST, _PARTNERS = 12, 4
_UNSEEN = 30
"""A small batch is weighed as if it had this many more descriptions."""


def weigh_topics(described: Mapping[int, Description]) -> None:
    """Give each description its vector of topics (TF-IDF)."""
    holders = Counter(chain.from_iterable(set(_topics(about)) for about in described.values()))
    rarity = {topic: log((len(described) + _UNSEEN) / count) for topic, count in holders.items()}
    for about in described.values():
        own = Counter(_topics(about)).items()
        weights = {topic: rarity[topic] if times == 1 else (1 + log(times)) * rarity[topic] for topic, times in own}
        length = sqrt(sum([weight**2 for weight in weights.values()])) or 1
        about.topics = {topic: weight / length for topic, weight in weights.items()}


def _topics(about: Description) -> list[str]:
    return [*about.words, *[intern(f"@{name}") for name in about.neighbours]]


def likeness(one: Description, other: Description) -> float:
    ones, others = one.topics, other.topics
    return sum([ones[topic] * others[topic] for topic in sorted(ones.keys() & others.keys())])


def described_pairs(described: Mapping[int, Description]) -> set[tuple[int, int]]:
    """The pairs worth comparing, the lower first. A key or topic that many share gives none, so each has few."""
    holders = Counter(chain.from_iterable(about.topics for about in described.values()))
    rare: dict[str, list[tuple[int, float]]] = {topic: [] for topic, count in holders.items() if 1 < count < COMMON}
    blocks: dict[int, list[int]] = defaultdict(list)
    for at, about in described.items():
        for key in filed_keys(about):
            blocks[key].append(at)
        for topic in rare.keys() & about.topics.keys():
            rare[topic].append((at, about.topics[topic]))
    pairs = set[tuple[int, int]]()
    for at, about in described.items():
        partners = {other for key in sought_keys(about) if len(blocks.get(key, ())) < COMMON for other in blocks[key]}
        shared: dict[int, float] = defaultdict(float)
        own = sorted([(weight, topic) for topic, weight in about.topics.items() if topic in rare], reverse=True)
        for weight, topic in own[:_RAREST]:
            for other, theirs in rare[topic]:
                shared[other] += weight * theirs
        shared.pop(at, None)
        nearest = sorted(shared, key=shared.__getitem__, reverse=True)[:_PARTNERS]
        about.nearest = max((likeness(about, described[other]) for other in nearest), default=0.0)
        about.nearest = max(about.nearest, _UNSEEN / (len(described) + _UNSEEN) / 2)
        pairs.update((min(at, other), max(at, other)) for other in partners.union(nearest) if other != at)
    return pairs
