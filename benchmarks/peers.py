"""Entity resolution on a large described graph, beside nodecanon and Splink: time, memory and quality in one run.

    python -m benchmarks.peers FOLDER... [--nodes 100000] [--limit 1800] [--only NAME]...

Each FOLDER holds labelled extractions, as `entity_sets.py` describes them; `peers_graph.py` says how they are grown to
size. The peers are `pip install splink nodecanon`, set up in `peers_splink.py` and `entities.py`. Every contestant runs
in a process of its own, with embeddings on where it has them, and is stopped after `--limit` seconds of processor
time. Its figures include its imports and the reading of the graph. `ontokeep ingest` does more than the others: it also
governs the types and the edges, runs the gate, and writes a store.
"""

import argparse
import contextlib
import json
import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from functools import partial
from importlib.util import find_spec
from itertools import combinations
from math import comb
from pathlib import Path

import psutil

from benchmarks import entities
from benchmarks.entity_sets import Case, Labels, read_cases
from benchmarks.peers_graph import grown
from benchmarks.peers_splink import splink
from benchmarks.scale import COMMAND
from ontokeep import Ontokeep

INGEST = "ingest"
TITLES = {
    "ontokeep": "Ontokeep's resolver",
    INGEST: "`ontokeep ingest`",
    "splink": "Splink",
    "splink-names": "Splink, without the descriptions",
    "nodecanon": "nodecanon",
}


def match(name: str, folder: str) -> None:
    """What a contestant's process does. It may give several answers, of which the best counts."""
    case = pickle.loads(Path(folder, "graph.pickle").read_bytes())
    matcher = {"ontokeep": entities.ontokeep, "nodecanon": entities.nodecanon}.get(name)
    answers = [matcher(case)] if matcher else splink(case, descriptions=name == "splink")
    Path(folder, f"{name}.pickle").write_bytes(pickle.dumps(answers))


def write_records(case: Case, path: Path) -> None:
    numbers = {mention.name: mention.id for mention in case.mentions}
    with path.open("w", encoding="utf-8") as lines:
        for m in case.mentions:
            node = {"id": str(m.id), "name": m.name, "types": m.types, "context": m.context, "chunks": m.chunks}
            ends = sorted(numbers[name] for name in case.neighbours[m.id] if numbers[name] > m.id)
            edges = ({"kind": "edge", "type": "RELATED_TO", "from": str(m.id), "to": str(end)} for end in ends)
            lines.writelines(json.dumps(one | {"source": m.source}) + "\n" for one in ({"kind": "node"} | node, *edges))


def stored_labels(case: Case, store: Path) -> Labels:
    """A node that the store holds back counts as an entity of its own."""
    found: Labels = {mention.id: -mention.id for mention in case.mentions}
    for entity in Ontokeep(store).export():
        found |= {int(mention["id"]): entity["id"] for mention in entity.get("mentions", ())}
    return found


def pairwise(case: Case, found: Labels) -> tuple[float, float, float]:
    """Precision, recall and F1 over all pairs of nodes, without the pairs of which the labels are unsure."""
    clusters = defaultdict(Counter)
    for number, label in found.items():
        clusters[label][case.gold[number]] += 1
    right = sum(comb(size, 2) for sizes in clusters.values() for size in sizes.values())
    doubted = set().union(*case.unsure)
    unsure = sum(
        sizes[one] * sizes[other]
        for sizes in clusters.values()
        for one, other in combinations(sizes.keys() & doubted, 2)
        if frozenset((one, other)) in case.unsure
    )
    claimed = sum(comb(sizes.total(), 2) for sizes in clusters.values()) - unsure
    true = sum(comb(size, 2) for size in Counter(case.gold.values()).values())
    return right / max(claimed, 1), right / max(true, 1), 2 * right / max(claimed + true, 1)


def measured(command: list[object], limit: int) -> tuple[str, str]:
    """The cells for time and memory, with those of its worker processes, and what went wrong, if anything."""
    began, limited = time.perf_counter(), partial(resource.setrlimit, resource.RLIMIT_CPU, (limit, limit + 5))
    process = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, preexec_fn=limited)
    peak = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with contextlib.suppress(psutil.Error):
            main = psutil.Process(process.pid)
            peak = max(peak, sum(one.memory_info().rss for one in (main, *main.children(recursive=True))))
        time.sleep(0.2)
    process.returncode, seconds = os.waitstatus_to_exitcode(ended[1]), ended[2].ru_utime + ended[2].ru_stime
    cells = f"{time.perf_counter() - began:.0f} s | {seconds:.0f} s | {peak / 2**30:.2f} GiB"
    fault = "stopped at the limit" if process.returncode == -signal.SIGXCPU else f"exit code {process.returncode}"
    return cells, fault if process.returncode else ""


def row(name: str, case: Case, folder: Path, limit: int) -> str:
    if name == INGEST:
        write_records(case, folder / "graph.jsonl")
        command = [COMMAND, "ingest", folder / "graph.jsonl", "--store", folder / "store"]
    elif find_spec(name.partition("-")[0]):
        command = [sys.executable, "-c", f"from benchmarks.peers import match; match({name!r}, {str(folder)!r})"]
    else:
        return "not installed | | | | |"
    cells, fault = measured(command, limit)
    if fault:
        return f"{cells} | {fault} | |"
    answer = folder / f"{name}.pickle"
    answers = [stored_labels(case, folder / "store")] if name == INGEST else pickle.loads(answer.read_bytes())
    best = max((pairwise(case, found) for found in answers), key=lambda score: score[2])
    return " | ".join([cells, *(f"{figure:.3f}" for figure in best)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--limit", type=int, default=1800)
    parser.add_argument("--only", choices=TITLES, action="append")
    options = parser.parse_args()
    if not (cases := [case for case in read_cases(options.folders) if case.is_graph]):
        parser.error("the folders hold no extraction with a same.json")
    case = grown(cases, options.nodes)
    edges, things = sum(map(len, case.neighbours.values())) // 2, len(set(case.gold.values()))
    print(f"{len(case.mentions):,} nodes of {things:,} things, and {edges:,} edges.\n")
    print(f"| | Wall | Processor | Peak memory | Precision | Recall | F1 |\n{'| --- ' * 7}|")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "graph.pickle").write_bytes(pickle.dumps(case))
        for name in options.only or TITLES:
            print(f"| {TITLES[name]} | {row(name, case, Path(folder), options.limit)} |", flush=True)


if __name__ == "__main__":
    main()
