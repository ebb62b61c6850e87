"""The guard's quality and time beside LangChain's CypherQueryCorrector and CyVer.

    pip install langchain-neo4j CyVer
    python -m benchmarks.guard FOLDER

FOLDER holds `cypher/valid.jsonl` (`schema`, `question`, `query`), `cypher/invalid.jsonl` (`schema`, `query`, `why`),
`cypher/directions.jsonl` (`query`, `triples`, `expected`), and `schemas/NAME/gold.json`, whose `input` names the
schema's file beside it. docs/figures.md gives the public sources. CyVer asks a Neo4j that this starts, which holds one
node for each type and one relationship for each pair of endpoints, with all their properties.
"""

import argparse
import json
import logging
import re
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ontokeep.converters import read_schema
from ontokeep.model.ontology import Ontology
from ontokeep.query import Guard
from ontokeep.query.cypher import parse, tree
from ontokeep.query.cypher.lexer import quoted

MOST_MILLISECONDS = 2
SETS = {"valid": "valid refused", "not_in_schema": "unknown names caught", "syntax_error": "Neo4j's rejections caught"}

Judge = Callable[[str], tuple[bool, str]]
"""Whether a query passes as it is, and the query to run: itself, a mend, or nothing."""


def ontokeep(ontology: Ontology, server) -> Judge:
    guard = Guard(ontology)

    def judge(query: str) -> tuple[bool, str]:
        verdict = guard.check(query)
        return verdict.ok, verdict.corrected or (query if verdict.ok else "")

    return judge


def langchain(ontology: Ontology, server) -> Judge:
    from langchain_neo4j.chains.graph_qa.cypher_utils import CypherQueryCorrector, Schema

    corrector = CypherQueryCorrector([Schema(a, r.name, b) for r in ontology.relations for a, b in r.endpoints])

    def judge(query: str) -> tuple[bool, str]:
        corrected = corrector(query)
        return corrected == query, corrected

    return judge


def cyver(ontology: Ontology, server) -> Judge:
    from CyVer import PropertiesValidator, SchemaValidator, SyntaxValidator
    from neo4j import GraphDatabase

    server.run("MATCH (n) DETACH DELETE n")
    for kind in ontology.types:
        server.run(f"CREATE (n:{quoted(kind.name)}) SET n = $p", p={own.name: 1 for own in kind.properties})
    for relation in ontology.relations:
        for a, b in relation.endpoints:
            link = f"MATCH (a:{quoted(a)}), (b:{quoted(b)}) CREATE (a)-[r:{quoted(relation.name)}]->(b) SET r = $p"
            server.run(link, p={own.name: 1 for own in relation.properties})
    driver = GraphDatabase.driver(server.uri, auth=(server.user, server.password))  # CyVer reads its notifications
    syntax, schema, properties = SyntaxValidator(driver), SchemaValidator(driver), PropertiesValidator(driver)

    def judge(query: str) -> tuple[bool, str]:
        passes = (
            syntax.validate(query, "neo4j")[0]
            and schema.validate(query, "neo4j")[0] == 1
            and properties.validate(query, "neo4j")[0] in (1, None)
        )
        return passes, query if passes else ""

    return judge


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def schema(folder: Path, name: str) -> Ontology:
    home = folder / "schemas" / name
    return read_schema(home / json.loads((home / "gold.json").read_text(encoding="utf-8"))["input"]).ontology


def of_triples(triples: tuple[tuple[str, str, str], ...], keys: list[str]) -> Ontology:
    """The direction cases are about arrows alone, so every property that they use is declared everywhere."""
    return Ontology(
        types=[{"name": name, "properties": keys} for name in sorted({e for a, _, b in triples for e in (a, b)})],
        relations=[
            {"name": name, "properties": keys, "endpoints": [(a, b) for a, r, b in triples if r == name]}
            for name in sorted({r for _, r, _ in triples})
        ],
    )


