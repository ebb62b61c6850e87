"""A live Neo4j, as LangChain, LLM Graph Builder, neo4j-graphrag, Graphiti and LightRAG write it. It needs no APOC."""

import secrets
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ontokeep.model.chunking import batched
from ontokeep.model.cleaning import Change, Ledger, Row, State
from ontokeep.model.errors import InputError
from ontokeep.model.neo4j_settings import Neo4jSettings
from ontokeep.model.projection import MARKER
from ontokeep.model.records import Batch
from ontokeep.neo4j_io import connect
from ontokeep.neo4j_io.values import exact, plain, restored
from ontokeep.readers import ReadOptions
from ontokeep.readers.drafts import Place, Reading
from ontokeep.readers.files import InputFile
from ontokeep.readers.neo4j_live import FORMAT, PROPERTIES
from ontokeep.readers.property_graph import GraphNode, GraphRelationship, add_graph
from ontokeep.targets.cleaning import lightrag_files, neo4j_constraints, neo4j_writing
from ontokeep.targets.cleaning import neo4j_rows as rows
from ontokeep.targets.cleaning.neo4j_rows import ELEMENT, END, LABELS, PROGRESS, START, TYPE
from ontokeep.targets.cleaning.rewriting import Rewriter
from ontokeep.targets.cleaning.rows import Fields, free_key
from ontokeep.targets.cleaning.target import Progress, Target, Verdicts, differing
from ontokeep.targets.projection import CHUNK

_OURS = f"{MARKER}|{PROGRESS}"
_NODES = f"MATCH (x) WHERE NOT x:{_OURS} RETURN elementId(x) AS id, labels(x) AS labels, {PROPERTIES}"
_EDGES = f"""MATCH (a)-[x]->(b) WHERE NOT a:{_OURS} AND NOT b:{_OURS}
    RETURN elementId(x) AS id, elementId(a) AS start, elementId(b) AS end, type(x) AS type, {PROPERTIES}"""
_VECTORS = """UNWIND $ids AS id MATCH {} WHERE elementId(x) = id
    WITH id, [key IN keys(x) WHERE toLower(key) ENDS WITH 'embedding' | [key, x[key]]] AS properties
    WHERE size(properties) > 0 RETURN id, properties"""
_TEXTS = {"description": "\n", "summary": "\n"}


