"""LightRAG's and nano-graphrag's GraphML, with the fields that the input has."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from ontokeep.readers import xml_files
from ontokeep.readers.files import InputFile
from ontokeep.readers.graphml import Graphml
from ontokeep.readers.lightrag import SEPARATOR, is_entity, parts
from ontokeep.targets import graphml
from ontokeep.targets.elements import json_text, present
from ontokeep.targets.like.cleaned import Cleaned, LikeReport, Moved, Row, Thing, Tie

_STALE = {
    "vdb_entities.json, vdb_relationships.json": "they still find what was merged away, by the old descriptions",
    "kv_store_full_entities.json, kv_store_full_relations.json": "they list each document's old names",
    "kv_store_entity_chunks.json, kv_store_relation_chunks.json": "they track chunks under the old names",
    "kv_store_llm_response_cache.json": "it holds answers drawn from the old graph",
    "kv_store_community_reports.json (nano-graphrag)": "the communities were found before the merges",
}


def own_files(files: Sequence[InputFile]) -> list[InputFile]:
    found = [file for file in files if "entity_type" in file.head() and xml_files.root_tag(file) == "graphml"]
    if len(found) > 1:
        raise found[1].error(f"{found[0].name} is such a graph too", remedy="Name one of them.")
    return found


def write(cleaned: Cleaned, files: Sequence[InputFile], folder: Path) -> tuple[LikeReport, list[Moved]]:
    (file,) = files
    old = Graphml(file)
    old.walk()
    nodes = [(node.attributes.get("id", ""), node.data) for node in old.elements["node"]]
    edges = [(e.attributes.get("source", ""), e.attributes.get("target", ""), e.data) for e in old.elements["edge"]]
    if not any(is_entity(data) for _, data in nodes):
        raise file.error("this GraphML is not LightRAG's")
    cleaned.adopt(file, nodes, edges)

    node_fields, edge_fields = ({name for *_, data in rows for name in data} for rows in (nodes, edges))
    elements = chain(
        (graphml.Element("node", {"id": t.title}, _fields(t, _node(t), node_fields)) for t in cleaned.things.values()),
        (
            graphml.Element(
                "edge", {"source": tie.source.title, "target": tie.target.title}, _fields(tie, _edge(tie), edge_fields)
            )
            for tie in cleaned.ties.values()
        ),
    )
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / file.path.name).open("wb") as stream:
        graphml.write(elements, stream, directed=False)

    moved = []
    for title, _ in nodes:
        thing = cleaned.thing(title)
        moved.append(Moved("entity", title, *((thing.title, thing.key) if thing else ("", ""))))
    for source, target, _ in edges:
        tie = cleaned.tie(source, target)
        new = (json_text([tie.source.title, tie.target.title]), " ".join(tie.keys)) if tie else ("", "")
        moved.append(Moved("relationship", json_text([source, target]), *new))
    return cleaned.report("LightRAG", [folder / file.path.name], _STALE), moved


def _node(thing: Thing) -> Row:
    description = SEPARATOR.join(thing.descriptions())
    return {"entity_id": thing.title, "entity_type": thing.type or "UNKNOWN", "description": description}


def _edge(tie: Tie) -> Row:
    keywords = (word.strip() for text in (*tie.relations, *tie.values("keywords")) for word in str(text).split(","))
    return {"weight": tie.weight(), "description": tie.description(SEPARATOR), "keywords": _joined(keywords, ",")}


def _fields(part: Thing | Tie, said: Row, in_input: set[str]) -> Row:
    paths = [path for row in part.old for path in parts(row.get("file_path"))]
    sources = (source for record in part.records for source in record.sources())
    said = said | {"source_id": SEPARATOR.join(part.chunks()), "file_path": _joined(paths or sources, SEPARATOR)}
    return present(part.old[0] if part.old else {}) | {name: value for name, value in said.items() if name in in_input}


def _joined(texts: Iterable[str], joint: str) -> str:
    return joint.join(filter(None, dict.fromkeys(texts)))
