"""A drawing exported from arrows.app."""

import re
from typing import Any

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.datatypes import cypher_type
from ontokeep.converters.detection import unwrapped
from ontokeep.converters.draft import Draft, Fields
from ontokeep.converters.source import Source, listed
from ontokeep.model.ontology import ROOT


def read(source: Source) -> Conversion:
    draft, data = Draft(source), unwrapped(source.data)
    labels_of = {}
    for node in data["nodes"]:
        labels = [name for label in listed(node.get("labels") or node.get("caption")) if (name := label.strip())]
        labels_of[node["id"]] = labels or [ROOT]
        if not labels:
            draft.lose(f"node {node['id']}", "a node with no label and no caption is no type")
        draft.add_labels(labels)
        for label in labels:
            _add_properties(draft, draft.add_type(label), node)
    for link in listed(data.get("relationships")):
        if name := (link.get("type") or "").strip():
            pairs = [(start, end) for start in labels_of[link["fromId"]] for end in labels_of[link["toId"]]]
            undirected = (link.get("style") or {}).get("directionality") == "undirected"
            _add_properties(draft, draft.add_relation(name, *pairs, symmetric=undirected), link)
        else:
            draft.lose(f"relationship {link.get('id')}", "a relationship with no type is no relation")
    return draft.finish("arrows")


def _add_properties(draft: Draft, owner: Fields, drawn: dict[str, Any]) -> None:
    """A value is free text: a type, an example, or Neo4j Runway's `column | type | unique`."""
    keys = []
    for name, value in (drawn.get("properties") or {}).items():
        parts = [part.strip() for part in str(value).split("|")]
        spelled = parts[1] if len(parts) > 1 else parts[0]
        datatype, many = cypher_type(spelled)
        if spelled.lower() in ("name", "id", "year", "language", "point") and len(parts) == 1 and spelled.islower():
            datatype = None  # more likely an example than a type
        flags = {re.sub(r"\W", "", part).lower() for part in parts[2:]}
        draft.add_property(owner, name, datatype=datatype, many=many and bool(datatype), key="unique" in flags)
        if "nodekey" in flags:
            keys.append(name)
    draft.add_key(owner, keys, required=True)