def compare(folder: Path, tools: dict[str, Callable[..., Judge]], server, every: int) -> float:
    cases = defaultdict(list)
    for row in rows(folder / "cypher/valid.jsonl")[::every] + rows(folder / "cypher/invalid.jsonl")[::every]:
        cases[row["schema"]].append(row)
    refused, times, raised = defaultdict(list), defaultdict(list), dict.fromkeys(tools, 0)
    for name, group in cases.items():
        ontology = schema(folder, name)
        for tool, make in tools.items():
            judge = make(ontology, server)
            for row in group:
                start = time.perf_counter()
                try:
                    passes, _ = judge(row["query"])
                except Exception:  # a crash is counted, and refuses the query
                    passes, raised[tool] = False, raised[tool] + 1
                times[tool].append(1000 * (time.perf_counter() - start))
                refused[tool, row.get("why", "valid").partition(":")[0]].append(not passes)

    arrows, by_triples, right = rows(folder / "cypher/directions.jsonl"), defaultdict(list), defaultdict(int)
    keys = sorted({key for row in arrows for key in re.findall(r"[.{]([a-z]\w*)", row["query"])})
    for row in arrows:
        by_triples[tuple(map(tuple, row["triples"]))].append(row)
    menders = {tool: make for tool, make in tools.items() if make is not cyver}
    for triples, group in by_triples.items():
        for tool, make in menders.items():
            judge = make(of_triples(triples, keys), server)
            right[tool] += sum(judge(row["query"])[1].strip() == row["expected"].strip() for row in group)

    print(f"| | {' | '.join(SETS.values())} | arrows right | crashes | median ms | p99 ms |\n{'| --- ' * 8}|")
    for tool in tools:
        counts = [f"{sum(refused[tool, kind])} of {len(refused[tool, kind]):,}" for kind in SETS]
        turned = f"{right[tool]} of {len(arrows)}" if tool in menders else "mends none"
        median, slow = statistics.median(times[tool]), statistics.quantiles(times[tool], n=100)[-1]
        print(f"| {tool} | {' | '.join(counts)} | {turned} | {raised[tool]} | {median:.2f} | {slow:.1f} |", flush=True)
    return statistics.median(times["Ontokeep"])


def joined(ontologies: list[Ontology]) -> Ontology:
    """Types and relations of one name become one."""
    types, relations, ends = defaultdict(dict), defaultdict(dict), defaultdict(dict)
    for ontology in ontologies:
        for owners, into in ((ontology.types, types), (ontology.relations, relations)):
            for owner in owners:
                into[owner.name] |= {own.name: own for own in owner.properties}
        for relation in ontology.relations:
            ends[relation.name] |= dict.fromkeys(relation.endpoints)
    return Ontology(
        types=[{"name": name, "properties": list(own.values())} for name, own in types.items()],
        relations=[
            {"name": name, "properties": list(own.values()), "endpoints": list(ends[name])}
            for name, own in relations.items()
        ],
    )


def names_used(query: str) -> set[str]:
    used = set()
    for node in tree.walk(parse(query)):
        if isinstance(node, tree.Element | tree.HasLabels) and node.labels:
            used |= {part.text for part in tree.walk(node.labels) if isinstance(part, tree.Name)}
        if isinstance(node, tree.Element) and isinstance(node.properties, tree.MapOf):
            used |= {key.text for key, _ in node.properties.entries}
        if isinstance(node, tree.Property) and isinstance(node.subject, tree.Variable):
            used.add(node.key.text)
    return used


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--alone", action="store_true", help="without the peers, and so without Neo4j")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth query")
    options = parser.parse_args()
    tools = {"Ontokeep": ontokeep}
    if options.alone:
        median = compare(options.folder, tools, None, options.every)
    else:
        from tests.neo4j_server import started

        logging.getLogger("neo4j").setLevel(logging.ERROR)
        with started() as server:
            median = compare(options.folder, tools | {"LangChain": langchain, "CyVer": cyver}, server, options.every)
    return int(median > MOST_MILLISECONDS)


if __name__ == "__main__":
    sys.exit(main())
