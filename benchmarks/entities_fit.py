"""Fits the resolver's weights, and scores each set with a fit that left it out.

    python -m benchmarks.entities_fit FOLDER... [--write]

Each FOLDER holds one folder a set; `entity_sets.py` gives their form. `--write` saves the fit on all the sets as
`ontokeep/resolution/weights.json`.
"""

import argparse
import json
import sys
from collections import defaultdict
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.entity_sets import Case, read_cases
from ontokeep import resolution
from ontokeep.embeddings import load_embedder
from ontokeep.model.embedding import Embedder
from ontokeep.model.matching import Resolution
from ontokeep.model.matching_settings import EmbeddingSettings, ResolutionSettings
from ontokeep.resolution.findings import Column
from ontokeep.resolution.resolver import Evidence
from ontokeep.resolution.starting_weights import PRIORS, RULES
from ontokeep.resolution.weights import Fitted, weights_from

KINDS = list(PRIORS)
START = np.array(list(PRIORS.values()))
SPREAD, SPREAD_FOR_DESCRIPTIONS = 0.3, 1.0
"""How far a weight is expected to lie from its prior."""
BANDS = 0.2, 0.3, 0.5, 0.8, 0.9, 0.97, 1.01


class Example(NamedTuple):
    column: Column
    strengths: np.ndarray
    offset: float
    """What the rules and the rivals add."""
    same: bool


def examples_of(case: Case, embedder: Embedder) -> list[Example]:
    """The pairs that the resolver finds under the priors: of a graph the described ones, of records the others."""
    settings = ResolutionSettings()
    evidence = Evidence.of(case.mentions, case.index(), case.taxonomy(), settings, embedder, weights=weights_from({}))
    clustering, examples = evidence.clustering(), []
    for link in evidence.links:
        same = case.label(*([m.id for m in evidence.units.all[at].mentions] for at in (link.left, link.right)))
        strengths, offset = np.zeros(len(KINDS)), clustering.judge(link).among_rivals - link.weight
        for kind, strength, _, _ in link.found.signals:
            if kind in RULES:
                offset += RULES[kind] * strength
            else:
                strengths[KINDS.index(kind)] += strength
        if same is not None and strengths.any() and case.is_graph == (link.found.column is Column.DESCRIBED):
            examples.append(Example(link.found.column, strengths, offset, same))
    return examples


def fit(examples: list[Example]) -> Fitted:
    """One logistic regression for each column. A weight keeps the sign of its prior."""
    by_column = defaultdict(list)
    for example in examples:
        by_column[example.column].append(example)
    fitted = {}
    for column, own in sorted(by_column.items()):
        _, *arrays = map(np.array, zip(*own, strict=True))
        spread = SPREAD_FOR_DESCRIPTIONS if column is Column.DESCRIBED else SPREAD
        bounds = [(0 if prior > 0 else None, 0 if prior < 0 else None) for prior in START]
        weights = minimize(_loss, START, (*arrays, spread), "L-BFGS-B", jac=True, bounds=bounds).x.round(1) + 0.0
        fitted[column.name.lower()] = {
            k.value: w for k, w in zip(KINDS, weights.tolist(), strict=True) if w != PRIORS[k]
        }
    return fitted


def _loss(weights, strengths, offsets, same, spread):
    odds, away = strengths @ weights + offsets, (weights - START) / spread
    loss = np.logaddexp(0, np.where(same, -odds, odds)).sum() + away @ away / 2
    return loss, strengths.T @ (expit(odds) - same) + away / spread


def verdicts(case: Case, result: Resolution) -> list[tuple[float, bool]]:
    """The score of each merge and each question, and whether its two mentions are one thing."""
    matches = [*(m for cluster in result.clusters for m in cluster.matches), *(doubt.match for doubt in result.doubts)]
    return [(m.score, same) for m in matches if (same := case.label([m.left], [m.right])) is not None]


def report(cases: list[Case], examples: dict[str, list[Example]], embedder: Embedder) -> None:
    print("| set left out | precision | recall | F1 | recall after review |\n" + "| --- " * 5 + "|")
    rows, judged = defaultdict(list), defaultdict(list)
    for case in cases:
        weights = weights_from(fit([one for name, own in examples.items() if name != case.name for one in own]))
        settings = ResolutionSettings()
        result = resolution.resolve(case.mentions, case.index(), case.taxonomy(), settings, embedder, weights=weights)
        group = "graphs" if case.is_graph else "records"
        rows[group].append((*case.score(case.labels(result)), case.score(case.labels(result, review=True))[1]))
        judged[group] += verdicts(case, result)
        print(f"| {case.name} |", *(f"{figure:.2f} |" for figure in rows[group][-1]), flush=True)
    for group, own in rows.items():
        print(f"| mean of {group} |", *(f"{mean(figures):.2f} |" for figures in zip(*own, strict=True)))
    print("\n| right, of the pairs that score |", *(f"{low} to {min(high, 1)} |" for low, high in pairwise(BANDS)))
    print("| --- " * len(BANDS) + "|")
    for group, own in judged.items():
        bands = ([same for score, same in own if low <= score < high] for low, high in pairwise(BANDS))
        print(f"| {group} |", *(f"{mean(band or [0]):.2f} of {len(band)} |" for band in bands))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    if not (cases := read_cases(arguments.folders)):
        parser.error("the folders hold no set with a gold.csv or a same.json")
    embedder = load_embedder(EmbeddingSettings(), None, partial(print, file=sys.stderr))
    examples = {case.name: examples_of(case, embedder) for case in cases}
    report(cases, examples, embedder)
    if arguments.write:
        fitted = fit([example for own in examples.values() for example in own])
        Path(resolution.__file__).with_name("weights.json").write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
