"""Grows the ontology from what waits, and follows each change to the records that it affects."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from ontokeep.engine.values import Pending, Services, Touched
from ontokeep.governance import promotion
from ontokeep.governance.admission import Admission
from ontokeep.governance.candidates import KINDS, Candidate, Sighting, grouped
from ontokeep.governance.draft import Draft
from ontokeep.governance.impact import impact
from ontokeep.governance.portraits import portraits
from ontokeep.graph import waiting
from ontokeep.model.decisions import Decision, Undo
from ontokeep.model.decisions.ontology import Earned, Edit, Import
from ontokeep.model.holds import Hold
from ontokeep.model.ontology import ROOT
from ontokeep.model.patches import Patch
from ontokeep.model.proposals import Proposal
from ontokeep.model.settings import Settings
from ontokeep.model.stored import Pair
from ontokeep.ontology_store import Writer

Holds = Mapping[int, tuple[Hold, ...]]
"""By pending record."""


@dataclass(frozen=True)
class Growth:
    store: Writer
    settings: Settings
    services: Services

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
        held_now = [
            Sighting(record, pending.nodes.get(record) or pending.edges[record], hold, ends.get(record))
            for record, own in holds.items()
            for hold in own
            if hold.candidate in wanted
        ]
        return grouped([*waiting.sightings(self.store, stored), *held_now])

    def promote(
        self, kinds: Collection[str], admission: Admission, pending: Pending, holds: Holds, ends: Mapping[int, Pair]
    ) -> bool:
        """Promote the candidates of these kinds that have earned it. Returns whether there were any."""
        keys = {
            hold.candidate for own in holds.values() for hold in own if hold.candidate and KINDS[hold.reason] in kinds
        }
        if not keys:
            return False
        store, settings, draft = self.store, self.settings.governance, Draft(self.store.taxonomy)
        stances = waiting.stances(store, admission.vocabulary)
        # A change that failed to admit its own records is not made twice.
        made = store.decisions.made_since(store.first_decision).values()
        keys -= {one.topic.key for one in made if one.topic and one.patch is not None and not one.undoes}
        candidates = self.candidates(keys, admission, pending, holds, ends)
        outcomes = ((one, promotion.outcome(one, stances[one.key], draft, settings)) for one in candidates)
        earned = [(candidate, outcome.why) for candidate, outcome in outcomes if outcome.fate == "promote"]
        decisions = list(promotion.promote(earned, draft, lambda new: self.propose(new, admission, pending), settings))
        self._restore_personal_edits(decisions, draft)
        store.decide(decisions)
        store.change_ontology(draft.taxonomy)
        return bool(decisions)

    def propose(self, candidates: list[Candidate], admission: Admission, pending: Pending) -> list[Proposal]:
        new_types = portraits(candidates, pending.nodes.values(), pending.edges.values(), admission)
        return self.services.proposer.propose(new_types, admission.taxonomy)

    def follow(self, admission: Admission) -> tuple[Admission, Touched]:
        """The judge of the store's ontology, and the stored records that it may judge otherwise than the last one."""
        store, before, after = self.store, admission.taxonomy, self.store.taxonomy
        if before is after:
            return admission, Touched()
        self._revoke_what_is_void(
            before.types.keys() - after.types.keys(), before.relations.keys() - after.relations.keys()
        )
        judge = Admission(after, self.settings.input.date_order)
        if store.first_record == 1:
            return judge, Touched()
        found = impact(admission.vocabulary, after)
        chunks = store.mentions.scan() if found.types else ()
        mentions = [one for chunk in chunks for one in chunk if not found.types.isdisjoint(one.types or [ROOT])]
        holds = store.quarantine.every() if found.types or found.relations else store.quarantine.by_event(found.wake)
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
