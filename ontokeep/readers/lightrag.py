"""What LightRAG and nano-graphrag put on a node or an edge, whether it is stored in GraphML or in Neo4j."""

import re
from collections.abc import Mapping
from typing import Any

from ontokeep.readers.drafts import Draft
from ontokeep.readers.values import document_name, unquote, without

SEPARATOR = "<SEP>"
_NOISE = ("created_at", "updated_at", "truncate", "clusters", "order", "entity_id", "entity_type")

_NO_ORIGIN = re.compile(r"\.\.\..+\.\.\.(\(.*\))?|manual_creation|custom_kg|UNKNOWN")
"""What stands for a file or a chunk where a list was cut short, or where a person added the record."""


def is_entity(fields: Mapping[str, Any]) -> bool:
    return "entity_type" in fields and ("source_id" in fields or "entity_id" in fields)


def unpack(draft: Draft) -> None:
    """Split the values that merging has joined, and move provenance and type out of the properties."""
    fields = draft.fields
    if "entity_type" in fields:
        draft.given["type"] = parts(fields["entity_type"])
    draft.chunks = _origins(fields.get("source_id"))
    draft.documents = [path for path in _origins(fields.get("file_path")) if document_name({"path": path})]
    draft.fields = without(fields, (*_NOISE, "source_id", "file_path"))
    if draft.fields.get("description") == "UNKNOWN":
        del draft.fields["description"]
    draft.descriptions = _texts(draft.fields.get("description"))
    for name, value in draft.fields.items():
        if isinstance(value, str):
            joint = ", " if name == "keywords" else " "
            draft.fields[name] = joint.join(_texts(value)) or None


def _texts(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(unquote, parts(value)))))


def _origins(value: object) -> list[str]:
    return [part for part in parts(value) if not _NO_ORIGIN.fullmatch(part)]


def parts(value: object) -> list[str]:
    return [part.strip() for part in str(value or "").split(SEPARATOR) if part.strip()]
