"""Small stand-ins for the tools that write a target. Each adds a chunk's findings to what is there, as its tool does.

`graph()` gives each node's type, descriptions and chunks by name, and each pair's weight.
"""

import base64
import hashlib
import json
from collections import Counter
from dataclasses import dataclass

import networkx
import numpy
import pyarrow
import pyarrow.parquet
import pytest

GRAPHML, SEP = "graph_chunk_entity_relation.graphml", "<SEP>"


@dataclass
class Chunk:
    id: str
    types: dict[str, str]
    pairs: list[tuple[str, str]]

    def said(self, name):
        return f"{self.id} is about {name}"


def vector(text):
    return [byte / 256 for byte in hashlib.sha256(text.encode()).digest()[:8]]


def _joined(old, new, between):
    return between.join(dict.fromkeys([*filter(None, (old or "").split(between)), new]))


class Files:
    def __init__(self, folder):
        self.place = self.folder = folder
        folder.mkdir()

    def exact(self):
        return {file.name: file.read_bytes() for file in self.folder.iterdir() if file.is_file()}


class LightRag(Files):
    def _graph(self):
        return networkx.read_graphml(self.folder / GRAPHML) if (self.folder / GRAPHML).exists() else networkx.Graph()

    def _json(self, name, default):
        file = self.folder / f"{name}.json"
        return json.loads(file.read_text()) if file.exists() else default

    def add(self, chunk):
        graph = self._graph()
        for name, kind in chunk.types.items():
            old = graph.nodes.get(name, {})
            said = {"description": _joined(old.get("description"), chunk.said(name), SEP)}
            chunks = _joined(old.get("source_id"), chunk.id, SEP)
            graph.add_node(name, entity_id=name, entity_type=old.get("entity_type", kind), source_id=chunks, **said)
        for pair in chunk.pairs:
            old = graph.edges.get(pair, {})
            said = {"description": _joined(old.get("description"), chunk.said(pair), SEP), "keywords": "tie"}
            chunks = _joined(old.get("source_id"), chunk.id, SEP)
            graph.add_edge(*pair, weight=old.get("weight", 0.0) + 1, source_id=chunks, **said)
        networkx.write_graphml(graph, self.folder / GRAPHML)
        self._upsert(
            "vdb_entities",
            [(f"ent-{_md5(n)}", {"entity_name": n, "source_id": graph.nodes[n]["source_id"]}) for n in chunk.types],
        )
        ends = map(sorted, chunk.pairs)
        self._upsert(
            "vdb_relationships",
            [
                (f"rel-{_md5(a + b)}", {"src_id": a, "tgt_id": b, "source_id": graph.edges[a, b]["source_id"]})
                for a, b in ends
            ],
        )
        listed = self._json("kv_store_full_entities", {})
        listed[chunk.id] = {"entity_names": list(chunk.types), "count": len(chunk.types)}
        (self.folder / "kv_store_full_entities.json").write_text(json.dumps(listed))

    def _upsert(self, name, rows):
        stored = self._json(name, {"embedding_dim": 8, "data": [], "matrix": ""})
        matrix = numpy.frombuffer(base64.b64decode(stored["matrix"]), "float32").reshape(-1, 8)
        found = {row["__id__"]: (row, own) for row, own in zip(stored["data"], matrix, strict=True)}
        found |= {key: ({"__id__": key, **row}, vector(row.get("entity_name", key))) for key, row in rows}
        stored["data"] = [row for row, _ in found.values()]
        stored["matrix"] = base64.b64encode(numpy.array([v for _, v in found.values()], "float32").tobytes()).decode()
        (self.folder / f"{name}.json").write_text(json.dumps(stored))

    def graph(self):
        graph = self._graph()
        nodes = {
            name: (one["entity_type"], set(one["description"].split(SEP)), set(one["source_id"].split(SEP)))
            for name, one in graph.nodes(data=True)
        }
        return nodes, {frozenset((a, b)): one["weight"] for a, b, one in graph.edges(data=True)}

    def vectors(self):
        stored = self._json("vdb_entities", None)
        matrix = numpy.frombuffer(base64.b64decode(stored["matrix"]), "float32").reshape(-1, 8).tolist()
        assert all(row["__id__"] == f"ent-{_md5(row['entity_name'])}" for row in stored["data"])
        return {row["entity_name"]: own for row, own in zip(stored["data"], matrix, strict=True)}

    def dangling(self):
        graph, pairs = self._graph(), self._json("vdb_relationships", None)["data"]
        names = [name for row in self._json("kv_store_full_entities", {}).values() for name in row["entity_names"]]
        unlike = {frozenset((row["src_id"], row["tgt_id"])) for row in pairs} ^ set(map(frozenset, graph.edges))
        return [*(name for name in names if name not in graph), *unlike]


def _md5(text):
    return hashlib.md5(text.encode()).hexdigest()


