"""What the review page's requests cost with a long queue, beside reading the whole queue.

    python benchmarks/review_queue.py [--items 100000]

The store is made by one ingestion of made-up records: half the items are doubtful merges, and half are types seen
once. Each time is the median of five requests to a real `ontokeep serve` on loopback, after one that warms it.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx
from scale import COMMAND, coined

from ontokeep import Ontokeep

HEADS = 2_000
SETTINGS = """
embeddings.enabled = false
governance = {review_things = 1, questions_per_100_edges = 1000}
"""
"""The defaults would keep the queue short."""


def records(items: int) -> Iterator[dict[str, str]]:
    for number in range(items // 2):
        first, last, thing, kind = (coined(4 * number + at) for at in range(4))
        own, other = {"kind": "node", "source": f"a{number}"}, {"kind": "node", "source": f"b{number}"}
        yield own | {"type": "Person", "name": f"{first} {last}"}
        yield other | {"type": "Person", "name": last}
        yield own | {"type": kind + coined(number % HEADS), "name": thing}
        yield own | {"kind": "edge", "from": f"{first} {last}", "type": "", "to": thing}


def median(work: Callable[[], object]) -> float:
    times = []
    for _ in range(6):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times[1:])


def measure(client: httpx.Client) -> None:
    def get(path: str) -> dict:
        return client.get(path).raise_for_status().json()

    def answer(item: str, verdict: str, dry_run: bool = False) -> None:
        body = {"answers": [{"items": [item], "verdict": verdict}], "dry_run": dry_run}
        client.post("review/answers", json=body).raise_for_status()

    first = get("review/groups")
    last = f"review/groups?offset={max(0, first['open_groups'] - 30)}"
    items = [item for page in (first, get(last)) for group in page["groups"] for item in group["items"]]
    types, merges = ([item["id"] for item in items if item["kind"] == kind] for kind in ("type", "merge"))
    print(f"{first['open_items']:,} items in {first['open_groups']:,} groups")
    requests: dict[str, Callable[[], object]] = {
        "the first page of groups": lambda: get("review/groups"),
        "the last page": lambda: get(last),
        "an item's evidence": lambda: get(f"review/items/{merges[0]}"),
        "the effect of a merge": lambda: answer(merges[0], "accept", dry_run=True),
        "the effect of a type": lambda: answer(types[0], "accept", dry_run=True),
        "accepting a merge": lambda: answer(merges.pop(), "accept"),
        "accepting a type": lambda: answer(types.pop(), "accept"),
        "the taxonomy": lambda: get("store/taxonomy"),
        "the quarantine": lambda: get("store/quarantine"),
    }
    for name, request in requests.items():
        print(f"{median(request):7.3f} s  {name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    items = parser.parse_args().items
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "batch.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records(items)))
        (folder / "ontokeep.toml").write_text(SETTINGS)
        keep = Ontokeep(folder / ".ontokeep", folder / "ontokeep.toml")
        keep.ingest(folder / "batch.jsonl")
        with subprocess.Popen(
            [COMMAND, "serve", "--port", "0"], cwd=folder, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                with httpx.Client(base_url=f"{server.stderr.readline().split()[1]}api/", timeout=600) as client:
                    measure(client)
            finally:
                server.terminate()
        began = time.perf_counter()
        keep.review_items()
        print(f"{time.perf_counter() - began:7.3f} s  every item, as `review list --json` reads them (once)")


if __name__ == "__main__":
    main()
