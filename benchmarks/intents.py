"""How many real questions the Intent can express. It measures the language: no model takes part in the run.

    python -m benchmarks.intents FOLDER

FOLDER is that of `benchmarks.guard`, with `graphs/movies/movies.cypher`, and `graphs/northwind/northwind.cypher` beside
its CSV files. Sixty questions on those two graphs are drawn with a fixed seed. `intents.jsonl` holds a model-labelled
Intent for each, written with the reference query in view. Both run on a Neo4j that this starts.
"""

import argparse
import csv
import json
import random
import re
import sys
import zlib
from collections import Counter
from pathlib import Path

from benchmarks.guard import rows, schema
from ontokeep.neo4j_io.values import plain
from ontokeep.query import Guard
from ontokeep.query.intent import Compiler

GRAPHS = {"neo4j-movies": "movies", "neo4j-northwind": "northwind"}
SEED, QUESTIONS, LEAST_SHARE, MOST_DRAWS = 0, 60, 0.85, 500

_LOAD = re.compile(r'LOAD CSV WITH HEADERS FROM "file:///(.+?)"')
_CUT = re.compile(r"(ORDER BY(?:(?!RETURN|LIMIT).)*?)\s+(?=RETURN|LIMIT)|(?=LIMIT)", re.DOTALL)


def load(server, folder: Path, name: str) -> None:
    server.empty()
    for statement in filter(str.strip, re.split(r";\s*\n", (folder / f"{name}.cypher").read_text("utf-8") + "\n")):
        table = []
        if found := _LOAD.search(statement):
            with (folder / found[1]).open(encoding="utf-8", newline="") as file:
                table = [{key: text for key, text in row.items() if key and text} for row in csv.DictReader(file)]
        server.run(_LOAD.sub("UNWIND $table", statement), table=table)
    # The questions were written for a copy of Movies that has votes. Without any, theirs would match on no rows at all.
    for movie in server.run("MATCH (m:Movie) RETURN m.title AS title"):
        votes = 2 ** (zlib.crc32(movie["title"].encode()) % 1000 / 100 + 3)
        server.run("MATCH (m:Movie {title: $title}) SET m.votes = $votes", **movie, votes=int(votes))


def table(server, query: str, params: dict | None = None) -> Counter[str]:
    """The rows in any order, without the columns' names."""

    def cell(value):
        return sorted(value) if isinstance(value, list) else round(value, 6) if isinstance(value, float) else value

    with server.driver.session() as session:
        found = session.run(query, params).values()
    return Counter(json.dumps([cell(plain(value)) for value in row], sort_keys=True) for row in found)


def ties_explain(server, query: str, ours: Counter[str]) -> bool:
    """Whether the reference could have given these rows, since its limit cuts through tied rows."""
    shuffled = _CUT.sub(lambda found: f"{found[1]}, rand() " if found[1] else "ORDER BY rand() ", query, count=1)
    always = ever = table(server, query)
    for _ in range(MOST_DRAWS if "LIMIT" in query and ours.total() == ever.total() else 0):
        drawn = table(server, shuffled)
        always, ever = always & drawn, ever | drawn
        if always <= ours <= ever:
            return True
    return False


def judge(server, compiler: Compiler, question: dict, label: dict) -> str:
    if label["intent"] is None:
        return f"not expressible: {label['needs']}"
    compiled = compiler.compile(label["intent"])
    ours, reference = table(server, compiled.query, compiled.parameters), table(server, question["query"])
    if ours == reference:
        return "the same rows" if ours else "no rows from either"
    return "the same but for ties at the limit" if ties_explain(server, question["query"], ours) else "other rows"


def measure(server, folder: Path) -> float:
    labels = {row["id"]: row for row in rows(Path(__file__).with_suffix(".jsonl"))}
    pool = sorted(
        (row for row in rows(folder / "cypher/valid.jsonl") if row["schema"] in GRAPHS), key=lambda r: r["id"]
    )
    drawn, outcomes = random.Random(SEED).sample(pool, QUESTIONS), {}
    for name, graph in GRAPHS.items():
        load(server, folder / "graphs" / graph, graph)
        compiler = Compiler(Guard(schema(folder, name)))
        outcomes |= {
            one["id"]: judge(server, compiler, one, labels[one["id"]]) for one in drawn if one["schema"] == name
        }
    print(f"| of {QUESTIONS} drawn from {len(pool)} | questions | which |\n| --- | --- | --- |")
    for outcome, count in Counter(outcomes.values()).most_common():
        which = [key for key, its in outcomes.items() if its == outcome and not its.startswith("the same")]
        print(f"| {outcome} | {count} | {', '.join(which)} |")
    return sum(outcome.startswith("the same") for outcome in outcomes.values()) / QUESTIONS


def main() -> int:
    from tests.neo4j_server import started

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with started() as server:
        share = measure(server, folder)
    print(f"\n{share:.1%} give the reference's rows.")
    return int(share < LEAST_SHARE)


if __name__ == "__main__":
    sys.exit(main())
