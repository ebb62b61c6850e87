"""All that a reviewer needs to judge one item, and who has judged it already."""

from collections.abc import Iterable

from ontokeep.governance.candidates import grouped
from ontokeep.model import ids
from ontokeep.model.claims import Fact
from ontokeep.model.decisions import Json
from ontokeep.model.errors import RefusedError
from ontokeep.model.profiles import exemplars
from ontokeep.model.records import Edge, Node
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import DecisionRow, EntityRow, ItemRow, WaitingRow
from ontokeep.review.items import Items
from ontokeep.review.sightings import stored_sightings

_QUOTES, _FACTS, _RECORDS_READ, _LONGEST_QUOTE = 4, 8, 200, 400


class ConflictError(RefusedError):
    """Someone else has settled the item."""


def explain_item(view: View, number: int) -> Json | None:
    """An open merge has its two `sides`, any other open item `quotes` of its records, and a settled one `settled`."""
    versions = view.history(ItemRow, "id", [number])
    if not versions:
        return None
    item, ended = versions[-1].row, versions[-1].ended
    if ended is not None:
        question = item.question
        settled = settlement(view, number, ended)
        return {"id": f"{ids.ITEM}{number}", "kind": question.kind, "name": question.name, "settled": settled}
    (shown,) = Items(view).shown([item])
    if item.one:
        entity_of = view.entity_of([item.one, item.other])
        rows = view.entities(set(entity_of.values()))
        return shown | {"sides": [_side(view, rows[entity_of[record]]) for record in (item.one, item.other)]}
    waiting = view.find(WaitingRow, "candidate", [item.topic])[:_RECORDS_READ]
    seen = [one.body for candidate in grouped(stored_sightings(view, waiting)) for one in candidate.distinct]
    return shown | {"quotes": _quotes(seen[: 2 * _QUOTES])}


def settlement(view: View, item: int, run: int) -> str:
    """Who ended an item in a run, and by what decision."""
    report = view.report(run)
    if report is None:
        return f"{ids.ITEM}{item} was settled in this run"
    made = [ids.required_number(ids.DECISION, decided.id) for decided in report.decisions]
    for version in view.history(DecisionRow, "id", made):
        decision = version.row.decision
        if item in (decision.evidence or {}).get("items", ()):
            what = f"{ids.DECISION}{version.row.id} {decision.kind} {decision.subject} ({decision.reason})"
            return f"{decision.actor or 'someone'} decided {ids.ITEM}{item} in run {run}: {what}"
    return f"{ids.ITEM}{item} was closed by the {report.kind} run {run} of {report.actor or 'someone'}"


def _side(view: View, entity: EntityRow) -> Json:
    nodes = view.nodes([record for record, _ in exemplars(entity.spellings)]).values()
    facts = list({f.id: f for end in ("subject", "object") for f in view.find(Fact, end, [entity.id])}.values())
    links = [fact for fact in facts if fact.object]
    names = view.entities({end for fact in links[:_FACTS] for end in (fact.subject, fact.object)})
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
        if isinstance(record, Node):
            return record.name
        tail, head = record.end_names or ("", "")
        return f"{tail or record.tail} -> {head or record.head}"

    return [{"name": name(one), "source": one.source, "context": one.context[:_LONGEST_QUOTE]} for one in records]
