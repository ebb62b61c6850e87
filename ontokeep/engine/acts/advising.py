"""Keeps the skeptic's verdicts as advice, or carries them out. It never overrules a person."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from ontokeep.engine.acts import reviewing
from ontokeep.engine.editor import Editor
from ontokeep.engine.values import Outputs, Receipt
from ontokeep.model import ids
from ontokeep.model.decisions import Decision
from ontokeep.model.errors import InputError
from ontokeep.model.questions import Advice, CandidateQuestion, Item, MergeQuestion
from ontokeep.model.settings import Settings
from ontokeep.ontology_store import Writer


class Judged(NamedTuple):
    item: Item
    """As it was when the model saw it."""
    advice: Advice


def mode_of(item: Item, settings: Settings) -> str:
    """A candidate seen once is left alone until it recurs."""
    if not isinstance(item.question, CandidateQuestion):
        return "off" if item.question.kind in ("mapping", "conflict", "link") else settings.llm.merges
    return settings.llm.skeptic if item.question.tally.things >= max(2, settings.governance.review_things) else "off"


def apply_advice(editor: Editor, judged: Sequence[Judged]) -> Outputs:
    """An item that has been decided, or has changed, since the model saw it is left alone."""
    store = editor.store
    now = {item.id: item for item in store.items.by_id([item.id for item, _ in judged])}
    current = [Judged(now[i.id], advice) for i, advice in judged if i.id in now and now[i.id].question == i.question]
    advised = [
        Item(item.id, item.gain, msgspec.structs.replace(item.question, advice=advice))
        for item, advice in current
        if not item.question.advice
    ]
    store.replace(store.items, advised)

    reserved = _reopened_by_people(store)
    acts = [one for one in current if one.item.id not in reserved and _may_act(editor, one)]
    reasons = {item.id: advice.reason for item, advice in acts}
    rejected, accepted = (
        reviewing.asked([item for item, advice in acts if advice.verdict == verdict], "", reasons)
        for verdict in ("reject", "accept")
    )
    editor.decide(editor.pairs.rejections(rejected))
    editor.merge(accepted)
    for item, advice in acts:
        if isinstance(item.question, CandidateQuestion):
            _decide(editor, f"{ids.ITEM}{item.id}", advice)
    return (Receipt(items_advised=len(advised)),)


def _may_act(editor: Editor, judged: Judged) -> bool:
    """Where the rules wait for a person, so does the model."""
    question = judged.item.question
    if judged.advice.verdict == "unsure" or mode_of(judged.item, editor.settings) != "action":
        return False
    if not isinstance(question, CandidateQuestion):
        return isinstance(question, MergeQuestion) and not question.types
    if question.kind == "endpoints" and editor.draft.owner("relation", question.topic.about[2]).origin != "promoted":
        return False
    return not editor.settings.governance.require_approval


def _reopened_by_people(store: Writer) -> set[int]:
    """The items that are open although a person has decided on them, as by taking a decision back."""
    personal = [decision for decision in store.decisions.standing(Decision).values() if decision.by == "person"]
    undone = store.decisions.by_id.history({decision.undoes for decision in personal})
    of_topics = store.items.by_topic({decision.topic.key for decision in personal if decision.topic})
    return {*(item for version in undone for item in version.value.decision.items), *(item.id for item in of_topics)}


def _decide(editor: Editor, item: str, advice: Advice) -> None:
    try:
        if advice.verdict == "reject":
            reviewing.reject(editor, [item], advice.reason)
        else:
            reviewing.accept(editor, [item], advice.reason, advice.parent, advice.alias, advice.verdict == "inverse")
    except InputError as error:  # the ontology has changed since the model saw it
        editor.warn(f"the skeptic's verdict on {item} stays advice: {error.cause}")
