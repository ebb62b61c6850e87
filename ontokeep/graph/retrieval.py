"""The raw graph and the governed one, each as a network that the same retriever finds sources in."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from ontokeep.model.records import Edge, Node
from ontokeep.ontology_store import View

TOPS = (2, 5)
_STEPS, _ONWARD, _LEAST_WEIGHT, _LONGEST_NAME = 6, 0.5, 1e-5, 12
_WORD = re.compile(r"\w+")


def _key(name: str) -> str:
    return " ".join(_WORD.findall(name.casefold()))


@dataclass
class Network:
    named: dict[str, set[Hashable]] = field(default_factory=lambda: defaultdict(set))
    sources: dict[Hashable, set[str]] = field(default_factory=lambda: defaultdict(set))
    links: dict[Hashable, Counter[Hashable]] = field(default_factory=lambda: defaultdict(Counter))

    def mention(self, thing: Hashable, node: Node) -> None:
        self.named[_key(node.name)].add(thing)
        self.sources[thing].update(node.sources())

    def link(self, one: Hashable, other: Hashable) -> None:
        if one != other:
            self.links[one][other] += 1
            self.links[other][one] += 1

    def retrieve(self, question: str) -> list[str]:
        """Sources by personalised PageRank from the question's names, of which the rare ones weigh more."""
        weights = {thing: 1 / len(self.sources[thing]) for thing in self._seeds(question)}
        scores: dict[str, float] = defaultdict(float)
        for _ in range(_STEPS):
            onward: dict[Hashable, float] = defaultdict(float)
            for thing, weight in weights.items():
                for source in self.sources[thing]:
                    scores[source] += weight
                total = self.links[thing].total()
                for other, count in self.links[thing].items() if weight > _LEAST_WEIGHT else ():
                    onward[other] += _ONWARD * weight * count / total
            weights = onward
        return sorted(scores, key=lambda source: (-round(scores[source], 9), source))

    def recall(self, question: str, wanted: Sequence[str]) -> float:
        """The share of the wanted sources among the first 2 and among the first 5, averaged."""
        found = self.retrieve(question)
        return fmean(len(set(wanted).intersection(found[:top])) / len(set(wanted)) for top in TOPS)

    def _seeds(self, question: str) -> list[Hashable]:
        """Names with a capital come first, since common nouns are entities too in an extractor's graph."""
        words = _WORD.findall(question)
        return list(self._names(words, proper=True)) or list(self._names(words, proper=False))

    def _names(self, words: list[str], *, proper: bool) -> Iterator[Hashable]:
        start = 0
        while start < len(words):
            for end in range(min(len(words), start + _LONGEST_NAME), start, -1):
                things = self.named.get(_key(" ".join(words[start:end])))
                if things and not (proper and all(word[0].islower() for word in words[max(start, 1) : end])):
                    yield from things
                    start = end - 1
                    break
            start += 1


def networks(view: View) -> tuple[Network, Network]:
    """The raw one has every live record, waiting or not, and joins only equal names. This reads the whole store."""
    raw, governed = Network(), Network()
    entity_of = {mention.record: mention.entity for chunk in view.mentions.scan() for mention in chunk}
    names: dict[tuple[str, str], str] = {}
    anywhere: dict[str, str] = {}
    edges: list[tuple[str, tuple[str, str]]] = []
    for stored in (one for chunk in view.records.scan() for one in chunk):
        if isinstance(body := stored.body, Node):
            names[body.source, body.id] = anywhere[body.id] = _key(body.name)
            raw.mention(_key(body.name), body)
            if stored.id in entity_of:
                governed.mention(entity_of[stored.id], body)
        elif isinstance(body, Edge):
            edges.append((body.source, body.named_ends()))
    for source, ends in edges:
        raw.link(*(names.get((source, end)) or anywhere.get(end) or _key(end) for end in ends))
    for claim in (one for chunk in view.claims.scan() for one in chunk if one.object and one.predicate):
        governed.link(claim.subject, claim.object)
    return raw, governed
