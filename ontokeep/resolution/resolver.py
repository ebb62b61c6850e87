"""The steps of entity resolution, in order."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ontokeep.model.collector import collector_paused
from ontokeep.model.embedding import Embedder
from ontokeep.model.matching import EntityIndex, Match, Mention, Resolution
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.model.workers import HERE, Workers
from ontokeep.resolution import outcome
from ontokeep.resolution.batch import Units
from ontokeep.resolution.clustering import Clustering
from ontokeep.resolution.descriptions import neighbour_key
from ontokeep.resolution.documents import LONGEST_DOCUMENT
from ontokeep.resolution.findings import Column
from ontokeep.resolution.links import Link, probability
from ontokeep.resolution.meaning import add_meaning
from ontokeep.resolution.memory import MemoryIndex
from ontokeep.resolution.namesakes import add_majorities
from ontokeep.resolution.properties import PropertyOdds, Values
from ontokeep.resolution.scoring import Background, compare, links_of
from ontokeep.resolution.surroundings import add_neighbours, sample
from ontokeep.resolution.topics import described_pairs, weigh_topics
from ontokeep.resolution.units import Unit
from ontokeep.resolution.weights import Weights, default_weights


def resolve(
    mentions: list[Mention],
    index: EntityIndex,
    taxonomy: Taxonomy,
    settings: ResolutionSettings,
    embedder: Embedder | None,
    workers: Workers = HERE,
    weights: Weights | None = None,
) -> Resolution:
    """Put each mention in a cluster, with the stored entities that it joins, and list what is in doubt."""
    if not mentions:
        return Resolution([], [])
    with collector_paused():
        evidence = Evidence(mentions, index, taxonomy, settings, embedder, workers, weights)
        return evidence.decide(settings.merge_threshold, settings.review_threshold, last_use=True)


def are_different_people(one: Mention, other: Mention, taxonomy: Taxonomy, settings: ResolutionSettings) -> bool:
    """Whether two personal names rule each other out, as Ida Brandt and Olaf Brandt do."""
    evidence = Evidence([one, other], MemoryIndex(taxonomy), taxonomy, settings, None)
    return len(evidence.units.all) == 2 and evidence.compare(0, 1).found.has(Sig.OTHER_GIVEN_OR_FAMILY_NAME)


class Evidence:
    """The scored pairs of a batch. They can be decided at any thresholds."""

    def __init__(
        self,
        mentions: list[Mention],
        index: EntityIndex,
        taxonomy: Taxonomy,
        settings: ResolutionSettings,
        embedder: Embedder | None,
        workers: Workers = HERE,
        weights: Weights | None = None,
    ) -> None:
        self._taxonomy = taxonomy
        self.units = Units(mentions, index, taxonomy, settings)
        units = self.units.all
        pairs = []
        for left, right in sorted({*self.units.pairs(), *self._described_pairs(index)}):
            one, other = units[left], units[right]
            if one.stored or (one.first.entity and one.first.entity == other.first.entity):
                continue
            conflict = taxonomy.conflict(one.first.types, other.first.types)
            if (
                not conflict
                or (one.about and other.about)
                or one.name.core == other.name.core
                or one.has_name_of(other)
            ):
                pairs.append((left, right, (left, right) in self.units.in_one_document, conflict))
        self._background = Background(
            self.units.word_counts({at for left, right, _, _ in pairs for at in (left, right)}),
            PropertyOdds(_likely_matches(units), (unit.values for unit in units)),
            self.units.population,
            Counter(unit.name.core for unit in units if unit.values),
            frozenset(
                source for source, size in Counter(m.source for m in mentions).items() if size > LONGEST_DOCUMENT
            ),
            weights or default_weights(),
        )
        self.links = links_of(pairs, units, self._background, workers)
        add_majorities(self.links, units, self.units.known)
        self._add_neighbours(index)
        self._warnings = add_meaning(self.links, units, embedder, settings.embedding_budget) if embedder else []

    def clustering(self) -> Clustering:
        """Groups in which nothing has merged yet but what must."""
        return Clustering(self.units.all, self.units.known, self.links, self.compare, self._taxonomy)

    def decide(self, merge_threshold: float, review_threshold: float, *, last_use: bool = False) -> Resolution:
        clustering = self.clustering()
        clustering.merge(merge_threshold)
        doubts = outcome.doubts(clustering.open_verdicts(review_threshold), self.units, clustering, self._taxonomy)
        ranked = sorted(doubts, key=lambda doubt: -doubt.gain)
        return Resolution(outcome.clusters(self.units, clustering, last_use), ranked, self._warnings)

    def matches(self, pairs: list[tuple[int, int]]) -> list[Match | None]:
        """The evidence on each pair of mentions, if they were compared."""
        unit_of = {mention.id: at for at, unit in enumerate(self.units.all) for mention in unit.mentions}
        links = {frozenset((link.left, link.right)): link for link in self.links}
        found = ((pair, links.get(frozenset(unit_of[number] for number in pair))) for pair in pairs)
        return [Match(*pair, probability(link.weight), tuple(link.signals())) if link else None for pair, link in found]

    def reweigh(self, weights: Weights) -> None:
        self._background = replace(self._background, weights=weights)
        for link in self.links:
            link.weights = weights
            link.weigh()

    def compare(self, left: int, right: int) -> Link:
        found = compare(self.units.all[left], self.units.all[right], False, False, self._background)
        return Link(left, right, found, self._background.weights).weigh()

    def _described_pairs(self, index: EntityIndex) -> set[tuple[int, int]]:
        units = self.units.all
        described = {at: unit.about for at, unit in enumerate(units) if unit.about}
        neighbours = index.neighbours({m.id for at in described for m in sample(units[at])}) if described else {}
        for at, about in described.items():
            names = {name for mention in sample(units[at]) for name in neighbours.get(mention.id, ())}
            about.neighbours = frozenset(map(neighbour_key, names))
        weigh_topics(described)
        return described_pairs(described)

    def _add_neighbours(self, index: EntityIndex) -> None:
        units = self.units.all
        plain = (link for link in self.links if link.found.column is not Column.DESCRIBED)
        open_links = [link for link in plain if not link.found.equal or link.found.vague or link.weight < 3]
        asked = {mention.id for link in open_links for at in (link.left, link.right) for mention in sample(units[at])}
        if asked and (neighbours := index.neighbours(asked)):
            for link in open_links:
                add_neighbours(link, units[link.left], units[link.right], neighbours)


def _likely_matches(units: list[Unit]) -> Iterator[tuple[Values, Values]]:
    """The properties of records that share a name which few others bear."""
    bearers: dict[int, list[Values]] = defaultdict(list)
    for unit in units:
        if unit.values:
            bearers[unit.number] += [unit.values] * min(len(unit.mentions), 4)
    return ((found[0], found[-1]) for found in bearers.values() if 1 < len(found) < 4)
