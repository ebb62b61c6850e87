"""Derives anew the facts whose claims came or went, and stores those that differ."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ontokeep.engine.stages.statements import Stated
from ontokeep.engine.values import FactKey, Services, fact_keys
from ontokeep.graph import Graph
from ontokeep.model.chunking import batched
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.dates import instant
from ontokeep.model.decisions.facts import Reopening
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import Writer, as_rows, from_rows
from ontokeep.partitions import parts
from ontokeep.partitions.arrays import in_parts, members_of
from ontokeep.partitions.columns import Columns, Ints, as_values, coded, numbers, sorted_by
from ontokeep.partitions.parts import Part, all_ints, chosen, dealt, kept, with_ranges
from ontokeep.timeline import derive_facts

_CHUNK = 50_000


class _Rules(NamedTuple):
    taxonomy: Taxonomy
    reopened: Collection[int]


def date_facts(store: Writer, services: Services, stated: Stated) -> None:
    reopened = {record for own in Graph(store).anchored(store.decisions.standing(Reopening)).values() for record in own}
    rules, (at_hand, others) = _Rules(store.taxonomy, reopened), _divided(store, stated.claims)
    stale = fact_keys(claim for rows in chosen(stated.claims, others) for claim in from_rows(Claim, rows))
    for claims, old in _scopes(store, stale.union(stated.stale), store.first_entity):
        _store(store, old, _derived(rules, claims))
    new = kept(services.workers.map(date_claims, rules, dealt(stated.claims, at_hand) if at_hand else ()))
    ids = store.new_ids(store.facts, sum(part.size for part in new))
    numbered = (part.read() | {"id": numbers(ids[own])} for part, own in with_ranges(new))
    store.add_rows(store.facts, len(ids), numbered)


def date_claims(rules: _Rules, rows: Columns) -> Columns:
    """The facts of new entities, without ids, in an order that does not depend on how the claims were divided."""
    facts = _derived(rules, from_rows(Claim, sorted_by(rows, "subject", "record", "position")))
    for fact in facts:
        fact.reason = _reason(None, fact)
    return sorted_by(as_rows(Fact, facts), "subject", "object", "predicate")


def _divided(store: Writer, claims: Sequence[Part]) -> tuple[list[Ints], Ints]:
    """The places of the claims whose rivals are all at hand, in parts by subject; and those of the others.

    A new entity has no facts yet, and all its claims are pending. A symmetric fact has rivals at both its ends.
    """
    (codes, names), subjects = coded([part["predicate"] for part in claims]), all_ints(claims, "subject")
    predicates = as_values(names)
    is_admitted = np.array(list(map(bool, predicates)), bool)[codes]
    is_mutual = np.array([_has_mutual_rivals(store.taxonomy, name) for name in predicates], bool)[codes]
    at_hand = is_admitted & (subjects >= store.first_entity) & ~(is_mutual & (all_ints(claims, "object") != 0))
    places = np.flatnonzero(at_hand)
    to = in_parts(subjects[places] - store.first_entity, parts.ROWS)
    members = members_of(to, to.max() + 1) if len(places) else []
    return [places[own] for own in members], np.flatnonzero(is_admitted & ~at_hand)


def _has_mutual_rivals(taxonomy: Taxonomy, name: str) -> bool:
    family = taxonomy.rival_relations(name) if name in taxonomy.relations else ()
    return any(taxonomy.relations[one].symmetric for one in family)


def _derived(rules: _Rules, claims: Iterable[Claim]) -> list[Fact]:
    relations, rivals = rules.taxonomy.relations, cache(rules.taxonomy.rival_relations)
    by_predicate: dict[tuple[str, bool], list[Claim]] = defaultdict(list)
    for claim in claims:
        family = rivals(claim.predicate) if claim.object else ()
        by_predicate[family[0] if family else claim.predicate, claim.object == 0].append(claim)
    return [
        fact
        for (predicate, is_value), own in by_predicate.items()
        for fact in derive_facts(
            own,
            single_valued=is_value or bool(rivals(predicate)),
            symmetric=not is_value and relations[predicate].symmetric,
            reopened=rules.reopened,
        )
    ]


def _scopes(store: Writer, keys: set[FactKey], first: int) -> Iterator[tuple[list[Claim], list[Fact]]]:
    """Sets of claims that hold all their rivals, each with the facts that stand for them now."""
    relations = store.taxonomy.relations
    single = {name: family for name in relations if (family := store.taxonomy.rival_relations(name))}
    parties: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for subject, other, predicate in keys:
        if other and predicate in single and (subject < first or _has_mutual_rivals(store.taxonomy, predicate)):
            parties[single[predicate]].update((subject, other) if relations[predicate].symmetric else (subject,))
    for family, subjects in sorted(parties.items()):
        if relations[family[0]].symmetric:
            subjects = _with_partners(store, family, subjects)
        yield (
            [claim for name in family for claim in store.claims.of_relation_from(name, subjects)],
            [fact for name in family for fact in store.facts.of_relation_from(name, subjects)],
        )

    stale = sorted(key for key in keys if key[0] < first and not (key[1] and key[2] in single))
    for own in map(set, batched(stale, _CHUNK)):
        pairs = {key[:2] for key in own}
        claims = [c for c in store.claims.between(pairs) if (c.subject, c.object, c.predicate) in own]
        yield claims, [f for f in store.facts.between(pairs) if (f.subject, f.object, f.predicate) in own]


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
