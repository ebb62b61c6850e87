"""How much of a run a cluster can take over: one batch in one process, and then on Dask workers on loopback.

    python benchmarks/cluster.py [--records 1000000] [--workers 2] [--titles]

The batch is that of scale.py, or with --titles one of long names that share words, which makes many pairs to score.
Shares are of CPU time, so they hold on a machine with few cores or other work.
"""

import argparse
import hashlib
import json
import multiprocessing
import random
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from scale import ONTOLOGY, coined, written

from ontokeep import Ontokeep, Settings
from ontokeep.engine import jobs
from ontokeep.engine.run import Result, Runner
from ontokeep.flows.cluster import with_workers
from ontokeep.ontology_store import Store


class Timed:
    """Runs each piece here, and adds up the CPU time that a cluster would have taken over."""

    def __init__(self) -> None:
        self.seconds = Counter[str]()

    def map(
        self, function: Callable[..., Any], shared: Any, pieces: Iterable[Any], once: bool = False
    ) -> Iterator[Any]:
        for piece in pieces:
            began = time.process_time()
            result = function(shared, piece)
            self.seconds[function.__name__] += time.process_time() - began
            yield result


def write_titles(path: Path, records: int) -> None:
    """Each product is listed about twice, with one of its six words left out."""
    chance, words = random.Random(1), records // 2
    products = [[coined(int(words * chance.random() ** 2)) for _ in range(6)] for _ in range(records // 2)]
    with path.open("w", encoding="utf-8") as lines:
        for number in range(records):
            title, without = chance.choice(products), chance.randrange(6)
            name = " ".join(title[:without] + title[without + 1 :])
            lines.write(json.dumps({"kind": "node", "type": "Product", "name": name, "source": str(number)}) + "\n")


def ingest(folder: Path, address: str | None) -> dict[str, Any]:
    place, settings = folder / ("dask" if address else "local"), Settings.model_validate({"dask": {"address": address}})
    keep, timed, steps = Ontokeep(place, settings), Timed(), {}
    keep.init(folder / "ontology.json")

    def step(name: str, work: Callable[[], Result]) -> Result:
        began, result = time.process_time(), work()
        steps[name] = time.process_time() - began
        return result

    wall, cpu = time.perf_counter(), time.process_time()
    with with_workers(Runner(Store(str(place)), settings, step=step, workers=timed)) as runner:
        run = jobs.ingest(runner, [folder / "batch.jsonl"])
    found = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu, "steps": steps}
    found |= {"spread": timed.seconds, "peak": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}
    found |= {"disk": sum(file.stat().st_size for file in place.iterdir()) / 2**30, "run": run}
    digest = hashlib.sha256()
    for row in keep.export():
        digest.update(json.dumps(row).encode())
    return found | {"export": digest.hexdigest()}


def in_a_new_process(folder: Path, address: str | None) -> dict[str, Any]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(ingest, folder, address).result()


def main() -> None:
    from distributed import Client, LocalCluster

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--titles", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "ontology.json").write_text(json.dumps(ONTOLOGY), encoding="utf-8")
        if given.titles:
            write_titles(folder / "batch.jsonl", given.records)
        else:
            written(folder / "batch.jsonl", given.records, 1)
        local = in_a_new_process(folder, None)
        options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(n_workers=given.workers, **options) as cluster, Client(cluster) as client:
            idle = sum(client.run(time.process_time).values())
            dask = in_a_new_process(folder, cluster.scheduler_address)
            dask["workers"] = sum(client.run(time.process_time).values()) - idle

    print(f"| {given.records:,} records | One process | {given.workers} workers |\n{'| --- ' * 3}|")
    for step, seconds in local["steps"].items():
        print(f"| {step}, CPU | {seconds:.1f} s | {dask['steps'][step]:.1f} s |")
    print(f"| the run's own process, CPU | {local['cpu']:.1f} s | {dask['cpu']:.1f} s |")
    print(f"| the workers, CPU | | {dask['workers']:.1f} s |")
    print(f"| wall clock | {local['wall']:.1f} s | {dask['wall']:.1f} s |")
    print(f"| peak memory of the run's process | {local['peak']:.2f} GiB | {dask['peak']:.2f} GiB |\n")
    print("Spread work, in one process:", ", ".join(f"{name} {s:.1f} s" for name, s in local["spread"].items()))
    print(f"Serial share: {1 - local['spread'].total() / local['cpu']:.0%}")
    print(f"Store: {local['disk']:.2f} GiB, {local['run'].changes.entities_added:,} entities")
    if local["export"] != dask["export"]:
        raise SystemExit("The exports differ.")
    print("The exports are equal.")


if __name__ == "__main__":
    main()
