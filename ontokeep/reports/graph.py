"""Entities and facts in the form that exports and answers have."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from ontokeep.model import ids
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.decisions import Json
from ontokeep.model.ontology import ROOT
from ontokeep.model.records import Edge, Node
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import EntityRow, MentionRow
from ontokeep.timeline import holds_at, shown_value, supporting_claims
from ontokeep.timeline.windows import start_of


class Support(NamedTuple):
    """The claims behind a fact, with their records."""

    claims: list[Claim]
    records: list[Node | Edge]

    @property
    def sources(self) -> list[str]:
        return sorted({source for record in self.records for source in record.sources()})

    @property
    def confidence(self) -> float | None:
        """The highest that any record gives."""
        return max((record.confidence for record in self.records if record.confidence is not None), default=None)


class Graph:
    """Reads many entities or facts at a time from one snapshot."""

    def __init__(self, view: View) -> None:
        self.view = view

    def entities(self, rows: Sequence[EntityRow], at: str | None = None) -> list[Json]:
        """With `at`, the properties are those that held then."""
        view = self.view
        mentions = view.find(MentionRow, "entity", [row.id for row in rows])
        nodes = view.nodes([mention.record for mention in mentions])
        by_entity: dict[int, list[Json]] = defaultdict(list)
        for mention in mentions:
            node = nodes[mention.record]
            by_entity[mention.entity].append({"id": node.id, "source": node.source, "name": node.name})

        values = [
            fact for fact in view.find_pairs(Fact, [(row.id, 0) for row in rows]) if at is None or holds_at(fact, at)
        ]
        support = self.support(values)
        rivals: dict[int, dict[str, list[Fact]]] = defaultdict(lambda: defaultdict(list))
        for fact in sorted(values, key=lambda fact: (fact.predicate, start_of(fact), fact.value)):
            rivals[fact.subject][fact.predicate].append(fact)
        return [
            {
                "kind": "entity",
                "id": f"{ids.ENTITY}{row.id}",
                "type": view.taxonomy.most_specific(row.types),
                "types": list(row.types or [ROOT]),
                "name": row.name,
                **self._properties(row, rivals.get(row.id, {}), support),
                "mentions": by_entity[row.id],
            }
            for row in rows
        ]

    def facts(self, facts: Sequence[Fact]) -> list[Json]:
        """Facts between entities, in an order that does not depend on when they arrived."""
        support = self.support(facts)
        ordered = sorted(facts, key=lambda fact: (fact.subject, fact.predicate, start_of(fact), fact.object))
        return [self._fact(fact, support[fact.id]) for fact in ordered]

    def support(self, facts: Sequence[Fact]) -> dict[int, Support]:
        pairs = {(fact.subject, fact.object) for fact in facts}
        claims = self.view.find_pairs(Claim, pairs)
        records = self.view.records({claim.record for claim in claims})
        behind = supporting_claims(self.view.find_pairs(Fact, pairs), claims)
        return {
            fact.id: Support(own, [body for c in own if isinstance(body := records[c.record].body, Node | Edge)])
            for fact in facts
            for own in [behind[fact.id]]
        }

    def _fact(self, fact: Fact, support: Support) -> Json:
        # Where the records disagree about a property of the fact, the most confident one is shown.
        ranked = sorted(zip(support.claims, support.records, strict=True), key=lambda pair: pair[1].confidence or 0)
        return {
            "kind": "fact",
            "id": f"{ids.FACT}{fact.id}",
            "type": fact.predicate,
            "from": f"{ids.ENTITY}{fact.subject}",
            "to": f"{ids.ENTITY}{fact.object}",
            **_dated(fact, support),
            "disputed": fact.disputed,
            "properties": {name: value for claim, _ in ranked for name, value in (claim.properties or {}).items()},
            "context": list(dict.fromkeys(record.context for record in support.records if record.context)),
        }

    def _properties(self, entity: EntityRow, rivals: dict[str, list[Fact]], support: dict[int, Support]) -> Json:
        """The value shown for each property, and every value of those that have several."""
        shown: dict[str, Any] = {}
        for name, facts in rivals.items():
            choice = self.choice(entity, name) if len(facts) > 1 else None
            chosen = [fact.id for fact in facts if fact.value == choice]
            weight = {fact.id: (len(support[fact.id].sources), support[fact.id].confidence or 0) for fact in facts}
            shown[name] = msgspec.json.decode(shown_value(facts, weight, chosen).value)
        values = {
            name: [
                {"id": f"{ids.FACT}{f.id}", "value": msgspec.json.decode(f.value), **_dated(f, support[f.id])}
                for f in facts
            ]
            for name, facts in rivals.items()
            if len(facts) > 1
        }
        return {"properties": shown, **({"values": values} if values else {})}

    def choice(self, entity: EntityRow, name: str) -> str | None:
        """The value that a person chose, as JSON, perhaps under a name that the property no longer has."""
        definition = self.view.taxonomy.properties(entity.types).get(name) if self._choices else None
        spellings = definition.spellings() if definition else ()
        return next(filter(None, (self._choices.get((entity.id, spelling)) for spelling in spellings)), None)

    @cached_property
    def _choices(self) -> dict[tuple[int, str], str]:
        decisions = {row.id: row.decision for row in self.view.standing_decisions() if row.decision.kind == "choose"}
        return {
            (entity, evidence["property"]): evidence["value"]
            for number, (entities, _) in self.view.sides(decisions).items()
            for entity in entities
            if (evidence := decisions[number].evidence)
        }


def _dated(fact: Fact, support: Support) -> Json:
    return {
        "valid_from": fact.valid_from,
        "valid_to": fact.valid_to,
        "sources": support.sources,
        "confidence": support.confidence,
    }
