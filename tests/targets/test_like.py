"""`export --like`. The tools' own loaders run in the Python that `RAG_LOADERS_PYTHON` names."""

import csv
import json
import os
import subprocess
from pathlib import Path

import networkx
import pyarrow
import pyarrow.parquet
import pytest

from ontokeep.model.errors import InputError
from tests.support import Keep, node

GRAPHML = "graph_chunk_entity_relation.graphml"
ENTITIES = [
    ("Norvik Ltd.", "company", ["c1"]),
    ("Norvik Limited", "company", ["c2"]),
    ("Ida Brandt", "person", ["c1", "c2"]),
    ("X1", "gadget", ["c3"]),
]
EDGES = [
    ("Ida Brandt", "Norvik Ltd.", 2.0, ["c1"]),
    ("Norvik Limited", "Ida Brandt", 3.0, ["c2"]),
    ("Norvik Ltd.", "Norvik Limited", 1.0, ["c2"]),
    ("Ida Brandt", "X1", 1.0, ["c3"]),
]


def graphrag_output(folder):
    entities = [
        {"id": f"id-{n}", "human_readable_id": n, "title": title, "type": kind.upper(), "description": f"On {title}"}
        | {"text_unit_ids": chunks, "frequency": 1, "degree": 2, "x": 0.5}
        for n, (title, kind, chunks) in enumerate(ENTITIES)
    ]
    relationships = [
        {"id": f"rel-{n}", "human_readable_id": n, "source": source, "target": target, "description": f"Tie {n}"}
        | {"weight": weight, "combined_degree": 4, "text_unit_ids": chunks}
        for n, (source, target, weight, chunks) in enumerate(EDGES)
    ]
    for name, rows in (("entities", entities), ("relationships", relationships)):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / f"{name}.parquet")


def lightrag_output(folder):
    graph, same = networkx.Graph(), {"file_path": "book.txt", "created_at": 1700000000}
    for title, kind, chunks in ENTITIES:
        said = {"entity_id": title, "entity_type": kind, "description": f"On {title}"}
        graph.add_node(title, source_id="<SEP>".join(chunks), **said, **same)
    for n, (source, target, weight, chunks) in enumerate(EDGES):
        said = {"weight": weight, "description": f"Tie {n}", "keywords": f"work,k{n}"}
        graph.add_edge(source, target, source_id="<SEP>".join(chunks), **said, **same)
    networkx.write_graphml(graph, folder / GRAPHML)


def cleaned(tmp_path, tool, *more):
    (tmp_path / "in").mkdir()
    {"graphrag": graphrag_output, "lightrag": lightrag_output}[tool](tmp_path / "in")
    keep = Keep(tmp_path)
    keep.ingest(tmp_path / "in")
    if more:
        keep.feed(*more)
    return keep, keep.export_like(tmp_path / "in", tmp_path / "out")


def id_map(tmp_path, kind):
    with (tmp_path / "out" / "id_map.csv").open() as stream:
        return {row["old_id"]: row["new_id"] for row in csv.DictReader(stream) if row["kind"] == kind}


def test_graphrags_tables_keep_their_columns_and_ids(tmp_path):
    _, report = cleaned(tmp_path, "graphrag", node("Ida Brandt", "Planet"))
    old, new = (pyarrow.parquet.read_table(tmp_path / side / "entities.parquet") for side in ("in", "out"))
    assert new.schema == old.schema
    rows = {row["title"]: row for row in new.to_pylist()}
    assert [rows[title]["type"] for title in ("Ida Brandt", "Ida Brandt (2)", "X1")] == ["Person", "Planet", "GADGET"]
    assert (rows["Ida Brandt"]["id"], rows["Ida Brandt"]["x"], rows["Ida Brandt (2)"]["human_readable_id"]) == (
        "id-2", 0.5, 4,
    )  # fmt: skip
    (norvik,) = [row for title, row in rows.items() if title.startswith("Norvik")]
    assert sorted(norvik["description"].splitlines()) == ["On Norvik Limited", "On Norvik Ltd."]
    assert id_map(tmp_path, "entity") == {"id-0": norvik["id"], "id-1": norvik["id"], "id-2": "id-2", "id-3": "id-3"}
    assert id_map(tmp_path, "relationship") == {"rel-0": "rel-0", "rel-1": "rel-0", "rel-2": "", "rel-3": "rel-3"}
    assert any("communities" in name for name in report.stale)


def test_lightrags_graph_keeps_its_fields(tmp_path):
    keep, report = cleaned(tmp_path, "lightrag")
    graph, norvik = networkx.read_graphml(tmp_path / "out" / GRAPHML), keep.entity("Norvik Ltd.")["name"]
    tie = graph.edges["Ida Brandt", norvik]
    assert sorted(tie.pop("keywords").split(",")) == ["k0", "k1", "work"]
    assert sorted(tie.pop("description").split("<SEP>")) == ["Tie 0", "Tie 1"]
    assert tie == {"weight": 5.0, "source_id": "c1<SEP>c2", "file_path": "book.txt", "created_at": 1700000000}
    assert id_map(tmp_path, "entity") == {title: norvik if "Norvik" in title else title for title, *_ in ENTITIES}
    assert (report.entities, report.relationships, report.left_out) == (3, 2, {"both ends are one entity": 1})


def test_the_input_is_never_overwritten_and_must_be_the_stores(tmp_path):
    keep, _ = cleaned(tmp_path, "lightrag")
    with pytest.raises(InputError, match="holds the input"):
        keep.export_like(tmp_path / "in" / GRAPHML, tmp_path / "in")
    with pytest.raises(InputError, match="neither GraphRAG nor LightRAG"):
        keep.export_like(tmp_path / "seed.json", tmp_path / "out")
    with pytest.raises(InputError, match="Ingest it first"):
        Keep(tmp_path, tmp_path / "empty").export_like(tmp_path / "in", tmp_path / "out")


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["graphrag", "lightrag"])
def test_the_tools_own_loader_reads_the_cleaned_graph(tmp_path, tool):
    python = os.environ.get("RAG_LOADERS_PYTHON")
    if not python:
        pytest.skip("RAG_LOADERS_PYTHON names no Python that has the packages graphrag and lightrag-hku")
    keep, _ = cleaned(tmp_path, tool)
    line = [Path(python).absolute(), Path(__file__).with_name("loaders.py"), tool, tmp_path / "out"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    entities, relationships = json.loads(done.stdout.splitlines()[-1])

    norvik = keep.entity("Norvik Ltd.")["name"]
    assert entities == {
        norvik: ["Company", ["c1", "c2"], 1],
        "Ida Brandt": ["Person", ["c1", "c2"], 2],
        "X1": ["GADGET" if tool == "graphrag" else "gadget", ["c3"], 1],
    }
    assert sorted((*sorted(row[:2]), *row[2:]) for row in relationships) == [
        ("Ida Brandt", norvik, 5.0, ["c1", "c2"]),
        ("Ida Brandt", "X1", 1.0, ["c3"]),
    ]
