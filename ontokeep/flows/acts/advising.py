"""Keeps the skeptic's verdicts as advice, or carries them out. It never overrules a person."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from ontokeep.flows.acts import reviewing
from ontokeep.flows.acts.regrouping import keep_apart, merge_mentions
from ontokeep.flows.work import Work
from ontokeep.model import ids
from ontokeep.model.decisions import Advice
from ontokeep.model.errors import InputError
from ontokeep.model.settings import Settings
from ontokeep.ontology_store.rows import DecisionRow, ItemRow


class Judged(NamedTuple):
    item: ItemRow
    """As it was when the model saw it."""
    advice: Advice


def mode_of(item: ItemRow, settings: Settings) -> str:
    """A candidate seen once is left alone until it recurs."""
    if item.question.kind in ("merge", "type-pair"):
        return settings.llm.merges
    in_band = (item.question.evidence or {})["things"] >= max(2, settings.governance.review_things)
    return settings.llm.skeptic if in_band else "off"


def apply_advice(work: Work, judged: Sequence[Judged]) -> None:
    """An item that has been decided, or has changed, since the model saw it is left alone."""
    now = {row.id: row for row in work.store.find(ItemRow, "id", [item.id for item, _ in judged])}
    current = [Judged(now[i.id], advice) for i, advice in judged if i.id in now and now[i.id].question == i.question]
    advised = [
        msgspec.structs.replace(item, question=msgspec.structs.replace(item.question, advice=advice))
        for item, advice in current
        if not item.question.advice
    ]
    work.store.replace(ItemRow, advised)
    work.changes.items_advised = len(advised)

    work.maker = "model"
    reserved = _reopened_by_people(work)
    acts = [one for one in current if one.item.id not in reserved and _may_act(work, one)]
    merges = [(item, advice) for item, advice in acts if item.question.kind == "merge"]
    reasons = {item.id: advice.reason for item, advice in merges}
    keep_apart(work, [item for item, advice in merges if advice.verdict == "reject"], "", reasons)
    merge_mentions(work, [item for item, advice in merges if advice.verdict == "accept"], "", reasons=reasons)
    for item, advice in acts:
        if item.question.kind != "merge":
            _decide(work, f"{ids.ITEM}{item.id}", advice)


def _may_act(work: Work, judged: Judged) -> bool:
    """Where the rules wait for a person, so does the model."""
    question, verdict = judged.item.question, judged.advice.verdict
    if verdict == "unsure" or mode_of(judged.item, work.settings) != "action" or question.types:
        return False
    if question.kind == "merge":
        return True
    if question.kind == "endpoints" and work.draft.owner("relation", question.about[2]).origin != "promoted":
        return False
    return not work.settings.governance.require_approval


def _reopened_by_people(work: Work) -> set[int]:
    """The items that are open because a person took a decision back."""
    personal = [decision for decision in work.standing.values() if decision.by == "person"]
    undone = work.store.history(DecisionRow, "id", {decision.undoes for decision in personal})
    topics = {decision.candidate for decision in personal} - {0}
    stances = work.stances()
    topics |= {key for key in stances if stances[key] == "held"}
    listed = (item for version in undone for item in (version.row.decision.evidence or {}).get("items", ()))
    return {*listed, *(item.id for item in work.store.find(ItemRow, "topic", topics))}


def _decide(work: Work, item: str, advice: Advice) -> None:
    target = advice.target or None
    try:
        if advice.verdict == "reject":
            reviewing.reject(work, [item], advice.reason)
        else:
            parent, alias = (None, target) if advice.verdict == "alias" else (target, None)
            reviewing.accept(work, [item], advice.reason, parent, alias, False)
    except InputError as error:  # the ontology has changed since the model saw it
        work.warnings.append(f"the skeptic's verdict on {item} stays advice: {error.cause}")
