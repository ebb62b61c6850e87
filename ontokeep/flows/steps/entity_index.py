"""Lets the resolver look among the store's entities without knowing the store."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from ontokeep.flows.work import Work
from ontokeep.model.claims import Fact
from ontokeep.model.matching import KnownEntity, Mention
from ontokeep.model.profiles import exemplars
from ontokeep.model.records import Node
from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store.rows import MentionRow


def as_mention(record: int, node: Node, types: Types, entity: int = 0) -> Mention:
    return Mention(record, node.name, types, node.source, node.context, node.properties, 0, entity, (), node.anonymous)


class StoredEntities:
    """The `EntityIndex` of a run."""

    def __init__(self, work: Work, apart: Mapping[int, tuple[int, ...]]) -> None:
        self._work = work
        self._store = work.store
        self._apart = apart

    def size(self) -> int:
        return self._store.totals().get("entity", 0)

    def blocks(self, keys: Collection[int], limit: int) -> Mapping[int, list[int]]:
        return self._store.blocks(keys, limit) if self.size() else {}

    def entities(self, ids: Collection[int]) -> Mapping[int, KnownEntity]:
        rows = self._store.entities(ids)
        samples = {row.id: exemplars(row.spellings) for row in rows.values()}
        nodes = self._store.nodes({record for sample in samples.values() for record, _ in sample})
        return {
            row.id: KnownEntity(
                row.id,
                row.types,
                sum(spelling.count for spelling in row.spellings),
                [as_mention(record, nodes[record], types, row.id) for record, types in samples[row.id]],
                self._apart.get(row.id, ()),
            )
            for row in rows.values()
        }

    def in_sources(self, sources: Collection[str], limit: int) -> list[Mention]:
        if not self.size():
            return []
        rows = self._store.records_from(sources, nodes_only=True, limit=limit, before=self._work.first_record)
        nodes = {row.id: row.body for row in rows if isinstance(row.body, Node)}
        return [
            as_mention(m.record, nodes[m.record], m.types, m.entity)
            for m in self._store.find(MentionRow, "record", nodes)
        ]

    def neighbours(self, mentions: Collection[int]) -> Mapping[int, frozenset[str]]:
        stored = self._store.entity_of([record for record in mentions if record < self._work.first_record])
        return self._in_batch([record for record in mentions if record not in stored]) | self._in_store(stored)

    def _in_batch(self, mentions: Collection[int]) -> dict[int, frozenset[str]]:
        nodes = self._work.nodes
        others: dict[tuple[str, str], list[str]] = {(nodes[r].source, nodes[r].id): [] for r in mentions if r in nodes}
        for edge in self._work.edges.values() if others else ():
            for near, far in ((edge.tail, edge.head), (edge.head, edge.tail)):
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
        for fact in self._store.find(Fact, "subject", entities):
            others[fact.subject].add(fact.object)
        for fact in self._store.find(Fact, "object", entities):
            others[fact.object].add(fact.subject)
        rows = self._store.entities({far for found in others.values() for far in found})
        names = {entity: frozenset(rows[far].name for far in others[entity] if far in rows) for entity in entities}
        return {record: names[entity] for record, entity in entity_of.items()}
