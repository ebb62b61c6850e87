"""Fits and measures how described edges are typed.

    python benchmarks/relations.py FOLDER

Each folder in FOLDER is a domain with `ontology.json`, `records.jsonl`, and `gold.jsonl`, whose lines give an edge's
`source`, its `from` and `to` in the right direction, and its `relation` or null. Each domain is scored with weights
that were fitted on the others. Last come the weights of a fit on all, for `ontokeep/relations/choosing.py`.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from ontokeep.embeddings import load_embedder
from ontokeep.model.embedding import Embedder
from ontokeep.model.matching_settings import EmbeddingSettings
from ontokeep.model.ontology import Ontology
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.readers import read
from ontokeep.relations.choosing import Chooser, Described, Option, choice
from ontokeep.relations.evidence import Evidence
from ontokeep.relations.sentences import Sentence

Case = tuple[list[Option], tuple[str | None, bool]]
"""An edge's options, and its true relation and direction."""

SHRINKAGE = 0.05


def cases_of(folder: Path, embedder: Embedder) -> list[Case]:
    ontology = Ontology.model_validate_json((folder / "ontology.json").read_bytes())
    batch = read([folder / "records.jsonl"])
    nodes = {(node.source, node.id): node for node in batch.nodes}
    lines = map(json.loads, (folder / "gold.jsonl").read_text(encoding="utf-8").splitlines())
    gold = {(line["source"], frozenset((line["from"], line["to"]))): line for line in lines}
    edges, truths = [], []
    for edge in batch.edges:
        tail, head = nodes[edge.source, edge.tail], nodes[edge.source, edge.head]
        edges.append(Described(Sentence(edge.context, (tail.name, head.name)), "", (tail.types, head.types)))
        line = gold[edge.source, frozenset((edge.tail, edge.head))]
        truths.append((line["relation"], line["from"] != edge.tail))
    return list(zip(Chooser(ontology.relations, Taxonomy(ontology), embedder).options(edges), truths, strict=True))


def fit(cases: list[Case]) -> list[float]:
    """The weights, and last the score of choosing none."""
    tables = [
        (
            np.array([*([*option.evidence, 0] for option in options), [0] * len(Evidence._fields) + [1]]),
            next((at for at, option in enumerate(options) if option[:2] == truth), -1),
        )
        for options, truth in cases
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = SHRINKAGE * weights @ weights, 2 * SHRINKAGE * weights
        for table, right in tables:
            scores = table @ weights - logsumexp(table @ weights)
            total, slope = total - scores[right], slope + np.exp(scores) @ table - table[right]
        return total, slope

    return [round(float(one), 1) for one in minimize(loss, np.zeros(len(Evidence._fields) + 1), jac=True).x]


def main(root: Path) -> None:
    embedder = load_embedder(EmbeddingSettings(), None, print)
    domains = {folder.name: cases_of(folder, embedder) for folder in sorted(root.iterdir())}
    totals = np.zeros(3, int)
    for name, cases in domains.items():
        *weights, none = fit([case for other, own in domains.items() if other != name for case in own])
        chosen = [(found[0][:2], truth) for options, truth in cases if (found := choice(options, weights, none))]
        counts = sum(one == truth for one, truth in chosen), len(chosen), sum(bool(truth[0]) for _, truth in cases)
        totals += counts
        print(f"{name:14} {counts[0]} right of {counts[1]} typed; {counts[2]} have a relation")
    print(f"held out: {totals[0] / totals[2]:.2f} typed, at precision {totals[0] / totals[1]:.2f}")
    *weights, none = fit([case for own in domains.values() for case in own])
    print(Evidence(*weights), none)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
