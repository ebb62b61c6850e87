"""The nodes and edges that wait, for projections that must carry every edge."""

from ontokeep.graph import Graph
from ontokeep.graph.waiting import waiting_in
from ontokeep.model import projection as layout
from ontokeep.model.records import Edge, Node
from ontokeep.targets.elements import Link, Vertex, as_datetime, present, users_properties


def quarantined_elements(graph: Graph) -> tuple[list[Vertex], list[Link]]:
    waiting = waiting_in(graph)

    def common(key: str, record: Node | Edge, kind: str) -> dict[str, object]:
        return present({
            layout.ID: key,
            layout.TYPE: kind or None,
            layout.REASON: waiting.reasons[key],
            layout.SOURCES: list(record.sources()),
            layout.CONTEXT: list(record.descriptions) or None,
        })  # fmt: skip

    vertices = [
        Vertex(
            [layout.MARKER, layout.QUARANTINED_NODE],
            common(key, node, ", ".join(node.types))
            | {layout.NAME: node.name}
            | users_properties(node.properties or {}, {}, "entity-property"),
        )
        for key, node in waiting.nodes.items()
    ]
    links = [
        Link(
            *waiting.ends[key],
            layout.QUARANTINED_EDGE,
            common(key, edge, edge.type) | _window(edge) | users_properties(edge.properties or {}, {}, "fact-property"),
        )
        for key, edge in waiting.edges.items()
    ]
    return vertices, links


def _window(edge: Edge) -> dict[str, object]:
    return present({
        layout.VALID_FROM: edge.valid_from and as_datetime(edge.valid_from),
        layout.VALID_TO: edge.valid_to and as_datetime(edge.valid_to),
        layout.STATED_FROM: edge.valid_from,
        layout.STATED_TO: edge.valid_to,
    })  # fmt: skip
