"""Turns the signals into chances, in two linear steps whose weights `benchmarks/taxonomy.py --fit` learns.

The first step shares one unit of chance among all types, as the parent. The second asks of each type that has a fair
part of it in its subtree whether it is an ancestor, which corrects the first step's overconfidence.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontokeep.governance.placement.tree import Scores, Tree

_LEAST_IN_SUBTREE = 0.03

Weights = Mapping[str, Mapping[str, float]]
"""By step, `parent` or `ancestor`, and then by signal."""


class Odds(NamedTuple):
    parent: Scores
    ancestor: Scores


def odds(tree: Tree, signals: Mapping[str, Scores], weights: Weights) -> Odds:
    parent = parent_chances(signals, weights["parent"])
    scores = _weighed(ancestor_signals(tree, signals, parent), weights["ancestor"])
    return Odds(parent, contenders(tree, parent) / (1 + np.exp(-scores)))


def parent_chances(signals: Mapping[str, Scores], weights: Mapping[str, float]) -> Scores:
    scores = _weighed(signals, weights)
    chances = np.exp(scores - scores.max())
    return np.asarray(chances / chances.sum())


def contenders(tree: Tree, parent: Scores) -> NDArray[np.bool_]:
    """The types that may be ancestors, less the root, which always is."""
    contending = tree.sum_of_subtree(parent) > _LEAST_IN_SUBTREE
    contending[0] = False
    return contending


def ancestor_signals(tree: Tree, signals: Mapping[str, Scores], parent: Scores) -> dict[str, Scores]:
    return {
        "constant": np.ones(len(parent)),
        "chance as the parent": _log_odds(parent),
        "chance in the subtree": _log_odds(tree.sum_of_subtree(parent)),
        "above the head noun": np.minimum(tree.sum_of_subtree(signals["is the head noun"]), 1),
        **signals,
    }


def _weighed(signals: Mapping[str, Scores], weights: Mapping[str, float]) -> Scores:
    return np.asarray(np.sum([weights[name] * scores for name, scores in signals.items()], axis=0))


def _log_odds(chances: Scores) -> Scores:
    return np.asarray(np.log((chances + 1e-3) / (1.001 - np.minimum(chances, 1))))
