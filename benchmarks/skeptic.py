"""What a real chat model's advice adds on the doubtful merges of an extracted graph.

    python -m benchmarks.skeptic INPUT SAME [--model NAME] [--items N]

INPUT is an extractor's output, and SAME a JSON file whose `same` lists the groups of names that are one thing. The
model is served by llama.cpp, as it is for the tests, and is asked about the top of the queue, one item in each call.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from ontokeep import Ontokeep, Settings
from tests.local_model import llama_server


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("input", type=Path)
    parser.add_argument("same", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--items", type=int, default=20)
    options = parser.parse_args()
    groups = json.loads(options.same.read_text(encoding="utf-8"))["same"]
    gold = {name: number for number, group in enumerate(groups) for name in group}
    with tempfile.TemporaryDirectory() as folder, llama_server(options.model) as server:
        Ontokeep(folder, Settings()).ingest(options.input)
        llm = server | {"skeptic": "off", "items_per_call": 1, "most_calls": options.items}
        keep = Ontokeep(folder, Settings.model_validate({"llm": llm}))
        warnings, found = keep.skeptic().warnings, Counter()
        for item in keep.review_items():
            if item["kind"] == "merge" and item["advice"]:
                sides = [{gold.get(name, name) for name in keep.show(one)[0]["spellings"]} for one in item["entities"]]
                found["one thing" if sides[0] & sides[1] else "two things", item["advice"]["verdict"]] += 1
    for (truth, verdict), count in sorted(found.items()):
        print(f"{count:3}  {truth}: {verdict}")
    print(*warnings, sep="\n")


if __name__ == "__main__":
    main()
