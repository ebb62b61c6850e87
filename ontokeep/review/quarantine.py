"""What waits, grouped by cause, with examples and the distance to promotion."""

from collections import defaultdict

from ontokeep.governance import promotion
from ontokeep.governance.candidates import Candidate, grouped, stances
from ontokeep.governance.draft import Draft
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model import ids
from ontokeep.model.decisions import Json
from ontokeep.model.holds import Hold
from ontokeep.model.records import Edge, Malformed, Node, Record
from ontokeep.model.settings import GovernanceSettings
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import ItemRow, WaitingRow
from ontokeep.review.sightings import stored_sightings

_EXAMPLES = 5


def quarantine_groups(view: View, settings: GovernanceSettings) -> list[Json]:
    """The largest groups of whole records first."""
    rows = view.every(WaitingRow)
    said = stances((row.decision for row in view.standing_decisions()), Vocabulary(view.taxonomy))
    items = {item.topic: item.id for item in view.every(ItemRow) if not item.one}
    draft = Draft(view.taxonomy.ontology)

    def candidate_group(candidate: Candidate) -> Json:
        stance = said[candidate.key]
        things, sources = candidate.lacks(*promotion.needs(candidate, settings))
        return {
            "reason": candidate.hold.reason,
            "name": candidate.title,
            "part": "property" if candidate.hold.part == "property" else "record",
            **candidate.evidence(),
            "needs": {"things": things, "sources": sources},
            "rejected": stance == "rejected",
            "why": promotion.outcome(candidate, stance, draft, settings).why,
            "item": f"{ids.ITEM}{items[candidate.key]}" if candidate.key in items else None,
        }

    groups = [candidate_group(c) for c in grouped(stored_sightings(view, [row for row in rows if row.candidate]))]
    others: dict[tuple[str, str, str], list[WaitingRow]] = defaultdict(list)
    for row in rows:
        if not row.candidate:
            others[row.hold.reason, row.hold.cause, "property" if row.part == "property" else "record"].append(row)
    records = view.records({row.record for own in others.values() for row in own[:_EXAMPLES]})
    for (reason, name, part), own in others.items():
        examples = [
            f"{ids.RECORD}{row.record} {_example(records[row.record].body, row.hold)}" for row in own[:_EXAMPLES]
        ]
        groups.append(
            {
                "reason": reason,
                "name": name,
                "part": part,
                "records": len(own),
                "examples": examples,
                "why": own[0].hold.explanation,
            }
        )
    return sorted(groups, key=lambda group: (group["part"] != "record", -group["records"], group["name"]))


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
