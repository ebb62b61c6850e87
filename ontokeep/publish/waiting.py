"""The nodes and edges that wait in quarantine, for projections that must carry every edge."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from ontokeep.model import ids
from ontokeep.model import projection as layout
from ontokeep.model.claims import Claim
from ontokeep.model.records import Edge, Node
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import RecordRow, WaitingRow, id_key, node_slot
from ontokeep.publish.elements import Link, Vertex, as_datetime, present, users_properties

_MOST_NAMESAKES = 200


@dataclass
class Waiting:
    """Everything is keyed by its record's id, such as `x12`. An end is such an id, or an entity's."""

    nodes: dict[str, Node] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)
    """Those with both ends. An edge whose end is missing or ambiguous cannot be drawn."""
    ends: dict[str, tuple[str, str]] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    undrawn: int = 0

    def graph(self) -> tuple[list[Vertex], list[Link]]:
        vertices = [
            Vertex(
                [layout.MARKER, layout.QUARANTINED_NODE],
                self._common(key, node, ", ".join(node.types))
                | {layout.NAME: node.name}
                | users_properties(node.properties or {}, {}, "entity-property"),
            )
            for key, node in self.nodes.items()
        ]
        links = [
            Link(
                *self.ends[key],
                layout.QUARANTINED_EDGE,
                self._common(key, edge, edge.type)
                | _window(edge)
                | users_properties(edge.properties or {}, {}, "fact-property"),
            )
            for key, edge in self.edges.items()
        ]
        return vertices, links

    def _common(self, key: str, record: Node | Edge, kind: str) -> dict[str, object]:
        return present({
            layout.ID: key,
            layout.TYPE: kind or None,
            layout.REASON: self.reasons[key],
            layout.SOURCES: list(record.sources()),
            layout.CONTEXT: [record.context] if record.context else None,
        })  # fmt: skip


def _window(edge: Edge) -> dict[str, object]:
    return present({
        layout.VALID_FROM: edge.valid_from and as_datetime(edge.valid_from),
        layout.VALID_TO: edge.valid_to and as_datetime(edge.valid_to),
        layout.STATED_FROM: edge.valid_from,
        layout.STATED_TO: edge.valid_to,
    })  # fmt: skip


def waiting_in(view: View) -> Waiting:
    found, edges = Waiting(), {}
    holds = {row.record: row.hold for row in view.every(WaitingRow, part="record")}
    for record, row in view.records(holds).items():
        found.reasons[f"{ids.RECORD}{record}"] = holds[record].reason
        if isinstance(row.body, Node):
            found.nodes[f"{ids.RECORD}{record}"] = row.body
        elif isinstance(row.body, Edge):
            edges[record] = row.body
    bound = {claim.record: claim for claim in view.find(Claim, "record", edges, position=0)}
    ends = _Ends(view, [edge for record, edge in edges.items() if record not in bound])
    for record, edge in edges.items():
        if claim := bound.get(record):
            tail, head = f"{ids.ENTITY}{claim.subject}", f"{ids.ENTITY}{claim.object}"
        else:
            tail, head = ends.find(edge, 0), ends.find(edge, 1)
        if tail and head and holds[record].reason not in ("missing-end", "ambiguous-end"):
            found.edges[f"{ids.RECORD}{record}"], found.ends[f"{ids.RECORD}{record}"] = edge, (tail, head)
        else:
            found.undrawn += 1
    return found


class _Ends:
    """Finds the ends of edges that wait for a node: in the edge's own source, or else the one thing of that id."""

    def __init__(self, view: View, edges: Collection[Edge]) -> None:
        wanted = {(edge.source, end) for edge in edges for end in (edge.tail, edge.head)}
        rows = view.find(RecordRow, "slot", {node_slot(*end) for end in wanted})
        if keys := {id_key(end, is_name) for _, end in wanted for is_name in (True, False)}:
            rows += view.nodes_by_id(keys, _MOST_NAMESAKES)
        entity_of = view.entity_of({row.id for row in rows})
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
