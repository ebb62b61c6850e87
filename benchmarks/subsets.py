"""How many tokens a question's part of the ontology saves, and how often it holds the names needed.

    python -m benchmarks.subsets FOLDER

FOLDER is that of `benchmarks.guard`. No model takes part. Tokens are those of cl100k_base, which litellm ships.
"""

import argparse
import itertools
import json
import random
import statistics
import sys
from pathlib import Path

from benchmarks.guard import joined, names_used, rows, schema
from ontokeep.model.names import words
from ontokeep.model.ontology import Ontology
from ontokeep.query import Guard
from ontokeep.query.intent import Compiler, policy

LEAST_CUT, LEAST_HELD = 0.92, 0.85
NOT_A_DEMO = "neo4j-json-wwc"

KINDS = ["Order", "Invoice", "Shipment", "Contract", "Inspection", "Forecast", "Claim", "Batch"]
AREAS = ["Sales", "Purchase", "Service", "Export", "Repair"]
SYNONYMS = [
    ["plant", "factory", "site", "facility", "works"],
    ["supplier", "vendor", "provider", "contractor", "partner"],
    ["customer", "client", "buyer", "account", "purchaser"],
    ["product", "item", "article", "material", "part"],
    ["warehouse", "depot", "store", "hub", "stockroom"],
]
MEASURES = [["id", "code"], ["name", "title"], ["cost", "price"], ["quantity", "amount"], ["region", "zone"]]
VARIANTS = ["{}", "legacy_{}", "{}_raw", "planned_{}", "actual_{}", "{}_erp", "previous_{}", "{}_override"]
QUESTIONS = [
    "What is the {a} of the {one} whose {b} is 4711?",
    "List each {one} with its {a}, sorted by {b}.",
    "For every {one}, show its {a} and the {c} of the {other} that it refers to.",
    "How many {other} records with {c} 'X9' does each {one} refer to? Group by {a}.",
]


def tokens(text: str) -> int:
    import litellm

    return len(litellm.encoding.encode(text))


def near_duplicates(rng: random.Random) -> Ontology:
    """Forty types of fifty properties. In its type, each has nine synonyms: `plant_id`, `site_code` and so on."""
    families = list(itertools.product(SYNONYMS, MEASURES, VARIANTS))
    rng.shuffle(families)
    names = [area + kind for area in AREAS for kind in KINDS]
    types = [
        {
            "name": name,
            "properties": [
                {"name": variant.format(f"{thing}_{measure}"), "datatype": "string"}
                for things, measures, variant in families[5 * at : 5 * at + 5]
                for thing, measure in itertools.product(things, measures)
            ],
        }
        for at, name in enumerate(names)
    ]
    pairs = [(name, rng.choice([other for other in names if other != name])) for name in names]
    relations = [{"name": f"{a}_refers_to_{b}".upper(), "endpoints": [(a, b)]} for a, b in pairs]
    return Ontology(types=types, relations=relations)


def generated(count: int) -> tuple[float, float]:
    rng = random.Random(0)
    ontology = near_duplicates(rng)
    compiler, properties = Compiler(Guard(ontology)), {one.name: one.properties for one in ontology.types}

    def sizes(question: str, part) -> list[int]:
        asked = policy.prompt(compiler, question, part)
        messages = tokens(policy.INSTRUCTIONS) + tokens(json.dumps(asked.data))
        return [tokens(part.text), messages, messages + tokens(json.dumps(asked.schema, separators=(",", ":")))]

    used, held, shown = [], 0, []
    for _ in range(count):
        relation, form = rng.choice(ontology.relations), rng.choice(QUESTIONS)
        one, other = relation.endpoints[0]
        picks = {
            key: (owner, rng.choice(properties[owner]).name)
            for key, owner in zip("abc", (one, one, other), strict=True)
        }
        names = {"one": one, "other": other} | {key: name for key, (_, name) in picks.items()}
        question = form.format(**{key: " ".join(words(name)).lower() for key, name in names.items()})
        part = compiler.describe(question)
        needed = {pick for key, pick in picks.items() if f"{{{key}}}" in form}
        held += needed <= set(part.properties) and ("{other}" not in form or relation.name in part.relations)
        used.append(sizes(question, part))
        shown.append(len(part.properties))
    whole = sizes(QUESTIONS[0], compiler.describe())
    print(f"{sum(map(len, properties.values())):,} properties, {count} questions. ", end="")
    print(f"A subset has {statistics.mean(shown):.1f} of them, and all that is needed in {held / count:.1%}.\n")
    print("| tokens of | whole ontology | subset, mean | cut |\n| --- | --- | --- | --- |")
    means = [statistics.mean(column) for column in zip(*used, strict=True)]
    for what, full, mean in zip(
        ("the schema's text", "the prompt", "the prompt and JSON Schema"), whole, means, strict=True
    ):
        print(f"| {what} | {full:,} | {mean:,.0f} | {1 - mean / full:.1%} |")
    return 1 - means[1] / whole[1], held / count


def real(folder: Path) -> float:
    questions = [row for row in rows(folder / "cypher/valid.jsonl") if row["schema"] != NOT_A_DEMO]
    schemas = sorted({row["schema"] for row in questions})
    guard = Guard(joined([schema(folder, name) for name in schemas]))
    whole = guard.schema(count_tokens=tokens)
    known = {*whole.types, *whole.relations, *(name for _, name in whole.properties)}
    needs = [(row["question"], names_used(row["query"]) & known) for row in questions]
    print(f"\n{len(schemas)} schemas joined take {whole.tokens:,} tokens. For {len(needs):,} questions:\n")
    print("| budget | tokens used, mean | holds every name of the query |\n| --- | --- | --- |")
    for share in (0.02, 0.03, 0.05, 0.1, 0.25):
        parts = [guard.schema(question, budget=int(share * whole.tokens), count_tokens=tokens) for question, _ in needs]
        shown = [{*part.types, *part.relations, *(name for _, name in part.properties)} for part in parts]
        held = statistics.mean(used <= names for (_, used), names in zip(needs, shown, strict=True))
        print(f"| {share:.0%} | {statistics.mean(part.tokens for part in parts) / whole.tokens:.1%} | {held:.1%} |")
    return held


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    cut, kept = generated(500)
    return int(min(real(folder), kept) < LEAST_HELD or cut < LEAST_CUT)


if __name__ == "__main__":
    sys.exit(main())
