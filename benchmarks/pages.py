"""What each request of the page costs on a large store.

    python benchmarks/pages.py [--records 1000000] [--store FOLDER]

The store is made as in scale.py, unless one is named. Each request goes to a real `ontokeep serve` on loopback: once
after a run, which is when the counts of the whole store are taken anew, and then five times for a median.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
from review_queue import median
from scale import COMMAND, ONTOLOGY, written

from ontokeep import Ontokeep


def measure(client: httpx.Client) -> None:
    def get(path: str) -> dict:
        return client.get(path).raise_for_status().json()

    get("store/element?name=Organization")  # it warms the server
    hub = max(get("store/element?name=Organization")["instances"], key=lambda one: one["mentions"])
    print(f"first  median  (the entity has {hub['mentions']:,} mentions)")
    for path in (
        "store/overview",
        "review/groups",
        f"store/find?text={hub['name'][1:6]}",
        "store/find?text=nothing",
        "store/find?text=nothing&deep=true",
        f"store/entity?name={hub['id']}",
        f"store/facts?name={hub['id']}",
        "store/taxonomy",
        "store/element?name=Person",
        "store/element?name=WORKS_AT",
        "store/quarantine?limit=30",
        "store/runs?limit=25",
        "store/runs/2",
        "store/runs/2/decisions?kind=merge",
    ):
        began = time.perf_counter()
        get(path)
        print(f"{time.perf_counter() - began:5.2f}  {median(lambda path=path: get(path)):5.2f}   {path}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--store", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        store = options.store or folder / "store"
        if not store.exists():
            (folder / "ontology.json").write_text(json.dumps(ONTOLOGY))
            Ontokeep(store).init(folder / "ontology.json")
            Ontokeep(store).ingest(written(folder / "batch.jsonl", options.records, 1))
        command = [COMMAND, "serve", "--port", "0", "--store", store]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                with httpx.Client(base_url=f"{server.stderr.readline().split()[1]}api/", timeout=600) as client:
                    measure(client)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
