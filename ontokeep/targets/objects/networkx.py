"""A NetworkX graph. A node's name is its `name`, or else its key. A merged node keeps the first one's key."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ontokeep.targets.objects.kind import Governed, Kind, Named, save_json

_NODE_TYPES, _EDGE_TYPES = ("entity_type", "type", "label"), ("relation", "type", "label")
_ROLES = {name: name for name in ("source", "confidence", "valid_from", "valid_to")} | {"description": "context"}


def _field(data: Mapping[str, Any], names: Sequence[str]) -> str:
    return next((name for name in names if data.get(name)), "type")


def _records(graph: Any) -> Iterator[dict[str, Any]]:
    def record(data: dict[str, Any], types: Sequence[str]) -> dict[str, Any]:
        roles = _ROLES | {_field(data, types): "type"}
        said = {roles[name]: value for name, value in data.items() if name in roles}
        return said | {"properties": {name: value for name, value in data.items() if name not in (*roles, "name")}}

    for key, data in graph.nodes(data=True):
        yield {"kind": "node", "id": str(key), "name": str(data.get("name", key)), **record(data, _NODE_TYPES)}
    for tail, head, data in graph.edges(data=True):
        ends = {"from": str(tail), "to": str(head), "undirected": not graph.is_directed()}
        yield {"kind": "edge", **ends, **record(data, _EDGE_TYPES)}


def _save(graphs: Sequence[Any], folder: Path) -> list[Path]:
    names = (f"{graph.name or 'NetworkX'}{f' {n + 1}' * bool(n)}".replace("/", " ") for n, graph in enumerate(graphs))
    return [
        path for name, graph in zip(names, graphs, strict=True) for path in save_json(_records(graph), folder / name)
    ]


def _rebuilt(graph: Any, governed: Governed) -> Any:
    new, first, kept = type(graph)(**graph.graph), dict[str, Any](), {}
    names = {key: str(data.get("name", key)) for key, data in graph.nodes(data=True)}
    for key, data in graph.nodes(data=True):
        if named := governed.node(names[key], data.get(field := _field(data, _NODE_TYPES)), str(key)):
            kept[key] = first.setdefault(named.id, key) if named.id else key
            own = {"name": named.name} | ({field: named.type} if named.type else {})
            new.add_nodes_from([(kept[key], governed.blanked(named.marked(own, new.nodes.get(kept[key]), data)))])
    for tail, head, *edge_key, data in graph.edges(data=True, **({"keys": True} if graph.is_multigraph() else {})):
        if tail != head and kept.get(tail) == kept.get(head):
            continue
        field = _field(data, _EDGE_TYPES)
        if link := governed.edge(names[tail], data.get(field), names[head], (kept.get(tail), kept.get(head))):
            start, relation, end = link
            said = governed.blanked(data) | ({field: relation} if relation else {})
            met = new.get_edge_data(start, end, *edge_key)
            if met is None:
                new.add_edges_from([(start, end, *edge_key, said)])
            else:  # a multigraph gives the edge a new key
                new.add_edges_from([(start, end, said if edge_key else _joined(met, said, field))])
    return new


def _joined(met: dict[str, Any], said: dict[str, Any], field: str) -> dict[str, Any]:
    """A simple graph has one edge for each pair."""
    if met.get(field) != said.get(field):
        return {"parallel": [*met.get("parallel", ()), said]}
    weight = {"weight": met["weight"] + said["weight"]} if "weight" in met and "weight" in said else {}
    return Named(None, None).marked(weight, met, said)


KIND = Kind(
    "a NetworkX graph",
    (("networkx", "Graph"),),
    _save,
    lambda graphs, governed: [_rebuilt(graph, governed) for graph in graphs],
    lambda graph: not graph.nodes,
)
