"""GraphML: LightRAG's and nano-graphrag's, and what NetworkX, Gephi, yEd and APOC write."""

from dataclasses import dataclass, field
from typing import Any

from ontokeep.readers import lightrag, xml_files
from ontokeep.readers.columns import declared
from ontokeep.readers.drafts import USUAL_FIELDS, Draft, Place, Reading
from ontokeep.readers.extraction import Extraction
from ontokeep.readers.files import InputFile
from ontokeep.readers.property_graph import GraphNode, GraphRelationship, add_graph
from ontokeep.readers.values import without

_DRAWING = ("x", "y", "z", "r", "g", "b", "size", "color", "degree", "human_readable_id", "created_at")
_USUAL = {
    **USUAL_FIELDS,
    "type": ("type", "entity_type", "node_type", "labelV"),
    "relation": ("relation", "relationship", "predicate", "type", "labelE", "label"),
}


@dataclass
class Element:
    place: Place
    attributes: dict[str, str]
    data: dict[str, Any] = field(default_factory=dict)


class Graphml(xml_files.Walker):
    def __init__(self, file: InputFile) -> None:
        super().__init__(file)
        self.elements: dict[str, list[Element]] = {"node": [], "edge": [], "hyperedge": []}
        self._keys: dict[str, dict[str, str]] = {}
        self._defaults: list[tuple[dict[str, str], str]] = []
        self._open: list[Element] = []
        self._directed: list[bool] = []
        self._key: dict[str, str] = {}
        self._text: list[str] = []

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "key":
            self._key = self._keys[attributes.get("id", "")] = attributes
        elif tag == "graph":
            self._directed.append(attributes.get("edgedefault") != "undirected")
        elif tag in self.elements:
            if tag == "edge":
                attributes.setdefault("directed", "true" if self._directed[-1:] != [False] else "false")
            self._open.append(Element(Place(self.file, self.line), attributes))
            self.elements[tag].append(self._open[-1])
            for key, text in self._defaults:
                if key.get("for", "all") in (tag, "all"):
                    self._set(key, text)
        elif tag == "data":
            self._key = self._keys.get(attributes.get("key", ""), {"id": attributes.get("key", "")})
        if tag in ("data", "default"):
            self._text = []

    def characters(self, content: str) -> None:
        self._text.append(content)

    def closed(self, tag: str) -> None:
        if tag == "graph":
            self._directed.pop()
        elif tag in self.elements:
            self._open.pop()
        elif tag == "default":
            self._defaults.append((self._key, "".join(self._text)))
        elif tag == "data" and self._open:
            self._set(self._key, "".join(self._text))

    def _set(self, key: dict[str, str], text: str) -> None:
        # yEd keeps an element's label as the only text inside its graphics.
        name = key.get("attr.name") or ("label" if "yfiles.type" in key else key.get("id", ""))
        self._open[-1].data[name] = self.value(text, key.get("attr.type", "string"))

    def value(self, text: str, datatype: str) -> Any:
        return declared(text.strip(), datatype)


def detect(file: InputFile, reading: Reading) -> bool:
    return xml_files.root_tag(file) == "graphml"


def read(file: InputFile, reading: Reading) -> None:
    graph = Graphml(file)
    graph.walk()
    nodes, edges = graph.elements["node"], graph.elements["edge"]
    for element in graph.elements["hyperedge"]:
        reading.refuse(element.place, element.attributes | element.data, ValueError("a hyperedge is not a binary edge"))
    if any(node.attributes.get("labels", "").startswith(":") for node in nodes):
        _read_neo4j_export(nodes, edges, reading, file.name)
        return
    extraction = Extraction(reading, file.name)
    is_lightrag = any(lightrag.is_entity(node.data) for node in nodes)
    for node in nodes:
        key = node.attributes.get("id")
        draft = _draft(node, {"id": key, "name": key if is_lightrag else None}, is_lightrag)
        draft.key = draft.fallback_name = key
        draft.native_key = key or ""
        extraction.node(draft)
    for edge in edges:
        draft = _draft(edge, {"from": edge.attributes.get("source"), "to": edge.attributes.get("target")}, is_lightrag)
        draft.undirected = is_lightrag or edge.attributes["directed"] == "false"
        ends = lightrag.SEPARATOR.join(edge.attributes.get(end, "") for end in ("source", "target"))
        draft.native_key = ends if is_lightrag else edge.attributes.get("id", "")
        extraction.edge(draft)
    extraction.finish(ends_are_names=is_lightrag or None)


def _draft(element: Element, given: dict[str, Any], is_lightrag: bool) -> Draft:
    raw = element.attributes | element.data
    draft = Draft(element.place, without(element.data, _DRAWING), given, raw=raw, usual=_USUAL)
    if is_lightrag:
        lightrag.unpack(draft)
    return draft


def _read_neo4j_export(nodes: list[Element], edges: list[Element], reading: Reading, scope: str) -> None:
    graph_nodes = [
        GraphNode(
            node.place,
            node.attributes.get("id", ""),
            tuple(filter(None, node.attributes.get("labels", "").split(":"))),
            without(node.data, ["labels"]),
        )
        for node in nodes
    ]
    relationships = [
        GraphRelationship(
            edge.place,
            edge.attributes.get("source", ""),
            edge.attributes.get("target", ""),
            edge.attributes.get("label", ""),
            without(edge.data, ["label"]),
            edge.attributes.get("id", ""),
        )
        for edge in edges
    ]
    add_graph(graph_nodes, relationships, reading, scope)
