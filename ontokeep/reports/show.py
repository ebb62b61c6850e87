"""An entity with its facts, as true at one moment."""

from ontokeep.model import ids
from ontokeep.model.claims import Fact
from ontokeep.model.decisions import Json
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import EntityRow
from ontokeep.reports.graph import Graph
from ontokeep.reports.lookup import entities_called, no_such_entity
from ontokeep.timeline import holds_at


def show(view: View, name: str, at: str | None) -> list[Json]:
    """Each entity of that name. Without `at`, its facts of all times."""
    rows = entities_called(view, name)
    if not rows:
        raise no_such_entity(view, name)
    graph = Graph(view)
    return [
        {**entity, "spellings": spellings(row), "facts": facts_of(graph, row, at), "at": at, "run": view.last_run()}
        for row, entity in zip(rows, graph.entities(rows, at), strict=True)
    ]


def spellings(entity: EntityRow) -> list[str]:
    return list(dict.fromkeys(spelling.name for spelling in entity.spellings))


def facts_of(graph: Graph, entity: EntityRow, at: str | None) -> list[Json]:
    """The facts at both of its ends, with the names of the ends."""
    found = {fact.id: fact for end in ("subject", "object") for fact in graph.view.find(Fact, end, [entity.id])}
    return named(graph, [fact for fact in found.values() if fact.object and (at is None or holds_at(fact, at))])


def named(graph: Graph, facts: list[Fact]) -> list[Json]:
    ends = graph.view.entities({end for fact in facts for end in (fact.subject, fact.object)})
    names = {f"{ids.ENTITY}{row.id}": row.name for row in ends.values()}
    return [{**fact, "from_name": names[fact["from"]], "to_name": names[fact["to"]]} for fact in graph.facts(facts)]
