"""What waits in quarantine, with its records: as a graph of its own, and as evidence for the candidates."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ontokeep.governance import candidates, endpoints
from ontokeep.governance.candidates import Candidate, Sighting
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model import ids
from ontokeep.model.decisions import Stance, Undo
from ontokeep.model.decisions.ontology import Rejection
from ontokeep.model.records import Edge, Node, node_slot
from ontokeep.model.stored import Held
from ontokeep.ontology_store import View


def sightings(view: View, holds: Sequence[Held]) -> list[Sighting]:
    """The holds whose records are live nodes or edges."""
    records = view.records.get({held.record for held in holds})
    edges = [number for number, record in records.items() if isinstance(record.body, Edge)]
    ends = {claim.record: (claim.subject, claim.object) for claim in view.claims.of_edges(edges)}
    return [
        Sighting(held.record, body, held.hold, ends.get(held.record))
        for held in holds
        if held.record in records and isinstance(body := records[held.record].body, Node | Edge)
    ]


def with_floors(view: View, found: Sequence[Candidate], unstored: Counter[str] | None = None) -> list[Candidate]:
    """An earned relation widens for a fair share of its edges. `unstored` counts those that a run has yet to store."""
    declared = {relation.name for relation in view.taxonomy.declared_relations}
    names = {one.name for one in found if one.kind == "endpoints" and one.things > 1} - declared
    edges = view.claims.count_by_relation(names) + (unstored or Counter())
    return [
        replace(one, least=endpoints.fair_share(edges[one.name]))
        if one.kind == "endpoints" and one.name in names
        else one
        for one in found
    ]


def refused_relations(view: View, said: Mapping[int, Stance]) -> list[str]:
    """The names of the relations that stand rejected, in all the spellings that the person was shown."""
    return [
        name
        for one in view.decisions.standing(Rejection, Undo).values()
        if one.topic and one.topic.kind == "relation" and said[one.topic.key] == "rejected"
        for name in (one.topic.title, *(one.tally.spellings if isinstance(one, Rejection) else ()))
    ]


def stances(view: View, vocabulary: Vocabulary) -> dict[int, Stance]:
    """The last word on each topic that was ever rejected or taken back, by the key that it has today."""
    topics = [one.topic for one in view.decisions.standing(Rejection, Undo).values() if one.topic and one.stance]
    keys = {key for topic in topics for key in (topic.key, candidates.candidate_key(topic.about, vocabulary))}
    return candidates.stances((one.decision for one in view.decisions.by_topic(keys)), vocabulary)


@dataclass
class Waiting:
    """Everything is keyed by its record's id, such as `x12`. An end is such an id, or an entity's."""

    nodes: dict[str, Node] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)
    """Those with both ends. An edge whose end is missing or ambiguous cannot be drawn."""
    ends: dict[str, tuple[str, str]] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)


def waiting_in(view: View) -> Waiting:
    found, edges = Waiting(), {}
    holds = {held.record: held.hold for held in view.quarantine.whole_records()}
    for record, row in view.records.get(holds).items():
        found.reasons[f"{ids.RECORD}{record}"] = holds[record].reason
        if isinstance(row.body, Node):
            found.nodes[f"{ids.RECORD}{record}"] = row.body
        elif isinstance(row.body, Edge):
            edges[record] = row.body
    bound = {claim.record: claim for claim in view.claims.of_edges(edges)}
    ends = _Ends(view, [edge for record, edge in edges.items() if record not in bound])
    for record, edge in edges.items():
        if claim := bound.get(record):
            tail, head = f"{ids.ENTITY}{claim.subject}", f"{ids.ENTITY}{claim.object}"
        else:
            tail, head = ends.find(edge, 0), ends.find(edge, 1)
        if tail and head and holds[record].reason not in ("missing-end", "ambiguous-end"):
            found.edges[f"{ids.RECORD}{record}"], found.ends[f"{ids.RECORD}{record}"] = edge, (tail, head)
    return found


class _Ends:
    """Finds the ends of edges that wait for a node: in the edge's own source, or else the one thing of that id."""

    def __init__(self, view: View, edges: Collection[Edge]) -> None:
        wanted = {(edge.source, end) for edge in edges for end in (edge.tail, edge.head)}
        rows = view.records.by_slot({node_slot(*end) for end in wanted})
        rows += view.records.with_node_ids({end for _, end in wanted})
        entity_of = view.mentions.entity_of({row.id for row in rows})
        self._by_id: dict[str, list[tuple[Node, str]]] = defaultdict(list)
        for row in rows:
            if isinstance(row.body, Node):
                key = f"{ids.ENTITY}{entity_of[row.id]}" if row.id in entity_of else f"{ids.RECORD}{row.id}"
                self._by_id[row.body.id].append((row.body, key))

    def find(self, edge: Edge, side: int) -> str:
        name, namesakes = edge.end_names[side] if edge.end_names else "", self._by_id[(edge.tail, edge.head)[side]]
        own = [key for node, key in namesakes if node.source == edge.source and name in ("", node.name)]
        if own:
            return min(own, key=lambda key: (not key.startswith(ids.ENTITY), int(key[1:])))
        others = {key for _, key in namesakes}
        return others.pop() if len(others) == 1 else ""
