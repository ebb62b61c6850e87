"""Carries a person's retyping over to new mentions, since an extractor goes on giving the type that they corrected."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec

from ontokeep.engine.retyping import as_retyped
from ontokeep.engine.values import Pending
from ontokeep.governance.admission import Admission
from ontokeep.graph import Graph
from ontokeep.model.decisions.ontology import Retyping
from ontokeep.model.matching import Cluster, Mention
from ontokeep.model.stored import StoredDecision
from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store import Writer
from ontokeep.resolution.keys import COMMON, spelling_key


class Corrections:
    """The entities that a person retyped one by one, and the types that their records give."""

    def __init__(self, store: Writer, admission: Admission) -> None:
        self._store = store
        self._decisions = {n: one for n, one in store.decisions.standing(Retyping).items() if not one.because}
        self._about: dict[int, dict[int, None]] = defaultdict(dict)
        """The decisions about each entity."""
        self._right: dict[tuple[int, Types], Types] = {}
        """By entity and corrected types."""
        self._given: dict[int, Types] = {}
        """The types that each retyped record gives."""
        anchored = Graph(store).anchored(self._decisions) if self._decisions else {}
        records = {record for own in anchored.values() for record in own}
        nodes, entity_of = (store.records.nodes(records), store.mentions.entity_of(records)) if records else ({}, {})
        for number, own in anchored.items():
            right = admission.node(self._decisions[number].types).types
            for record in own.keys() & entity_of.keys():
                self._about[entity_of[record]][number] = None
                if right and (wrong := admission.node(nodes[record].types).types):
                    self._right[entity_of[record], wrong] = right
                    self._given[record] = wrong

    def with_given_types(self, mentions: list[Mention]) -> list[Mention]:
        """Stored mentions, and again those that were retyped, under the types that their records give.

        So whatever would have joined an entity before its retyping joins it afterwards, in any form of its name.
        """
        given = (msgspec.structs.replace(one, types=self._given[one.id]) for one in mentions if one.id in self._given)
        return [*mentions, *(one for one in given if not self._has_a_namesake(one))] if self._given else mentions

    def settle(self, clusters: Sequence[Cluster], mentions: Mapping[int, Mention], pending: Pending) -> Pending:
        """A mention that joined a retyped entity comes under the person's decision. Any other keeps its own type."""
        joined: dict[int, list[int]] = defaultdict(list)
        for cluster in clusters if self._right else ():
            for entity in self._about.keys() & cluster.entities:
                for record in cluster.mentions:
                    right = self._right.get((entity, mentions[record].types))
                    if right and right != mentions[record].types and record >= self._store.first_record:
                        mentions[record].types = right
                        for number in self._about[entity]:
                            joined[number].append(record)
        if not joined:
            return pending
        self._store.replace(self._store.decisions, [self._widened(*one) for one in joined.items()])
        return replace(pending, nodes=as_retyped(self._store, pending.nodes))

    def _widened(self, number: int, records: list[int]) -> StoredDecision:
        decision = self._decisions[number]
        anchors = tuple(dict.fromkeys((*decision.anchors, *Graph(self._store).anchors(records))))
        return StoredDecision(number, msgspec.structs.replace(decision, anchors=anchors))

    def _has_a_namesake(self, mention: Mention) -> bool:
        """Whether another entity has its name, and rightly has its type."""
        blocks = self._store.entities.filed_under([spelling_key(mention.name)], COMMON)
        others = {entity for block in blocks.values() for entity in block} - self._about.keys()
        return mention.types in self._store.entities.types_of(others).values()
