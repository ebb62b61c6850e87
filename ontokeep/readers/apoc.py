"""`apoc.export.json` in its four layouts: JSON Lines, an array, and `{nodes, rels}` as lists or as maps."""

from collections.abc import Iterator
from typing import Any

from ontokeep.readers import json_files
from ontokeep.readers.drafts import Place, Reading
from ontokeep.readers.files import InputFile
from ontokeep.readers.property_graph import GraphNode, GraphRelationship, add_graph
from ontokeep.readers.values import UnreadableError, as_name, as_object, as_text, as_texts


def detect(file: InputFile, reading: Reading) -> bool:
    return any(
        (sample.get("type") in ("node", "relationship") and ("id" in sample or "start" in sample))
        or ("nodes" in sample and "rels" in sample and "source" not in json_files.member_keys(sample, "rels"))
        for sample in json_files.samples(file)
    )


def read(file: InputFile, reading: Reading) -> None:
    nodes: list[GraphNode] = []
    relationships: list[GraphRelationship] = []
    ends: dict[str, GraphNode] = {}
    for place, kind, element in _elements(file, reading):
        try:
            said = as_object(element, "a node or relationship")
            if kind == "node":
                nodes.append(_node(place, said))
            elif kind == "relationship":
                start, end = (_node(place, as_object(said.get(name), f"'{name}'")) for name in ("start", "end"))
                properties = as_object(said.get("properties"), "'properties'")
                relation = as_text(said.get("label"), "label")
                key = as_name(said.get("id"))
                relationships.append(GraphRelationship(place, start.key, end.key, relation, properties, key))
                ends |= {node.key: node for node in (start, end) if node.properties}
            else:
                raise UnreadableError("'type' must be 'node' or 'relationship'")
        except UnreadableError as error:
            reading.refuse(place, element, error)
    declared = {node.key for node in nodes}
    nodes += (node for key, node in ends.items() if key not in declared)
    add_graph(nodes, relationships, reading, file.name)


def _elements(file: InputFile, reading: Reading) -> Iterator[tuple[Place, object, Any]]:
    for start, value in json_files.objects(file, reading):
        if "nodes" not in value and "rels" not in value:
            yield start, value.get("type"), value
        for part, kind in (("nodes", "node"), ("rels", "relationship")):
            yield from ((place, kind, element) for place, element in json_files.elements(start, value, part))


def _node(place: Place, said: dict[str, Any]) -> GraphNode:
    key = as_name(said.get("id"))
    if not key:
        raise UnreadableError("a node has no 'id'")
    labels = as_texts(said.get("labels"), "labels")
    return GraphNode(place, key, labels, as_object(said.get("properties"), "'properties'"))
