"""What a merge or a new type changes in each table of Microsoft GraphRAG's index.

A row's key is its id. Relationships name their ends by title, and an end that no entity has is keyed by its title.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import partial

from ontokeep.model.cleaning import Row, State
from ontokeep.model.records import Node
from ontokeep.readers.files import InputFile
from ontokeep.readers.graphrag import table_of
from ontokeep.readers.values import as_name
from ontokeep.targets.cleaning.graphrag_files import GraphRagFiles, level_key
from ontokeep.targets.cleaning.rewriting import Rewriter
from ontokeep.targets.cleaning.rows import Fields, distinct
from ontokeep.targets.cleaning.target import Verdicts

_CHUNKS, _OWN = "text_unit_ids", ("id", "human_readable_id", "short_id")
_FREQUENCIES = dict.fromkeys(("frequency", "node_frequency"), _CHUNKS)
_REFERENCES = ("entity_ids", "relationship_ids")
_FIELDS = {
    "nodes": Fields({"description": "\n"}, (_CHUNKS,), counts=_FREQUENCIES, own=_OWN, origin=_CHUNKS, type="type"),
    "edges": Fields({"description": "\n"}, (_CHUNKS,), ("weight",), own=_OWN, origin=_CHUNKS),
    "communities": Fields(lists=_REFERENCES, counts={"size": "entity_ids"}),
    "text_units": Fields(lists=_REFERENCES),
    "covariates": Fields(),
    "levels": Fields(own=_OWN),
    "vectors": Fields(),
}


def find(files: Sequence[InputFile]) -> "GraphRag | None":
    tables = [file for file in files if file.head().startswith("PAR1")]
    found = [[file for file in tables if table_of(file) == name] for name in ("entities", "relationships")]
    if several := next((same for same in found if len(same) > 1), None):
        raise several[1].error(f"{several[0].name} is such a table too", remedy="Name the folder of one index.")
    if not all(found):
        return None
    beside = [file.path.name for file in tables if file.path.parent == found[0][0].path.parent and table_of(file)]
    return GraphRag(found[0][0], found[1][0], tuple(beside))


class GraphRag(GraphRagFiles):
    tool, fields = "GraphRAG", _FIELDS

    def entities(self, state: State, nodes: Sequence[Node], entities: Sequence[int | None]) -> dict[str, int]:
        """Relationships cannot tell rows of one title apart, so those are left alone unless they are one entity."""
        found, by_title = super().entities(state, nodes, entities), defaultdict(set)
        for key, node in state["nodes"].items():
            by_title[_title(node)].add(found.get(key))
        unlisted = {as_name(key): key for ends in self.ends(state) for key in ends if key not in state["nodes"]}
        implied = ((node, entity) for node, entity in zip(nodes, entities, strict=True) if not node.native_key)
        found = {key: entity for key, entity in found.items() if len(by_title[_title(state["nodes"][key])]) == 1}
        return found | {unlisted[node.id]: entity for node, entity in implied if entity and node.id in unlisted}

    def ends(self, state: State) -> list[tuple[str, str]]:
        keys = _keys_by_title(state)
        return [(keys.get(tail, tail), keys.get(head, head)) for tail, head in map(_titles, state["edges"].values())]

    def title(self, key: str, node: Row) -> str:
        return _title(node)

    def rewrite(self, rewriter: Rewriter, verdicts: Verdicts) -> None:
        raw, keys = rewriter.raw, _keys_by_title(rewriter.raw)
        titles = {
            _title(raw["nodes"].get(gone, {"title": gone})): _title(raw["nodes"][kept])
            for gone, kept in verdicts.survivors.items()
            if gone in raw["nodes"] or gone not in keys
        }
        ends = {key: [titles.get(end, end) for end in _titles(edge)] for key, edge in raw["edges"].items()}
        kept_edges = _kept_edges(raw["edges"], ends, rewriter.current["edges"])
        old_degrees = Counter(end for edge in raw["edges"].values() for end in _titles(edge))
        degrees = Counter(title for key, kept in kept_edges.items() if key == kept for title in ends[key])
        merged = set(titles.values())
        degree_of = {_title(node): node["degree"] for node in raw["nodes"].values() if node.get("degree") is not None}

        def degree(title: str) -> int | None:
            """None where it has not changed."""
            return degrees[title] if title in merged or degrees[title] != old_degrees[title] else None

        def node(key: str, row: Row) -> Row:
            old, new = row.get("type") or "", degree(_title(row))
            kind = verdicts.retyped("type", old, verdicts.types.get(key))
            return (
                row | ({} if kind == old else {"type": kind}) | _existing(row, {} if new is None else {"degree": new})
            )

        def edge(key: str, row: Row) -> tuple[str, Row] | str:
            if key not in kept_edges:
                return verdicts.end(keys.get(title := str(row["source"]), title))
            return kept_edges[key], row | dict(zip(("source", "target"), ends[key], strict=True))

        def ranked(key: str, row: Row) -> Row:
            if all(degree(title) is None for title in ends[key]):
                return row
            tail, head = (degree(title) or degree_of.get(title, degrees[title]) for title in ends[key])
            new = {"source_degree": tail, "target_degree": head, "combined_degree": tail + head, "rank": tail + head}
            return row | _existing(row, new)

        rewriter.rewrite("nodes", lambda key, row: (verdicts.end(key), row), node)
        rewriter.rewrite("edges", edge, ranked)
        nodes = rewriter.state["nodes"]

        def listing(fields: Fields, key: str, row: Row) -> tuple[str, Row]:
            entities = (one for one in map(verdicts.end, fields.parts(row, "entity_ids")) if one in nodes)
            edges = filter(None, map(kept_edges.get, fields.parts(row, "relationship_ids")))
            return key, fields.with_parts(row, {"entity_ids": distinct(entities), "relationship_ids": distinct(edges)})

        def claim(key: str, row: Row) -> tuple[str, Row]:
            return key, row | {end: titles[row[end]] for end in ("subject_id", "object_id") if row.get(end) in titles}

        def level(key: str, row: Row) -> tuple[str, Row]:
            kept = verdicts.end(row["id"])
            moved = row if kept == row["id"] else row | _existing(row, {"id": kept, "title": _title(nodes[kept])})
            return level_key(moved), moved

        for table in ("communities", "text_units"):
            rewriter.rewrite(table, partial(listing, _FIELDS[table]))
        rewriter.rewrite("covariates", claim)
        rewriter.rewrite(
            "levels",
            level,
            lambda _, row: row | _existing(row, {"degree": new} if (new := degree(_title(row))) else {}),
        )
        rewriter.rewrite("vectors", lambda key, row: (verdicts.end(key), row | {"id": verdicts.end(key)}))

    def communities(self, before: State, after: State) -> list[str]:
        old, new = (state.get("communities", {}) for state in (before, after))
        return [
            str(row.get("community", key))
            for key, row in old.items()
            if row.get("entity_ids") != new[key].get("entity_ids")
        ]

    def notes(self) -> dict[str, str]:
        return {"the vectors": "a merged entity keeps its survivor's, until GraphRAG embeds the descriptions again"}

    def id_map(self, before: State, after: State, survivors: Mapping[str, str]) -> Iterator[tuple[str, str, str, str]]:
        titles = {}
        for key, node in before["nodes"].items():
            titles[_title(node)] = _title(after["nodes"][survivors.get(key, key)])
            yield "entity", key, survivors.get(key, key), key
            yield "title", _title(node), titles[_title(node)], key
        by_ends = {frozenset((edge["source"], edge["target"])): key for key, edge in after["edges"].items()}
        for key, edge in before["edges"].items():
            ends = frozenset(titles.get(end, end) for end in _titles(edge))
            yield "relationship", key, key if key in after["edges"] else by_ends.get(ends, ""), ""


def _kept_edges(edges: Mapping[str, Row], ends: Mapping[str, list[str]], there: Container[str]) -> dict[str, str]:
    """For each edge, the one that it joins. Only one that moves or comes back joins another. A new loop is left out."""
    moved = {key for key, edge in edges.items() if key not in there or ends[key] != [*_titles(edge)]}
    first: dict[tuple[frozenset[str], object], str] = {}
    kept = {}
    for key in sorted(edges, key=lambda key: (key in moved, key)):
        edge = edges[key]
        if ends[key][0] != ends[key][1] or edge["source"] == edge["target"]:
            kind = edge.get("relation") or edge.get("type")
            joined = first.setdefault((frozenset(ends[key]), kind and (kind, ends[key][0])), key)
            kept[key] = joined if key in moved else key
    return kept


def _title(node: Row) -> str:
    return str(node.get("title") or node.get("name") or "")


def _titles(edge: Row) -> tuple[str, str]:
    return edge["source"], edge["target"]


def _keys_by_title(state: State) -> dict[str, str]:
    return {_title(node): key for key, node in reversed(state["nodes"].items())}


def _existing(row: Row, values: Row) -> Row:
    """Those of the values for which the row has a column."""
    return {name: value for name, value in values.items() if name in row}
