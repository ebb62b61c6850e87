"""Reads and writes a LightRAG or nano-graphrag folder as tables of rows: its graph, key-value stores and vectors."""

import base64
import io
import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from ontokeep.model.cleaning import Row, State
from ontokeep.readers.files import InputFile
from ontokeep.readers.graphml import Graphml
from ontokeep.readers.lightrag import SEPARATOR, is_entity
from ontokeep.targets import graphml
from ontokeep.targets.cleaning.folder import Folder
from ontokeep.targets.cleaning.rows import Fields
from ontokeep.targets.elements import present

TEXTS = dict.fromkeys(("description", "source_id", "file_path"), SEPARATOR)
EDGE = Fields(TEXTS | {"keywords": ","}, sums=("weight",), origin="source_id")

_CHUNKS = Fields(lists=("chunk_ids",), counts={"count": "chunk_ids"}, origin="chunk_ids")
_VECTORS = Fields(dict.fromkeys(("source_id", "file_path"), SEPARATOR), origin="source_id")
FIELDS = {
    "nodes": Fields(TEXTS, origin="source_id", type="entity_type"),
    "edges": EDGE,
    "vdb_entities": _VECTORS,
    "vdb_relationships": _VECTORS,
    "kv_store_entity_chunks": _CHUNKS,
    "kv_store_relation_chunks": _CHUNKS,
    "kv_store_full_entities": Fields(lists=("entity_names",), counts={"count": "entity_names"}),
    "kv_store_full_relations": Fields(lists=("relation_pairs",), counts={"count": "relation_pairs"}),
    "kv_store_community_reports": Fields(lists=("nodes", "edges")),
}
ENDS, _VECTOR = ":ends", ":vector"


class _ExactGraphml(Graphml):
    def value(self, text: str, datatype: str) -> Any:
        """A text is written back as it was, even an empty one, since LightRAG expects each field to be there."""
        return text if datatype == "string" else super().value(text, datatype)


class LightRagFiles(Folder):
    def __init__(self, graph: Path) -> None:
        stores = {f"{table}.json": (table,) for table in FIELDS if table not in ("nodes", "edges")}
        super().__init__(graph.parent, {**stores, graph.name: ("nodes", "edges")}, (graph.name,))

    def _decoded(self, name: str, content: bytes) -> State:
        table = name.removesuffix(".json")
        if table not in FIELDS:
            return self._graph(InputFile(self.folder / name, name))
        stored = json.loads(content)
        if not table.startswith("vdb_"):
            return {table: {key: dict(row) for key, row in stored.items()}}
        matrix, size = base64.b64decode(stored["matrix"]), 4 * stored["embedding_dim"]
        rows = (row | {_VECTOR: matrix[at * size : (at + 1) * size]} for at, row in enumerate(stored["data"]))
        return {table: {row.get("entity_name") or pair_key([row["src_id"], row["tgt_id"]]): row for row in rows}}

    def _graph(self, file: InputFile) -> State:
        (found := _ExactGraphml(file)).walk()
        nodes = {node.attributes["id"]: present(node.data) for node in found.elements["node"]}
        if not any(map(is_entity, nodes.values())):
            raise file.error("this GraphML is not LightRAG's")
        if any(edge.attributes["directed"] == "true" for edge in found.elements["edge"]):
            remedy = "To govern it without changing it, use `ontokeep ingest`."
            raise file.error("this GraphML has directed edges, and so is not LightRAG's", remedy=remedy)
        edges: dict[str, Row] = {}
        for element in found.elements["edge"]:
            # An edge has no direction, and LightRAG may swap its ends whenever it saves.
            ends = sorted([element.attributes["source"], element.attributes["target"]])
            edge, key = present(element.data) | {ENDS: ends}, pair_key(ends)
            edges[key] = EDGE.combined([edges[key], edge]) if key in edges else edge
        return {"nodes": nodes, "edges": edges}

    def _encoded(self, name: str, content: bytes, state: State) -> bytes:
        table = name.removesuffix(".json")
        if table not in FIELDS:
            nodes = (graphml.Element("node", {"id": key}, node) for key, node in state["nodes"].items())
            edges = (
                graphml.Element("edge", dict(zip(("source", "target"), edge[ENDS], strict=True)), _without(edge, ENDS))
                for edge in state["edges"].values()
            )
            graphml.write(chain(nodes, edges), stream := io.BytesIO(), directed=False)
            return stream.getvalue()
        if not table.startswith("vdb_"):
            return json.dumps(state[table], ensure_ascii=False, indent=2).encode()
        rows = state[table].values()
        matrix = base64.b64encode(b"".join(row[_VECTOR] for row in rows)).decode()
        stored = json.loads(content) | {"data": [_without(row, _VECTOR) for row in rows], "matrix": matrix}
        return json.dumps(stored, ensure_ascii=False).encode()


def pair_key(ends: Sequence[str]) -> str:
    return SEPARATOR.join(sorted(ends))


def _without(row: Row, name: str) -> Row:
    return {key: value for key, value in row.items() if key != name}
