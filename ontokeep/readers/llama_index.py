"""LlamaIndex's `property_graph_store.json`."""

from typing import Any

from ontokeep.readers import json_files
from ontokeep.readers.drafts import Draft, Place, Reading
from ontokeep.readers.extraction import Extraction
from ontokeep.readers.files import InputFile
from ontokeep.readers.values import as_object, as_text, chunk_id, document_name, without

_CHUNK = "triplet_source_id"
_NOISE = (_CHUNK, "vector_source_id", "_node_content", "_node_type", "document_id", "doc_id", "ref_doc_id")
_UNTYPED = ("entity", "node")


def detect(file: InputFile, reading: Reading) -> bool:
    return any({"nodes", "relations", "triplets"} <= sample.keys() for sample in json_files.samples(file))


def read(file: InputFile, reading: Reading) -> None:
    extraction = Extraction(reading, file.name)
    for start, graph in json_files.objects(file, reading):
        nodes = list(json_files.elements(start, graph, "nodes"))
        chunks = {str(one.get("id_")): one for _, one in nodes if isinstance(one, dict) and "name" not in one}
        reading.batch.skipped_nodes += len(chunks)
        for place, element in nodes:
            with extraction.element(place, element):
                if "name" in (node := as_object(element, "a node")):
                    kind = None if node.get("label") in _UNTYPED else node.get("label")
                    draft = _draft(place, node, {"name": node["name"], "type": kind}, chunks)
                    draft.key = as_text(node["name"], "name").replace('"', " ")
                    extraction.node(draft)
        for place, element in json_files.elements(start, graph, "relations"):
            with extraction.element(place, element):
                edge = as_object(element, "a relation")
                given = {"from": edge.get("source_id"), "to": edge.get("target_id"), "relation": edge.get("label")}
                if str(given["from"]) in chunks or str(given["to"]) in chunks:
                    reading.batch.skipped_edges += 1
                else:
                    extraction.edge(_draft(place, edge, given, chunks))
    extraction.finish(ends_are_names=True)


def _draft(place: Place, element: dict[str, Any], given: dict[str, Any], chunks: dict[str, dict[str, Any]]) -> Draft:
    """LlamaIndex copies a chunk's metadata onto all that it finds there. That is no property of theirs."""
    said = as_object(element.get("properties"), "'properties'")
    chunk = chunks.get(str(said.get(_CHUNK)), {})
    metadata = as_object(chunk.get("properties"), "'properties'")
    fields = {name: value for name, value in without(said, _NOISE).items() if metadata.get(name) != value}
    document, own = document_name(metadata), chunk_id(said.get(_CHUNK), chunk.get("text"))
    return Draft(place, fields, given, raw=said, documents=[document] * bool(document), chunks=[own] * bool(own))
