"""Merging nodes in a live Neo4j, beside a bare Cypher loop that makes the same merges.

    python -m benchmarks.cleaning [--merges N]

Each company is there twice, and each copy has a description, an embedding and a chunk. The bare loop is
given its pairs, and saves nothing for an undo. The server is started as it is for the tests.
"""

import argparse
import os
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from tests import neo4j_server
from tests.support import Keep, made_up

BATCH = 5000
FILL = """UNWIND $rows AS name
    CREATE (a:__Entity__:Company {id: name + ' Limited', description: 'A maker of glass', embedding: [0.5, 0.25]})
    CREATE (b:__Entity__:Company {id: name + ' Ltd.', description: 'A supplier', embedding: [0.25, 0.5]})
    CREATE (c:Document {id: 'chunk of ' + name, text: 'A text'}), (d:Document {id: 'page of ' + name, text: 'A text'})
    CREATE (c)-[:MENTIONS]->(a), (d)-[:MENTIONS]->(b), (a)-[:IN_COMMUNITY]->(:__Community__ {id: name})"""
MERGE = """UNWIND $rows AS name
    MATCH (a:__Entity__ {id: name + ' Limited'}) MATCH (b:__Entity__ {id: name + ' Ltd.'})
    CALL (a, b) { MATCH (c)-[r:MENTIONS]->(b) CREATE (c)-[s:MENTIONS]->(a) SET s = properties(r) }
    SET a.description = a.description + '\\n' + b.description
    DETACH DELETE b"""


def in_batches(server, statement, names):
    began = time.perf_counter()
    for start in range(0, len(names), BATCH):
        server.run(statement, rows=names[start : start + BATCH])
    return time.perf_counter() - began


def fill(server, names):
    server.empty()
    server.run("CREATE CONSTRAINT FOR (n:__Entity__) REQUIRE n.id IS UNIQUE")
    in_batches(server, FILL, names)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--merges", type=int, default=100_000)
    names = sorted({f"{made_up(n)} {made_up(-n - 1)}" for n in range(parser.parse_args().merges)})
    with tempfile.TemporaryDirectory() as folder, neo4j_server.started(heap="2g") as server:
        os.environ.update(server.environment())
        for some in (names[:BATCH], names):  # the first round warms the server up
            fill(server, some)
            bare = in_batches(server, MERGE, some)
        fill(server, names)
        keep, steps, written = Keep(Path(folder)), [], []
        keep._progress = lambda step: steps.append((step, time.perf_counter()))
        report = keep.clean(server.uri, progress=lambda *_: written.append(time.perf_counter()))
        steps.append(("", time.perf_counter()))
        writing = written[-1] - dict(steps)["apply"]
        print(f"{len(report.merges):,} merges of {len(names):,}")
        print(f"bare loop {bare:.1f} s; clean's writes {writing:.1f} s, {bare / writing:.0%} of its speed")
        print(", ".join(f"{step} {end - start:.1f} s" for (step, start), (_, end) in pairwise(steps)))
        print(f"the whole command: {steps[-1][1] - steps[0][1]:.1f} s")


if __name__ == "__main__":
    main()
