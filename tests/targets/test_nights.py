"""A week of nights on each tool, which answers a query after every clean and every undo.

The real LightRAG and GraphRAG run in the Python that `RAG_LOADERS_PYTHON` names.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import Keep
from tests.targets import extractors
from tests.targets.extractors import Chunk
from tests.targets.test_cleaning import FIRST, IDA, LATER, NORVIK, OLE, SECOND, VARIANT

pytestmark = pytest.mark.slow

REWORDED = Chunk("c2b", SECOND.types, SECOND.pairs)
RETYPED = Chunk("c4", {VARIANT: "organization", OLE: "person"}, [(OLE, VARIANT)])
OTHER = Chunk("c5", {"Halden Glass Inc.": "company", "Halden Glass": "company", IDA: "person"}, [(IDA, "Halden Glass")])
WEEK = [
    ([FIRST, SECOND], []),
    ([LATER], []),
    ([], []),
    ([REWORDED], [SECOND]),
    ([RETYPED, OTHER], []),
    ([], [LATER]),
    ([], [REWORDED, RETYPED]),
]
"""What the extractor adds and drops each night."""
KEPT = {VARIANT: NORVIK, "Halden Glass Inc.": "Halden Glass"}


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    if not (python := os.environ.get("RAG_LOADERS_PYTHON")):
        pytest.skip("RAG_LOADERS_PYTHON names no Python that has the packages graphrag and lightrag-hku")
    line = [Path(python).absolute(), Path(__file__).with_name("real_tools.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, cwd=tmp_path_factory.mktemp("tools"), **pipes) as process:

        def call(*arguments):
            print(json.dumps(arguments, default=str), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call


class RealLightRag:
    def __init__(self, request, folder):
        self.place, self.real = folder, request.getfixturevalue("real")

    def night(self, added, dropped, _):
        assert [self.real("lightrag_delete", self.place, chunk.id) for chunk in dropped] == ["success"] * len(dropped)
        for chunk in added:
            self.real("lightrag_insert", self.place, chunk.id, chunk.types, chunk.pairs)

    def ask(self):
        return self.real("lightrag_ask", self.place)


class RealGraphRag(RealLightRag):
    def night(self, added, dropped, standing):
        """GraphRAG cannot drop a document, so it indexes all again."""
        if dropped:
            shutil.rmtree(self.place)
        if not self.place.exists():
            self.writer, added = extractors.GraphRag(self.place), standing
        for chunk in added:
            self.writer.add(chunk)

    def ask(self):
        return self.real("graphrag_ask", self.place)


class RealNeo4j(extractors.Neo4j):
    def __init__(self, request, _):
        super().__init__(request.getfixturevalue("neo4j"))

    def night(self, added, dropped, _):
        """A document goes as LLM Graph Builder deletes it: with the entities that no other mentions."""
        for chunk in dropped:
            self.run("MATCH ()-[r {chunk: $id}]->() DELETE r", id=chunk.id)
            self.run("MATCH (c:Document {id: $id}) DETACH DELETE c", id=chunk.id)
            self.run("MATCH (n:__Entity__) WHERE NOT (n)<-[:MENTIONS]-() DETACH DELETE n")
        for chunk in added:
            self.add(chunk)

    def ask(self):
        return {
            "entities": sorted(self.vectors()),
            "pairs": sorted(map(sorted, self.graph()[1])),
            "dead": self.dangling(),
        }


@pytest.mark.parametrize("kind", [RealLightRag, RealGraphRag, RealNeo4j])
def test_a_week_of_nights(request, tmp_path, kind):
    tool, keep, standing = kind(request, tmp_path / "graph"), Keep(tmp_path), []
    for added, dropped in WEEK:
        standing = [chunk for chunk in (*standing, *added) if chunk not in dropped]
        tool.night(added, dropped, standing)
        before = tool.ask()
        if keep.clean(tool.place).status == "applied":
            keep.undo_clean(tool.place)
            assert tool.ask() == before
            keep.clean(tool.place)
        answer = tool.ask()
        pairs = {tuple(sorted(KEPT.get(end, end) for end in pair)) for chunk in standing for pair in chunk.pairs}
        assert answer["dead"] == []
        assert answer["entities"] == sorted({KEPT.get(name, name) for chunk in standing for name in chunk.types})
        assert answer["pairs"] == sorted(map(list, pairs))
        assert keep.clean(tool.place).status == "unchanged"
        if kind is RealGraphRag:
            said = {chunk.said(name) for chunk in standing for name in chunk.types}
            assert set().union(*(texts for _, texts, _ in tool.writer.graph()[0].values())) == said
            assert tool.writer.dangling() == []
