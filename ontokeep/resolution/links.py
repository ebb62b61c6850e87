"""A pair of units with its signals, weighed."""

from math import exp, log

import msgspec

from ontokeep.model.matching import Signal
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution.findings import Findings
from ontokeep.resolution.weights import Weights

_UNSURE = 0.84
"""The log-odds that an unsure pair cannot reach: a probability of 0.7."""


class Link(msgspec.Struct, gc=False):
    """The evidence on two units."""

    left: int
    right: int
    found: Findings
    weights: Weights
    weight: float = 0.0
    """The log-odds that they are one thing, before rivals are considered."""

    def weigh(self) -> "Link":
        self.weight = self._capped(self.weights.total(self.found))
        if self.weights.learnt:
            self.weight += self._learnt()
        return self

    def signals(self) -> list[Signal]:
        """The signals, whose weights add up to `weight`."""
        own, total = self.weights.columns[self.found.column], self.weights.total(self.found)
        signals = [Signal(kind, round(own[kind] * size, 2), a, f) for kind, size, a, f in self.found.signals]
        signals.append(Signal(Sig.TOO_LITTLE_TO_MERGE_ON, round(self._capped(total) - total, 2)))
        signals.append(Signal(Sig.EARLIER_ANSWERS, round(self._learnt(), 2)))
        return [signal for at, signal in enumerate(signals) if signal.weight or not at]

    def _capped(self, weight: float) -> float:
        return min(weight, _UNSURE * weight / (1 + abs(weight))) if self.found.unsure else weight  # keeps the order

    def _learnt(self) -> float:
        """Answers about other pairs never overrule a key, an alias or a contradiction."""
        own = self.weights.columns[self.found.column]
        kinds = (kind for kind, size, _, _ in self.found.signals if round(own[kind] * size, 2))
        shift = 0.0 if self.found.declared else self.weights.shift(kinds)
        return min(shift, 0) if self.found.contradicted else shift


def probability(weight: float) -> float:
    return 1 / (1 + exp(-max(weight, -50)))


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-9), 1 - 1e-9)
    return log(chance / (1 - chance))