class GraphRag(Files):
    def __init__(self, folder):
        super().__init__(folder)
        schema = pyarrow.schema({"id": pyarrow.string(), "vector": pyarrow.list_(pyarrow.float32(), 8)})
        self._lance = pytest.importorskip("lancedb").connect(folder / "lancedb")
        self._lance.create_table("entity_description", schema=schema)

    def rows(self, name):
        file = self.folder / f"{name}.parquet"
        return pyarrow.parquet.read_table(file).to_pylist() if file.exists() else []

    def add(self, chunk):
        entities = {row["title"]: row for row in self.rows("entities")}
        ties = {(row["source"], row["target"]): row for row in self.rows("relationships")}
        new = [name for name in chunk.types if name not in entities]
        entities |= {name: {"id": f"{chunk.id} {name}", "title": name, "type": chunk.types[name]} for name in new}
        for a, b in chunk.pairs:
            tie = ties.setdefault((a, b), {"id": f"{chunk.id} {a} {b}", "source": a, "target": b, "weight": 0.0})
            tie["weight"] += 1
        for key, row in (*((name, entities[name]) for name in chunk.types), *((p, ties[p]) for p in chunk.pairs)):
            row["description"] = _joined(row.get("description"), chunk.said(key), "\n")
            row["text_unit_ids"] = [*row.get("text_unit_ids", ()), chunk.id]
            row.setdefault("human_readable_id", len(entities) + len(ties))
        degrees = Counter(end for pair in ties for end in pair)
        listing = {"id": chunk.id, "entity_ids": [entities[name]["id"] for name in chunk.types]}
        listing["relationship_ids"] = [ties[pair]["id"] for pair in chunk.pairs]
        communities = self.rows("communities")
        community = {"community": len(communities), "level": 0, "size": len(chunk.types)}
        claim = {"id": chunk.id, "covariate_type": "claim", "subject_id": next(iter(chunk.types)), "object_id": "NONE"}
        tables = {
            "entities": [row | {"degree": degrees[name]} for name, row in entities.items()],
            "relationships": [row | {"combined_degree": degrees[a] + degrees[b]} for (a, b), row in ties.items()],
            "text_units": [*self.rows("text_units"), listing | {"text": "A text", "n_tokens": 2, "document_id": "d"}],
            "communities": [*communities, listing | community],
            "covariates": [*self.rows("covariates"), claim],
        }
        for name, rows in tables.items():
            rows = [row for at, row in enumerate(rows) if all(row["id"] != other["id"] for other in rows[:at])]
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), self.folder / f"{name}.parquet")
        if new:
            self._table().add([{"id": entities[name]["id"], "vector": vector(name)} for name in new])

    def _table(self):
        return self._lance.open_table("entity_description")

    def graph(self):
        nodes = {
            row["title"]: (row["type"], set(row["description"].split("\n")), set(row["text_unit_ids"]))
            for row in self.rows("entities")
        }
        weights = Counter()
        for row in self.rows("relationships"):
            weights[frozenset((row["source"], row["target"]))] += row["weight"]
        return nodes, dict(weights)

    def vectors(self):
        titles = {row["id"]: row["title"] for row in self.rows("entities")}
        return {titles.get(row["id"], row["id"]): row["vector"] for row in self._table().to_arrow().to_pylist()}

    def exact(self):
        return super().exact(), self.vectors()

    def dangling(self):
        entities, ties = self.rows("entities"), self.rows("relationships")
        known = {row[name] for row in entities for name in ("id", "title")} | {row["id"] for row in ties}
        listings = self.rows("communities") + self.rows("text_units")
        named = [one for row in listings for one in (*row["entity_ids"], *row["relationship_ids"])]
        named += [row[end] for row in ties for end in ("source", "target")]
        named += [row["subject_id"] for row in self.rows("covariates")]
        members = {one for row in self.rows("communities") for one in row["entity_ids"]}
        return [one for one in named if one not in known] + [row for row in entities if row["id"] not in members]


