"""Finds the described things that share rare words or neighbours, and those that a description names."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping
from math import log, sqrt

from ontokeep.resolution.descriptions import Description, filed_keys, sought_keys
from ontokeep.resolution.findings import COMMON

_RAREST, _PARTNERS = 12, 4
_UNSEEN = 30
"""A small batch is weighed as if it had this many more descriptions."""


def weigh_topics(described: Mapping[int, Description]) -> None:
    """Give each description its vector of topics (TF-IDF)."""
    own = {at: Counter([*about.words, *(f"@{name}" for name in about.neighbours)]) for at, about in described.items()}
    holders = Counter(topic for topics in own.values() for topic in topics)
    total = len(described) + _UNSEEN
    for at, topics in own.items():
        weights = {topic: (1 + log(times)) * log(total / holders[topic]) for topic, times in topics.items()}
        length = sqrt(sum(weight**2 for weight in weights.values())) or 1
        described[at].topics = {topic: weight / length for topic, weight in weights.items()}


def likeness(one: Description, other: Description) -> float:
    return sum(one.topics[topic] * other.topics[topic] for topic in sorted(one.topics.keys() & other.topics.keys()))


def described_pairs(described: Mapping[int, Description]) -> set[tuple[int, int]]:
    """The pairs worth comparing, the lower first. A key or topic that many share gives none, so each has few."""
    blocks: dict[int | str, list[int]] = defaultdict(list)
    for at, about in described.items():
        keys: list[int | str] = [*filed_keys(about), *about.topics]
        for key in keys:
            blocks[key].append(at)
    pairs = set[tuple[int, int]]()
    for at, about in described.items():
        partners = {other for key in sought_keys(about) if len(blocks.get(key, ())) < COMMON for other in blocks[key]}
        shared: dict[int, float] = defaultdict(float)
        rare = (topic for topic in about.topics if 1 < len(blocks[topic]) < COMMON)
        for topic in heapq.nlargest(_RAREST, rare, key=lambda topic: (about.topics[topic], topic)):
            for other in blocks[topic]:
                shared[other] += about.topics[topic] * described[other].topics[topic]
        shared.pop(at, None)
        nearest = heapq.nlargest(_PARTNERS, shared, key=shared.__getitem__)
        about.nearest = max((likeness(about, described[other]) for other in nearest), default=0.0)
        about.nearest = max(about.nearest, _UNSEEN / (len(described) + _UNSEEN) / 2)
        pairs.update((min(at, other), max(at, other)) for other in partners.union(nearest) if other != at)
    return pairs
