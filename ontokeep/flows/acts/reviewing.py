"""A person answers review items."""

from collections.abc import Sequence

import msgspec

from ontokeep.flows.acts.regrouping import keep_apart, merge_mentions
from ontokeep.flows.steps.growth import gather, propose
from ontokeep.flows.work import Work
from ontokeep.governance import edits, overlaps, promotion
from ontokeep.governance.candidates import Candidate
from ontokeep.governance.validator import parent_fault
from ontokeep.model import ids, names
from ontokeep.model.decisions import Decision
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import ROOT
from ontokeep.model.proposals import Proposal
from ontokeep.ontology_store.rows import ItemRow
from ontokeep.review.evidence import settlement
from ontokeep.review.groups import expanded

ACCEPTED, _REJECTED = "accepted in review", "rejected in review"


def accept(
    work: Work, item_ids: Sequence[str], reason: str, parent: str | None, alias: str | None, inverse: bool
) -> None:
    items = _open_items(work, item_ids)
    for item in items:
        check_fit(item, parent, alias, inverse)

    asking = {item.topic: item.id for item in items if item.question.kind not in ("merge", "type-pair")}
    candidates = gather(work, asking)
    # Where the alias is one of several candidates, that one is promoted, and the rest become its names.
    leaders = [c for c in candidates if names.letters(alias or "") in map(names.letters, (c.name, c.title))]
    promoted = candidates if not alias else leaders if len(candidates) > 1 else []
    decisions = list(
        promotion.promote(
            [(candidate, ACCEPTED) for candidate in promoted],
            work.draft,
            lambda types: _parents(work, types, parent),
            work.settings.governance,
        )
    )
    decisions += [
        promotion.alias(c, _alias_target(work, c, alias), work.draft, ACCEPTED, inverse=inverse)
        for c in candidates
        if alias and c not in promoted
    ]
    work.decide_in_person((_answering(decision, [asking[decision.candidate]]) for decision in decisions), reason)
    work.candidates.update(candidate.key for candidate in candidates)

    for item in items:
        if item.question.kind == "type-pair" and item.question.types:
            group = [one for one in work.store.find(ItemRow, "topic", [item.topic]) if one.one]
            pair = item.question.types
            if all(name in work.draft.types for name in pair):
                overlap = overlaps.let_overlap(pair, [one.question.name for one in group], ACCEPTED, work.draft)
                work.decide_in_person([_answering(overlap, [item.id])], reason)
                merge_mentions(work, group, reason or ACCEPTED, because=work.decided[-1].id)
            work.store.end(ItemRow, "id", [item.id])
    merge_mentions(work, [item for item in items if item.question.kind == "merge"], reason or ACCEPTED)


def reject(work: Work, item_ids: Sequence[str], reason: str) -> None:
    items = _open_items(work, item_ids)
    for item in items:
        question = item.question
        if question.kind != "merge":
            group = [one.id for one in work.store.find(ItemRow, "topic", [item.topic])]
            evidence = {**(question.evidence or {}), "items": group}
            decision = Decision(
                "reject",
                f"{question.kind} {question.name}",
                _REJECTED,
                evidence=evidence,
                candidate=item.topic,
                about=question.about,
                stance="rejected",
            )
            work.decide_in_person([decision], reason)
            work.store.end(ItemRow, "id", group)
    keep_apart(work, [item for item in items if item.question.kind == "merge"], reason or _REJECTED)


def check_fit(item: ItemRow, parent: str | None, alias: str | None, inverse: bool) -> None:
    fitting = ("type",) if parent else ("relation",) if inverse else ("type", "relation", "property")
    if (parent or alias) and item.question.kind not in fitting:
        raise InputError(f"{ids.ITEM}{item.id} is about a {item.question.kind}, which cannot take that option")


def no_such_item(number: int) -> InputError:
    return InputError(f"there is no review item {ids.ITEM}{number}", remedy="See `ontokeep review list`.")


def _answering(decision: Decision, items: list[int]) -> Decision:
    """A decision names its items, so that an undo opens them again and a latecomer is told who was first."""
    return msgspec.structs.replace(decision, evidence={**(decision.evidence or {}), "items": items})


def _open_items(work: Work, item_ids: Sequence[str]) -> list[ItemRow]:
    item_ids = expanded(work.store, item_ids)
    numbers = list(dict.fromkeys(ids.required_number(ids.ITEM, item_id) for item_id in item_ids))
    found = {item.id: item for item in work.store.find(ItemRow, "id", numbers)}
    ended = {v.row.id: v.ended for v in work.store.history(ItemRow, "id", set(numbers) - found.keys())}
    for number in numbers:
        if run := ended.get(number):
            work.warnings.append(f"passed over, since {settlement(work.store, number, run)}")
        elif number not in found:
            raise no_such_item(number)
    return [found[number] for number in numbers if number in found]


def _parents(work: Work, types: list[Candidate], parent: str | None) -> list[Proposal]:
    if parent is None:
        return propose(work, types)
    taxonomy = work.draft.taxonomy
    name = parent if parent == ROOT else edits.require(parent, taxonomy, "type").owner.name
    for candidate in types:
        if fault := parent_fault(candidate.name, name, taxonomy):
            raise InputError(f"{candidate.name} cannot go under {name}: {fault}")
    return [Proposal(candidate.name, "parent", name, "the parent was named in review") for candidate in types]


def _alias_target(work: Work, candidate: Candidate, name: str) -> str:
    if candidate.kind == "property":
        name = f"{candidate.hold.about[1]}.{name.rpartition('.')[2]}"
    return edits.require(name, work.draft.taxonomy, candidate.kind).element.name
