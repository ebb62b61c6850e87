"""Reads derived facts: which claims stand behind one, when it holds, and which of several values is shown."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

import msgspec

from ontokeep.model.claims import Claim, Fact
from ontokeep.model.dates import instant
from ontokeep.model.values import says_nothing
from ontokeep.timeline.windows import end_of, refines, start_of


def holds_at(fact: Fact, moment: str) -> bool:
    """Whether the fact is true at the first instant of the moment. Windows are half-open."""
    return start_of(fact) <= instant(moment) < end_of(fact)


def changes_after(facts: Iterable[Fact], moment: str) -> list[str]:
    """The later instants at which one of the facts starts or stops holding."""
    return [bound for fact in facts for bound in (start_of(fact), end_of(fact)) if bound > moment]


def supporting_claims(facts: Iterable[Fact], claims: Iterable[Claim]) -> dict[int, list[Claim]]:
    """The claims behind each fact, by its id.

    A claim supports the window that it dates less precisely, else the last one that starts no later than it does.
    """
    windows: dict[tuple[int, str, int, str], list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=start_of):
        windows[fact.subject, fact.predicate, fact.object, fact.value].append(fact)
    support: dict[int, list[Claim]] = defaultdict(list)
    for claim in claims:
        own = windows.get((claim.subject, claim.predicate, claim.object, claim.value), ())
        if found := _window_of(claim, own):
            support[found.id].append(claim)
    return support


def _window_of(claim: Claim, windows: Sequence[Fact]) -> Fact | None:
    if not claim.valid_from:
        return next((fact for fact in reversed(windows) if start_of(fact) < end_of(claim)), None)
    same = (fact for fact in windows if start_of(fact) == start_of(claim))
    finer = (fact for fact in windows if refines(fact, claim))
    earlier = (fact for fact in reversed(windows) if start_of(fact) < start_of(claim))
    return next(chain(same, finer, earlier), None)


def shown_value(
    rivals: Sequence[Fact],
    weight: Mapping[int, tuple[int, float]],
    chosen: str | None,
    mastered: Collection[int],
    moment: str,
) -> Fact:
    """A person's choice, else a master source's, else the latest that holds at the moment, else the best sourced.

    `weight` is a fact's sources and confidence, and `mastered` has the facts that a master source gives.
    Of those that have ended, one whose end a source has stated comes after the others. Then come those that have not
    begun, and last a placeholder such as "unknown".
    """

    def rank(fact: Fact) -> tuple[object, ...]:
        is_real, has_begun = not says_nothing(msgspec.json.decode(fact.value)), start_of(fact) <= instant(moment)
        holds = holds_at(fact, moment)
        in_time = holds, holds or not fact.valid_to or bool(fact.closed_by), start_of(fact)
        return fact.value == chosen, is_real, has_begun, fact.id in mastered, in_time, weight[fact.id], fact.value

    return max(rivals, key=rank)
