"""What waits, grouped by cause, with examples and the distance to promotion."""

from collections import defaultdict

from ontokeep.governance import promotion
from ontokeep.governance.candidates import Candidate, grouped
from ontokeep.governance.draft import Draft
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.graph import Graph
from ontokeep.graph.waiting import sightings, stances, with_floors
from ontokeep.model import ids
from ontokeep.model.collector import collector_paused
from ontokeep.model.holds import Hold, common_explanation
from ontokeep.model.json import Json
from ontokeep.model.questions import CandidateQuestion
from ontokeep.model.records import Edge, Malformed, Node, Record
from ontokeep.model.settings import GovernanceSettings
from ontokeep.model.stored import Held

_EXAMPLES = 5


@collector_paused()
def quarantine_groups(graph: Graph, settings: GovernanceSettings, limit: int | None, offset: int) -> list[Json]:
    """The largest groups of whole records first. Records are read only for the groups that are asked for."""
    by_cause: dict[object, list[Held]] = defaultdict(list)
    for row in graph.quarantine.every():
        by_cause[row.hold.candidate or (row.hold.reason, row.hold.cause, _part(row.hold))].append(row)
    ranked = sorted(by_cause.values(), key=lambda own: (_part(own[0].hold) != "record", -len(own), own[0].hold.cause))
    wanted = ranked[offset:][:limit]
    held = [row for own in wanted for row in own if row.hold.candidate]
    candidates = {candidate.key: candidate for candidate in with_floors(graph, grouped(sightings(graph, held)))}
    records = graph.records.get({row.record for own in wanted for row in own[:_EXAMPLES] if not row.hold.candidate})
    said = stances(graph, Vocabulary(graph.taxonomy))
    items = {
        i.question.topic.key: i for i in graph.items.by_topic(candidates) if isinstance(i.question, CandidateQuestion)
    }
    draft = Draft(graph.taxonomy.ontology)

    def candidate_group(candidate: Candidate) -> Json:
        stance, item = said[candidate.key], items.get(candidate.key)
        things, sources = candidate.lacks(*promotion.needs(candidate, settings))
        return {
            "reason": candidate.hold.reason,
            "name": candidate.title,
            "part": _part(candidate.hold),
            **candidate.evidence(),
            "needs": {"things": things, "sources": sources},
            "rejected": stance == "rejected",
            "why": item.question.why if item else promotion.outcome(candidate, stance, draft, settings).why,
            "cause": candidate.hold.explanation,
            "remedy": candidate.hold.remedy,
            "key": str(candidate.key),
            "item": f"{ids.ITEM}{item.id}" if item else None,
        }

    def other_group(own: list[Held]) -> Json:
        hold = own[0].hold
        return {
            "reason": hold.reason,
            "name": hold.cause,
            "part": _part(hold),
            "records": len(own),
            "examples": [
                f"{ids.RECORD}{r.record} {_example(records[r.record].body, r.hold)}{_may_be(graph, r.hold)}"
                for r in own[:_EXAMPLES]
            ],
            "why": common_explanation([row.hold for row in own]),
            "remedy": hold.remedy,
        }

    return [
        candidate_group(candidates[own[0].hold.candidate]) if own[0].hold.candidate else other_group(own)
        for own in wanted
    ]


def _may_be(graph: Graph, hold: Hold) -> str:
    """The entities that a node of a closed type may be, by their present names."""
    near = [int(one.removeprefix(ids.ENTITY)) for one in hold.about] if hold.reason == "closed-type" else []
    names = [f"{one.name} ({ids.ENTITY}{number})" for number, one in sorted(graph.entities.get(near).items())]
    return f", which may be {' or '.join(names)}" if names else ""


def _part(hold: Hold) -> str:
    return "record" if hold.part == "other-type" else hold.part


def _example(record: Record, hold: Hold) -> str:
    match record:
        case Malformed():
            return f"{record.place}: {record.cause}"
        case Node() if hold.part == "property":
            return f"{record.name}: {str((record.properties or {})[hold.name])[:80]}"
        case Node():
            return record.name
        case Edge():
            return f"{record.tail} -{record.phrase}-> {record.head} in {record.source}"
