"""Grows the ontology from what waits, and follows each change to the records that it affects."""

from collections.abc import Collection

from ontokeep.flows.work import Work
from ontokeep.governance import promotion
from ontokeep.governance.admission import Admission
from ontokeep.governance.candidates import KINDS, Candidate, Sighting, grouped
from ontokeep.governance.impact import impact
from ontokeep.governance.portraits import portraits
from ontokeep.model.claims import Claim
from ontokeep.model.decisions import Patch
from ontokeep.model.ontology import ROOT
from ontokeep.model.proposals import Proposal
from ontokeep.ontology_store.rows import MentionRow, WaitingRow
from ontokeep.review.sightings import stored_sightings


def gather(work: Work, keys: Collection[int]) -> list[Candidate]:
    """All the evidence for the candidates, from this run and from the quarantine. A rejected one is not weighed."""
    stances = work.stances()
    wanted = {key for key in keys if stances[key] != "rejected"}
    if not wanted:
        return []
    rows = [
        row
        for row in work.store.find(WaitingRow, "candidate", wanted)
        if row.record < work.first_record and row.record not in work.older and row.record not in work.withdrawn
    ]
    held = [
        Sighting(record, work.nodes.get(record) or work.edges[record], hold, work.edge_ends.get(record))
        for record, holds in work.holds.items()
        for hold in holds
        if hold.candidate in wanted
    ]
    return grouped([*stored_sightings(work.store, rows), *held])


def grow(work: Work, kinds: Collection[str]) -> bool:
    """Promote the candidates of these kinds that have earned it. Returns whether there were any."""
    keys = {h.candidate for holds in work.holds.values() for h in holds if h.candidate and KINDS[h.reason] in kinds}
    stances, settings = work.stances(), work.settings.governance
    outcomes = [(c, promotion.outcome(c, stances[c.key], work.draft, settings)) for c in gather(work, keys)]
    # A change that failed to admit its own records is not made twice.
    made = {row.decision.candidate for row in work.decided if row.decision.patch and not row.decision.undoes}
    earned = [(c, outcome.why) for c, outcome in outcomes if outcome.fate == "promote" and c.key not in made]
    decisions = list(promotion.promote(earned, work.draft, lambda types: propose(work, types), settings))
    for decision in decisions:
        if decision.patch:
            _restore_personal_edits(work, decision.patch)
    work.decide(decisions)
    follow(work)
    return bool(decisions)


def propose(work: Work, candidates: list[Candidate]) -> list[Proposal]:
    described = portraits(candidates, work.nodes.values(), work.edges.values(), work.judged_by)
    return work.proposer.propose(described, work.draft.taxonomy)


def follow(work: Work) -> None:
    """Mark the stored records that the changes to the draft may judge otherwise."""
    before, after = work.judged_by.taxonomy, work.draft.taxonomy
    if before is after:
        return
    if work.first_record > 1:
        found = impact(work.judged_by.vocabulary, after)
        work.wake(found.wake)
        if found.types:
            stale = [
                m for chunk in work.store.scan(MentionRow) for m in chunk if found.types.intersection(m.types or [ROOT])
            ]
            work.pull(mention.record for mention in stale)
            work.shaken.update(mention.entity for mention in stale if mention.entity < work.first_entity)
        for relation in sorted(found.relations):
            work.pull(claim.record for claim in work.store.every(Claim, predicate=relation, position=0))
        if found.types or found.relations:
            work.pull(row.record for row in work.store.every(WaitingRow))
    _revoke_what_is_void(
        work, before.types.keys() - after.types.keys(), before.relations.keys() - after.relations.keys()
    )
    work.judged_by = Admission(after, work.settings.input.date_order)


def _revoke_what_is_void(work: Work, types: set[str], relations: set[str]) -> None:
    """A rule's decision about elements that a decision of this run took away goes with them."""
    patches = [d.patch for d in work.standing.values() if d.patch and d.kind in ("undo", "edit", "import")]
    types &= {name for patch in patches for name, (_, after) in patch.types.items() if after is None}
    if types or relations:
        work.revoke([
            number
            for number, d in work.standing.items()
            if d.by != "person" and d.candidate and d.patch
            and d.patch.types.keys() <= types and d.patch.relations.keys() <= relations
            and not any(name in patch.moved for name in d.patch.types for patch in patches)
        ])  # fmt: skip


def _restore_personal_edits(work: Work, promoted: Patch) -> None:
    """An element that a rollback took away and the data has earned again gets back what people said of it."""
    types = {name for name, (before, _) in promoted.types.items() if before is None}
    relations = {name for name, (before, _) in promoted.relations.items() if before is None}
    for decision in work.standing.values():
        if decision.by == "person" and decision.patch:
            patch = Patch(
                {name: pair for name, pair in decision.patch.types.items() if name in types and all(pair)},
                {name: pair for name, pair in decision.patch.relations.items() if name in relations and all(pair)},
            )
            if patch.types or patch.relations:
                work.draft.apply(patch)