class Neo4j:
    """As LangChain and LLM Graph Builder write it, with a constraint and a vector index."""

    label, key, unique = "__Entity__", "id", "id"

    def __init__(self, server):
        self.place, self.run = server.uri, server.run
        self.run(f"CREATE CONSTRAINT FOR (n:{self.label}) REQUIRE n.{self.unique} IS UNIQUE")
        options = "{indexConfig: {`vector.dimensions`: 8, `vector.similarity_function`: 'cosine'}}"
        self.run(f"CREATE VECTOR INDEX entities FOR (n:{self.label}) ON n.embedding OPTIONS {options}")
        self.run("CALL db.awaitIndexes()")

    def add(self, chunk):
        for name, kind in chunk.types.items():
            self.run(
                f"""MERGE (n:{self.label} {{{self.key}: $name}})
                ON CREATE SET n:`{kind}`, n.embedding = $vector, n.created = datetime('2024-05-01T10:00[Europe/Oslo]')
                SET n.description = coalesce(n.description + '\n', '') + $said
                WITH n {self.mention}""",
                name=name, vector=vector(name), said=chunk.said(name), chunk=chunk.id,
            )  # fmt: skip
        for a, b in chunk.pairs:
            ends = f"MATCH (a:{self.label} {{{self.key}: $a}}), (b:{self.label} {{{self.key}: $b}})"
            self.run(f"{ends} {self.tie}", a=a, b=b, chunk=chunk.id, vector=vector(a + b))

    mention = "MERGE (c:Document {id: $chunk, text: 'A text'}) MERGE (c)-[:MENTIONS]->(n)"
    tie = "CREATE (a)-[:RELATED_TO {chunk: $chunk}]->(b)"

    def graph(self):
        rows = self.run(
            f"""MATCH (n:{self.label}) RETURN n.{self.key} AS name, n.description AS said,
            [label IN labels(n) WHERE label <> '{self.label}'] AS labels,
            [(c)-[:MENTIONS]->(n) | coalesce(c.id, c.uuid)] AS chunks"""
        )
        nodes = {row["name"]: ("+".join(row["labels"]), set(), set()) for row in rows}
        for row in rows:
            nodes[row["name"]][1].update(row["said"].split("\n"))
            nodes[row["name"]][2].update(row["chunks"])
        pairs = self.run(f"MATCH (a:{self.label})-->(b:{self.label}) RETURN [a.{self.key}, b.{self.key}] AS ends")
        return nodes, dict(Counter(frozenset(row["ends"]) for row in pairs))

    def vectors(self):
        self.run("CALL db.awaitIndexes()")
        query = "CALL db.index.vector.queryNodes('entities', 100, $vector) YIELD node RETURN node"
        return {row["node"][self.key]: row["node"]["embedding"] for row in self.run(query, vector=vector(""))}

    def exact(self):
        def told(name):
            return f"[labels({name}), properties({name})]"

        rows = self.run(
            f"MATCH (a) OPTIONAL MATCH (a)-[r]->(b) RETURN {told('a')}, type(r), properties(r), {told('b')}"
        )
        plain = [[[sorted(one[0] or ()), one[1]] if isinstance(one, list) else one for one in r.values()] for r in rows]
        return sorted(json.dumps(row, sort_keys=True, default=repr) for row in plain)

    def dangling(self):
        return self.run("MATCH (n) WHERE NOT (n)--() RETURN labels(n), n.id")


class Graphiti(Neo4j):
    """Each relationship has an id under a constraint, an embedding, and the ids of its ends."""

    label, key, unique = "Entity", "name", "uuid"
    mention = """SET n.uuid = coalesce(n.uuid, randomUUID()), n.group_id = 'g'
        MERGE (c:Episodic {uuid: $chunk, name: $chunk, content: 'A text', group_id: 'g'})
        CREATE (c)-[:MENTIONS {uuid: randomUUID(), group_id: 'g'}]->(n)"""
    tie = """CREATE (a)-[:RELATES_TO {uuid: randomUUID(), name: 'RELATED_TO', fact: 'A tie', episodes: [$chunk],
        fact_embedding: $vector, source_node_uuid: a.uuid, target_node_uuid: b.uuid, group_id: 'g'}]->(b)"""

    def __init__(self, server):
        super().__init__(server)
        self.run("CREATE CONSTRAINT FOR ()-[r:RELATES_TO]-() REQUIRE r.uuid IS UNIQUE")

    def dangling(self):
        wrong = "r.source_node_uuid <> a.uuid OR r.target_node_uuid <> b.uuid OR r.fact_embedding IS NULL"
        return super().dangling() + self.run(f"MATCH (a)-[r:RELATES_TO]->(b) WHERE {wrong} RETURN r.uuid")


class LightRagInNeo4j(Neo4j):
    label, key, unique = "base", "entity_id", "entity_id"

    def add(self, chunk):
        def appended(name, new):
            return f"x.{name} = coalesce(x.{name} + '{SEP}', '') + {new}"

        both = f"SET {appended('description', '$said')}, {appended('source_id', '$chunk')}"
        for name, kind in chunk.types.items():
            made = f"ON CREATE SET x:`{kind}`, x.entity_type = $kind, x.embedding = $vector"
            values = {"name": name, "kind": kind, "vector": vector(name), "said": chunk.said(name), "chunk": chunk.id}
            self.run(f"MERGE (x:base {{entity_id: $name}}) {made} {both}", **values)
        for a, b in chunk.pairs:
            tie = "MATCH (a:base {entity_id: $a}), (b:base {entity_id: $b}) MERGE (a)-[x:DIRECTED]-(b)"
            values = {"a": a, "b": b, "said": chunk.said((a, b)), "chunk": chunk.id}
            self.run(f"{tie} {both}, x.weight = coalesce(x.weight, 0.0) + 1", **values)

    def graph(self):
        nodes = {
            one["entity_id"]: (one["entity_type"], set(one["description"].split(SEP)), set(one["source_id"].split(SEP)))
            for one in (row["n"] for row in self.run("MATCH (n:base) RETURN n"))
        }
        pairs = self.run("MATCH (a)-[r]->(b) RETURN [a.entity_id, b.entity_id] AS ends, r.weight AS weight")
        weights = {frozenset(row["ends"]): row["weight"] for row in pairs}
        assert len(weights) == len(pairs)
        return nodes, weights
