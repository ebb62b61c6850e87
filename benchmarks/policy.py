"""What the policy of `ask` does with a scripted model. It tests the mechanism, and says nothing of any real model.

    python -m benchmarks.policy FOLDER

FOLDER is that of `benchmarks.intents`. Movies and Northwind go into one store, whose ontology joins the 15 demo
schemas. The model knows each question's model-labelled Intent, and declines where it is not offered all of its names.
Given a corrupted value, it takes the first near value that the diagnosis offers.
"""

import argparse
import json
import os
import random
import re
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.guard import joined, rows, schema
from benchmarks.intents import GRAPHS, load
from benchmarks.subsets import NOT_A_DEMO
from ontokeep import Ontokeep, Settings

CORRUPTIONS = {
    "a letter dropped": lambda text, at: text[:at] + text[at + 1 :],
    "two letters swapped": lambda text, at: text[: at - 1] + text[at] + text[at - 1] + text[at + 1 :],
    "the other case": lambda text, at: text.swapcase(),
    "cut short": lambda text, at: text[: len(text) * 2 // 3],
}
_NAMES = re.compile(r'"(class|relationship|property)": "(.*?)"')
_NEAR = re.compile(r'Near values: ("(?:[^"\\]|\\.)*")')


def script(intent: dict, wrong: tuple[str, str] | None = None):
    def answer(asked) -> dict:
        text = json.dumps(intent)
        if any(name not in asked.schema["$defs"].get(key, {}).get("enum", ()) for key, name in _NAMES.findall(text)):
            return {"intent": None}
        if wrong:
            near = _NEAR.search(" ".join(attempt["problem"] for attempt in asked.data.get("earlier", [])))
            text = text.replace(json.dumps(wrong[0]), near[1] if near else json.dumps(wrong[1]))
        return {"intent": json.loads(text)}

    return answer


def escalation(keep: Ontokeep, model, cases: list[tuple[str, dict]]) -> None:
    replies = defaultdict(list)
    for question, intent in cases:
        model.script = script(intent)
        reply = keep.ask(question)
        replies[", ".join(f"{attempt.schema} {attempt.outcome}" for attempt in reply.attempts)].append(reply)
    print("| attempts | questions | input tokens, mean |\n| --- | --- | --- |")
    for attempts, found in replies.items():
        print(f"| {attempts} | {len(found)} | {statistics.mean(one.usage.input_tokens for one in found):,.0f} |")


def recovery(keep: Ontokeep, model, cases: list[tuple[str, dict]]) -> None:
    rng, outcomes = random.Random(0), defaultdict(list)
    for question, intent in cases:
        texts = [one["value"] for one in intent.get("filter", []) if one.get("op") == "eq" and "value" in one]
        text = next((one for one in texts if isinstance(one, str) and len(one) > 3), None)
        for name, corrupt in CORRUPTIONS.items() if text and (truth := keep.run_intent(intent).rows) else ():
            while (wrong := corrupt(text, rng.randrange(1, len(text)))) == text:
                pass
            model.script = script(intent, (text, wrong))
            reply = keep.ask(f"{question} ({wrong})")
            outcomes[name].append((reply.rows == truth, reply.usage.calls))
    print("\n| corruption | recovered | calls, mean |\n| --- | --- | --- |")
    for name, found in outcomes.items():
        right, calls = zip(*found, strict=True)
        print(f"| {name} | {sum(right)} of {len(found)} | {statistics.mean(calls):.1f} |")


def measure(server, folder: Path, home: Path) -> None:
    from tests.llm_servers import scripted_model

    os.environ.update(server.environment())
    questions = {row["id"]: row for row in rows(folder / "cypher/valid.jsonl") if row["schema"] != NOT_A_DEMO}
    ontology = joined([schema(folder, name) for name in sorted({row["schema"] for row in questions.values()})])
    (home / "joined.json").write_text(json.dumps(ontology.to_json()), encoding="utf-8")
    labels = rows(Path(__file__).with_name("intents.jsonl"))
    cases = [(questions[label["id"]]["question"], label["intent"]) for label in labels if label["intent"]]
    with scripted_model() as model:
        llm = model.settings | {"proposer": False, "skeptic": "off", "merges": "off"}
        keep = Ontokeep(home / "store", Settings(llm=llm, embeddings={"enabled": False}))
        keep.init(home / "joined.json")
        for graph in GRAPHS.values():
            load(server, folder / "graphs" / graph, graph)
            keep.ingest(server.uri)
        escalation(keep, model, cases)
        recovery(keep, model, cases)


def main() -> None:
    from tests.neo4j_server import started

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with started() as server, tempfile.TemporaryDirectory() as home:
        measure(server, folder, Path(home))


if __name__ == "__main__":
    sys.exit(main())
