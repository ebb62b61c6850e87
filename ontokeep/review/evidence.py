"""All that a reviewer needs to judge one item, and who has judged it already."""

from collections.abc import Iterable

from ontokeep.governance.candidates import grouped
from ontokeep.graph import Graph
from ontokeep.graph.decisions import described
from ontokeep.graph.waiting import sightings
from ontokeep.model import ids
from ontokeep.model.errors import RefusedError
from ontokeep.model.json import Json
from ontokeep.model.profiles import exemplars
from ontokeep.model.questions import LinkQuestion, MergeQuestion
from ontokeep.model.records import Edge, Node
from ontokeep.model.stored import Entity
from ontokeep.review import items

_QUOTES, _FACTS, _RECORDS_READ, _LONGEST_QUOTE = 4, 8, 200, 400


class ConflictError(RefusedError):
    """Someone else has settled the item."""


def explain_item(graph: Graph, number: int) -> Json | None:
    """An open merge has its two `sides`, any other open item `quotes` of its records, and a settled one `settled`."""
    versions = graph.items.by_id.history([number])
    if not versions:
        return None
    item, _, ended = versions[-1]
    if ended is not None:
        named = {"id": f"{ids.ITEM}{number}", "kind": item.question.kind, "name": items.item_names(graph, [item])[0]}
        return named | {"settled": settlement(graph, number, ended)}
    (shown,) = items.shown(graph, [items.with_its_gain(graph, item)])
    if isinstance(item.question, MergeQuestion):
        entity_of = graph.mentions.entity_of(item.question.mentions)
        entities = graph.entities.get(set(entity_of.values()))
        return shown | {"sides": [_side(graph, entities[entity_of[record]]) for record in item.question.mentions]}
    if isinstance(item.question, LinkQuestion):
        held, known = item.question.records
        (entity,) = graph.entities.get(set(graph.mentions.entity_of([known]).values())).values()
        return shown | {"quotes": _quotes(graph.records.nodes([held]).values()), "known": _side(graph, entity)}
    waiting = graph.quarantine.by_candidate([item.question.topic.key])[:_RECORDS_READ]
    seen = [one.body for candidate in grouped(sightings(graph, waiting)) for one in candidate.distinct]
    return shown | {"quotes": _quotes(seen[: 2 * _QUOTES])}


def settlement(graph: Graph, item: int, run: int) -> str:
    """Who ended an item in a run, and by what decision."""
    report = graph.runs.get(run)
    if report is None:
        return f"{ids.ITEM}{item} was settled in this run"
    for one in described(graph, [ids.required_number(ids.DECISION, decided.id) for decided in report.decisions]):
        if item in one.decision.items:
            who = one.decision.actor or "someone"
            return f"{who} decided {ids.ITEM}{item} in run {run}: {one.decided} ({one.decision.reason})"
    return f"{ids.ITEM}{item} was closed by the {report.kind} run {run} of {report.actor or 'someone'}"


def _side(graph: Graph, entity: Entity) -> Json:
    nodes = graph.records.nodes([record for record, _ in exemplars(entity.spellings)]).values()
    facts = graph.facts.at([entity.id])
    links = [fact for fact in facts if fact.object]
    names = graph.entities.get({end for fact in links[:_FACTS] for end in (fact.subject, fact.object)})
    values = [f"{fact.predicate}: {fact.value[:_LONGEST_QUOTE]}" for fact in facts if not fact.object]
    return {
        "id": f"{ids.ENTITY}{entity.id}",
        "name": entity.name,
        "types": list(entity.types),
        "spellings": list(dict.fromkeys(spelling.name for spelling in entity.spellings)),
        "mentions": sum(spelling.count for spelling in entity.spellings),
        "quotes": _quotes(sorted(nodes, key=lambda node: not node.context)[:_QUOTES]),
        "values": values[:_FACTS],
        "fact_count": len(links),
        "facts": [
            f"{fact.predicate} -> {names[fact.object].name}"
            if fact.subject == entity.id
            else f"{fact.predicate} <- {names[fact.subject].name}"
            for fact in links[:_FACTS]
        ],
    }


def _quotes(records: Iterable[Node | Edge]) -> list[Json]:
    def name(record: Node | Edge) -> str:
        return record.name if isinstance(record, Node) else " -> ".join(record.named_ends())

    return [{"name": name(one), "source": one.source, "context": one.context[:_LONGEST_QUOTE]} for one in records]
