"""The signals found on a pair, before they are weighed."""

from dataclasses import dataclass, field
from enum import IntEnum
from math import log
from typing import Protocol

from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import vocabulary as known

COMMON = 40
"""A block of this many names says nothing about any pair of them."""
LEFT, RIGHT = 1, 2
_RARITIES = [log(1 + COMMON / max(count, 1)) for count in range(COMMON + 1)]


class Counts(Protocol):
    def get(self, word: str, default: int, /) -> int:
        """How many things bear the word."""


"""How many names hold each word."""


class Column(IntEnum):
    """The sorts of pair that have weights of their own. The first five are the kinds of name."""

    PERSON = 0
    ORGANISATION = 1
    PLACE = 2
    ARTEFACT = 3
    UNKNOWN = 4
    LISTING = 5
    """Two long names, such as titles of papers or catalogue entries."""
    DESCRIBED = 6
    """Two things with descriptions."""


@dataclass(slots=True)
class Findings:
    """The signals of a pair. Each has a kind, a strength that multiplies its weight, an amount and a field."""

    column: Column
    signals: list[tuple[Sig, float, float, str]] = field(default_factory=list)
    equal: bool = False
    """The names are the same but for their dress."""
    declared: bool = False
    """A declared key or a listed alias says that they are one."""
    vague: int = 0
    """The side whose name says less, and so may fit several things; it can be only one of them."""
    guessed: bool = False
    """The names meet only through a typing error, which among many names happens by chance."""
    contradicted: bool = False
    """The names cannot be one thing's."""
    opposed: bool = False
    """The names share words and each has others of its own, as those of two branches do."""
    unsure: bool = False
    """Without a shared code or property the pair can at most go to review."""

    def add(self, kind: Sig, strength: float = 1.0, *, amount: float = 0.0, field: str = "") -> None:
        if strength:
            self.signals.append((kind, strength, amount, field))

    def contradict(self, kind: Sig) -> None:
        self.add(kind)
        self.contradicted = True

    def has(self, *kinds: Sig) -> bool:
        for signal in self.signals:  # noqa: SIM110  (three times as fast as `any`, and called ten times a pair)
            if signal[0] in kinds:
                return True
        return False


def rarity(word: str, counts: Counts) -> float:
    """From about 0.4 for a common, generic word to 3.7 for one that a single name holds."""
    count = counts.get(word, 1)
    return _RARITIES[count if count < COMMON else COMMON] * (0.5 if word in known.GENERIC_WORDS else 1)
