"""The steps of entity resolution, in order."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ontokeep.model.collector import collector_paused
from ontokeep.model.embedding import Embedder
from ontokeep.model.matching import EntityIndex, Mention, Resolution
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.model.workers import HERE, Workers
from ontokeep.resolution import outcome
from ontokeep.resolution.clustering import Clustering
from ontokeep.resolution.meaning import add_meaning
from ontokeep.resolution.memory import MemoryIndex
from ontokeep.resolution.properties import PropertyOdds, Values
from ontokeep.resolution.scoring import Background, Link, add_neighbours, compare, links_of, sample
from ontokeep.resolution.units import Unit, Units


def resolve(
    mentions: list[Mention],
    index: EntityIndex,
    taxonomy: Taxonomy,
    settings: ResolutionSettings,
    embedder: Embedder | None,
    workers: Workers = HERE,
) -> Resolution:
    """Put each mention in a cluster, with the stored entities that it joins, and list what is in doubt."""
    if not mentions:
        return Resolution([], [])
    with collector_paused():
        evidence = Evidence(mentions, index, taxonomy, settings, embedder, workers)
        return evidence.decide(settings.merge_threshold, settings.review_threshold)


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
    ) -> None:
        self._taxonomy = taxonomy
        self.units = Units(mentions, index, taxonomy, settings)
        units = self.units.all
        pairs, self._namesakes = [], []
        for left, right in self.units.pairs():
            one, other = units[left].first, units[right].first
            if one.entity and one.entity == other.entity:
                continue
            if units[left].name.core == units[right].name.core or units[left].has_name_of(units[right]):
                self._namesakes.append((left, right))
            if not taxonomy.conflict(one.types, other.types):
                pairs.append((left, right, (left, right) in self.units.in_one_document))
        self._background = Background(
            self.units.word_counts({at for left, right, _ in pairs for at in (left, right)}),
            PropertyOdds(_likely_matches(units), (unit.values for unit in units)),
            self.units.population,
            Counter(unit.name.core for unit in units if unit.values),
        )
        self.links = links_of(pairs, units, self._background, workers)
        self._add_neighbours(index)
        self._warnings = [] if embedder is None else add_meaning(self.links, units, embedder, settings)

    def decide(self, merge_threshold: float, review_threshold: float) -> Resolution:
        clustering = Clustering(self.units.all, self.units.known, self.links, self.compare, self._taxonomy)
        clustering.merge(merge_threshold)
        doubts = [
            *outcome.doubts(clustering.open_verdicts(review_threshold), self.units, clustering),
            *outcome.type_doubts(self._namesakes, self.units, clustering, self._taxonomy),
        ]
        doubts.sort(key=lambda doubt: -doubt.gain)
        return Resolution(outcome.clusters(self.units, clustering), doubts, self._warnings)

    def compare(self, left: int, right: int) -> Link:
        return Link(left, right, compare(self.units.all[left], self.units.all[right], False, self._background)).weigh()

    def _add_neighbours(self, index: EntityIndex) -> None:
        units = self.units.all
        open_links = [link for link in self.links if not link.found.equal or link.found.vague or link.weight < 3]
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
