"""Derives windows from the whole set of claims, so that their order of arrival cannot matter."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import groupby

from msgspec.structs import replace

from ontokeep.model.claims import Claim, Fact
from ontokeep.model.dates import after, instant

NEVER, FOREVER = "", "~"
"""These sort before and after every instant."""

Pair = tuple[int, int, str, str]
"""Subject, object, predicate and value: what a claim says, apart from when."""


def start_of(dated: Claim | Fact) -> str:
    return instant(dated.valid_from) if dated.valid_from else NEVER


def end_of(dated: Claim | Fact) -> str:
    """The first instant after the window. "From 2020 to 2020" would be empty, so it lasts through that period."""
    if not dated.valid_to:
        return FOREVER
    end = instant(dated.valid_to)
    return end if end > start_of(dated) else after(dated.valid_to)


def ends_before_it_starts(valid_from: str | None, valid_to: str | None) -> bool:
    return valid_from is not None and valid_to is not None and after(valid_to) <= instant(valid_from)


def refines(finer: Claim | Fact, coarse: Claim) -> bool:
    """Whether the first gives the second's start more precisely, as 2019-10 does 2019, and no other end."""
    start, ends = coarse.valid_from, sorted((finer.valid_to or "", coarse.valid_to or ""), key=len)
    if not (start and finer.valid_from and finer.valid_from != start and finer.valid_from.startswith(start)):
        return False
    return ends[1].startswith(ends[0]) or (isinstance(finer, Fact) and finer.closed_by != 0)


def derive_facts(
    claims: Iterable[Claim], *, single_valued: bool, symmetric: bool = False, reopened: Collection[int] = ()
) -> list[Fact]:
    """The facts, without ids, that the claims of one predicate amount to.

    For a single-valued predicate, `claims` must hold every rival, those of its subrelations too.
    No rival closes a record in `reopened`.
    """
    by_pair: dict[Pair, list[Claim]] = defaultdict(list)
    for claim in claims:
        by_pair[claim.subject, claim.object, claim.predicate, claim.value].append(claim)
    by_pair.update({pair: _with_finer_starts(own) for pair, own in by_pair.items() if len(own) > 1})
    if not single_valued:
        return [fact for own in by_pair.values() for fact in _windows(own, None)]

    rivals = _Rivals(by_pair, symmetric)
    facts = [
        fact
        for own in by_pair.values()
        for fact in _windows(own, None if any(claim.record in reopened for claim in own) else rivals)
    ]
    by_party: dict[int, list[Fact]] = defaultdict(list)
    for fact in facts:
        for party in _parties(fact, symmetric):
            by_party[party].append(fact)
    for own_facts in by_party.values():
        _mark_disputes(own_facts)
    return facts


def _with_finer_starts(own: list[Claim]) -> list[Claim]:
    """A claim from 2019 and the same claim from 2019-10-01 are one fact, from the finer date."""
    if len({len(claim.valid_from) for claim in own if claim.valid_from}) < 2:
        return own
    done: list[Claim] = []
    for claim in sorted(own, key=lambda claim: -len(claim.valid_from or "")):
        finer = min((other for other in done if refines(other, claim)), key=_chronology, default=claim)
        done.append(replace(claim, valid_from=finer.valid_from))
    return done


def _parties(dated: Claim | Fact, symmetric: bool) -> set[int]:
    """The entities that may have only one such fact at a time."""
    return {dated.subject, dated.object} if symmetric else {dated.subject}


class _Rivals:
    """Finds the next claim that gives one of a claim's parties another partner."""

    def __init__(self, by_pair: dict[Pair, list[Claim]], symmetric: bool) -> None:
        self._symmetric = symmetric
        self._by_party: dict[int, list[Claim]] = defaultdict(list)
        for claim in sorted((c for own in by_pair.values() for c in own if c.valid_from), key=_chronology):
            for party in _parties(claim, symmetric):
                self._by_party[party].append(claim)

    def next_after(self, claim: Claim) -> Claim | None:
        found = []
        for party in _parties(claim, self._symmetric):
            dated = self._by_party[party]
            later = (dated[at] for at in range(bisect_right(dated, start_of(claim), key=start_of), len(dated)))
            said = (claim.subject, claim.object, claim.value)
            found.append(next((c for c in later if (c.subject, c.object, c.value) != said), None))
        return min(filter(None, found), key=_chronology, default=None)


def _chronology(claim: Claim) -> tuple[str, int, int]:
    """By start; among equal starts, the most precise date first."""
    return start_of(claim), -len(claim.valid_from or ""), claim.record


def _windows(own: list[Claim], rivals: _Rivals | None) -> list[Fact]:
    """The windows of one pair: one for each start, but a claim that only restates a single value adds none."""
    if len(own) == 1 and rivals is None:
        return [_fact(own[0], own[0].valid_to)]
    facts: list[Fact] = []
    dated = sorted((claim for claim in own if claim.valid_from), key=_chronology)
    for _, group in groupby(dated, key=start_of):
        equals = list(group)
        fact = _fact(equals[0], _latest_end(equals))
        rival = rivals.next_after(equals[0]) if rivals and not fact.valid_to else None
        if rival:
            fact.valid_to, fact.closed_by = rival.valid_from, rival.record
        facts.append(fact)

    # An undated claim is more evidence for a dated window, and can state the end of one that has none.
    apart = []
    for claim in sorted((claim for claim in own if not claim.valid_from), key=end_of):
        before = [fact for fact in facts if start_of(fact) < end_of(claim)]
        if not before:
            apart.append(claim)
        elif claim.valid_to and not _has_stated_end(before[-1]):
            before[-1].valid_to, before[-1].closed_by = claim.valid_to, 0
    facts = _joined(facts) if rivals else facts
    return [_fact(apart[0], _latest_end(apart)), *facts] if apart else facts


def _joined(windows: list[Fact]) -> list[Fact]:
    """A window that starts while the one before it holds only restates that one."""
    facts: list[Fact] = []
    for fact in windows:
        if not facts or end_of(facts[-1]) <= start_of(fact):
            facts.append(fact)
        elif not _has_stated_end(facts[-1]) or (_has_stated_end(fact) and end_of(fact) > end_of(facts[-1])):
            facts[-1].valid_to, facts[-1].closed_by = fact.valid_to, fact.closed_by
    return facts


def _fact(claim: Claim, valid_to: str | None) -> Fact:
    return Fact(0, claim.subject, claim.object, claim.predicate, claim.value, claim.valid_from, valid_to)


def _latest_end(claims: list[Claim]) -> str | None:
    stated = [claim for claim in claims if claim.valid_to]
    return max(stated, key=lambda claim: (end_of(claim), len(claim.valid_to or ""))).valid_to if stated else None


def _has_stated_end(fact: Fact) -> bool:
    return fact.valid_to is not None and not fact.closed_by


def _mark_disputes(facts: list[Fact]) -> None:
    """Mark the facts of one party whose windows overlap that of another partner."""
    longest: Fact | None = None
    for fact in sorted(facts, key=lambda fact: (start_of(fact), end_of(fact))):
        overlaps = longest is not None and start_of(fact) < end_of(longest)
        if (
            longest
            and overlaps
            and (fact.subject, fact.object, fact.value) != (longest.subject, longest.object, longest.value)
        ):
            fact.disputed = longest.disputed = True
        if longest is None or end_of(fact) > end_of(longest):
            longest = fact
