"""Publishing to Neo4j, beside a bare UNWIND loop that writes the same nodes and relationships.

    python -m benchmarks.publish [DATA] [--entities N] [--rounds N]

DATA is a folder to ingest; without it a graph is made up. The server is started as it is for the tests.
The bare loop is given its rows ready-made, while a publish reads them from the store.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from ontokeep.graph import reading
from ontokeep.model.dates import now
from ontokeep.ontology_store import Store
from ontokeep.targets.projection import Projection
from tests import neo4j_server
from tests.support import Keep, edge, made_up, node

BATCH = 5000


def made_up_records(numbers):
    """For each number a person with three facts, and for each tenth a company and a project."""
    rng = random.Random(numbers.start)
    for number in numbers:
        source, person = f"doc{number // 50}", made_up(f"person{number}")
        company, project = (made_up(f"{kind}{number // 10}") for kind in ("company", "project"))
        if number % 10 == 0:
            yield node(company, "Company", source, properties={"founded": rng.randint(1900, 2020)})
            yield node(project, "Project", source)
        yield node(person, "Person", source, context=f"{person} works at {company}.")
        yield edge(person, "WORKS_AT", company, source, confidence=0.9)
        yield edge(person, "ASSIGNED_TO", project, source, valid_from=str(rng.randint(2000, 2020)))
        if number % 50:
            yield edge(person, "KNOWS", made_up(f"person{number - 1}"), source)


def bare_statements(store):
    """What people write by hand: one statement for each set of labels and each type, and MERGE on the nodes."""

    def quoted(names):
        return "".join(":`" + name.replace("`", "``") + "`" for name in names)

    statements = defaultdict(list)
    with reading(store) as graph:
        projection = Projection(graph, now())
        for labels, properties in projection.every_vertex():
            merge = f"MERGE (n:__Ontokeep__ {{ok_id: row.ok_id}}) SET n{quoted(labels)}, n = row"
            statements[merge].append(properties)
        for start, end, kind, properties in projection.every_link():
            ends = "MATCH (a:__Ontokeep__ {ok_id: row[0]}) MATCH (b:__Ontokeep__ {ok_id: row[1]})"
            statements[f"{ends} CREATE (a)-[r{quoted([kind])}]->(b) SET r = row[2]"].append([start, end, properties])
    return statements


def bare_loop(server, statements):
    server.run("CREATE CONSTRAINT FOR (n:__Ontokeep__) REQUIRE n.ok_id IS UNIQUE")
    for statement, rows in statements.items():
        for start in range(0, len(rows), BATCH):
            server.run(f"UNWIND $rows AS row {statement}", rows=rows[start : start + BATCH])


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--entities", type=int, default=20_000, help="how many people to make up")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, neo4j_server.started(heap="2g") as server:
        os.environ.update(server.environment())
        keep = Keep(Path(folder), ontology=None) if options.data else Keep(Path(folder))
        keep.ingest(options.data or keep.batch(made_up_records(range(options.entities))))
        statements = bare_statements(Store(f"{folder}/store"))
        size = sum(map(len, statements.values()))

        times = defaultdict(list)
        contenders = {"bare loop": lambda: bare_loop(server, statements), "publish": lambda: keep.publish(server.uri)}
        for _ in range(options.rounds + 1):
            for name, work in contenders.items():
                server.empty()
                times[name].append(seconds(work))
        bare, ours = (own[1:] for own in times.values())  # the first round warms the server up
        print(f"{size:,} nodes and relationships; median of {options.rounds} rounds")
        for name, own in zip(times, (bare, ours), strict=True):
            print(f"{name:10} {size / statistics.median(own):8,.0f} a second ({min(own):.1f} to {max(own):.1f} s)")
        print(f"publish reaches {statistics.median(bare) / statistics.median(ours):.0%} of the bare loop's rate")

        keep.feed(*made_up_records(range(10**7, 10**7 + 100)))
        print(f"a delta of 100 people: {seconds(lambda: keep.publish(server.uri)):.2f} s")
        print(f"verify: {seconds(lambda: keep.verify(server.uri)):.1f} s")


if __name__ == "__main__":
    main()
