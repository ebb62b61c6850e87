"""Why something is as it is. Everything here is read from stored decisions; nothing is scored again."""

from collections.abc import Callable, Collection

import msgspec

from ontokeep.governance import edits
from ontokeep.governance.admission import relation_topic, type_topic
from ontokeep.model import ids
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.decisions import Decision, Json
from ontokeep.model.ontology import element_json
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import DecisionRow, EntityRow, MentionRow, RecordRow, RedirectRow, WaitingRow
from ontokeep.ontology_store.view import Version
from ontokeep.reports.export import batch_form
from ontokeep.reports.graph import Graph
from ontokeep.reports.lookup import entities_called, no_such_entity
from ontokeep.reports.show import named

_MOST_MENTIONS = 50


def explain(view: View, what: str) -> list[Json]:
    """One explanation for each thing that `what` names: an id, an entity, a type, a relation or `Owner.property`."""
    by_id: dict[str, Callable[[View, int], Json | None]] = {
        ids.FACT: _fact,
        ids.DECISION: _decision_by_id,
        ids.RECORD: _record,
    }
    for prefix, explained in by_id.items():
        if (number := ids.number(prefix, what)) is not None and (found := explained(view, number)):
            return [found]
    entities = [_entity(view, row) for row in entities_called(view, what)]
    everything = [*filter(None, [_element(view, what) or _waiting_name(view, what)]), *entities]
    if everything:
        return everything
    raise no_such_entity(view, what)


def _entity(view: View, entity: EntityRow) -> Json:
    mentions = [mention.record for mention in view.find(MentionRow, "entity", [entity.id])]
    merged_ids = [redirect.id for redirect in view.find(RedirectRow, "entity", [entity.id])]
    ever = {version.row.record for version in view.history(MentionRow, "entity", [entity.id, *merged_ids])}
    standing = {row.id: row.decision for row in view.standing_decisions()}
    rulings = [number for number, (ones, others) in view.sides(standing).items() if entity.id in ones | others]
    links = [row.id for row in view.find(DecisionRow, "mention", ever)]
    nodes = view.nodes(mentions[:_MOST_MENTIONS])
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
        "decisions": _decisions(view, {*links, *rulings}),
    }


def _element(view: View, name: str) -> Json | None:
    target = edits.lookup(name, view.taxonomy)
    if target is None:
        return None
    names = set(target.owner.spellings())

    def concerns(decision: Decision) -> bool:
        patch = decision.patch
        changed = [pair for key, pair in (patch.types | patch.relations).items() if key in names] if patch else []
        if not target.own:
            return bool(changed)
        owns = [
            [[p for p in (side or {}).get("properties", ()) if p["name"] == target.element.name] for side in pair]
            for pair in changed
        ]
        return any(before != after for before, after in owns)

    concerned = {
        version.row.id for version in view.history(DecisionRow, "standing", [1]) if concerns(version.row.decision)
    }
    return {"kind": target.kind, **element_json(target.element), "decisions": _decisions(view, concerned)}


def _waiting_name(view: View, name: str) -> Json | None:
    keys = {type_topic(name), relation_topic(name)}
    rows = view.find(WaitingRow, "wake", keys)
    decided = {
        version.row.id
        for version in view.history(DecisionRow, "standing", [1])
        if version.row.decision.candidate in keys
    }
    if not rows and not decided:
        return None
    why = (
        f"{rows[0].hold.explanation}; `ontokeep quarantine` shows how far it is from promotion"
        if rows
        else "nothing waits for it"
    )
    return {"kind": "candidate", "name": name, "records": len(rows), "why": why, "decisions": _decisions(view, decided)}


def _fact(view: View, number: int) -> Json | None:
    versions = view.history(Fact, "id", [number])
    if not versions:
        return None
    last = versions[-1]
    then = view if last.ended is None else view.as_of(last.ended - 1)
    fact, graph = last.row, Graph(then)
    support = graph.support([fact])[fact.id]
    records = then.records([*(claim.record for claim in support.claims), fact.closed_by])
    if fact.object:
        shown = named(graph, [fact])[0]
    else:
        shown = {
            "kind": "value",
            "id": f"{ids.FACT}{number}",
            "entity": f"{ids.ENTITY}{fact.subject}",
            "property": fact.predicate,
        }
        shown |= {
            "value": msgspec.json.decode(fact.value),
            "sources": support.sources,
            "confidence": support.confidence,
        }
    history = [
        {"run": v.added, "valid_from": v.row.valid_from, "valid_to": v.row.valid_to, "reason": v.row.reason}
        for v in versions
    ]
    if last.ended is not None:
        kind = next(run.kind for run in view.runs() if run.run == last.ended)
        history.append({"run": last.ended, "reason": f"after this {kind} run, no record says it of these entities"})
    return {
        **shown,
        "records": [_claim(claim, records[claim.record]) for claim in support.claims[:_MOST_MENTIONS]],
        "closed_by": batch_form(records[fact.closed_by]) if fact.closed_by in records else None,
        "history": history,
    }


def _claim(claim: Claim, row: RecordRow) -> Json:
    turned = {"turned": "its ends were swapped to fit the relation's endpoints"} if claim.turned else {}
    return {**batch_form(row), "record": f"{ids.RECORD}{row.id}", **turned}


def _record(view: View, number: int) -> Json | None:
    versions = view.history(RecordRow, "id", [number])
    if not versions:
        return None
    entity = view.entity_of([number]).get(number)
    return {
        "kind": "record",
        "id": f"{ids.RECORD}{number}",
        "record": batch_form(versions[-1].row),
        "arrived_in_run": versions[0].added,
        "withdrawn_in_run": versions[-1].ended,
        "entity": entity and f"{ids.ENTITY}{entity}",
        "waits": [f"{row.hold.reason}: {row.hold.explanation}" for row in view.find(WaitingRow, "record", [number])],
    }


def _decision_by_id(view: View, number: int) -> Json | None:
    return next(iter(_decisions(view, [number])), None)


def _decisions(view: View, numbers: Collection[int]) -> list[Json]:
    versions: dict[int, list[Version[DecisionRow]]] = {}
    for version in view.history(DecisionRow, "id", numbers):
        versions.setdefault(version.row.id, []).append(version)
    return [_decision(own[0].added, own[-1]) for _, own in sorted(versions.items())]


def _decision(run: int, version: Version[DecisionRow]) -> Json:
    decision = version.row.decision
    evidence = {
        key: value for key, value in (decision.evidence or {}).items() if key not in ("schema", "items", "names")
    }
    return {
        "kind": "decision",
        "id": f"{ids.DECISION}{version.row.id}",
        "decision": decision.kind,
        "subject": decision.subject,
        "by": decision.by,
        "actor": decision.actor,
        "run": run,
        "ended_in_run": version.ended,
        "reason": decision.reason,
        "undoes": f"{ids.DECISION}{decision.undoes}" if decision.undoes else None,
        "evidence": evidence | (decision.match.to_json() if decision.match else {}),
    }
