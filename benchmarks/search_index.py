"""The vector index beside a plain NumPy file of full precision: its recall at 10, and its latency, cold and warm.

    python -m benchmarks.search_index FOLDER [--vectors 100000]

The vectors are the real embedding model's, of made-up entities: a coined name, a type, and three English words drawn
from a seed. A question asks for two words of one of them. The vectors are kept in FOLDER for the next time. No
language model takes part. A cold search first reads the vectors from their file, which the system may have cached.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.scale import coined
from ontokeep import Ontokeep, Settings
from ontokeep.embeddings import load_embedder
from ontokeep.embeddings.index import VectorIndex
from ontokeep.model.matching_settings import EmbeddingSettings
from ontokeep.ontology_store import Store

TYPES = ("Person", "Company", "Product", "Project", "Place", "Event", "Book", "Film")
QUESTIONS, COLD, NEAREST = 1000, 40, 10


def embedded(folder: Path, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The vectors of the entities, and those of the questions."""
    file = folder / f"vectors-{count}.npy"
    if not file.exists():
        vocabulary = Tokenizer.from_file(hf_hub_download("Xenova/all-MiniLM-L6-v2", "tokenizer.json")).get_vocab()
        words = sorted(word for word in vocabulary if word.isascii() and word.isalpha() and len(word) > 3)
        chance = random.Random(0)
        things = [(coined(number), chance.choice(TYPES), *chance.sample(words, 3)) for number in range(count)]
        texts = ["{}. {}. Known for {}, {} and {}.".format(*thing) for thing in things]
        texts += ["Which {1} is about {2} and {4}?".format(*thing) for thing in chance.sample(things, QUESTIONS)]
        folder.mkdir(parents=True, exist_ok=True)
        np.save(file, load_embedder(EmbeddingSettings(), None, print).embed(texts))
    vectors = np.load(file)
    return vectors[:count], vectors[count:]


def milliseconds(search: Callable[[np.ndarray], object], questions: np.ndarray) -> str:
    times = []
    for question in questions:
        began = time.perf_counter()
        search(question)
        times.append(1000 * (time.perf_counter() - began))
    return f"{statistics.median(times):.1f} ms | {statistics.quantiles(times, n=20)[-1]:.1f} ms"


def exact(vectors: np.ndarray, question: np.ndarray) -> set[int]:
    return set(np.argpartition(vectors @ question, -NEAREST)[-NEAREST:].tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--vectors", type=int, default=100_000)
    options = parser.parse_args()
    vectors, questions = embedded(options.folder, options.vectors)
    with tempfile.TemporaryDirectory() as folder:
        Ontokeep(folder, Settings()).init()
        np.save(plain := Path(folder, "plain.npy"), vectors)

        def opened() -> VectorIndex:
            index = VectorIndex(Store(folder).journal.cache, "benchmark")
            index.open()
            return index

        began, index = time.perf_counter(), opened()
        index.put(dict.fromkeys(range(len(vectors)), 0), vectors)
        index.save(b"built")
        print(f"Built in {time.perf_counter() - began:.0f} s.\n")
        index = opened()
        recall = statistics.fmean(
            len(exact(vectors, question) & {number for number, _ in index.nearest(question, NEAREST)}) / NEAREST
            for question in questions
        )
        print(f"| | Recall at {NEAREST} | Warm, median | p95 | Cold, median | p95 |\n{'| --- ' * 6}|")
        warm = milliseconds(lambda question: index.nearest(question, NEAREST), questions)
        cold = milliseconds(lambda question: opened().nearest(question, NEAREST), questions[:COLD])
        print(f"| the index | {recall:.4f} | {warm} | {cold} |")
        warm = milliseconds(lambda question: exact(vectors, question), questions)
        cold = milliseconds(lambda question: exact(np.load(plain), question), questions[:COLD])
        print(f"| a plain NumPy file | 1 | {warm} | {cold} |")


if __name__ == "__main__":
    main()
