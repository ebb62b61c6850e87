"""LangChain's GraphDocuments: a list, JSON Lines, or a single one."""

from dataclasses import replace
from typing import Any

from ontokeep.readers import json_files
from ontokeep.readers.drafts import Draft, Place, Reading
from ontokeep.readers.extraction import Extraction
from ontokeep.readers.files import InputFile
from ontokeep.readers.values import UnreadableError, as_object, chunk_id, document_name, is_uuid, without

_EDGE_LISTS = ("relationships", "edges", "rels")


def detect(file: InputFile, reading: Reading) -> bool:
    return any(
        isinstance(document.get("nodes"), list) and any(key in document for key in _EDGE_LISTS)
        for document in map(_unwrapped, json_files.samples(file))
    )


def read(file: InputFile, reading: Reading) -> None:
    extraction = Extraction(reading, file.name)
    documents = [(place, _unwrapped(document)) for place, document in json_files.objects(file, reading)]
    for place, document in documents:
        with extraction.element(place, document):
            if not any(key in document for key in ("nodes", *_EDGE_LISTS)):
                raise UnreadableError("a graph document must have 'nodes' or 'relationships'")
            _add_document(extraction, place, document, alone=len(documents) == 1)
    extraction.finish(ends_are_names=True)


def _add_document(extraction: Extraction, start: Place, document: dict[str, Any], alone: bool) -> None:
    source, chunk = _origin(document.get("source"), alone)
    template = Draft(start, {}, {"source": source}, chunks=(chunk,) if chunk else ())
    for place, node in json_files.elements(start, document, "nodes"):
        with extraction.element(place, node):
            extraction.node(_node(replace(template, place=place), node))
    for place, element in json_files.elements(start, document, *_EDGE_LISTS):
        with extraction.element(place, element):
            edge = _unwrapped(as_object(element, "a relationship"))
            ends = [_node(replace(template, place=place), edge.get(end)) for end in ("source", "target")]
            for name, end in zip(("source", "target"), ends, strict=True):
                end.given["type"] = end.given["type"] or edge.get(f"{name}_type")
                if end.key not in (None, ""):
                    extraction.end(end)
            given = {"source": source, "from": ends[0].key, "to": ends[1].key, "relation": edge.get("type")}
            fields = _fields(edge, "source", "target", "source_type", "target_type", "type")
            extraction.edge(replace(template, place=place, fields=fields, given=given, raw=edge))


def _node(template: Draft, element: object) -> Draft:
    node = _unwrapped(element) if isinstance(element, dict) else {"id": element}
    key = node.get("id", node.get("name"))
    given = template.given | {"id": key, "name": node.get("name", key), "type": node.get("type")}
    return replace(template, fields=_fields(node, "id", "name", "type"), given=given, raw=node, key=key)


def _fields(element: dict[str, Any], *structure: str) -> dict[str, Any]:
    properties = element.get("properties")
    if isinstance(properties, list) and all(isinstance(pair, dict) and "key" in pair for pair in properties):
        properties = {str(pair["key"]): pair.get("value") for pair in properties}  # as the model returns them
    return without(element, ("properties", *structure)) | without(as_object(properties, "'properties'"))


def _origin(source: object, alone: bool) -> tuple[str, str]:
    """The document and the chunk that a graph document came from; either may be unknown."""
    if not isinstance(source, dict):
        text = str(source or "").strip()
        is_prose = len(text) > 200 or "\n" in text
        return ("", "" if alone else chunk_id(None, text)) if is_prose else (text, "")
    source = _unwrapped(source)
    metadata = as_object(source.get("metadata"), "'metadata'")
    own_id = metadata.get("chunk_id", metadata.get("id", source.get("id")))
    document = document_name(metadata)
    if alone and (own_id is None or is_uuid(own_id)):
        return document, ""  # a text that was never split names no chunk
    return document, chunk_id(own_id, source.get("page_content"))


def _unwrapped(element: dict[str, Any]) -> dict[str, Any]:
    """The object itself, where LangChain's `dumpd` has wrapped it in a call of its constructor."""
    inner = element.get("kwargs")
    return inner if "lc" in element and isinstance(inner, dict) else element
