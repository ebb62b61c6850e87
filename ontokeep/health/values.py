"""The entities and the values that the data expectations judge."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from ontokeep.model.claims import Claim, Fact
from ontokeep.model.ontology import ROOT
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import View
from ontokeep.ontology_store.inspection import Inspection
from ontokeep.ontology_store.rows import EntityRow
from ontokeep.timeline import shown_value


class Entity(NamedTuple):
    row: EntityRow
    values: dict[str, Any]
    """Only the properties that it has, since a type may have thousands."""

    def value(self, column: str) -> Any:
        return self.values.get(column, self.row.name if column == "name" else None)


def members(value: Any, many: bool) -> list[Any]:
    return [] if value is None else value if many and isinstance(value, list) else [value]


def cell(value: Any) -> Any:
    """A list or an object becomes JSON text, since a cell must be comparable with others."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) if isinstance(value, list | dict) else value


def entities_of(seen: Inspection, types: set[str], taxonomy: Taxonomy) -> dict[str, list[Entity]]:
    """For each of the types that has any in sight, its entities and those of its subtypes."""
    rows: dict[str, list[EntityRow]] = defaultdict(list)
    for entity in seen.touched_entities() if types else ():
        for name in types & {ROOT}.union(*map(taxonomy.lineage, entity.types)):
            rows[name].append(entity)
    values = _shown_values(seen, {entity.id for own in rows.values() for entity in own}) if rows else {}
    return {name: [Entity(row, values.get(row.id, {})) for row in own] for name, own in rows.items()}


def _shown_values(store: View, entities: Collection[int]) -> dict[int, dict[str, Any]]:
    """One value for each entity's property: a person's choice, else the latest, else the one most often given."""
    pairs = [(entity, 0) for entity in entities]
    rivals: dict[tuple[int, str], list[Fact]] = defaultdict(list)
    for fact in store.find_pairs(Fact, pairs):
        rivals[fact.subject, fact.predicate].append(fact)
    contested = {(entity, 0) for (entity, _), facts in rivals.items() if len(facts) > 1}
    said = Counter((claim.subject, claim.predicate, claim.value) for claim in store.find_pairs(Claim, contested))
    choices = {row.id: row.decision for row in store.standing_decisions() if row.decision.kind == "choose"}
    chosen = {
        (entity, evidence["property"]): evidence["value"]
        for number, (own, _) in store.sides(choices).items()
        for entity in own
        if (evidence := choices[number].evidence)
    }
    values: dict[int, dict[str, Any]] = defaultdict(dict)
    for key, facts in rivals.items():
        weights = {fact.id: (said[(*key, fact.value)], 0.0) for fact in facts}
        text = shown_value(facts, weights, [fact.id for fact in facts if fact.value == chosen.get(key)]).value
        values[key[0]][key[1]] = json.loads(text)
    return values
