"""One snapshot of a store as a property graph, in the layout of `model.projection`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from ontokeep.model import ids
from ontokeep.model import projection as layout
from ontokeep.model.claims import Fact
from ontokeep.model.decisions import Json
from ontokeep.model.ontology import ROOT
from ontokeep.model.projection import published_name
from ontokeep.model.records import Node
from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store import View
from ontokeep.ontology_store.changes import Changes, Pair
from ontokeep.ontology_store.rows import EntityRow, MentionRow, RedirectRow
from ontokeep.ontology_store.view import Version
from ontokeep.publish.elements import Graph, Link, Vertex, as_datetime, present, users_properties
from ontokeep.timeline import holds_at
from ontokeep.timeline.windows import end_of

GraphOf = Callable[[View], Graph]
Item = TypeVar("Item")

CHUNK = 5000
_MOST_CONTEXTS = 20


def chunks(items: Sequence[Item], size: int = CHUNK) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def mentioned(view: View, entities: Collection[int]) -> dict[int, list[Node]]:
    """The records of each entity, oldest first."""
    mentions = view.find(MentionRow, "entity", entities)
    nodes = view.nodes([mention.record for mention in mentions])
    found: dict[int, list[Node]] = defaultdict(list)
    for mention in mentions:
        found[mention.entity].append(nodes[mention.record])
    return found


class Projection:
    """`now` is the instant that decides which facts are current."""

    def __init__(self, view: View, graph_of: GraphOf, now: str, since: int = 0) -> None:
        self.view, self.now = Changes(view, since), now
        self._graph = cache(lambda run: graph_of(self.view if run is None else self.view.as_of(run)))
        self._labels = cache(self._labels_of)
        self._definitions = cache(self.view.taxonomy.properties)
        relations = self.view.taxonomy.relations
        self._fact_definitions = {name: {own.name: own for own in each.properties} for name, each in relations.items()}

    def labels(self) -> list[str]:
        """Every label that the ontology gives."""
        return sorted({published_name(name, "label") for name in (ROOT, *self.view.taxonomy.types)})

    def relationship_types(self) -> list[str]:
        return sorted(published_name(name, "relationship") for name in self.view.taxonomy.relations)

    def vertices(self, entities: Collection[int]) -> list[Vertex]:
        """The node of each entity, live or former."""
        rows = self.view.find(EntityRow, "id", entities)
        nodes = mentioned(self.view, entities)
        shown = self._graph(None).entities(rows)
        live = [self._entity(row, one, nodes[row.id]) for row, one in zip(rows, shown, strict=True)]
        return live + self._former(set(entities).difference(row.id for row in rows))

    def links(self, versions: Sequence[Version[Fact]]) -> list[Link]:
        """A relationship for each version of a fact. One that has ended shows the sources that it last had."""
        by_last_run: dict[int | None, dict[str, Version[Fact]]] = defaultdict(dict)
        for version in versions:
            by_last_run[version.ended and version.ended - 1][f"{ids.FACT}{version.row.id}"] = version
        return [
            self._fact(own[shown["id"]], shown)
            for run, own in by_last_run.items()
            for shown in self._graph(run).facts([version.row for version in own.values()])
        ]

    def every_vertex(self) -> Iterator[Vertex]:
        """The live entities."""
        for rows in self.view.scan(EntityRow):
            yield from self.vertices([row.id for row in rows])

    def every_link(self) -> Iterator[Link]:
        """The live versions of the facts, whether they hold now or not."""
        for rows in self.view.scan(EntityRow):
            facts = self.view.find(Fact, "subject", [row.id for row in rows])
            pairs: set[Pair] = {(fact.subject, fact.object) for fact in facts if fact.object}
            yield from self.links([version for version in self.view.fact_versions(pairs) if version.ended is None])

    def _labels_of(self, types: Types) -> list[str]:
        lineage = {ROOT}.union(*map(self.view.taxonomy.lineage, types))
        return [layout.MARKER, *sorted(published_name(name, "label") for name in lineage)]

    def _entity(self, row: EntityRow, shown: Json, nodes: list[Node]) -> Vertex:
        properties: dict[str, Any] = {
            layout.ID: shown["id"],
            layout.TYPE: shown["type"],
            layout.NAME: row.name,
            layout.SOURCES: sorted({source for node in nodes for source in node.sources()}),
        }
        if aliases := {spelling.name for spelling in row.spellings} - {row.name}:
            properties[layout.ALIASES] = sorted(aliases)
        if contexts := dict.fromkeys(node.context for node in nodes if node.context):
            properties[layout.CONTEXT] = list(contexts)[:_MOST_CONTEXTS]
        properties |= users_properties(shown["properties"], self._definitions(row.types), "entity-property")
        return Vertex(self._labels(row.types), properties)

    def _former(self, entities: set[int]) -> list[Vertex]:
        if not entities:
            return []
        last = {version.row.id: version for version in self.view.history(EntityRow, "id", entities)}
        successors = {row.id: f"{ids.ENTITY}{row.entity}" for row in self.view.find(RedirectRow, "id", entities)}
        return [
            Vertex(
                [layout.MARKER, layout.FORMER],
                present({
                    layout.ID: f"{ids.ENTITY}{entity}",
                    layout.TYPE: self._graph(added).view.taxonomy.most_specific(row.types),
                    layout.NAME: row.name,
                    layout.MERGED_INTO: successors.get(entity),
                }),
            )
            for entity, (row, added, _) in sorted(last.items())
        ]  # fmt: skip

    def _fact(self, version: Version[Fact], shown: Json) -> Link:
        fact, added, ended = version
        properties = present({
            layout.ID: shown["id"],
            layout.TYPE: fact.predicate,
            layout.VALID_FROM: fact.valid_from and as_datetime(fact.valid_from),
            layout.VALID_TO: fact.valid_to and as_datetime(end_of(fact)),
            layout.STATED_FROM: fact.valid_from,
            layout.STATED_TO: fact.valid_to,
            layout.KNOWN_FROM: added,
            layout.KNOWN_TO: ended,
            layout.SOURCES: shown["sources"],
            layout.CONFIDENCE: shown["confidence"],
            layout.DISPUTED: fact.disputed,
            layout.CONTEXT: shown["context"][:_MOST_CONTEXTS] or None,
        })  # fmt: skip
        if shown["properties"]:
            # History keeps the datatypes of its own time, so that a later ontology need not rewrite it.
            relation = self._graph(ended - 1).view.taxonomy.relations.get(fact.predicate) if ended else None
            then = {own.name: own for own in relation.properties} if relation else {}
            definitions = then if ended else self._fact_definitions.get(fact.predicate, {})
            properties |= users_properties(shown["properties"], definitions, "fact-property")
        is_current = ended is None and holds_at(fact, self.now)
        kind = published_name(fact.predicate, "relationship") if is_current else layout.HISTORY
        return Link(shown["from"], shown["to"], kind, properties)
