"""What a run costs beside the floor (parse the same file and insert it), how that grows, and what a top-up costs.

    python benchmarks/scale.py [--records 1000000]

The batches are made up from a seed: documents of three nodes and two edges, in which popular things recur under
several spellings, and one type in ten is new. Times are wall-clock seconds of the whole command.
"""

import argparse
import contextlib
import json
import random
import resource
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

COMMAND = Path(sys.executable).with_name("ontokeep")
ONTOLOGY = {
    "types": ["Person", "Organization", "Product"],
    "relations": [
        {"name": "WORKS_AT", "endpoints": [["Person", "Organization"]], "single_valued": True},
        {"name": "SELLS", "endpoints": [["Organization", "Product"]]},
    ],
}
TOP_UP = 5_000


def coined(number: int) -> str:
    """Eight letters, different for each number."""
    code, letters = number * 2_654_435_761 % 80**4, ""
    for _ in range(4):
        code, syllable = divmod(code, 80)
        letters += "bcdfghjklmnprstv"[syllable // 5] + "aeiou"[syllable % 5]
    return letters.title()


def documents(count: int, seed: int) -> Iterator[dict[str, object]]:
    chance = random.Random(seed)
    for number in range(count):
        person, firm, product = (int(size * chance.random() ** 2) for size in (count, count // 4, count // 2))
        names = {
            "Person": f"{coined(3 * (person % 800))} {coined(3 * (person + 800))}",
            "Organization": coined(3 * firm + 1) + chance.choice(("", "", " Ltd", " Limited")),
            "Product" if product % 10 else f"{coined(product % 300)}Product": coined(3 * product + 2),
        }
        shared = {"source": f"{seed}/{number}", "context": "{} of {} presented {}.".format(*names.values())}
        for at, (type_name, name) in enumerate(names.items()):
            yield {"kind": "node", "id": str(at), "type": type_name, "name": name, **shared}
        year = str(chance.randrange(1995, 2026))
        yield {
            "kind": "edge",
            "type": "WORKS_AT",
            "from": "0",
            "to": "1",
            "valid_from": year,
            "source": shared["source"],
        }
        yield {"kind": "edge", "type": "SELLS", "from": "1", "to": "2", "source": shared["source"]}


def written(path: Path, records: int, seed: int) -> Path:
    with path.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(record) + "\n" for record in documents(records // 5, seed))
    return path


def cost_of(*arguments: object) -> tuple[float, float]:
    """The command's seconds, and the most GiB that it and its workers held together, sampled five times a second."""
    began, most = time.perf_counter(), 0
    process = subprocess.Popen([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    own, waiting = psutil.Process(process.pid), threading.Thread(target=process.wait)
    waiting.start()
    while waiting.is_alive():
        with contextlib.suppress(psutil.Error):
            most = max(most, sum(one.memory_info().rss for one in (own, *own.children())))
        waiting.join(0.2)
    if process.returncode:
        raise SystemExit(f"ontokeep {arguments[0]} ended with status {process.returncode}")
    return time.perf_counter() - began, most / 2**30


def floor(batch: Path) -> float:
    began = time.perf_counter()
    with sqlite3.connect(batch.with_suffix(".db")) as database, batch.open(encoding="utf-8") as lines:
        database.executescript("CREATE TABLE line (source, text); CREATE INDEX line_source ON line (source)")
        database.executemany("INSERT INTO line VALUES (?, ?)", ((json.loads(line)["source"], line) for line in lines))
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=1_000_000)
    largest = parser.parse_args().records
    print(
        f"| Records | Ontokeep | The floor | Times the floor | {TOP_UP:,} more | Peak | With workers |\n{'| --- ' * 7}|"
    )
    for records in (largest // 10, largest):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            store = "--store", folder / "store"
            (folder / "ontology.json").write_text(json.dumps(ONTOLOGY), encoding="utf-8")
            cost_of("init", "--ontology", folder / "ontology.json", *store)
            batch = written(folder / "batch.jsonl", records, 1)
            (whole, in_all), least = cost_of("ingest", batch, *store), floor(batch)
            top_up, _ = cost_of("ingest", written(folder / "more.jsonl", TOP_UP, 2), *store)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
        times = f"{whole:.1f} s | {least:.1f} s | {whole / least:.1f} | {top_up:.1f} s"
        print(f"| {records:,} | {times} | {peak:.2f} GiB | {in_all:.2f} GiB |", flush=True)


if __name__ == "__main__":
    main()
