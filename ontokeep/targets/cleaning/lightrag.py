"""What a merge or a new type changes in each table of LightRAG's and nano-graphrag's folder.

A node's key is its name.
"""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ontokeep.model.cleaning import Row, State
from ontokeep.readers import xml_files
from ontokeep.readers.files import InputFile
from ontokeep.readers.lightrag import SEPARATOR
from ontokeep.readers.values import as_name
from ontokeep.targets.cleaning import lightrag_cache
from ontokeep.targets.cleaning.lightrag_files import ENDS, FIELDS, LightRagFiles, pair_key
from ontokeep.targets.cleaning.rewriting import Rewriter
from ontokeep.targets.cleaning.rows import Fields, distinct
from ontokeep.targets.cleaning.target import Verdicts
from ontokeep.targets.elements import json_text


def find(files: Sequence[InputFile]) -> "LightRag | None":
    found = [file for file in files if "entity_type" in file.head() and xml_files.root_tag(file) == "graphml"]
    if len(found) > 1:
        raise found[1].error(f"{found[0].name} is such a graph too", remedy="Name one of them.")
    return LightRag(found[0].path) if found else None


class LightRag(LightRagFiles):
    tool, fields = "LightRAG", FIELDS

    def ends(self, state: State) -> list[tuple[str, str]]:
        return [(edge[ENDS][0], edge[ENDS][1]) for edge in state["edges"].values()]

    def title(self, key: str, node: Row) -> str:
        return as_name(key)

    def rewrite(self, rewriter: Rewriter, verdicts: Verdicts) -> None:
        end = verdicts.end

        def typed(key: str, node: Row) -> Row:
            old = str(node.get("entity_type", ""))
            return node | {"entity_type": verdicts.retyped("type", old, verdicts.types.get(key))} if old else node

        def pair(ends: Sequence[str], row: Row) -> tuple[str, Row] | str:
            moved = [end(one) for one in ends]
            return moved[0] if moved[0] == moved[1] and ends[0] != ends[1] else (pair_key(moved), row)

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
        rewriter.rewrite("edges", lambda _, edge: pair(edge[ENDS], edge | {ENDS: [*map(end, edge[ENDS])]}))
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
                    one for one in same_order if (one in nodes if isinstance(one, str) else pair_key(one) in edges)
                )
            return key, fields.with_parts(row, parts)

        for table in ("kv_store_full_entities", "kv_store_full_relations", "kv_store_community_reports"):
            rewriter.rewrite(table, partial(listed, FIELDS[table]))

    def follow(self, survivors: Mapping[str, str]) -> None:
        lightrag_cache.follow(self.folder, survivors)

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
            new = after["edges"].get(pair_key([survivors.get(one, one) for one in ends]))
            yield "relationship", json_text(ends), json_text(new[ENDS]) if new else "", ""


def _vector_id(prefix: str, text: str) -> str:
    return f"{prefix}-{hashlib.md5(text.encode(errors='replace'), usedforsecurity=False).hexdigest()}"


def _with_its_id(key: str, row: Row) -> Row:
    return row | {"_id": key} if row.get("_id", key) != key else row
