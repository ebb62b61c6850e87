"""Writes GraphML, in a form that NetworkX, Gephi and APOC read."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import IO, Any, Literal, NamedTuple

from ontokeep.model.projection import ID, MARKER
from ontokeep.targets import xml_text
from ontokeep.targets.elements import Link, Vertex, as_text

_TYPES = {bool: "boolean", int: "long", float: "double"}


class Element(NamedTuple):
    tag: Literal["node", "edge"]
    attributes: Mapping[str, str]
    data: Mapping[str, Any]


def write(elements: Iterable[Element], stream: IO[bytes], *, directed: bool) -> None:
    keys: dict[tuple[str, str, str], str] = {}
    # Keys are declared before the graph and known only after it, so the graph waits in a file.
    with tempfile.TemporaryFile() as body:
        for tag, attributes, data in elements:
            lines = [
                f"    <{tag}{''.join(f' {name}={xml_text.attribute(value)}' for name, value in attributes.items())}>"
            ]
            for name, value in data.items():
                key = keys.setdefault((tag, name, _TYPES.get(type(value), "string")), f"d{len(keys)}")
                lines.append(f'      <data key="{key}">{xml_text.content(as_text(value))}</data>')
            body.write("\n".join((*lines, f"    </{tag}>\n")).encode())
        head = [
            '<?xml version="1.0" encoding="utf-8"?>',
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
            *(
                f'  <key id="{key}" for="{tag}" attr.name={xml_text.attribute(name)} attr.type="{kind}"/>'
                for (tag, name, kind), key in keys.items()
            ),
            f'  <graph edgedefault="{"directed" if directed else "undirected"}">\n',
        ]
        stream.write("\n".join(head).encode())
        body.seek(0)
        shutil.copyfileobj(body, stream)
    stream.write(b"  </graph>\n</graphml>\n")


def elements_of(vertices: Iterable[Vertex], links: Iterable[Link]) -> Iterator[Element]:
    """Labels and types go where APOC puts them."""

    def node(vertex: Vertex) -> Element:
        labels = "".join(f":{label}" for label in vertex.labels if label != MARKER)
        return Element("node", {"id": vertex.id, "labels": labels}, _beside("labels", labels, vertex.properties))

    def edge(link: Link) -> Element:
        attributes = {"id": link.properties[ID], "source": link.start, "target": link.end, "label": link.type}
        return Element("edge", attributes, _beside("label", link.type, link.properties))

    return chain(map(node, vertices), map(edge, links))


def _beside(own: str, value: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    return {own: value} | {f"{name}_" if name.rstrip("_") == own else name: one for name, one in properties.items()}
