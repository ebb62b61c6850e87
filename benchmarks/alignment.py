"""How well and how fast two schemas are aligned.

    python benchmarks/alignment.py FOLDER

FOLDER holds ontologies and `pairs.jsonl`, with lines `{"left": FILE, "right": FILE, "same": [[IRI, IRI], ...]}`. The
tracks of the OAEI (https://oaei.ontologymatching.org/) have such references. Without FOLDER, it times two made-up
ontologies in which no two names are equal, so that every name is embedded.
"""

import argparse
import json
import random
import time
from pathlib import Path

from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from ontokeep.alignment import align
from ontokeep.converters import read_schema
from ontokeep.embeddings import load_embedder
from ontokeep.model.embedding import Embedder
from ontokeep.model.mappings import SAME
from ontokeep.model.matching_settings import EmbeddingSettings
from ontokeep.model.ontology import EntityType, Ontology


def score(folder: Path, embedder: Embedder | None) -> None:
    wanted = made = right = asked = found = 0
    for pair in map(json.loads, (folder / "pairs.jsonl").read_text(encoding="utf-8").splitlines()):
        gold = set(map(tuple, pair["same"]))
        schemas = (read_schema(folder / pair[side]).ontology for side in ("left", "right"))
        rows = {(m.subject_id, m.object_id): m.review for m in align(*schemas, embedder) if m.predicate_id == SAME}
        sure = {ids for ids, review in rows.items() if not review}
        wanted, made, right = wanted + len(gold), made + len(sure), right + len(sure & gold)
        asked, found = asked + len(rows) - len(sure), found + len(gold & rows.keys())
    print(f"precision {right / made:.2f}, recall {right / wanted:.2f}, F1 {2 * right / (made + wanted):.2f}")
    print(f"recall {found / wanted:.2f} after {asked} questions")


def made_up(classes: int, seed: int) -> Ontology:
    dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary("en")
    words = random.Random(0).sample(sorted(word for word in dictionary if word.isalpha() and word.islower()), 1500)
    chance = random.Random(seed)
    labels = [[" ".join(chance.sample(words, 3)) for _ in range(3)] for _ in range(classes)]
    return Ontology(
        types=tuple(
            EntityType(name=f"C{n:04}", label=label, aliases=tuple(others), parents=(f"C{n // 5:04}",) if n else ())
            for n, (label, *others) in enumerate(labels)
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--classes", type=int, default=3000)
    parser.add_argument("--no-embeddings", action="store_true")
    options = parser.parse_args()
    embedder = None if options.no_embeddings else load_embedder(EmbeddingSettings(), None, print)
    if options.folder:
        return score(options.folder, embedder)
    left, right = made_up(options.classes, 1), made_up(options.classes, 2)
    wall, processor = time.monotonic(), time.process_time()
    align(left, right, embedder)
    seconds = f"{time.monotonic() - wall:.0f} s ({time.process_time() - processor:.0f} s of processor time)"
    return print(f"{options.classes:,} classes a side: {seconds}")


if __name__ == "__main__":
    main()
