"""Grows the ontology from what waits, and follows each change to the records that it affects."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ontokeep.engine import folding
from ontokeep.engine.values import Pending, Services, Touched
from ontokeep.governance import promotion
from ontokeep.governance.admission import RULES_VERSION, Admission, Policy
from ontokeep.governance.candidates import KINDS, Candidate, Sighting, grouped
from ontokeep.governance.draft import Draft
from ontokeep.governance.impact import impact
from ontokeep.governance.portraits import portraits, sample_of
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.graph import waiting
from ontokeep.model.claims import Claim
from ontokeep.model.decisions import Decision, Undo
from ontokeep.model.decisions.ontology import Earned, Edit, Import
from ontokeep.model.decisions.relations import Reading
from ontokeep.model.holds import Hold
from ontokeep.model.ontology import RELATED_TO, ROOT
from ontokeep.model.patches import Patch
from ontokeep.model.proposals import Proposal
from ontokeep.model.records import Edge, Node
from ontokeep.model.settings import GovernanceSettings, Settings
from ontokeep.model.stored import Pair
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import Writer
from ontokeep.partitions.arrays import are_among
from ontokeep.partitions.columns import keys_of
from ontokeep.partitions.records import node_keys
from ontokeep.relations.likeness import Likeness

Holds = Mapping[int, tuple[Hold, ...]]
"""By pending record."""


def only_names_wait(store: Writer, settings: GovernanceSettings) -> bool:
    """With `auto`, the first batch settles it for good, so that a later import takes nothing out of the graph."""
    if settings.waits != "auto":
        return settings.waits == "names"
    if store.links is not None and store.before.totals.records:
        return store.links
    return not any(
        one.origin == "declared" for one in (*store.taxonomy.ontology.types, *store.taxonomy.declared_relations)
    )


@dataclass(frozen=True)
class Growth:
    store: Writer
    settings: Settings
    services: Services

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.services.embedder)

    def admission(self, taxonomy: Taxonomy) -> Admission:
        stances = waiting.stances(self.store, Vocabulary(taxonomy))
        rejected = frozenset(key for key, stance in stances.items() if stance == "rejected")
        return Admission(taxonomy, self.settings.input.date_order, Policy(bool(self.store.links), rejected))

    def candidates(
        self, keys: Collection[int], admission: Admission, pending: Pending, holds: Holds, ends: Mapping[int, Pair]
    ) -> list[Candidate]:
        """All the evidence for the candidates, from this run and from the quarantine. A rejected one is not weighed."""
        stances = waiting.stances(self.store, admission.vocabulary) if keys else {}
        wanted = {key for key in keys if stances[key] != "rejected"}
        stored = [
            held
            for held in self.store.quarantine.by_candidate(wanted)
            if held.record < self.store.first_record and held.record not in pending.older
        ]
        held = [(record, hold) for record, own in holds.items() for hold in own if hold.candidate in wanted]
        records = [record for record, _ in held]
        bodies: dict[int, Node | Edge] = {**pending.nodes.among(records), **pending.edges.among(records)}
        held_now = [Sighting(record, bodies[record], hold, ends.get(record)) for record, hold in held]
        return grouped([*waiting.sightings(self.store, stored), *held_now])

    def promote(
        self,
        kinds: Collection[str],
        admission: Admission,
        pending: Pending,
        holds: Holds,
        ends: Mapping[int, Pair],
        claims: Callable[[], Iterable[Claim]] = tuple,
    ) -> bool:
        """Promote the candidates of these kinds that have earned it. Returns whether there were any.

        `claims` gives those of the pending records.
        """
        keys = {
            hold.candidate for own in holds.values() for hold in own if hold.candidate and KINDS[hold.reason] in kinds
        }
        if not keys:
            return False
        store, settings, draft = self.store, self.settings.governance, Draft(self.store.taxonomy)
        stances = waiting.stances(store, admission.vocabulary)
        senses = {hold.wake for own in holds.values() for hold in own if hold.reason == "unknown-relation"}
        keys |= {held.hold.candidate for held in store.quarantine.by_event(senses)} - {0}
        # A change that failed to admit its own records is not made twice.
        made = store.decisions.made_since(store.first_decision).values()
        keys -= {one.topic.key for one in made if one.topic and one.patch is not None and not one.undoes}
        candidates = self.candidates(keys, admission, pending, holds, ends)
        phrases = [one for one in candidates if one.kind == "relation"]
        others = [one for one in candidates if one.kind != "relation"]
        is_needed = phrases or any(one.kind == "endpoints" for one in others)

        def new() -> Iterable[Claim]:
            return (claim for claim in claims() if claim.object and claim.record >= store.first_record)

        others = waiting.with_floors(store, others, Counter(claim.predicate for claim in (new() if is_needed else ())))
        outcomes = ((one, promotion.outcome(one, stances[one.key], draft, settings)) for one in others)
        earned = [(candidate, outcome.why) for candidate, outcome in outcomes if outcome.fate == "promote"]
        decisions = list(promotion.promote(earned, draft, lambda new: self.propose(new, admission, pending), settings))
        # An undo only restores, so a phrase that could now be folded waits for a later run.
        if phrases and not settings.require_approval and not any(one.undoes for one in made):
            pairs = {
                pair for one in phrases for s in one.distinct if s.entities for pair in (s.entities, s.entities[::-1])
            }
            between = [claim for claim in new() if (claim.subject, claim.object) in pairs]
            between = [c for c in (*between, *store.claims.between(pairs)) if c.predicate in draft.relations]
            refused = waiting.refused_relations(store, stances)
            decisions += folding.fold_and_promote(
                phrases, stances, refused, between, draft, self.settings, self.likeness
            )
        self._restore_personal_edits(decisions, draft)
        store.decide(decisions)
        store.change_ontology(draft.taxonomy)
        return bool(decisions)

    def propose(self, candidates: list[Candidate], admission: Admission, pending: Pending) -> list[Proposal]:
        sample = [node for candidate in candidates for node in sample_of(candidate)]
        shown = node_keys(sample)
        nodes = pending.nodes.where(are_among(pending.nodes.ints("name_key"), keys_of(node.name for node in sample)))
        edges = pending.edges.where(
            are_among(pending.edges.ints("tail"), shown) | are_among(pending.edges.ints("head"), shown)
        )
        new_types = portraits(candidates, nodes.values(), edges.values(), admission)
        return self.services.proposer.propose(new_types, admission.taxonomy)

    def follow(self, admission: Admission) -> tuple[Admission, Touched]:
        """The `Admission` for the ontology as it is now, and the stored records whose verdicts may have changed."""
        store, before, after = self.store, admission.taxonomy, self.store.taxonomy
        if before is after:
            return admission, Touched()
        self._revoke_what_is_void(
            before.types.keys() - after.types.keys(), before.relations.keys() - after.relations.keys()
        )
        judge = self.admission(after)
        if store.first_record == 1:
            return judge, Touched()
        found = impact(admission.vocabulary, after)
        chunks = store.mentions.scan() if found.types else ()
        mentions = [one for chunk in chunks for one in chunk if not found.types.isdisjoint(one.types or [ROOT])]
        if found.descriptions:
            read = [one.topic.about[1] for one in store.decisions.standing(Reading).values() if one.topic]
            found.relations |= {RELATED_TO, *(meant[0] for meant in map(admission.vocabulary.relation, read) if meant)}
        if found.types or found.relations or store.rules != RULES_VERSION:  # older rules made other keys
            holds = store.quarantine.every()
        else:
            holds = store.quarantine.by_event(found.wake) + store.quarantine.by_candidate(found.wake)
        claims = [claim for relation in sorted(found.relations) for claim in store.claims.of_relation(relation)]
        records = {one.record for own in (mentions, holds, claims) for one in own}
        return judge, Touched(records, {one.entity for one in mentions if one.entity < store.first_entity})

    def _revoke_what_is_void(self, types: set[str], relations: set[str]) -> None:
        """A rule's decision about elements that a decision of this run took away goes with them."""
        if not (types or relations):
            return
        patches = [one.patch for one in self.store.decisions.standing(Undo, Edit, Import).values() if one.patch]
        types &= {name for patch in patches for name, (_, after) in patch.types.items() if after is None}
        types -= {name for patch in patches for name in patch.moved}
        void = [
            number
            for number, one in self.store.decisions.standing(Earned).items()
            if one.by != "person"
            and one.patch
            and one.patch.types.keys() <= types
            and one.patch.relations.keys() <= relations
        ]
        self.store.end(self.store.decisions.by_id, void)

    def _restore_personal_edits(self, promotions: Iterable[Decision], draft: Draft) -> None:
        """An element that a rollback took away and the data has earned again gets back what people said of it."""
        patches = [one.patch for one in promotions if one.patch]
        types = {name for patch in patches for name, (before, _) in patch.types.items() if before is None}
        relations = {name for patch in patches for name, (before, _) in patch.relations.items() if before is None}
        for decision in self.store.decisions.standing(Earned, Edit, Undo).values() if types or relations else ():
            if decision.by == "person" and decision.patch:
                patch = Patch(
                    {name: pair for name, pair in decision.patch.types.items() if name in types and all(pair)},
                    {name: pair for name, pair in decision.patch.relations.items() if name in relations and all(pair)},
                )
                if patch:
                    draft.apply(patch)
