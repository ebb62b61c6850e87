"""Why something is as it is. Everything here is read from stored decisions; nothing is scored again."""

from collections.abc import Callable, Collection

from ontokeep.governance import edits
from ontokeep.governance.admission import relation_topic, type_topic
from ontokeep.graph import Graph
from ontokeep.graph.decisions import described
from ontokeep.graph.lookup import entities_called, no_such_entity
from ontokeep.model import ids
from ontokeep.model.claims import Claim
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.ontology import element_json
from ontokeep.model.stored import Entity, StoredRecord
from ontokeep.reports.export import batch_form
from ontokeep.reports.show import named

_MOST_MENTIONS = 50


def explain(graph: Graph, what: str) -> list[Json]:
    """One explanation for each thing that `what` names: an id, an entity, a type, a relation or `Owner.property`."""
    by_id: dict[str, Callable[[Graph, int], Json | None]] = {
        ids.FACT: _fact,
        ids.DECISION: _decision_by_id,
        ids.RECORD: _record,
    }
    for prefix, explained in by_id.items():
        if (number := ids.number(prefix, what.partition(".")[0])) is not None and (found := explained(graph, number)):
            return [found]
    entities = [_entity(graph, row) for row in entities_called(graph, what)]
    everything = [*filter(None, [_element(graph, what) or _waiting_name(graph, what)]), *entities]
    if everything:
        return everything
    raise no_such_entity(graph, what)


def element(graph: Graph, name: str) -> Json:
    """A type, a relation, a property, or a name that waits."""
    if found := _element(graph, name) or _waiting_name(graph, name):
        return found
    raise InputError(f"the ontology has nothing called '{name}'")


def _entity(graph: Graph, entity: Entity) -> Json:
    mentions = [mention.record for mention in graph.mentions.by_entity([entity.id])]
    merged_ids = [redirect.id for redirect in graph.redirects.by_entity([entity.id])]
    ever = {version.value.record for version in graph.mentions.by_entity.history([entity.id, *merged_ids])}
    sides = graph.sides(graph.decisions.anchored())
    rulings = [number for number, (ones, others) in sides.items() if entity.id in ones | others]
    links = [merge.id for merge in graph.decisions.merges_by_mention(ever)]
    nodes = graph.records.nodes(mentions[:_MOST_MENTIONS])
    return {
        "kind": "entity",
        "id": f"{ids.ENTITY}{entity.id}",
        "name": entity.name,
        "types": list(entity.types),
        "merged_ids": [f"{ids.ENTITY}{number}" for number in merged_ids],
        "spellings": [{"name": s.name, "types": list(s.types), "mentions": s.count} for s in entity.spellings],
        "rule": "mentions that share a spelling and types, or a source and an id, are one thing without a decision",
        "mentions": [
            {"record": f"{ids.RECORD}{r}", "name": node.name, "source": node.source} for r, node in nodes.items()
        ],
        "decisions": _decisions(graph, {*links, *rulings}),
    }


def _element(graph: Graph, name: str) -> Json | None:
    target = edits.lookup(name, graph.taxonomy)
    if target is None:
        return None
    owners, own = set(target.owner.spellings()), target.own.name if target.own else None
    concerned = {
        version.value.id
        for version in graph.decisions.ever()
        if (patch := version.value.decision.patch)
        and any(owner in owners and own in (None, name) for owner, name in patch.elements())
    }
    return {"kind": target.kind, **element_json(target.element), "decisions": _decisions(graph, concerned)}


def _waiting_name(graph: Graph, name: str) -> Json | None:
    keys = {type_topic(name), relation_topic(name)}
    rows = graph.quarantine.by_event(keys)
    decided = {version.value.id for version in graph.decisions.by_topic.history(keys)}
    if not rows and not decided:
        return None
    why = (
        f"{rows[0].hold.explanation}; `ontokeep quarantine` shows how far it is from promotion"
        if rows
        else "nothing waits for it"
    )
    return {
        "kind": "candidate",
        "name": name,
        "records": len(rows),
        "why": why,
        "decisions": _decisions(graph, decided),
    }


def _fact(graph: Graph, number: int) -> Json | None:
    versions = graph.facts.by_id.history([number])
    if not versions:
        return None
    last = versions[-1]
    then = graph if last.ended is None else graph.as_of(last.ended - 1)
    fact, (details,) = last.value, then.fact_details([last.value])
    records = then.records.get([*(claim.record for claim in details.claims), fact.closed_by])
    if fact.object:
        (shown,) = named(then, [details])
    else:
        shown = {"kind": "value", "id": details.id, "entity": details.ends[0], "property": fact.predicate}
        shown |= {"value": details.value, "sources": details.sources, "confidence": details.confidence}
    history = [
        {"run": v.added, "valid_from": v.value.valid_from, "valid_to": v.value.valid_to, "reason": v.value.reason}
        for v in versions
    ]
    if last.ended is not None:
        kind = next(run.kind for run in graph.runs.every() if run.run == last.ended)
        history.append({"run": last.ended, "reason": f"after this {kind} run, no record says it of these entities"})
    return {
        **shown,
        "records": [_claim(claim, records[claim.record]) for claim in details.claims[:_MOST_MENTIONS]],
        "closed_by": batch_form(records[fact.closed_by]) if fact.closed_by in records else None,
        "history": history,
    }


def _claim(claim: Claim, row: StoredRecord) -> Json:
    turned = {"turned": "its ends were swapped to fit the relation's endpoints"} if claim.turned else {}
    return {**batch_form(row), "record": f"{ids.RECORD}{row.id}", **turned}


def _record(graph: Graph, number: int) -> Json | None:
    versions = graph.records.by_id.history([number])
    if not versions:
        return None
    entity = graph.mentions.entity_of([number]).get(number)
    return {
        "kind": "record",
        "id": f"{ids.RECORD}{number}",
        "record": batch_form(versions[-1].value),
        "arrived_in_run": versions[0].added,
        "withdrawn_in_run": versions[-1].ended,
        "entity": entity and f"{ids.ENTITY}{entity}",
        "waits": [f"{row.hold.reason}: {row.hold.explanation}" for row in graph.quarantine.by_record([number])],
    }


def _decision_by_id(graph: Graph, number: int) -> Json | None:
    return next(iter(_decisions(graph, [number])), None)


def _decisions(graph: Graph, numbers: Collection[int]) -> list[Json]:
    return [one.to_json() for one in described(graph, numbers)]
