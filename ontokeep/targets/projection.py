"""One snapshot of a store as a property graph, in the layout of `model.projection`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from ontokeep.graph import Difference, EntityDetails, FactDetails, Graph
from ontokeep.model import ids
from ontokeep.model import projection as layout
from ontokeep.model.claims import Fact
from ontokeep.model.ontology import ROOT
from ontokeep.model.projection import published_name
from ontokeep.model.stored import Version
from ontokeep.model.taxonomy import Types
from ontokeep.targets.elements import Link, Vertex, as_datetime, present, users_properties
from ontokeep.timeline import holds_at
from ontokeep.timeline.windows import end_of

CHUNK = 5000
_MOST_CONTEXTS = 20


class Projection:
    """`now` is the instant that decides which facts are current, and `since` the run that was projected before."""

    def __init__(self, graph: Graph, now: str, since: int = 0) -> None:
        self.graph, self.now, self.difference = graph, now, Difference(graph, since)
        self._as_of = cache(lambda run: graph if run is None else graph.as_of(run))
        self._labels = cache(self._labels_of)
        self._definitions = cache(graph.taxonomy.properties)

    def labels(self) -> list[str]:
        """Every label that the ontology gives."""
        return sorted({published_name(name, "label") for name in (ROOT, *self.graph.taxonomy.types)})

    def relationship_types(self) -> list[str]:
        return sorted(published_name(name, "relationship") for name in self.graph.taxonomy.relations)

    def vertices(self, entities: Collection[int]) -> list[Vertex]:
        """The node of each entity, live or former."""
        live = self.graph.entity_details(self.graph.entities.by_id(entities), now=self.now)
        return [*map(self._entity, live), *self._former(set(entities).difference(one.entity.id for one in live))]

    def links(self, versions: Sequence[Version[Fact]]) -> list[Link]:
        """The relationships of each version of a fact. One that has ended shows the sources that it last had."""
        by_last_run: dict[int | None, dict[int, Version[Fact]]] = defaultdict(dict)
        for version in versions:
            by_last_run[version.ended and version.ended - 1][version.value.id] = version
        return [
            link
            for run, own in by_last_run.items()
            for details in self._as_of(run).fact_details([version.value for version in own.values()])
            for link in self._fact(own[details.fact.id], details, self._as_of(run))
        ]

    def every_vertex(self) -> Iterator[Vertex]:
        """The live entities."""
        return map(self._entity, self.graph.every_entity(now=self.now))

    def every_link(self) -> Iterator[Link]:
        """The live versions of the facts, whether they hold now or not."""
        for chunk in self.graph.entities.scan():
            versions = self.graph.facts.links_by_subject.history([entity.id for entity in chunk])
            yield from self.links([version for version in versions if version.ended is None])

    def _labels_of(self, types: Types) -> list[str]:
        lineage = {ROOT}.union(*map(self.graph.taxonomy.lineage, types))
        return [layout.MARKER, *sorted(published_name(name, "label") for name in lineage)]

    def _entity(self, details: EntityDetails) -> Vertex:
        entity = details.entity
        properties = present({
            layout.ID: details.id,
            layout.TYPE: details.type,
            layout.NAME: entity.name,
            layout.SOURCES: details.sources,
            layout.ALIASES: sorted({spelling.name for spelling in entity.spellings} - {entity.name}) or None,
            layout.CONTEXT: details.descriptions[:_MOST_CONTEXTS] or None,
        })  # fmt: skip
        values = users_properties(details.properties, self._definitions(entity.types), "entity-property")
        return Vertex(self._labels(entity.types), properties | values)

    def _former(self, entities: set[int]) -> list[Vertex]:
        last = {version.value.id: version for version in self.graph.entities.by_id.history(entities)}
        successors = self.graph.redirects.successors(entities)
        return [
            Vertex(
                [layout.MARKER, layout.FORMER],
                present({
                    layout.ID: f"{ids.ENTITY}{number}",
                    layout.TYPE: self._as_of(added).taxonomy.most_specific(entity.types),
                    layout.NAME: entity.name,
                    layout.MERGED_INTO: f"{ids.ENTITY}{successors[number]}" if number in successors else None,
                }),
            )
            for number, (entity, added, _) in sorted(last.items())
        ]  # fmt: skip

    def _fact(self, version: Version[Fact], details: FactDetails, then: Graph) -> Iterator[Link]:
        """History keeps the datatypes of its own time, so that a later ontology need not rewrite it."""
        fact, added, ended = version
        relation = then.taxonomy.relations.get(fact.predicate)
        is_current = ended is None and holds_at(fact, self.now)
        kind = published_name(fact.predicate, "relationship") if is_current else layout.HISTORY
        for parallel in details.parallels:
            properties = present({
                layout.ID: parallel.id,
                layout.TYPE: fact.predicate,
                layout.VALID_FROM: fact.valid_from and as_datetime(fact.valid_from),
                layout.VALID_TO: fact.valid_to and as_datetime(end_of(fact)),
                layout.STATED_FROM: fact.valid_from,
                layout.STATED_TO: fact.valid_to,
                layout.KNOWN_FROM: added,
                layout.KNOWN_TO: ended,
                layout.SOURCES: parallel.sources,
                layout.CONFIDENCE: parallel.confidence,
                layout.DISPUTED: fact.disputed,
                layout.CONTEXT: parallel.descriptions[:_MOST_CONTEXTS] or None,
            })  # fmt: skip
            if parallel.properties:
                definitions = self.graph.taxonomy.fact_properties(relation) if relation else {}
                properties |= users_properties(parallel.properties, definitions, "fact-property")
            yield Link(*details.ends, kind, properties)
            for name in then.taxonomy.implied_relations(fact.predicate)[1:] if is_current else ():
                yield Link(
                    *details.ends,
                    published_name(name, "relationship"),
                    properties | {layout.ID: f"{parallel.id}/{name}"},
                )
