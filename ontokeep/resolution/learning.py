"""Adjusts the weights to the pairs that a user has accepted and rejected."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from ontokeep.model.matching import Match
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution.links import log_odds, probability
from ontokeep.resolution.weights import Weights, default_weights

_SPREAD = 0.5
"""How far a weight is expected to move. One answer moves it by about a tenth."""
_STEPS = 12
_NOT_EVIDENCE = (
    Sig.EARLIER_ANSWERS,
    Sig.TOO_LITTLE_TO_MERGE_ON,
    Sig.OTHER_THINGS_FIT_TOO,
    Sig.OTHER_NAMES_IN_THE_CLUSTERS,
)


def learn(answers: Iterable[tuple[Match, bool]]) -> Weights:
    """The weights for a store, from the evidence on each pair that was answered and whether it is one thing.

    A logistic regression gives each kind of signal a shift, starting from the scores that the pairs had.
    """
    answered = [(match, same) for match, same in answers if match.signals]
    kinds = sorted({kind for match, _ in answered for kind in _kinds(match)})
    if not kinds:
        return default_weights()
    present = np.array([[kind in own for kind in kinds] for own in (_kinds(match) for match, _ in answered)], float)
    before = np.array([_unlearnt(match) for match, _ in answered])
    same, shifts = np.array([same for _, same in answered], float), np.zeros(len(kinds))
    # No step overshoots with this bound on the curvature.
    curvature = present.T @ present / 4 + np.eye(len(kinds)) / _SPREAD**2
    for _ in range(_STEPS):
        errors = 1 / (1 + np.exp(-before - present @ shifts)) - same
        shifts -= np.linalg.solve(curvature, present.T @ errors + shifts / _SPREAD**2)
    learnt: Mapping[Sig, float] = dict(zip(kinds, shifts.round(2).tolist(), strict=True))
    return replace(default_weights(), learnt=learnt)


def rescored(match: Match, weights: Weights) -> float:
    """The score of an open question under newer weights, to order the queue by."""
    return probability(_unlearnt(match) + weights.shift(_kinds(match)))


def _kinds(match: Match) -> list[Sig]:
    return [signal.kind for signal in match.signals if signal.weight and signal.kind not in _NOT_EVIDENCE]


def _unlearnt(match: Match) -> float:
    return log_odds(match.score) - sum(s.weight for s in match.signals if s.kind is Sig.EARLIER_ANSWERS)
