"""Finds entities and waiting records by a part of what is said of them."""

from collections.abc import Iterable

from ontokeep.graph import Graph
from ontokeep.graph.lookup import entities_called
from ontokeep.model import ids
from ontokeep.model.json import Json
from ontokeep.model.records import Node
from ontokeep.model.stored import Entity

_CANDIDATES, _SHOWN, _AROUND = 300, 12, 60


def by_name(graph: Graph, text: str) -> list[Json]:
    """What an id, a key or a whole name means comes first, then the most mentioned of those that have each word."""
    words = text.casefold().split()
    near = graph.entities.spelt_with(text.split(), _CANDIDATES)
    fitting = [one for one in near if any(_has(spelling.name, words) for spelling in one.spellings)]
    fitting.sort(key=lambda one: -sum(spelling.count for spelling in one.spellings))
    found = {one.id: one for one in (*entities_called(graph, text), *fitting)}

    def other_spelling(entity: Entity) -> str:
        spelt = (spelling.name for spelling in entity.spellings if _has(spelling.name, words))
        return "" if _has(entity.name, words) else next(spelt, "")

    return [briefly(graph, one) | {"text": other_spelling(one)} for one in list(found.values())[:_SHOWN]]


def by_text(graph: Graph, text: str) -> list[Json]:
    """The nodes that wait, and the entities whose descriptions or values have each word. This reads every record."""
    words = text.casefold().split()
    nodes = {one.id: one.body for one in graph.records.nodes_with(text.split(), _CANDIDATES)}
    entity_of = graph.mentions.entity_of(nodes)
    entities, found = graph.entities.get(set(entity_of.values())), dict[str, Json]()
    holds = {row.record: row.hold for row in graph.quarantine.by_record(nodes.keys() - entity_of.keys())}
    for record, node in nodes.items():
        assert isinstance(node, Node)
        said = next((one for one in _texts(node) if _has(one, words)), None)
        if record in holds and (said or _has(node.name, words)):
            waits = {"id": f"{ids.RECORD}{record}", "name": node.name, "type": "waiting"}
            found.setdefault(node.name, waits | {"text": holds[record].explanation})
        elif record in entity_of and said:
            start = said.rfind(" ", 0, max(0, said.casefold().find(words[0]) - _AROUND)) + 1
            hit = briefly(graph, entities[entity_of[record]]) | {"text": said[start : start + 3 * _AROUND]}
            found.setdefault(hit["id"], hit)
    return sorted(found.values(), key=lambda hit: hit["type"] != "waiting")[:_SHOWN]


def briefly(graph: Graph, entity: Entity) -> Json:
    mentions = sum(spelling.count for spelling in entity.spellings)
    kind = graph.taxonomy.most_specific(entity.types)
    return {"id": f"{ids.ENTITY}{entity.id}", "name": entity.name, "type": kind, "mentions": mentions}


def _texts(node: Node) -> Iterable[str]:
    return (*node.descriptions, *(f"{name}: {value}" for name, value in (node.properties or {}).items()))


def _has(text: str, words: list[str]) -> bool:
    return all(word in text.casefold() for word in words)
