"""Turns the phrases that wait into relations, and into other names of relations."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import msgspec

from ontokeep.governance import endpoints, promotion
from ontokeep.governance.candidates import Candidate, Sighting
from ontokeep.governance.draft import Draft
from ontokeep.model import verbs
from ontokeep.model.claims import Claim
from ontokeep.model.decisions import Stance
from ontokeep.model.decisions.ontology import Earned
from ontokeep.model.decisions.relations import Fold
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.records import Edge
from ontokeep.model.settings import Settings
from ontokeep.model.stored import Pair
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.relations.agreement import Phrase
from ontokeep.relations.folding import Cluster, close_relations, clusters, unproven_synonyms
from ontokeep.relations.likeness import Likeness
from ontokeep.relations.senses import sense


def with_close_relations(
    candidates: Sequence[Candidate], taxonomy: Taxonomy, settings: Settings, likeness: Likeness
) -> list[Candidate]:
    """Notes the relation that each recurring phrase may mean.

    An earned one counts only where the table names it, or a model will decide.
    """
    is_judged = bool(settings.llm.model) and settings.llm.skeptic == "action"
    relations = taxonomy.ontology.relations if is_judged else taxonomy.declared_relations
    least = min(settings.governance.review_things, settings.governance.promote_things)
    phrases = [_phrase(one) for one in candidates if one.kind == "relation" and one.things >= least]
    close = close_relations(phrases, relations, taxonomy, likeness) if phrases and relations else {}
    close = unproven_synonyms(phrases, taxonomy) | close
    return [replace(c, close_to=close[c.name]) if c.kind == "relation" and c.name in close else c for c in candidates]


def fold_and_promote(
    candidates: Sequence[Candidate],
    stances: Mapping[int, Stance],
    refused: Collection[str],
    claims: Collection[Claim],
    draft: Draft,
    settings: Settings,
    likeness: Likeness,
) -> Iterator[Earned]:
    """`claims` are those between the candidates' pairs. What means the same as a `refused` name earns nothing."""
    free = {one.name: one for one in candidates if not stances[one.key]}
    stated: dict[Pair, set[str]] = defaultdict(set)
    for claim in claims:
        stated[claim.subject, claim.object].add(claim.predicate)
    taxonomy, barred = draft.taxonomy, {sense(name).key for name in refused}
    at_other_times = _at_other_times(free.values(), claims)
    phrases = [_phrase(one)._replace(at_other_times=frozenset(at_other_times[one.name])) for one in free.values()]
    found = clusters(phrases, taxonomy, stated, likeness)
    new = [one for one in found if not one.relation and sense(one.name).key not in barred]
    pooled = with_close_relations([_pooled(one, free) for one in new], taxonomy, settings, likeness)
    outcomes = [promotion.outcome(one, "", draft, settings.governance) for one in pooled]
    earned = [(one, outcome.why) for one, outcome in zip(pooled, outcomes, strict=True) if outcome.fate == "promote"]
    first = {sense(one.name).key: one for one, _ in reversed(earned)}  # the others of its sense are asked about
    earned = [(one, why) for one, why in earned if one is first[sense(one.name).key]]
    yield from promotion.promote(earned, draft, lambda _: [], settings.governance)
    for cluster in (one for one in found if one.name in draft.relations):
        for phrase, turned, why in cluster.members[0 if cluster.relation else 1 :]:
            yield promotion.alias(free[phrase.name], cluster.name, draft, why, inverse=turned, kind=Fold)


def _phrase(candidate: Candidate) -> Phrase:
    labelled = (one for one in candidate.distinct if isinstance(one.body, Edge) and one.body.phrase == one.hold.name)
    pairs = (
        (one.entities[1], one.entities[0]) if _is_turned(one, candidate) else one.entities
        for one in labelled
        if one.entities
    )
    return Phrase(candidate.name, candidate.things, frozenset(pairs), endpoints.observed_ends(candidate))


def _at_other_times(candidates: Collection[Candidate], claims: Collection[Claim]) -> dict[str, set[Pair]]:
    """For each phrase, the pairs that another phrase or relation joins, but never from the same year."""
    dated = [
        *((c.name, s.entities, s.body.valid_from) for c in candidates for s in c.sightings if isinstance(s.body, Edge)),
        *((c.predicate, (c.subject, c.object), c.valid_from) for c in claims if c.predicate != RELATED_TO),
    ]
    years: dict[Pair, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name, pair, date in dated:
        if pair and date:
            years[min(pair), max(pair)][name].add(date[:4])
    found: dict[str, set[Pair]] = defaultdict(set)
    for pair, by_name in years.items():
        for name, own in by_name.items():
            if any(map(own.isdisjoint, by_name.values())):
                found[name].add(pair)
    return found


def _is_turned(sighting: Sighting, candidate: Candidate) -> bool:
    return verbs.verb_key(sighting.hold.name)[1] != verbs.verb_key(candidate.name)[1]


def _pooled(cluster: Cluster, candidates: Mapping[str, Candidate]) -> Candidate:
    """The first member, with the evidence of the others as if it were its own."""
    first = candidates[cluster.name]
    spelling = next(one for one in first.sightings if not _is_turned(one, first)).hold.name

    def as_first(one: Sighting, turned: bool) -> Sighting:
        tail, head, *rest = one.hold.about
        hold = msgspec.structs.replace(one.hold, name=spelling, about=(head, tail, *rest) if turned else one.hold.about)
        entities = (one.entities[1], one.entities[0]) if turned and one.entities else one.entities
        return Sighting(one.record, one.body, hold, entities)

    others = [
        as_first(one, member.turned != _is_turned(one, own))
        for member in cluster.members[1:]
        for own in [candidates[member.phrase.name]]
        for one in own.sightings
    ]
    return replace(first, sightings=[*first.sightings, *others], named=first.name) if others else first
