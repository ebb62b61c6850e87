"""Derives anew the facts whose claims came or went, and stores those that differ."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from operator import attrgetter

from ontokeep.engine.stages.statements import Stated
from ontokeep.graph import Graph
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.dates import instant
from ontokeep.model.decisions.facts import Reopening
from ontokeep.ontology_store import Writer
from ontokeep.timeline import derive_facts

_CHUNK = 50_000


def date_facts(store: Writer, stated: Stated) -> None:
    relations, rivals = store.taxonomy.relations, store.taxonomy.rival_relations
    reopened = {record for own in Graph(store).anchored(store.decisions.standing(Reopening)).values() for record in own}
    for claims, old in _scopes(store, stated):
        by_predicate: dict[tuple[str, bool], list[Claim]] = defaultdict(list)
        for claim in claims:
            family = rivals(claim.predicate) if claim.object else ()
            by_predicate[family[0] if family else claim.predicate, claim.object == 0].append(claim)
        new = [
            fact
            for (predicate, is_value), own in by_predicate.items()
            for fact in derive_facts(
                own,
                single_valued=is_value or bool(rivals(predicate)),
                symmetric=not is_value and relations[predicate].symmetric,
                reopened=reopened,
            )
        ]
        _store(store, old, new)


def _scopes(store: Writer, stated: Stated) -> Iterator[tuple[list[Claim], list[Fact]]]:
    """Sets of claims that hold all their rivals, each with the facts that stand for them now."""
    relations, first = store.taxonomy.relations, store.first_entity
    single = {name: family for name in relations if (family := store.taxonomy.rival_relations(name))}
    parties: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for subject, other, predicate in stated.stale:
        if other and predicate in single:
            parties[single[predicate]].update((subject, other) if relations[predicate].symmetric else (subject,))
    for family, subjects in sorted(parties.items()):
        if relations[family[0]].symmetric:
            subjects = _with_partners(store, family, subjects)
        yield (
            [claim for name in family for claim in store.claims.of_relation_from(name, subjects)],
            [fact for name in family for fact in store.facts.of_relation_from(name, subjects)],
        )

    # A new entity has no facts yet, and all its claims are at hand.
    new = [c for c in stated.claims if c.predicate and c.subject >= first and not (c.object and c.predicate in single)]
    new.sort(key=attrgetter("subject"))
    start = 0
    while start < len(new):
        end = bisect_right(new, new[min(start + _CHUNK, len(new) - 1)].subject, key=attrgetter("subject"))
        yield new[start:end], []
        start = end

    stale = sorted(key for key in stated.stale if key[0] < first and not (key[1] and key[2] in single))
    for start in range(0, len(stale), _CHUNK):
        keys = set(stale[start : start + _CHUNK])
        pairs = {key[:2] for key in keys}
        claims = [c for c in store.claims.between(pairs) if (c.subject, c.object, c.predicate) in keys]
        yield claims, [f for f in store.facts.between(pairs) if (f.subject, f.object, f.predicate) in keys]


def _with_partners(store: Writer, family: Collection[str], parties: Collection[int]) -> set[int]:
    """The parties, their partners, and theirs, since a new partner of either side closes a symmetric fact."""
    found, frontier = set(parties), set(parties)
    while frontier:
        look_ups = store.claims.of_relation_from, store.claims.of_relation_to
        claims = [claim for name in family for find in look_ups for claim in find(name, frontier)]
        frontier = {end for claim in claims for end in (claim.subject, claim.object)} - found
        found |= frontier
    return found


def _identity(fact: Fact) -> tuple[int, int, str, str, str]:
    return fact.subject, fact.object, fact.predicate, fact.value, instant(fact.valid_from) if fact.valid_from else ""


def _store(store: Writer, old: list[Fact], new: list[Fact]) -> None:
    """Write what differs. A fact that says the same from the same start keeps its id."""
    unmatched = {_identity(fact): fact for fact in old}
    replaced, written = [], []
    for fact in new:
        was = unmatched.pop(_identity(fact), None) if unmatched else None
        fact.reason = _reason(was, fact)
        if fact.reason:
            fact.id = was.id if was else store.new_ids(store.facts)[0]
            written.append(fact)
            replaced += [was] if was else []
    store.end(store.facts.by_id, [fact.id for fact in (*replaced, *unmatched.values())])
    store.add(store.facts, written)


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
