"""Lets the resolver look among the store's entities without knowing the store."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from ontokeep.engine.stages.adjacency import Adjacency
from ontokeep.engine.stages.corrections import Corrections
from ontokeep.model.matching import KnownEntity, Mention, as_mention
from ontokeep.model.profiles import exemplars
from ontokeep.model.records import Node
from ontokeep.ontology_store import Writer
from ontokeep.partitions.columns import ints


class StoredEntities:
    """The `EntityIndex` of a run."""

    def __init__(
        self, store: Writer, adjacency: Adjacency, apart: Mapping[int, tuple[int, ...]], corrections: Corrections
    ) -> None:
        self._store, self._adjacency, self._apart = store, adjacency, apart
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
        others = [record for record in mentions if record not in stored]
        return self._adjacency.of(ints(others)).neighbours(others) | self._in_store(stored)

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
