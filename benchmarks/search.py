"""Whether `search` finds the age of a named person's brother, and what that costs as the store grows.

    python -m benchmarks.search FOLDER [--people 1000000]

No language model takes part; the embedding model is the real one. The stores are made up from a seed, and kept in
FOLDER for the next time. Everyone has an age. One in twenty has a brother and works at the one company, a hub, which
the last of them founded. The ontology has no alias for "old", so that wording also consults the vector index.
"""

import argparse
import json
import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scale import coined, cost_of
from ontokeep import Ontokeep, Settings

ONTOLOGY = {
    "types": [{"name": "Person", "properties": [{"name": "age", "datatype": "integer"}]}, "Company"],
    "relations": [
        {"name": "HAS_BROTHER", "endpoints": [["Person", "Person"]]},
        {"name": "WORKS_AT", "endpoints": [["Person", "Company"]]},
        {"name": "FOUNDED", "endpoints": [["Person", "Company"]], "aliases": ["founder"]},
    ],
}
EVERY, QUESTIONS = 20, 100


def name(person: int) -> str:
    return f"{coined(3 * (person % 800))} {coined(3 * (person + 800))}"


def age(person: int) -> int:
    return 18 + person * 7919 % 70


def records(people: int) -> Iterator[dict[str, object]]:
    founder = range(1, people, EVERY)[-1]
    for person in range(people):
        source = {"source": f"page {person // EVERY}"}
        yield {"kind": "node", "type": "Person", "name": name(person), "properties": {"age": age(person)}, **source}
        if person % EVERY == 1:
            yield {"kind": "node", "type": "Company", "name": "Globex", **source}
            edges = [("HAS_BROTHER", name(person - 1)), ("WORKS_AT", "Globex")]
            for relation, other in edges + [("FOUNDED", "Globex")] * (person == founder):
                yield {"kind": "edge", "type": relation, "from": name(person), "to": other, **source}


def store_of(folder: Path, people: int) -> Path:
    store, batch, ontology = folder / str(people), folder / "batch.jsonl", folder / "ontology.json"
    if not store.exists():
        folder.mkdir(parents=True, exist_ok=True)
        ontology.write_text(json.dumps(ONTOLOGY), encoding="utf-8")
        with batch.open("w", encoding="utf-8") as lines:
            lines.writelines(json.dumps(record) + "\n" for record in records(people))
        cost_of("init", "--ontology", ontology, "--store", store)
        cost_of("ingest", batch, "--store", store)
    return store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--people", type=int, default=1_000_000)
    options = parser.parse_args()
    print(f"| People | Question | Age found | Median | p95 | Whole command |\n{'| --- ' * 6}|")
    for people in (options.people // 100, options.people):
        store, siblings = store_of(options.folder, people), range(1, people, EVERY)
        keep, drawn = Ontokeep(store, Settings()), random.Random(0).sample(siblings, QUESTIONS)
        for wording, asked in (
            ("What is the age of {}'s brother?", drawn),
            ("How old is {}'s brother?", drawn),
            ("What is the age of the brother of Globex's founder?", [siblings[-1]] * 20),
        ):
            (whole, _), found, times = cost_of("search", wording.format(name(1)), "--store", store), 0, []
            keep.search(wording.format(name(1)))
            for person in asked:
                began = time.perf_counter()
                facts = keep.search(wording.format(name(person)), budget=100).facts
                times.append(1000 * (time.perf_counter() - began))
                found += any((f["from_name"], f.get("value")) == (name(person - 1), age(person - 1)) for f in facts)
            spread = f"{statistics.median(times):.0f} ms | {statistics.quantiles(times, n=20)[-1]:.0f} ms"
            print(f"| {people:,} | {wording.format('X')} | {found} of {len(asked)} | {spread} | {whole:.1f} s |")


if __name__ == "__main__":
    main()
