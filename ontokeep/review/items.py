"""The open review items, most useful first."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

import msgspec

from ontokeep.graph import Graph
from ontokeep.graph.decisions import records_ever
from ontokeep.graph.learning import learnt_weights
from ontokeep.model import ids
from ontokeep.model.collector import collector_paused
from ontokeep.model.json import Json
from ontokeep.model.matching import Match, evidence_json
from ontokeep.model.questions import (
    CandidateQuestion,
    ConflictQuestion,
    Item,
    LinkQuestion,
    MappingQuestion,
    MergeQuestion,
    TypePairQuestion,
    merges_among,
)
from ontokeep.model.records import Node, Record
from ontokeep.resolution import rescored

_EXAMPLES = 5
_REORDERED = 500


@collector_paused()
def open_items(graph: Graph, limit: int | None = None) -> list[Json]:
    """Only as many are read as `limit` needs."""
    return shown(graph, list(islice(ranked(graph), limit)))


def ranked(graph: Graph) -> Iterator[Item]:
    """A question about a pair of types takes the place of its merges."""
    pairs = [with_its_gain(graph, item) for item in graph.items.type_pairs()]
    groups = {item.question.group_key for item in pairs}
    alone = (item for item in graph.items.ranked() if item.question.group_key not in groups)
    return _with_lessons(graph, heapq.merge(sorted(pairs, key=_rank), alone, key=_rank))


def _with_lessons(graph: Graph, items: Iterator[Item]) -> Iterator[Item]:
    """Reorders the top of the queue with the weights that were learnt from people's answers."""
    weights = learnt_weights(graph)
    top = list(islice(items, _REORDERED)) if weights.learnt else []

    def rank(item: Item) -> tuple[float, int]:
        if not isinstance(question := item.question, MergeQuestion):
            return _rank(item)
        return -item.gain * rescored(Match(0, 0, question.score, question.signals), weights) / question.score, item.id

    return chain(sorted(top, key=rank), items)


def with_its_gain(graph: Graph, item: Item) -> Item:
    """A question about a pair of types is worth what its merges are."""
    if not isinstance(item.question, TypePairQuestion):
        return item
    return Item(item.id, sum(merge.gain for merge in _merges_behind(graph, item)), item.question)


def item_names(graph: Graph, items: Sequence[Item]) -> list[str]:
    records = records_ever(graph, {record for item in items for record in item.question.records})
    return [_name(item, records) for item in items]


def shown(graph: Graph, items: Sequence[Item]) -> list[Json]:
    records = records_ever(graph, {record for item in items for record in item.question.records})
    entity_of = graph.mentions.entity_of(
        {record for _, question in merges_among(items) for record in question.mentions}
        | {item.question.records[1] for item in items if isinstance(item.question, LinkQuestion)}
    )
    entities = graph.entities.get(set(entity_of.values()))

    def evidence(item: Item) -> Json:
        question = item.question
        if isinstance(question, CandidateQuestion):
            return {**question.tally.to_json(question.records, records), "edges": question.edges}
        if isinstance(question, MergeQuestion):
            sides = [entities[entity_of[record]] for record in question.mentions]
            return {
                "entities": [f"{ids.ENTITY}{entity.id}" for entity in sides],
                "names": [entity.name for entity in sides],
                "types": [list(entity.types) for entity in sides],
                **evidence_json(question.score, question.signals, *_nodes(question, records)),
            }
        if isinstance(question, MappingQuestion):
            mapping = question.mapping
            ends = [mapping.subject_id, mapping.object_id]
            return {"score": mapping.confidence, "examples": ends, "mapping": msgspec.to_builtins(mapping)}
        if isinstance(question, ConflictQuestion):
            values = (graph.value_given([record], question.name) for record in question.records)
            said = zip(values, (records[record].source for record in question.records), strict=True)
            master, other = ({"value": msgspec.json.decode(value), "source": source} for value, source in said)
            return {"entity": f"{ids.ENTITY}{question.entity}", "master": master, "other": other}
        if isinstance(question, LinkQuestion):
            given = _nodes(question, records)[1].properties or {}
            row = ", ".join(f"{name}: {value}" for name, value in islice(given.items(), _EXAMPLES))
            return {"entity": f"{ids.ENTITY}{entity_of[question.records[1]]}", "row": row}
        merges = _merges_behind(graph, item)
        return {"types": list(question.types), "things": len(merges), "examples": item_names(graph, merges[:_EXAMPLES])}

    return [
        {
            "id": f"{ids.ITEM}{item.id}",
            "kind": item.question.kind,
            "name": _name(item, records),
            "why": item.question.why,
            "gain": round(item.gain, 3),
            "group": item.question.group,
            "advice": msgspec.to_builtins(item.question.advice),
            **evidence(item),
        }
        for item in items
    ]


def _merges_behind(graph: Graph, pair: Item) -> list[Item]:
    return sorted(graph.items.merges_by_group([pair.question.group_key]), key=_rank)


def _nodes(question: MergeQuestion | LinkQuestion, records: Mapping[int, Record]) -> list[Node]:
    return [node for record in question.records if isinstance(node := records[record], Node)]


def _name(item: Item, records: Mapping[int, Record]) -> str:
    if isinstance(item.question, MergeQuestion | LinkQuestion):
        return " = ".join(node.name for node in _nodes(item.question, records))
    if isinstance(item.question, ConflictQuestion):
        return f"{item.question.name} of {getattr(records[item.question.records[0]], 'name', '')}"
    return item.question.topic.title


def _rank(item: Item) -> tuple[float, int]:
    return -item.gain, item.id
