"""Takes decisions back. An undo is itself a decision, so later runs remember it and it too can be undone."""

from collections.abc import Mapping

import msgspec

from ontokeep.engine.editor import Editor
from ontokeep.engine.values import Touched, fact_keys
from ontokeep.model import ids
from ontokeep.model.decisions import Decision
from ontokeep.model.decisions.facts import Reopening
from ontokeep.model.decisions.ontology import Import, Retyping
from ontokeep.model.errors import InputError
from ontokeep.model.runs import Run
from ontokeep.review.evidence import ConflictError


def undo(editor: Editor, what: str, reason: str) -> None:
    """`what` is a decision, or a fact whose window a later fact has closed."""
    if (fact := ids.number(ids.FACT, what)) is not None:
        _reopen(editor, fact, reason)
        return
    number = ids.required_number(ids.DECISION, what)
    versions = editor.store.decisions.by_id.history([number])
    if not versions:
        remedy = "`ontokeep explain NAME` lists the decisions about a thing."
        raise InputError(f"there is no decision {what}", remedy=remedy)
    if versions[-1].ended is not None:
        raise InputError(f"{what} no longer stands: run {versions[-1].ended} ended it")
    decision, made = versions[-1].value.decision, _standing_of(editor, editor.store.runs.get(versions[0].added))
    if decision.undoes:
        _refuse_half_a_redo(editor, decision, versions[0].added)
    if decision.by == "person":
        _revert_what_rules_added(editor, made)
    for follower in [other for other in reversed(made) if made[other].because == number]:
        _undo(editor, follower, reason)
    _undo(editor, number, reason)


def undo_run(editor: Editor, run: int, reason: str) -> None:
    """Undo what a person decided in a run, the last first."""
    report = editor.store.runs.get(run)
    if report is None or report.kind not in ("review", "merge", "split", "choose", "edit"):
        raise InputError(
            f"run {run} is no published review, merge, split, choice or edit", remedy="See `ontokeep runs`."
        )
    made = _standing_of(editor, report)
    personal = [number for number, decision in made.items() if decision.by == "person"]
    if not personal:
        raise ConflictError(f"no decision of run {run} still stands")
    _revert_what_rules_added(editor, made)
    for number in reversed(personal):
        _undo(editor, number, reason)


def _refuse_half_a_redo(editor: Editor, decision: Decision, run: int) -> None:
    """Undoing an undo brings back a change to the ontology, but not an import's schema or the entities' new types."""
    for one in (version.value for version in editor.store.decisions.ever() if version.ended == run):
        is_import = isinstance(one.decision, Import) and one.id == decision.undoes
        if is_import or (isinstance(one.decision, Retyping) and one.decision.because == decision.undoes):
            cause = f"{ids.DECISION}{decision.undoes} did more than undoing its undo would bring back"
            raise InputError(cause, remedy="Make that decision again instead.")


def _standing_of(editor: Editor, report: Run | None) -> dict[int, Decision]:
    numbers = [ids.required_number(ids.DECISION, decided.id) for decided in (report.decisions if report else ())]
    return {one.id: one.decision for one in editor.store.decisions.by_id(numbers)}


def _undo(editor: Editor, number: int, reason: str) -> None:
    for standing in editor.store.decisions.by_id([number]):  # an earlier undo of this run may have revoked it
        editor.store.end(editor.store.decisions.by_id, [number])
        ((ones, others),) = editor.graph.anchored_entities([standing.decision.anchors])
        editor.touch(Touched(regrouped=ones | others))
        if remembered := standing.decision.undo(number, editor):
            editor.decide(
                [msgspec.structs.replace(remembered, undoes=number)], reason or f"undoes {ids.DECISION}{number}"
            )


def _revert_what_rules_added(editor: Editor, made: Mapping[int, Decision]) -> None:
    """A person's decision can set off promotions. They go with it, and come again if the data earns them alone.

    One that a later decision has built on stays.
    """
    set_off = {number: one for number, one in made.items() if one.by != "person" and one.patch and one.topic}
    standing = editor.store.decisions.standing(Decision) if set_off else {}
    later = [one.patch for number, one in standing.items() if one.patch and number > max(made)]
    built_on = {element for patch in later for element in patch.elements()}
    built_on |= {(owner, "") for owner, _ in built_on}
    for number, decision in reversed(set_off.items()):
        if decision.patch and built_on.isdisjoint(decision.patch.elements()):
            editor.store.end(editor.store.decisions.by_id, [number])
            editor.change_ontology(decision.patch.inverse())


def _reopen(editor: Editor, number: int, reason: str) -> None:
    fact = next(iter(editor.store.facts.by_id([number])), None)
    if fact is None or not fact.closed_by or not fact.object:
        cause = "is a property's value" if fact and fact.closed_by else "was not closed by another fact"
        raise InputError(
            f"{ids.FACT}{number} {cause if fact else 'does not exist'}, so there is no closed window to undo"
        )
    (details,) = editor.graph.fact_details([fact])
    reopening = Reopening(fact=number, anchors=editor.graph.anchors([claim.record for claim in details.claims]))
    editor.decide([reopening], reason or f"no later fact ends {ids.FACT}{number}")
    editor.touch(Touched(facts=fact_keys([fact])))