class Neo4j(Target):
    tool = "Neo4j"

    def __init__(self, uri: str, settings: Neo4jSettings) -> None:
        self._uri, self._settings = uri, settings
        self._elements: dict[tuple[str, str], str] = {}
        """By table and key."""
        self._workspaces: set[str] = set()
        self._loaded: set[tuple[str, str]] = set()
        with connect(settings, uri) as database:
            self.name = database.name

    def read(self, ledger: Ledger) -> State:
        with connect(self._settings, self._uri) as database:
            found = {row["id"]: _properties_of(row) | {LABELS: sorted(row["labels"])} for row in database.read(_NODES)}
            keys = _keys(found, ledger)
            state: State = {"nodes": {keys[element]: node for element, node in found.items()}, "edges": {}}
            self._elements, self._loaded = {("nodes", key): element for element, key in keys.items()}, set()
            for row in database.read(_EDGES):
                if row["start"] in keys and row["end"] in keys:  # else another writer has just made it
                    edge = _properties_of(row) | {TYPE: row["type"], START: keys[row["start"]], END: keys[row["end"]]}
                    key = free_key(rows.edge_key(edge), state["edges"])
                    state["edges"][key], self._elements["edges", key] = edge, row["id"]
        if not found:
            raise InputError("the database holds no graph of another writer", file=self.name)
        nodes = state["nodes"].values()
        of_lightrag = [node for node in nodes if "entity_id" in node]
        types = {node.get("entity_type") for node in of_lightrag} | {old for _, old, _ in ledger.retypings}
        self._workspaces = {label for node in of_lightrag for label in node[LABELS]} - types - {"UNKNOWN"}
        texts = lightrag_files.TEXTS if any("entity_id" in node for node in nodes) else _TEXTS
        lists = {
            name
            for node in nodes
            for name, one in node.items()
            if isinstance(one, list) and one and type(one[0]) is str
        }
        own = Fields(texts, sorted(lists - texts.keys()), own=rows.IDENTITY, origin="source_id", type="entity_type")
        adding = any(map(rows.is_lightrag, state["edges"].values()))
        self.fields = {"nodes": own, "edges": replace(lightrag_files.EDGE if adding else Fields(), own=rows.IDENTITY)}
        return state

    def load(self, state: State, nodes: Collection[str]) -> None:
        wanted = {("nodes", key) for key in nodes if key in state["nodes"]}
        wanted |= {("edges", key) for key, edge in state["edges"].items() if edge[START] in nodes or edge[END] in nodes}
        wanted, self._loaded = wanted - self._loaded, wanted | self._loaded
        with connect(self._settings, self._uri) as database:
            for table, pattern in (("nodes", "(x)"), ("edges", "()-[x]->()")):
                keys = {self._elements[own, key]: key for own, key in wanted if own == table}
                for some in batched(list(keys), CHUNK):
                    for row in database.read(_VECTORS.format(pattern), {"ids": some}):
                        state[table][keys[row["id"]]].update(_properties_of(row))

    def fingerprint(self, state: State | None = None) -> dict[str, str]:
        return rows.digests(state or Neo4j(self._uri, self._settings).read(Ledger()))

    def batch(self, state: State, options: ReadOptions) -> Batch:
        reading, origin = Reading(options), InputFile(Path(self.name), self.name)
        nodes = [
            GraphNode(Place(origin, inside=f"node {key.split()[0]}"), key, tuple(sorted(node[LABELS])), _plain(node))
            for key, node in state["nodes"].items()
        ]
        edges = [
            GraphRelationship(
                Place(origin, inside="a relationship"), edge[START], edge[END], edge[TYPE], _plain(edge), key
            )
            for key, edge in state["edges"].items()
        ]
        add_graph(nodes, edges, reading, self.name)
        reading.batch.files.append((self.name, FORMAT))
        return reading.batch

    def tenant(self, node: Row) -> object:
        """Graphiti names one in a property, and LightRAG by a label."""
        labels = set(node[LABELS]) if "entity_id" in node else set()
        return node.get("group_id"), frozenset(labels & self._workspaces)

    def ends(self, state: State) -> list[tuple[str, str]]:
        return [(edge[START], edge[END]) for edge in state["edges"].values()]

    def title(self, key: str, node: Row) -> str:
        return str(next((node[name] for name in ("name", "entity_id", "id", "title") if name in node), key.split()[0]))

    def rewrite(self, rewriter: Rewriter, verdicts: Verdicts) -> None:
        nodes = rewriter.raw["nodes"]

        def finished(key: str, node: Row) -> Row:
            chosen = {name: nodes[own][name] for name, own in verdicts.chosen.get(key, {}).items()}
            return labelled(key, node | chosen if chosen else node)

        def labelled(key: str, node: Row) -> Row:
            if key in verdicts.types and "entity_type" in node:
                return node | {"entity_type": verdicts.retyped("type", node["entity_type"], verdicts.types[key])}
            labels = [
                verdicts.retyped("type", one, verdicts.labels.get(one)) for one in node[LABELS] if key in verdicts.types
            ]
            new = sorted(set(labels or node[LABELS]))
            return node if new == node[LABELS] else node | {LABELS: new}

        def moved(key: str, edge: Row) -> tuple[str, Row] | str:
            start, end, kind = verdicts.end(edge[START]), verdicts.end(edge[END]), edge[TYPE]
            if start == end and edge[START] != edge[END]:
                return start
            if key in verdicts.relations and not (kind == "RELATES_TO" and "name" in edge):
                relation, turned = verdicts.relations[key]
                name = f"{relation} (turned round)" if turned else relation
                if verdicts.retyped("relation", kind, name) == name:
                    start, end, kind = (end, start, relation) if turned else (start, end, relation)
            if (start, end, kind) == (edge[START], edge[END], edge[TYPE]):
                return key, edge
            # Graphiti repeats the ids of a relationship's ends among its properties.
            uuids = {
                f"{side}{infix}_uuid": nodes[own].get("uuid")
                for side, own in (("source", start), ("target", end))
                for infix in ("", "_node")
            }
            edge = (
                edge | {START: start, END: end, TYPE: kind} | {name: one for name, one in uuids.items() if name in edge}
            )
            return rows.edge_key(edge), edge

        # Relationships with values stay parallel, since two equal payments are not one. LightRAG's add up.
        moves = {key: moved(key, edge) for key, edge in rewriter.raw["edges"].items()}
        taken = {key for key, move in moves.items() if move[0] == key}
        for key, move in moves.items():
            if (
                not isinstance(move, str)
                and move[0] != key
                and rows.properties(move[1])
                and not rows.is_lightrag(move[1])
            ):
                moves[key] = (free := free_key(move[0], taken)), move[1]
                taken.add(free)
        rewriter.rewrite("nodes", lambda key, node: (verdicts.end(key), node), finished)
        rewriter.rewrite(
            "edges", lambda key, edge: moves[key] if edge is rewriter.raw["edges"][key] else moved(key, edge)
        )
        with connect(self._settings, self._uri) as database:
            neo4j_constraints.require_unique(database, rewriter.state)

    def notes(self) -> dict[str, str]:
        return {"the embeddings": "a merged node keeps its survivor's"}

    def change(self, before: State, after: State) -> Change:
        return self._with_elements({table: differing(before[table], after[table]) for table in before})

    def inverse(self, change: Change, state: State) -> Change:
        def bare(row: Row | None) -> Row | None:
            return row and {name: value for name, value in row.items() if name != ELEMENT}

        return self._with_elements({t: {k: (bare(b), bare(a)) for k, (a, b) in change.rows[t].items()} for t in state})

    def apply(self, change: Change, progress: Progress) -> None:
        with connect(self._settings, self._uri) as database:
            neo4j_writing.apply(database, change, self._settings.batch_size, progress)

    def made_again(self, change: Change) -> dict[str, str]:
        with connect(self._settings, self._uri) as database:
            made = neo4j_writing.progress_of(database, change)[1]
        return {rows.node_key(element, change.rows["nodes"][key][1] or {}): key for key, element in made.items()}

    def tidy(self) -> None:
        with connect(self._settings, self._uri) as database:
            neo4j_writing.tidy(database)

    def _with_elements(self, changed: dict[str, dict[str, tuple[Row | None, Row | None]]]) -> Change:
        """A change names the elements that it touches, so that it can be finished without reading the graph again."""
        marked = {
            table: {key: (old and old | {ELEMENT: self._elements[table, key]}, new) for key, (old, new) in own.items()}
            for table, own in changed.items()
        }
        ends = {new[end] for _, new in changed["edges"].values() if new for end in (START, END)}
        known = {
            key: ({ELEMENT: self._elements["nodes", key]}, None) for key in ends if ("nodes", key) in self._elements
        }
        return Change(secrets.token_hex(8), rows={**marked, "ends": dict(known)})


def _properties_of(row: Row) -> Row:
    return {name: exact(value) for name, value in row["properties"]}


def _plain(row: Row) -> Row:
    return {name: plain(restored(value)) for name, value in rows.light(rows.properties(row)).items()}


def _keys(nodes: dict[str, Row], ledger: Ledger) -> dict[str, str]:
    """By element. A node that was merged away gets its old key when a split or the extractor makes it again."""
    originals = (
        pair for one in ledger.rewrites if one.table == "nodes" for pair in one.originals.items() if pair[0] != one.key
    )
    merged_away = {(rows.identity(node), *sorted(node[LABELS])): key for key, node in originals if rows.identity(node)}
    known = {one.key for one in ledger.rewrites}
    keys = {
        element: ledger.keys.get(key, key) for element, node in nodes.items() for key in [rows.node_key(element, node)]
    }
    taken = set(keys.values())
    for element, node in nodes.items() if merged_away else ():
        former = merged_away.pop((rows.identity(node), *node[LABELS]), None) if keys[element] not in known else None
        if former and former not in taken:
            keys[element] = former
    return keys
