"""A snapshot of a store, with what its records, facts and decisions amount to."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

import msgspec

from ontokeep.graph.details import EntityDetails, FactDetails
from ontokeep.model import dates
from ontokeep.model.claims import Fact
from ontokeep.model.decisions import Anchor, Decision
from ontokeep.model.decisions.entities import Different
from ontokeep.model.decisions.facts import Choice
from ontokeep.model.json import Json
from ontokeep.model.records import Node, mark, row_mark, slot_of
from ontokeep.model.stored import Entity
from ontokeep.ontology_store import View
from ontokeep.timeline import holds_at, shown_value, supporting_claims
from ontokeep.timeline.lists import joined_lists
from ontokeep.timeline.windows import start_of

Sides = tuple[set[int], set[int]]


class Graph(View):
    """Each method reads many entities or facts at a time."""

    def __init__(self, view: View) -> None:
        super().__init__(view._snapshot)

    def as_of(self, run: int) -> "Graph":
        return Graph(super().as_of(run))

    def nodes_of(self, entities: Collection[int]) -> dict[int, dict[int, Node]]:
        """The records of each entity, oldest first."""
        mentions = self.mentions.by_entity(entities)
        nodes = self.records.nodes([mention.record for mention in mentions])
        found: dict[int, dict[int, Node]] = defaultdict(dict)
        for mention in mentions:
            found[mention.entity][mention.record] = nodes[mention.record]
        return found

    def entity_details(self, entities: Sequence[Entity], at: str | None = None, now: str = "") -> list[EntityDetails]:
        """With `at`, the values are those that held then. Without it, `now` or else the clock says which is shown."""
        moment = at or now or dates.now()
        nodes, values = self.nodes_of([entity.id for entity in entities]), self._values(entities, at)
        return [
            EntityDetails(
                list(nodes[entity.id].values()),
                entity,
                self.taxonomy.most_specific(entity.types),
                values[entity.id],
                self._shown(entity, values[entity.id], moment),
            )
            for entity in entities
        ]

    def shown_values(self, entities: Sequence[Entity]) -> dict[int, Json]:
        values, now = self._values(entities, None), dates.now()
        return {entity.id: self._shown(entity, values[entity.id], now) for entity in entities}

    def fact_details(self, facts: Sequence[Fact]) -> list[FactDetails]:
        """In an order that does not depend on when the facts arrived."""
        pairs = {(fact.subject, fact.object) for fact in facts}
        behind = supporting_claims(self.facts.between(pairs), self.claims.between(pairs))
        records = self.records.get({claim.record for fact in facts for claim in behind[fact.id]})
        return [
            FactDetails([records[claim.record].body for claim in behind[fact.id]], fact, behind[fact.id])
            for fact in sorted(facts, key=lambda f: (f.subject, f.predicate, start_of(f), f.object, f.value))
        ]

    def every_entity(self, at: str | None = None, now: str = "") -> Iterator[EntityDetails]:
        return (details for chunk in self.entities.scan() for details in self.entity_details(chunk, at, now))

    def every_link(self) -> Iterator[FactDetails]:
        """The facts between entities, whether they hold now or not."""
        for chunk in self.entities.scan():
            yield from self.fact_details(self.facts.links_by_subject([entity.id for entity in chunk]))

    def choice(self, entity: Entity, name: str) -> str | None:
        """The value that a person chose, as JSON, perhaps under a name that the property no longer has."""
        definition = self.taxonomy.properties(entity.types).get(name) if self.choices else None
        spellings = definition.spellings() if definition else ()
        return next(filter(None, (self.choices.get((entity.id, spelling)) for spelling in spellings)), None)

    @cached_property
    def choices(self) -> dict[tuple[int, str], str]:
        """By entity and property."""
        decisions = self.decisions.standing(Choice)
        anchored = self.anchored(decisions)
        return {
            (entity, choice.name): self.value_given(choice.records or anchored[number], choice.name)
            for number, (entities, _) in self.sides(decisions).items()
            for choice in [decisions[number]]
            for entity in entities
        }

    def value_given(self, records: Collection[int], name: str) -> str:
        """The value, as JSON, that records last gave a property, even if they are withdrawn."""
        claims = (version.value for version in reversed(self.claims.by_record.history(records)))
        return next((claim.value for claim in claims if claim.predicate == name), "")

    def anchors(self, records: Collection[int], side: int = 1) -> tuple[Anchor, ...]:
        bodies = (record.body for record in self.records.by_id(records))
        return tuple(dict.fromkeys(Anchor(slot_of(body), mark(body), side, row_mark(body)) for body in bodies))

    def anchored_records(self, groups: Sequence[Sequence[Anchor]]) -> list[dict[int, int]]:
        """For each group of anchors, the side of each live record that they point at."""
        live: dict[tuple[int, int], list[int]] = defaultdict(list)
        for record in self.records.by_slot({anchor.slot for anchors in groups for anchor in anchors}):
            for row in {0, row_mark(record.body)}:
                live[mark(record.body), row].append(record.id)
        return [{record: one.side for one in anchors for record in live[one.mark, one.row]} for anchors in groups]

    def anchored_entities(self, groups: Sequence[Sequence[Anchor]]) -> list[Sides]:
        """For each group of anchors, the entities on each of its two sides."""
        anchored = self.anchored_records(groups)
        entity_of = self.mentions.entity_of({record for sides in anchored for record in sides})

        def entities(sides: dict[int, int], wanted: int) -> set[int]:
            return {entity_of[record] for record, side in sides.items() if side == wanted and record in entity_of}

        return [(entities(sides, 1), entities(sides, -1)) for sides in anchored]

    def anchored(self, decisions: Mapping[int, Decision]) -> dict[int, dict[int, int]]:
        return dict(zip(decisions, self.anchored_records([one.anchors for one in decisions.values()]), strict=True))

    def sides(self, decisions: Mapping[int, Decision]) -> dict[int, Sides]:
        return dict(zip(decisions, self.anchored_entities([one.anchors for one in decisions.values()]), strict=True))

    def kept_apart(self) -> set[frozenset[int]]:
        """The pairs of entities that a person has said are different."""
        firm = {number: one for number, one in self.decisions.standing(Different).items() if one.stance == "rejected"}
        return {frozenset(pair) for sides in self.sides(firm).values() for pair in product(*sides)}

    def _values(self, entities: Sequence[Entity], at: str | None) -> dict[int, dict[str, list[FactDetails]]]:
        facts = self.facts.values_of([entity.id for entity in entities])
        found: dict[int, dict[str, list[FactDetails]]] = defaultdict(dict)
        for one in self.fact_details([fact for fact in facts if at is None or holds_at(fact, at)]):
            found[one.fact.subject].setdefault(one.fact.predicate, []).append(one)
        return found

    def _shown(self, entity: Entity, values: Mapping[str, Sequence[FactDetails]], moment: str) -> Json:
        def shown(name: str, rivals: Sequence[FactDetails]) -> Fact:
            if len(rivals) == 1:
                return rivals[0].fact
            weights = {one.fact.id: (len(one.sources), one.confidence or 0) for one in rivals}
            mastered = {one.fact.id for one in rivals if any(node.master for node in one.records)}
            return shown_value([one.fact for one in rivals], weights, self.choice(entity, name), mastered, moment)

        def value(name: str, rivals: Sequence[FactDetails]) -> object:
            first = shown(name, rivals)
            own = (
                self.taxonomy.properties(entity.types).get(name) if len(rivals) > 1 and first.value[0] == "[" else None
            )
            if own and own.many and first.value != self.choice(entity, name):
                masters = [one for one in rivals if any(node.master for node in one.records)]
                return joined_lists(first, [one.fact for one in masters or rivals])
            return msgspec.json.decode(first.value)

        return {name: value(name, rivals) for name, rivals in values.items()}
