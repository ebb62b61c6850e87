"""The weights in use: the fitted ones of `weights.json`, and what a user's answers add to them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution.findings import Column, Findings
from ontokeep.resolution.starting_weights import PRIORS, RULES

Fitted = Mapping[str, Mapping[str, float]]
"""By the column's name in lower case, and then by the kind of signal."""

_LARGEST_SHIFT = 2.5


@dataclass(frozen=True)
class Weights:
    columns: tuple[Mapping[Sig, float], ...]
    learnt: Mapping[Sig, float] = field(default_factory=dict)

    def total(self, found: Findings) -> float:
        own = self.columns[found.column]
        return sum([own[kind] * strength for kind, strength, _, _ in found.signals])

    def shift(self, kinds: Iterable[Sig]) -> float:
        """What a user's answers add to a pair with these signals."""
        total = sum(self.learnt.get(kind, 0.0) for kind in dict.fromkeys(kinds))
        return max(-_LARGEST_SHIFT, min(total, _LARGEST_SHIFT))


def weights_from(fitted: Fitted) -> Weights:
    own = (fitted.get(column.name.lower(), {}) for column in Column)
    return Weights(tuple(PRIORS | {Sig(kind): weight for kind, weight in found.items()} | RULES for found in own))


@cache
def default_weights() -> Weights:
    return weights_from(json.loads((files("ontokeep.resolution") / "weights.json").read_text(encoding="utf-8")))
