"""One entity as a reviewer judges it, and its facts a page at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ontokeep.graph import Graph
from ontokeep.graph.details import EntityDetails
from ontokeep.model.json import Json
from ontokeep.model.phrasing import plural
from ontokeep.model.records import Edge, Node
from ontokeep.model.stored import Entity
from ontokeep.reports.explain import explain
from ontokeep.reports.searching import briefly
from ontokeep.reports.show import named

_MOST, _NEIGHBOURS = 50, 14


def profile(graph: Graph, entity: Entity) -> Json:
    (details,), links = graph.entity_details([entity]), [fact for fact in graph.facts.at([entity.id]) if fact.object]
    ties = Counter(fact.object if fact.subject == entity.id else fact.subject for fact in links)
    neighbours = graph.entities.get([number for number, _ in ties.most_common(_NEIGHBOURS) if number != entity.id])
    spellings: dict[str, list[Node]] = defaultdict(list)
    for node in details.records:
        spellings[node.name].append(node)
    return briefly(graph, entity) | {
        "types": list(entity.types),
        "descriptions": details.descriptions[:_MOST],
        "spellings": [{"name": name, "mentions": len(own), "sources": cited(own)} for name, own in spellings.items()],
        "sources": Counter(node.source for node in details.records).most_common(_MOST),
        "values": [_values(details, name) for name in details.values],
        "relations": Counter(fact.predicate for fact in links).most_common(),
        "neighbours": [briefly(graph, one) | {"facts": ties[one.id]} for one in neighbours.values()],
        "decisions": explain(graph, details.id)[-1]["decisions"][-_MOST:],
    }


def facts_of(graph: Graph, entity: Entity, relation: str, text: str, offset: int, limit: int) -> Json:
    """`text` is a part of the other end's name. Dated facts come first, in their order."""
    facts = [fact for fact in graph.facts.at([entity.id]) if fact.object and relation in ("", fact.predicate)]
    other = {fact.id: fact.object if fact.subject == entity.id else fact.subject for fact in facts}
    names = {number: one.name for number, one in graph.entities.get(set(other.values())).items()}
    facts = [fact for fact in facts if text.casefold() in names[other[fact.id]].casefold()]
    facts.sort(key=lambda fact: (fact.valid_from or fact.valid_to or "~", fact.predicate, names[other[fact.id]]))
    order = {fact.id: at for at, fact in enumerate(facts[offset : offset + limit])}
    page = sorted(graph.fact_details(facts[offset : offset + limit]), key=lambda one: order[one.fact.id])
    shown = [row | {"sources": cited(one.records)} for row, one in zip(named(graph, page), page, strict=True)]
    return {"facts": shown, "total": len(facts)}


def _values(details: EntityDetails, name: str) -> Json:
    rivals = [
        one.dated() | {"value": one.value, "json": one.fact.value, "sources": cited(one.records)}
        | {"master": any(node.master for node in one.records)}
        for one in details.values[name]
    ]  # fmt: skip
    return {"entity": details.id, "name": name, "shown": details.properties[name], "rivals": rivals}


def cited(records: Iterable[Node | Edge]) -> list[str]:
    """The sources by name. A chunk's id says nothing to a person, so chunks are counted under their file."""
    documents, chunks = dict[str, None](), defaultdict(set)
    for record in records:
        chunks[record.source].update(set(record.witnesses) & set(record.chunks))
        documents |= dict.fromkeys(source for source in record.sources() if source not in record.chunks)
    passages = (f"{plural(len(own), 'passage')} in {file}" for file, own in chunks.items() if own)
    return [*passages, *documents][:_MOST]
