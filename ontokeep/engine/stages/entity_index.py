"""Lets the resolver look among the store's entities without knowing the store."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from ontokeep.engine.stages.corrections import Corrections
from ontokeep.engine.values import Pending
from ontokeep.model.matching import KnownEntity, Mention, as_mention
from ontokeep.model.profiles import exemplars
from ontokeep.model.records import Node
from ontokeep.ontology_store import Writer


class StoredEntities:
    """The `EntityIndex` of a run."""

    def __init__(
        self, store: Writer, pending: Pending, apart: Mapping[int, tuple[int, ...]], corrections: Corrections
    ) -> None:
        self._store, self._pending, self._apart = store, pending, apart
        self._with_given_types = corrections.with_given_types

    def size(self) -> int:
        return self._store.totals.entities

    def blocks(self, keys: Collection[int], limit: int) -> Mapping[int, list[int]]:
        return self._store.entities.filed_under(keys, limit) if self.size() else {}

    def entities(self, ids: Collection[int]) -> Mapping[int, KnownEntity]:
        rows = self._store.entities.get(ids)
        samples = {row.id: exemplars(row.spellings) for row in rows.values()}
        nodes = self._store.records.nodes({record for sample in samples.values() for record, _ in sample})
        return {
            row.id: KnownEntity(
                row.id,
                row.types,
                sum(spelling.count for spelling in row.spellings),
                self._with_given_types([as_mention(r, nodes[r], types, row.id) for r, types in samples[row.id]]),
                self._apart.get(row.id, ()),
            )
            for row in rows.values()
        }

    def in_sources(self, sources: Collection[str], limit: int) -> list[Mention]:
        if not self.size():
            return []
        rows = self._store.records.from_sources(sources, nodes_only=True, limit=limit, before=self._store.first_record)
        nodes = {row.id: row.body for row in rows if isinstance(row.body, Node)}
        placed = self._store.mentions.by_record(nodes)
        return self._with_given_types([as_mention(m.record, nodes[m.record], m.types, m.entity) for m in placed])

    def neighbours(self, mentions: Collection[int]) -> Mapping[int, frozenset[str]]:
        stored = self._store.mentions.entity_of([record for record in mentions if record < self._store.first_record])
        return self._in_batch([record for record in mentions if record not in stored]) | self._in_store(stored)

    def _in_batch(self, mentions: Collection[int]) -> dict[int, frozenset[str]]:
        nodes = self._pending.nodes
        others: dict[tuple[str, str], list[str]] = {(nodes[r].source, nodes[r].id): [] for r in mentions if r in nodes}
        asked = {source for source, _ in others}
        for edge in self._pending.edges.values() if others else ():
            for near, far in ((edge.tail, edge.head), (edge.head, edge.tail)) if edge.source in asked else ():
                if (edge.source, near) in others:
                    others[edge.source, near].append(far)
        sources = {source for (source, _), far in others.items() if far}
        names = (
            {(node.source, node.id): node.name for node in nodes.values() if node.source in sources} if sources else {}
        )
        return {
            record: frozenset(names.get((node.source, far), far) for far in others[node.source, node.id])
            for record in mentions
            if (node := nodes.get(record))
        }

    def _in_store(self, entity_of: Mapping[int, int]) -> dict[int, frozenset[str]]:
        entities = set(entity_of.values())
        others: dict[int, set[int]] = defaultdict(set)
        for fact in self._store.facts.links_by_subject(entities):
            others[fact.subject].add(fact.object)
        for fact in self._store.facts.by_object(entities):
            others[fact.object].add(fact.subject)
        rows = self._store.entities.get({far for found in others.values() for far in found})
        names = {entity: frozenset(rows[far].name for far in others[entity] if far in rows) for entity in entities}
        return {record: names[entity] for record, entity in entity_of.items()}
