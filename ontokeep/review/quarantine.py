"""What waits, grouped by cause, with examples and the distance to promotion."""

from collections import defaultdict

from ontokeep.governance import promotion
from ontokeep.governance.candidates import Candidate, grouped, stances
from ontokeep.governance.draft import Draft
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model import ids
from ontokeep.model.collector import collector_paused
from ontokeep.model.decisions import Json
from ontokeep.model.holds import Hold
from ontokeep.model.records import Edge, Malformed, Node, Record
from ontokeep.model.settings import GovernanceSettings
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import ItemRow, WaitingRow
from ontokeep.review.sightings import stored_sightings

_EXAMPLES = 5


@collector_paused()
def quarantine_groups(view: View, settings: GovernanceSettings, limit: int | None, offset: int) -> list[Json]:
    """The largest groups of whole records first. Records are read only for the groups that are asked for."""
    by_cause: dict[object, list[WaitingRow]] = defaultdict(list)
    for row in view.every(WaitingRow):
        by_cause[row.candidate or (row.hold.reason, row.hold.cause, _part(row.hold))].append(row)
    ranked = sorted(by_cause.values(), key=lambda own: (_part(own[0].hold) != "record", -len(own), own[0].hold.cause))
    wanted = ranked[offset:][:limit]
    held = [row for own in wanted for row in own if row.candidate]
    candidates = {candidate.key: candidate for candidate in grouped(stored_sightings(view, held))}
    records = view.records({row.record for own in wanted for row in own[:_EXAMPLES] if not row.candidate})
    said = stances((row.decision for row in view.standing_decisions()), Vocabulary(view.taxonomy))
    items = {item.topic: item.id for item in view.find(ItemRow, "topic", candidates) if not item.one}
    draft = Draft(view.taxonomy.ontology)

    def candidate_group(candidate: Candidate) -> Json:
        stance = said[candidate.key]
        things, sources = candidate.lacks(*promotion.needs(candidate, settings))
        return {
            "reason": candidate.hold.reason,
            "name": candidate.title,
            "part": _part(candidate.hold),
            **candidate.evidence(),
            "needs": {"things": things, "sources": sources},
            "rejected": stance == "rejected",
            "why": promotion.outcome(candidate, stance, draft, settings).why,
            "item": f"{ids.ITEM}{items[candidate.key]}" if candidate.key in items else None,
        }

    def other_group(own: list[WaitingRow]) -> Json:
        hold = own[0].hold
        return {
            "reason": hold.reason,
            "name": hold.cause,
            "part": _part(hold),
            "records": len(own),
            "examples": [f"{ids.RECORD}{r.record} {_example(records[r.record].body, r.hold)}" for r in own[:_EXAMPLES]],
            "why": hold.explanation,
        }

    return [candidate_group(candidates[own[0].candidate]) if own[0].candidate else other_group(own) for own in wanted]


def _part(hold: Hold) -> str:
    return "property" if hold.part == "property" else "record"


def _example(record: Record, hold: Hold) -> str:
    match record:
        case Malformed():
            return f"{record.place}: {record.cause}"
        case Node() if hold.part == "property":
            return f"{record.name}: {str((record.properties or {})[hold.name])[:80]}"
        case Node():
            return record.name
        case Edge():
            return f"{record.tail} -{record.type}-> {record.head} in {record.source}"
