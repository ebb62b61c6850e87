"""What a real chat model's advice adds on the doubtful merges of extracted graphs.

    python -m benchmarks.skeptic FOLDER [--model NAME] [--items N]

FOLDER holds one folder a graph; `entity_sets.py` gives their form. The model is served by llama.cpp, as it is for the
tests, and is asked about the top N merges of each graph's queue, one in each call. A pair of which the gold is unsure
is left out. The rule that the model has to beat accepts what the resolver scores at 0.5 or more.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.entity_sets import graph_files, read_cases
from ontokeep import Ontokeep, Settings
from tests.local_model import llama_server


def judged(case, files, llm):
    """For each merge with advice: whether it is right, the model's verdict, and the resolver's score."""
    numbers = {mention.name: mention.id for mention in case.mentions}
    with tempfile.TemporaryDirectory() as store:
        Ontokeep(store, Settings()).ingest(*files)
        keep = Ontokeep(store, Settings.model_validate({"llm": llm}))
        for warning in keep.skeptic().warnings:
            print(f"{case.name}: {warning}")
        for item in keep.review_items():
            if item["kind"] == "merge" and item["advice"]:
                sides = ([numbers[name] for name in keep.show(one)[0]["spellings"]] for one in item["entities"])
                if (same := case.label(*sides)) is not None:
                    yield same, item["advice"]["verdict"], item["score"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--items", type=int, default=15)
    options = parser.parse_args()
    if not (cases := [case for case in read_cases([options.folder]) if case.is_graph]):
        parser.error("the folder holds no graph with a same.json")
    counts = Counter()
    with llama_server(options.model) as server:
        llm = server | {"skeptic": "off", "items_per_call": 1, "most_calls": options.items, "timeout_seconds": 3000}
        for case in cases:
            for same, verdict, score in judged(case, graph_files(options.folder / case.name), llm):
                counts.update(
                    [("the model", verdict, same), ("the score", "accept" if score >= 0.5 else "reject", same)]
                )
    print("| judge | verdict | one thing | two things |\n" + "| --- " * 4 + "|")
    for judge, verdict in sorted({key[:2] for key in counts}):
        print(f"| {judge} | {verdict} | {counts[judge, verdict, True]} | {counts[judge, verdict, False]} |")


if __name__ == "__main__":
    main()
