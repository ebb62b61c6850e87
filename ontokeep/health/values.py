"""The entities and the values that the data expectations judge."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from ontokeep.graph import Graph
from ontokeep.model.ontology import ROOT
from ontokeep.model.stored import Entity


class Valued(NamedTuple):
    entity: Entity
    values: dict[str, Any]
    """Only the properties that it has, since a type may have thousands."""

    def value(self, column: str) -> Any:
        return self.values.get(column, self.entity.name if column == "name" else None)


def members(value: Any, many: bool) -> list[Any]:
    return [] if value is None else value if many and isinstance(value, list) else [value]


def cell(value: Any) -> Any:
    """A list or an object becomes JSON text, since a cell must be comparable with others."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) if isinstance(value, list | dict) else value


def entities_of(graph: Graph, since: int | None, types: set[str]) -> dict[str, list[Valued]]:
    """For each of the types, its entities and those of its subtypes: all, or those that changed after a run."""
    if not types:
        return {}
    changed = {*graph.entities.touched_since(since), *graph.facts.revalued_since(since)} if since else None
    by_type: dict[str, list[Entity]] = defaultdict(list)
    for entity in graph.entities.every() if changed is None else graph.entities.by_id(changed):
        for name in types & {ROOT}.union(*map(graph.taxonomy.lineage, entity.types)):
            by_type[name].append(entity)
    values = graph.shown_values(list({entity.id: entity for own in by_type.values() for entity in own}.values()))
    return {name: [Valued(entity, values[entity.id]) for entity in own] for name, own in by_type.items()}
