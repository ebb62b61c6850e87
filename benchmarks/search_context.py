"""Whether a real model answers better from a search's edges than from the same search without them.

    python -m benchmarks.search_context [--questions 120] [--model HuggingFaceTB/SmolLM2-135M-Instruct]

This tests the mechanism, and is no benchmark: the graph is made up from a seed, so no model can know its facts, and
each answer exists only as an edge. Without edges is `hops=0`: the same entities, with their values. The model runs on
llama.cpp, at temperature 0.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import httpx

from benchmarks.scale import coined
from ontokeep import Ontokeep, Settings
from ontokeep.query.scoring import exact_match, interval, token_f1
from tests.local_model import MODEL, llama_server

ONTOLOGY = {
    "types": [{"name": "Person", "properties": [{"name": "age", "datatype": "integer"}]}, "Company", "City"],
    "relations": [
        {"name": "HAS_BROTHER", "endpoints": [["Person", "Person"]]},
        {"name": "WORKS_AT", "endpoints": [["Person", "Company"]]},
        {"name": "LOCATED_IN", "endpoints": [["Company", "City"]]},
    ],
}
BUDGET = 100
EXAMPLES = (
    ("Ann Berg (Person)\nAnn Berg OWNS Tula [a]\nAnn Berg age: 31 [a]", "What does Ann Berg own?", "Tula"),
    ("Orvo (Company)\nKai Moss FOUNDED Orvo [b]\nOrvo SELLS Pell [b]", "Who founded Orvo?", "Kai Moss"),
)


def families(count: int) -> Iterator[tuple[list[dict[str, object]], str, str]]:
    """The records of one person's circle, a question about it, and the answer."""
    chance = random.Random(0)
    words = map(coined, chance.sample(range(1000, 60_000), 6 * count))
    for number in range(count):
        person, brother = f"{next(words)} {next(words)}", f"{next(words)} {next(words)}"
        company, city = next(words), next(words)
        records: list[dict[str, object]] = [
            *(
                {"type": "Person", "name": n, "properties": {"age": chance.randrange(18, 80)}}
                for n in (person, brother)
            ),
            {"type": "Company", "name": company},
            {"type": "City", "name": city},
            {"type": "HAS_BROTHER", "from": person, "to": brother},
            {"type": "WORKS_AT", "from": person, "to": company},
            {"type": "LOCATED_IN", "from": company, "to": city},
        ]
        asked = (
            (f"Who is the brother of {person}?", brother),
            (f"Which company does {person} work at?", company),
            (f"Which city is the company that {person} works at located in?", city),
        )
        own = [{"kind": "node" if "name" in record else "edge", "source": f"p{number}", **record} for record in records]
        yield own, *asked[number % len(asked)]


def answer(address: str, context: str, question: str) -> str:
    messages = [{"role": "system", "content": "Answer from the facts, with one name and nothing else."}]
    for facts, asked, said in (*EXAMPLES, (context, question, "")):
        messages += [{"role": "user", "content": f"{facts}\n\n{asked}"}, {"role": "assistant", "content": said}]
    body = {"messages": messages[:-1], "temperature": 0, "max_tokens": 16}
    reply = httpx.post(f"{address}/chat/completions", json=body, timeout=300).raise_for_status()
    return str(reply.json()["choices"][0]["message"]["content"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--questions", type=int, default=120)
    parser.add_argument("--model", default=MODEL)
    options = parser.parse_args()
    cases = list(families(options.questions))
    with tempfile.TemporaryDirectory() as folder, llama_server(options.model) as model:
        keep, batch, ontology = (
            Ontokeep(Path(folder, "store"), Settings()),
            Path(folder, "a.jsonl"),
            Path(folder, "o.json"),
        )
        ontology.write_text(json.dumps(ONTOLOGY), encoding="utf-8")
        batch.write_text(
            "".join(f"{json.dumps(one)}\n" for records, _, _ in cases for one in records), encoding="utf-8"
        )
        keep.init(ontology)
        keep.ingest(batch)
        said = {
            hops: [answer(model["api_base"], keep.search(q, budget=BUDGET, hops=hops).text, q) for _, q, _ in cases]
            for hops in (3, 0)
        }
    print(f"| {len(cases)} questions | With edges | Without | Difference, with its 95% interval |\n{'| --- ' * 4}|")
    for title, score in (("exact match", exact_match), ("token F1", token_f1)):
        ours, theirs = ([score(one, [case[2]]) for one, case in zip(own, cases, strict=True)] for own in said.values())
        gain = interval([one - other for one, other in zip(ours, theirs, strict=True)])
        means = " | ".join(f"{sum(scores) / len(cases):.2f}" for scores in (ours, theirs))
        print(f"| {title} | {means} | {gain.mean:+.2f} ({gain.low:+.2f} to {gain.high:+.2f}) |")


if __name__ == "__main__":
    main()
