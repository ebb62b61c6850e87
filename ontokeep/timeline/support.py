"""Reads derived facts: which claims stand behind one, when it holds, and which of several values is shown."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from ontokeep.model.claims import Claim, Fact
from ontokeep.model.dates import instant
from ontokeep.timeline.windows import end_of, start_of


def holds_at(fact: Fact, moment: str) -> bool:
    """Whether the fact is true at the first instant of the moment. Windows are half-open."""
    return start_of(fact) <= instant(moment) < end_of(fact)


def supporting_claims(facts: Iterable[Fact], claims: Iterable[Claim]) -> dict[int, list[Claim]]:
    """The claims behind each fact, by its id. A claim supports the last window that starts no later than it does."""
    windows: dict[tuple[int, str, int, str], list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=start_of):
        windows[fact.subject, fact.predicate, fact.object, fact.value].append(fact)
    support: dict[int, list[Claim]] = defaultdict(list)
    for claim in claims:
        for fact in reversed(windows.get((claim.subject, claim.predicate, claim.object, claim.value), ())):
            if start_of(fact) <= start_of(claim) if claim.valid_from else start_of(fact) < end_of(claim):
                support[fact.id].append(claim)
                break
    return support


def shown_value(rivals: Sequence[Fact], weight: Mapping[int, tuple[int, float]], chosen: Collection[int]) -> Fact:
    """A person's choice, else the latest, else the best sourced.

    A value whose end a source has stated comes last. `weight` is a fact's sources and confidence."""
    return max(
        rivals, key=lambda f: (f.id in chosen, not f.valid_to or bool(f.closed_by), start_of(f), weight[f.id], f.value)
    )
