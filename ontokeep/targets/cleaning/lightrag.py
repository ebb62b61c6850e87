"""LightRAG's and nano-graphrag's folder: the graph, the key-value stores and the vector files.

A node's key is its name.
"""

import base64
import hashlib
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from ontokeep.model.cleaning import Row, State
from ontokeep.readers import xml_files
from ontokeep.readers.files import InputFile
from ontokeep.readers.graphml import Graphml
from ontokeep.readers.lightrag import SEPARATOR, is_entity
from ontokeep.readers.values import as_name
from ontokeep.targets import graphml
from ontokeep.targets.cleaning.folder import Folder
from ontokeep.targets.cleaning.rewriting import Rewriter
from ontokeep.targets.cleaning.rows import Fields, distinct
from ontokeep.targets.cleaning.target import Verdicts
from ontokeep.targets.elements import json_text, present

TEXTS = dict.fromkeys(("description", "source_id", "file_path"), SEPARATOR)
EDGE = Fields(TEXTS | {"keywords": ","}, sums=("weight",), origin="source_id")

_CHUNKS = Fields(lists=("chunk_ids",), counts={"count": "chunk_ids"}, origin="chunk_ids")
_VECTORS = Fields(dict.fromkeys(("source_id", "file_path"), SEPARATOR), origin="source_id")
_FIELDS = {
    "nodes": Fields(TEXTS, origin="source_id"),
    "edges": EDGE,
    "vdb_entities": _VECTORS,
    "vdb_relationships": _VECTORS,
    "kv_store_entity_chunks": _CHUNKS,
    "kv_store_relation_chunks": _CHUNKS,
    "kv_store_full_entities": Fields(lists=("entity_names",), counts={"count": "entity_names"}),
    "kv_store_full_relations": Fields(lists=("relation_pairs",), counts={"count": "relation_pairs"}),
    "kv_store_community_reports": Fields(lists=("nodes", "edges")),
}
_ENDS, _VECTOR = ":ends", ":vector"


def find(files: Sequence[InputFile]) -> "LightRag | None":
    found = [file for file in files if "entity_type" in file.head() and xml_files.root_tag(file) == "graphml"]
    if len(found) > 1:
        raise found[1].error(f"{found[0].name} is such a graph too", remedy="Name one of them.")
    return LightRag(found[0].path) if found else None


