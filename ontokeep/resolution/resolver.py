"""The steps of entity resolution, in order."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ontokeep.model.collector import collector_paused
from ontokeep.model.embedding import Embedder
from ontokeep.model.matching import EntityIndex, KnownEntity, Match, Mention, Neighbours, Resolution
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.model.workers import HERE, Workers
from ontokeep.resolution import outcome
from ontokeep.resolution.batch import Units
from ontokeep.resolution.census import added_up, census_of
from ontokeep.resolution.clustering import Clustering
from ontokeep.resolution.descriptions import neighbour_key
from ontokeep.resolution.findings import Column
from ontokeep.resolution.links import Link, probability
from ontokeep.resolution.meaning import add_meaning
from ontokeep.resolution.memory import MemoryIndex
from ontokeep.resolution.mentions import Mentions
from ontokeep.resolution.namesakes import add_majorities
from ontokeep.resolution.rivals import add_rivals
from ontokeep.resolution.scoring import Background, Pairs, compare, links_of
from ontokeep.resolution.surroundings import add_neighbours, sample
from ontokeep.resolution.survey import Common, Partition, Survey
from ontokeep.resolution.topics import described_pairs, weigh_topics
from ontokeep.resolution.weights import Weights


def resolve(
    mentions: list[Mention],
    index: EntityIndex,
    taxonomy: Taxonomy,
    settings: ResolutionSettings,
    embedder: Embedder | None,
    weights: Weights | None = None,
) -> Resolution:
    """Put each mention in a cluster, with the stored entities that it joins, and list what is in doubt."""
    if not mentions:
        return Resolution([], [])
    with collector_paused():
        return Evidence.of(mentions, index, taxonomy, settings, embedder, weights).resolution()


def are_different_people(one: Mention, other: Mention, taxonomy: Taxonomy, settings: ResolutionSettings) -> bool:
    """Whether two personal names rule each other out, as Ida Brandt and Olaf Brandt do."""
    evidence = Evidence.of([one, other], MemoryIndex(taxonomy), taxonomy, settings, None)
    return len(evidence.units.all) == 2 and evidence.compare(0, 1).found.has(Sig.OTHER_GIVEN_OR_FAMILY_NAME)


def blocking_keys(mentions: list[Mention], taxonomy: Taxonomy, settings: ResolutionSettings) -> dict[int, set[int]]:
    """The keys to file each mention's entity under, by the mention's id. Nothing is scored."""
    if not mentions:
        return {}
    survey = Survey(Mentions.of(mentions, taxonomy, settings), MemoryIndex(taxonomy), taxonomy, settings, HERE)
    units = Units(survey.whole(), survey.common)
    return {mention.id: keys for unit in units.all for keys in [units.keys_of(unit)] for mention in unit.mentions}


def pairs_to_score(units: Units, candidates: Iterable[tuple[int, int]], taxonomy: Taxonomy) -> Pairs:
    pairs = []
    for left, right in sorted(candidates):
        one, other = units.all[left], units.all[right]
        if one.stored or (one.first.entity and one.first.entity == other.first.entity):
            continue
        conflict = taxonomy.conflict(one.first.types, other.first.types)
        if not conflict or (one.about and other.about) or one.name.core == other.name.core or one.has_name_of(other):
            pairs.append((left, right, (left, right) in units.in_one_document, conflict))
    return pairs


def background_of(units: Units, common: Common) -> Background:
    """It also settles the units' keys and rows."""
    properties = common.properties or added_up([census_of(units.all)])
    properties.settle(units.all)
    variety = Counter(unit.name.core for unit in units.all if unit.values)
    return Background(common.counts, properties.odds, common.population, variety, common.tables, common.weights)


class Evidence:
    """The scored pairs of a partition. They can be decided at any thresholds."""

    def __init__(
        self,
        partition: Partition,
        common: Common,
        index: Neighbours,
        known: Mapping[int, KnownEntity] = {},
        embedder: Embedder | None = None,
        workers: Workers = HERE,
    ) -> None:
        self._taxonomy, self._settings = taxonomy, settings = common.taxonomy, common.settings
        self.units = Units(partition, common, known)
        units = self.units.all
        self._background = background_of(self.units, common)
        pairs = pairs_to_score(self.units, self.units.pairs() | self._described_pairs(index), taxonomy)
        self.links = links_of(pairs, units, self._background, workers)
        add_majorities(self.links, units, self.units.known)
        add_rivals(self.links, units)
        self._add_neighbours(index)
        self._warnings = add_meaning(self.links, units, embedder, settings.embedding_budget) if embedder else []

    @staticmethod
    def of(
        mentions: list[Mention],
        index: EntityIndex,
        taxonomy: Taxonomy,
        settings: ResolutionSettings,
        embedder: Embedder | None,
        weights: Weights | None = None,
    ) -> "Evidence":
        """Of a whole batch, undivided."""
        survey = Survey(Mentions.of(mentions, taxonomy, settings), index, taxonomy, settings, HERE, weights)
        return Evidence(survey.whole(), survey.common, index, survey.known, embedder)

    def clustering(self) -> Clustering:
        """Groups in which nothing has merged yet but what must."""
        return Clustering(self.units.all, self.units.known, self.links, self.compare, self._taxonomy)

    def resolution(self) -> Resolution:
        return self.decide(self._settings.merge_threshold, self._settings.review_threshold)

    def decide(self, merge_threshold: float, review_threshold: float) -> Resolution:
        clustering = self.clustering()
        clustering.merge(merge_threshold)
        doubts = outcome.doubts(clustering.open_verdicts(review_threshold), self.units, clustering, self._taxonomy)
        return Resolution(outcome.clusters(self.units, clustering), outcome.ranked(doubts), self._warnings)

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

    def _described_pairs(self, index: Neighbours) -> set[tuple[int, int]]:
        units = self.units.all
        described = {at: unit.about for at, unit in enumerate(units) if unit.about}
        neighbours = index.neighbours({m.id for at in described for m in sample(units[at])}) if described else {}
        for at, about in described.items():
            names = {name for mention in sample(units[at]) for name in neighbours.get(mention.id, ())}
            about.neighbours = frozenset(map(neighbour_key, names))
        weigh_topics(described)
        return described_pairs(described)

    def _add_neighbours(self, index: Neighbours) -> None:
        units = self.units.all
        plain = (link for link in self.links if link.found.column is not Column.DESCRIBED)
        open_links = [link for link in plain if not link.found.equal or link.found.vague or link.weight < 3]
        asked = {mention.id for link in open_links for at in (link.left, link.right) for mention in sample(units[at])}
        if asked and (neighbours := index.neighbours(asked)):
            for link in open_links:
                add_neighbours(link, units[link.left], units[link.right], neighbours)
