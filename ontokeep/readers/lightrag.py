"""What LightRAG and nano-graphrag put on a node or an edge, whether it is stored in GraphML or in Neo4j."""

from collections.abc import Mapping
from typing import Any

from ontokeep.readers.drafts import Draft
from ontokeep.readers.values import document_name, unquote, without

SEPARATOR = "<SEP>"
_NOISE = ("created_at", "updated_at", "truncate", "clusters", "order", "entity_id", "entity_type")


def is_entity(fields: Mapping[str, Any]) -> bool:
    return "entity_type" in fields and ("source_id" in fields or "entity_id" in fields)


def unpack(draft: Draft) -> None:
    """Split the values that merging has joined, and move provenance and type out of the properties."""
    fields = draft.fields
    if "entity_type" in fields:
        draft.given["type"] = parts(fields["entity_type"])
    draft.chunks = parts(fields.get("source_id"))
    draft.documents = [path for path in parts(fields.get("file_path")) if document_name({"path": path})]
    draft.fields = without(fields, (*_NOISE, "source_id", "file_path"))
    for name, value in draft.fields.items():
        if isinstance(value, str):
            joint = ", " if name == "keywords" else " "
            draft.fields[name] = joint.join(dict.fromkeys(filter(None, map(unquote, parts(value))))) or None


def parts(value: object) -> list[str]:
    return [part.strip() for part in str(value or "").split(SEPARATOR) if part.strip()]