class LightRag(Folder):
    tool, fields = "LightRAG", _FIELDS

    def __init__(self, graph: Path) -> None:
        stores = {f"{table}.json": (table,) for table in _FIELDS if table not in ("nodes", "edges")}
        super().__init__(graph.parent, {**stores, graph.name: ("nodes", "edges")}, (graph.name,))

    def ends(self, state: State) -> list[tuple[str, str]]:
        return [(edge[_ENDS][0], edge[_ENDS][1]) for edge in state["edges"].values()]

    def title(self, key: str, node: Row) -> str:
        return as_name(key)

    def rewrite(self, rewriter: Rewriter, verdicts: Verdicts) -> None:
        end = verdicts.end

        def typed(key: str, node: Row) -> Row:
            old = str(node.get("entity_type", ""))
            return node | {"entity_type": verdicts.retyped("type", old, verdicts.types.get(key))} if old else node

        def pair(ends: Sequence[str], row: Row) -> tuple[str, Row] | str:
            moved = [end(one) for one in ends]
            return moved[0] if moved[0] == moved[1] and ends[0] != ends[1] else (_pair_key(moved), row)

        def entity_vector(key: str, row: Row) -> tuple[str, Row]:
            return end(key), row if end(key) == key else row | {
                "__id__": _vector_id("ent", end(key)),
                "entity_name": end(key),
            }

        def relation_vector(_: str, row: Row) -> tuple[str, Row] | str:
            ends = [row["src_id"], row["tgt_id"]]
            tail, head = moved = sorted(map(end, ends))
            new = (
                {}
                if moved == sorted(ends)
                else {"__id__": _vector_id("rel", tail + head), "src_id": tail, "tgt_id": head}
            )
            return pair(ends, row | new)

        rewriter.rewrite("nodes", lambda key, node: (end(key), node), typed)
        rewriter.rewrite("edges", lambda _, edge: pair(edge[_ENDS], edge | {_ENDS: [*map(end, edge[_ENDS])]}))
        rewriter.rewrite("vdb_entities", entity_vector)
        rewriter.rewrite("vdb_relationships", relation_vector)
        rewriter.rewrite("kv_store_entity_chunks", lambda key, row: (end(key), row), _with_its_id)
        rewriter.rewrite("kv_store_relation_chunks", lambda key, row: pair(key.split(SEPARATOR, 1), row), _with_its_id)
        nodes, edges = rewriter.state["nodes"], rewriter.state["edges"]

        def listed(fields: Fields, key: str, row: Row) -> tuple[str, Row]:
            """A document's or a community's names and pairs of names."""
            parts = {}
            for name in fields.many(row):
                moved = [end(one) if isinstance(one, str) else sorted(map(end, one)) for one in row[name]]
                same_order = [
                    old if isinstance(old, list) and sorted(old) == new else new
                    for old, new in zip(row[name], moved, strict=True)
                ]
                parts[name] = distinct(
                    one for one in same_order if (one in nodes if isinstance(one, str) else _pair_key(one) in edges)
                )
            return key, fields.with_parts(row, parts)

        for table in ("kv_store_full_entities", "kv_store_full_relations", "kv_store_community_reports"):
            rewriter.rewrite(table, partial(listed, _FIELDS[table]))

    def communities(self, before: State, after: State) -> list[str]:
        old, new = (state.get("kv_store_community_reports", {}) for state in (before, after))
        return [key for key, report in old.items() if set(report["nodes"]) != set(new[key]["nodes"])]

    def notes(self) -> dict[str, str]:
        return {
            "the vectors": "a merged entity keeps its survivor's; `lightrag-rebuild-vdb` embeds them again",
            "cached answers": "they were drawn from the old graph; `lightrag-clean-llmqc` clears them",
        }

    def id_map(self, before: State, after: State, survivors: Mapping[str, str]) -> Iterator[tuple[str, str, str, str]]:
        yield from (("entity", key, survivors.get(key, key), key) for key in before["nodes"])
        for ends in self.ends(before):
            new = after["edges"].get(_pair_key([survivors.get(one, one) for one in ends]))
            yield "relationship", json_text(ends), json_text(new[_ENDS]) if new else "", ""

    def _decoded(self, name: str, content: bytes) -> State:
        table = name.removesuffix(".json")
        if table not in _FIELDS:
            return self._graph(InputFile(self.folder / name, name))
        stored = json.loads(content)
        if not table.startswith("vdb_"):
            return {table: {key: dict(row) for key, row in stored.items()}}
        matrix, size = base64.b64decode(stored["matrix"]), 4 * stored["embedding_dim"]
        rows = (row | {_VECTOR: matrix[at * size : (at + 1) * size]} for at, row in enumerate(stored["data"]))
        return {table: {row.get("entity_name") or _pair_key([row["src_id"], row["tgt_id"]]): row for row in rows}}

    def _graph(self, file: InputFile) -> State:
        (found := Graphml(file)).walk()
        nodes = {node.attributes["id"]: present(node.data) for node in found.elements["node"]}
        if not any(map(is_entity, nodes.values())):
            raise file.error("this GraphML is not LightRAG's")
        edges: dict[str, Row] = {}
        for element in found.elements["edge"]:
            ends = [element.attributes["source"], element.attributes["target"]]
            edge, key = present(element.data) | {_ENDS: ends}, _pair_key(ends)
            edges[key] = EDGE.combined([edges[key], edge]) if key in edges else edge
        return {"nodes": nodes, "edges": edges}

    def _encoded(self, name: str, content: bytes, state: State) -> bytes:
        table = name.removesuffix(".json")
        if table not in _FIELDS:
            nodes = (graphml.Element("node", {"id": key}, node) for key, node in state["nodes"].items())
            edges = (
                graphml.Element(
                    "edge", dict(zip(("source", "target"), edge[_ENDS], strict=True)), _without(edge, _ENDS)
                )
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


def _pair_key(ends: Sequence[str]) -> str:
    return SEPARATOR.join(sorted(ends))


def _vector_id(prefix: str, text: str) -> str:
    return f"{prefix}-{hashlib.md5(text.encode(errors='replace'), usedforsecurity=False).hexdigest()}"


def _with_its_id(key: str, row: Row) -> Row:
    return row | {"_id": key} if row.get("_id", key) != key else row


def _without(row: Row, name: str) -> Row:
    return {key: value for key, value in row.items() if key != name}
