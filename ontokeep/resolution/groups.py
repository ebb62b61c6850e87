"""Units that have been joined, and the verdicts that joined them."""

from dataclasses import dataclass, field

from ontokeep.model.matching import Signal
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.model.taxonomy import Types
from ontokeep.resolution.links import Link, log_odds, probability
from ontokeep.resolution.units import Unit


@dataclass(slots=True, eq=False)
class Group:
    """Units that are one thing."""

    units: list[int]
    types: Types
    size: int
    apart: set[int]
    keys: set[tuple[str, str]]
    entities: set[int]
    rows: dict[str, list[Unit]]
    """Its rows of tables, by source."""
    links: list["Verdict"] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Verdict:
    """A link, judged among its rivals and the other members of both groups."""

    link: Link
    among_rivals: float
    score: float

    def signals(self) -> tuple[Signal, ...]:
        """Their weights add up to the log-odds of the score."""
        corrections = (
            (Sig.OTHER_THINGS_FIT_TOO, self.among_rivals - self.link.weight),
            (Sig.OTHER_NAMES_IN_THE_CLUSTERS, log_odds(self.score) - log_odds(probability(self.among_rivals))),
        )
        added = [Signal(kind, round(weight, 2)) for kind, weight in corrections if abs(weight) >= 0.01]
        return (*self.link.signals(), *added)


def hold_two_rows(one: Group, other: Group, *, of_a_master: bool = False) -> bool:
    """Whether one table lists a member of each, as two things."""
    return bool(one.rows and other.rows) and any(
        a.is_another_row_than(b) and (a.first.master or not of_a_master)
        for source in one.rows.keys() & other.rows.keys()
        for a in one.rows[source]
        for b in other.rows[source]
    )
