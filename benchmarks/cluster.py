"""How much of a run workers can take over: one batch in one process, on this machine's cores, and on Dask workers.

    python benchmarks/cluster.py [--records 1000000] [--workers 2] [--titles] [--postgres URL]

The batch is that of scale.py, or with --titles one of long names that share words, which makes many pairs to score.
The serial share is the part of a run in one process that is spent outside the pieces that workers can take. It counts
the database's own work. With --postgres, each run makes a schema of its own in that database.
"""

import argparse
import hashlib
import json
import multiprocessing
import random
import resource
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from scale import ONTOLOGY, coined, written

from ontokeep import Ontokeep, Settings
from ontokeep.engine import jobs
from ontokeep.flows.cluster import with_workers


class Timed:
    """Runs each piece here, and adds up the CPU time that workers would have taken over."""

    def __init__(self) -> None:
        self.seconds = Counter[str]()

    def map(
        self, function: Callable[..., Any], shared: Any, pieces: Iterable[Any], once: bool = False
    ) -> Iterator[Any]:
        for piece in pieces:
            began = time.thread_time()
            result = function(shared, piece)
            self.seconds[function.__name__] += time.thread_time() - began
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


def new_store(folder: Path, postgres: str | None) -> str:
    name = f"run_{uuid.uuid4().hex}"
    if not postgres:
        return str(folder / name)
    import psycopg

    with psycopg.connect(postgres, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
    return f"{postgres}?options=-csearch_path={name}"


def ingest(folder: Path, store: str, settings: dict[str, Any]) -> dict[str, Any]:
    keep, timed = Ontokeep(store, Settings.model_validate(settings)), Timed()
    keep.init(folder / "ontology.json")
    wall, cpu = time.perf_counter(), time.process_time()
    with with_workers(keep._runner) as runner:
        jobs.ingest(replace(runner, workers=timed) if keep.settings.cores == 1 else runner, [folder / "batch.jsonl"])
    found = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu, "spread": timed.seconds}
    found["peak"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    digest = hashlib.sha256()
    with keep._store.read() as view:
        for table in (view.entities, view.mentions, view.facts):
            for values in table.scan():
                digest.update(msgspec.json.encode(values))
    return found | {"graph": digest.hexdigest()}


def main() -> None:
    from distributed import LocalCluster

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--titles", action="store_true")
    parser.add_argument("--postgres", metavar="URL")
    given, runs = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "ontology.json").write_text(json.dumps(ONTOLOGY), encoding="utf-8")
        if given.titles:
            write_titles(folder / "batch.jsonl", given.records)
        else:
            written(folder / "batch.jsonl", given.records, 1)

        def measure(title: str, **settings: Any) -> None:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                runs.append(run := process.submit(ingest, folder, new_store(folder, given.postgres), settings).result())
            print(f"| {title} | {run['wall']:.1f} s | {run['cpu']:.1f} s | {run['peak']:.2f} GiB |", flush=True)

        print(f"| {given.records:,} records | Wall clock | CPU of the run's process | Its peak |\n{'| --- ' * 4}|")
        measure("One process", cores=1)
        measure(f"{given.workers} cores", cores=given.workers)
        for count in (1, given.workers):
            with LocalCluster(n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask:
                measure(f"Dask, {count} of {given.workers} workers", dask={"address": dask.scheduler_address})

    spread, whole = runs[0]["spread"], max(runs[0]["cpu"], runs[0]["wall"])
    print("\nWork that spreads:", ", ".join(f"{name} {seconds:.1f} s" for name, seconds in spread.items()))
    print(f"Serial share: {1 - spread.total() / whole:.0%} of {whole:.1f} s")
    if len({run["graph"] for run in runs}) > 1:
        raise SystemExit("The graphs differ.")
    print("The graphs are equal.")


if __name__ == "__main__":
    main()
