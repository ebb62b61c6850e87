"""Takes a decision back. The undo is itself a decision, so later runs remember it and it too can be undone."""

import msgspec

from ontokeep.flows.acts.regrouping import merge_mentions, split_off, unlisted
from ontokeep.flows.steps import membership
from ontokeep.flows.work import Work
from ontokeep.governance.candidates import candidate_key
from ontokeep.governance.identity import Member, components, stand_in
from ontokeep.model import ids
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.decisions import Decision, Patch, Stance
from ontokeep.model.errors import InputError
from ontokeep.ontology_store.rows import DecisionRow, ItemRow, MentionRow, RedirectRow, WaitingRow
from ontokeep.timeline import supporting_claims


def undo(work: Work, what: str, reason: str) -> None:
    """`what` is a decision, or a fact whose window a later fact has closed."""
    if (fact := ids.number(ids.FACT, what)) is not None:
        _reopen(work, fact, reason)
        return
    number = ids.required_number(ids.DECISION, what)
    versions = work.store.history(DecisionRow, "id", [number])
    if not versions:
        raise InputError(
            f"there is no decision {what}", remedy="`ontokeep explain NAME` lists the decisions about a thing."
        )
    if versions[-1].ended is not None:
        raise InputError(f"{what} no longer stands: run {versions[-1].ended} ended it")
    decision = versions[-1].row.decision
    if decision.kind == "import" and decision.patch is None:
        raise InputError(f"{what} made the store, and cannot be undone")
    for follower in [n for n, d in work.standing.items() if (d.evidence or {}).get("because") == number]:
        if follower in work.standing:
            _undo(work, follower, work.standing[follower], versions[0].added, reason)
    _undo(work, number, decision, versions[0].added, reason)


def _undo(work: Work, number: int, decision: Decision, made_in: int, reason: str) -> None:
    reason = reason or f"undoes {ids.DECISION}{number}"
    # What a rule did is not redone. What a person did goes back to being a question.
    stance: Stance = "" if decision.stance else "held" if decision.by == "person" else "rejected"
    if decision.kind == "merge":
        _unmerge(work, number, decision, made_in, reason, stance)
    elif decision.kind == "split":
        _rejoin(work, number, decision, reason)
    else:
        _refuse_if_overtaken(work, number, decision)
        patch = work.draft.apply(decision.patch.inverse()) if decision.patch else None
        subject = f"{decision.kind} {decision.subject}"
        if decision.kind == "undo" and not decision.patch:
            raise InputError(
                f"{ids.DECISION}{number} only withdrew a decision", remedy="Make that decision again instead."
            )
        work.mark_stale(work.store.find(Claim, "record", work.store.anchored({number: decision}).get(number, {})))
        work.revoke([number])
        work.decide_in_person(
            [
                Decision(
                    "undo",
                    subject,
                    reason,
                    candidate=decision.candidate,
                    about=decision.about,
                    stance=stance if decision.candidate else "",
                    patch=patch,
                    undoes=number,
                )
            ],
            reason,
        )
        if decision.candidate:
            keys = {decision.candidate, candidate_key(decision.about, work.judged_by.vocabulary)} - {0}
            work.candidates |= keys
            work.pull(row.record for row in work.store.find(WaitingRow, "candidate", keys))
    _reopen_items(work, (decision.evidence or {}).get("items", []))


def _refuse_if_overtaken(work: Work, number: int, decision: Decision) -> None:
    """What a decision added cannot be taken away once it has become a name of something else."""
    patch = decision.patch or Patch()
    for changes, elements in ((patch.types, work.draft.types), (patch.relations, work.draft.relations)):
        for name in [name for name, (before, _) in changes.items() if before is None and name not in elements]:
            if heir := next((element.name for element in elements.values() if name in element.aliases), None):
                remedy = f"Undo that first: `ontokeep explain {heir}` lists its decisions."
                raise InputError(f"{ids.DECISION}{number} added {name}, which has since become {heir}", remedy=remedy)


def _reopen_items(work: Work, items: list[int]) -> None:
    last = {version.row.id: version for version in work.store.history(ItemRow, "id", items)}
    closed = [version.row for version in last.values() if version.ended is not None]
    placed = work.store.entity_of({record for item in closed for record in (item.one, item.other)})
    asked = {item.topic for item in work.store.find(ItemRow, "topic", {item.topic for item in closed if not item.one})}
    work.store.add(i for i in closed if (i.one in placed and i.other in placed) or not (i.one or i.topic in asked))


def _unmerge(work: Work, number: int, decision: Decision, made_in: int, reason: str, stance: Stance) -> None:
    """Cut one link, and let fall away whatever only that link held."""
    store = work.store
    one, other = membership.ends_of(decision)
    homes = [version.row.entity for version in store.history(MentionRow, "record", [one.record])][-1:]
    entity = next((redirect.entity for redirect in store.find(RedirectRow, "id", homes)), homes[0])
    members = membership.members_of(work, [entity])[entity]
    left, right = stand_in(one, members), stand_in(other, members)
    if left is None or right is None or left == right:
        raise InputError(f"{ids.DECISION}{number} joins nothing now, because the records of one side were withdrawn")

    links = membership.links_of(work, [entity])[entity]
    parts = components(members, (ends for link, ends in links.items() if link != number))
    going = next(part for part in parts if any(member.record == right for member in part))
    if any(member.record == left for member in going):
        going = _side_before(work, members, left, right, made_in)
    work.revoke([number])
    split_off(work, entity, members, {member.record for member in going}, reason, stance, undoes=number)


def _side_before(work: Work, members: list[Member], left: int, right: int, made_in: int) -> list[Member]:
    """Where other bonds join the two sides too, the right side is what it was before the merge, or its spelling."""
    before = work.store.as_of(made_in - 1).entity_of([member.record for member in members])
    if right in before and before[right] != before.get(left):
        return [member for member in members if before.get(member.record) == before[right]]
    spelling = {member.record: (member.node.name, member.types) for member in members}
    return [m for m in members if m.record == right or spelling[m.record] == spelling[right] != spelling[left]]


def _rejoin(work: Work, number: int, decision: Decision, reason: str) -> None:
    sides = work.store.anchored({number: decision})[number]
    placed = work.store.entity_of(sides)
    ends = [min((record for record in placed if sides[record] == side), default=0) for side in (1, -1)]
    work.revoke([number])
    if all(ends):
        merge_mentions(work, [unlisted(*ends)], reason, overrule=True, undoes=number)


def _reopen(work: Work, number: int, reason: str) -> None:
    store = work.store
    fact = next(iter(store.find(Fact, "id", [number])), None)
    if fact is None or not fact.closed_by or not fact.object:
        cause = (
            "does not exist"
            if fact is None
            else "is a property's value"
            if fact.closed_by
            else "was not closed by another fact"
        )
        raise InputError(f"{ids.FACT}{number} {cause}, so there is no closed window to undo")
    pair = [(fact.subject, fact.object)]
    claims = supporting_claims(store.find_pairs(Fact, pair), store.find_pairs(Claim, pair))[number]
    names = store.entities(pair[0])
    subject = f"{names[fact.subject].name} {fact.predicate} {names[fact.object].name}"
    decision = Decision("reopen", subject, f"no later fact ends {ids.FACT}{number}", evidence={"fact": number})
    work.decide_in_person(
        [msgspec.structs.replace(decision, anchors=work.anchors([claim.record for claim in claims]))], reason
    )
    work.mark_stale(claims)
