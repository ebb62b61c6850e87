"""Derives anew the facts whose claims came or went, and stores those that differ."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from operator import attrgetter

from ontokeep.flows.work import Work
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.dates import instant
from ontokeep.timeline import derive_facts

Key = tuple[int, int, str]

_CHUNK = 50_000


def date_facts(work: Work) -> None:
    relations = work.draft.taxonomy.relations
    reopened = {record for sides in work.anchored("reopen").values() for record in sides}
    lost: list[Fact] = []
    still_open: set[Key] = set()
    values: list[Fact] = []
    valued: set[tuple[int, str]] = set()
    for claims, old in _scopes(work):
        by_predicate: dict[tuple[str, bool], list[Claim]] = defaultdict(list)
        for claim in claims:
            by_predicate[claim.predicate, claim.object == 0].append(claim)
        new = [
            fact
            for (predicate, is_value), own in by_predicate.items()
            for fact in derive_facts(
                own,
                single_valued=is_value or relations[predicate].single_valued,
                symmetric=not is_value and relations[predicate].symmetric,
                reopened=reopened,
            )
        ]
        lost += _store(work, old, new)
        if work.first_fact > 1:
            values += (fact for fact in old if not fact.object)
            valued.update(
                (fact.subject, said) for fact in new if not fact.object for said in (fact.predicate, fact.value)
            )
            still_open.update(_unordered(fact, {}, fact.predicate) for fact in new if fact.valid_to is None)
    for fact in values:  # one that was renamed, or that another replaced, is not lost
        entity = work.absorbed.get(fact.subject, fact.subject)
        work.changes.values_lost += (entity, fact.predicate) not in valued and (entity, fact.value) not in valued
    for fact in lost:
        renamed = work.judged_by.vocabulary.relation(fact.predicate) or (fact.predicate, False)
        work.changes.facts_lost += _unordered(fact, work.absorbed, renamed[0]) not in still_open


def _unordered(fact: Fact, absorbed: dict[int, int], predicate: str) -> Key:
    """A fact that a merge moved, or that was turned round or renamed, is not lost."""
    one, other = absorbed.get(fact.subject, fact.subject), absorbed.get(fact.object, fact.object)
    return min(one, other), max(one, other), predicate


def _scopes(work: Work) -> Iterator[tuple[list[Claim], list[Fact]]]:
    """Sets of claims that hold all their rivals, each with the facts that stand for them now."""
    store, relations = work.store, work.draft.taxonomy.relations
    single = {name for name, relation in relations.items() if relation.single_valued}
    parties: dict[str, set[int]] = defaultdict(set)
    for subject, other, predicate in work.stale_facts:
        if other and predicate in single:
            parties[predicate].update((subject, other) if relations[predicate].symmetric else (subject,))
    for predicate, subjects in sorted(parties.items()):
        if relations[predicate].symmetric:
            subjects = _with_partners(work, predicate, subjects)
        claims = store.find(Claim, "subject", subjects, predicate=predicate, position=0)
        yield claims, [fact for fact in store.find(Fact, "subject", subjects, predicate=predicate) if fact.object]

    # A new entity has no facts yet, and all its claims are at hand.
    new = [
        c
        for c in work.claims
        if c.predicate and c.subject >= work.first_entity and not (c.object and c.predicate in single)
    ]
    new.sort(key=attrgetter("subject"))
    start = 0
    while start < len(new):
        end = bisect_right(new, new[min(start + _CHUNK, len(new) - 1)].subject, key=attrgetter("subject"))
        yield new[start:end], []
        start = end

    stale = sorted(key for key in work.stale_facts if key[0] < work.first_entity and not (key[1] and key[2] in single))
    for start in range(0, len(stale), _CHUNK):
        keys = set(stale[start : start + _CHUNK])
        pairs = {key[:2] for key in keys}
        claims = [c for c in store.find_pairs(Claim, pairs) if (c.subject, c.object, c.predicate) in keys]
        old = store.find_pairs(Fact, pairs)
        yield claims, [fact for fact in old if (fact.subject, fact.object, fact.predicate) in keys]


def _with_partners(work: Work, predicate: str, parties: Collection[int]) -> set[int]:
    """The parties, their partners, and theirs, since a new partner of either side closes a symmetric fact."""
    found, frontier = set(parties), set(parties)
    while frontier:
        claims = [
            c
            for end in ("subject", "object")
            for c in work.store.find(Claim, end, frontier, predicate=predicate, position=0)
        ]
        frontier = {end for claim in claims for end in (claim.subject, claim.object)} - found
        found |= frontier
    return found


def _identity(fact: Fact) -> tuple[int, int, str, str, str]:
    return fact.subject, fact.object, fact.predicate, fact.value, instant(fact.valid_from) if fact.valid_from else ""


def _store(work: Work, old: list[Fact], new: list[Fact]) -> list[Fact]:
    """Write what differs. Returns the facts between entities that were current, and were closed or removed."""
    unmatched = {_identity(fact): fact for fact in old}
    replaced, written = [], []
    for fact in new:
        was = unmatched.pop(_identity(fact), None) if unmatched else None
        fact.reason = _reason(was, fact)
        if fact.reason:
            fact.id = was.id if was else work.store.new_ids(Fact, 1)[0]
            written.append(fact)
            replaced += [was] if was else []
            work.changes.facts_added += was is None and fact.object != 0
    gone = [*replaced, *unmatched.values()]
    work.store.end(Fact, "id", [fact.id for fact in gone])
    work.store.add(written)
    return [fact for fact in gone if fact.object and fact.valid_to is None]


def _reason(was: Fact | None, fact: Fact) -> str:
    """Why a new version is needed; empty when none is."""
    if was is None:
        return "asserted, and ended by a later fact" if fact.closed_by else "asserted"
    if (was.valid_to, was.closed_by) != (fact.valid_to, fact.closed_by):
        if fact.closed_by:
            return "ended by a later fact"
        return "a source stated its end" if fact.valid_to else "reopened, since nothing ends it now"
    if was.disputed != fact.disputed:
        return "a rival holds at the same time" if fact.disputed else "no longer disputed"
    return "" if was.valid_from == fact.valid_from else "its start is given with another precision"
