"""Compares `search` with personalised PageRank, by the sources that each puts first.

    python benchmarks/retrieval.py STORE QUESTIONS

QUESTIONS is a file for `ontokeep evaluate --retrieval`. Both go by names alone, with no embeddings.
"""

import sys
from statistics import fmean

from ontokeep import Ontokeep, Settings
from ontokeep.graph.retrieval import TOPS
from ontokeep.query.scoring import interval


def main(store: str, questions: str) -> None:
    keep = Ontokeep(store, Settings.model_validate({"embeddings": {"enabled": False}}))
    scored = keep.evaluate_retrieval(questions)
    recalls = [
        fmean(len(set(one["sources"]) & set(found[:top])) / len(set(one["sources"])) for top in TOPS)
        for one in scored["questions"]
        for found in [keep.search(one["question"]).sources]
    ]
    gain = interval([own - one["governed"] for own, one in zip(recalls, scored["questions"], strict=True)])
    print(
        f"PageRank: {scored['raw']['mean']:.3f} raw, {scored['governed']['mean']:.3f} governed; {scored['difference']}"
    )
    print(f"search: {fmean(recalls):.3f}; against PageRank on the governed graph, {gain}")


if __name__ == "__main__":
    main(*sys.argv[1:])
