"""An entity with its facts, as true at one moment."""

from collections.abc import Sequence

from ontokeep.graph import FactDetails, Graph
from ontokeep.graph.lookup import entities_called, no_such_entity
from ontokeep.model.json import Json
from ontokeep.model.stored import Entity
from ontokeep.timeline import holds_at


def show(graph: Graph, name: str, at: str | None) -> list[Json]:
    """Each entity of that name. Without `at`, its facts of all times."""
    entities = entities_called(graph, name)
    if not entities:
        raise no_such_entity(graph, name)
    return [
        {
            **details.to_json(),
            "spellings": list(dict.fromkeys(spelling.name for spelling in details.entity.spellings)),
            "facts": _facts_of(graph, details.entity, at),
            "at": at,
            "run": graph.runs.last(),
        }
        for details in graph.entity_details(entities, at)
    ]


def named(graph: Graph, facts: Sequence[FactDetails]) -> list[Json]:
    """With the names of their ends."""
    ends = graph.entities.get({end for one in facts for end in (one.fact.subject, one.fact.object)})
    return [{**f.to_json(), "from_name": ends[f.fact.subject].name, "to_name": ends[f.fact.object].name} for f in facts]


def _facts_of(graph: Graph, entity: Entity, at: str | None) -> list[Json]:
    facts = [fact for fact in graph.facts.at([entity.id]) if fact.object and (at is None or holds_at(fact, at))]
    return named(graph, graph.fact_details(facts))
