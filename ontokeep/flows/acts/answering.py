"""A reviewer's answers, which may each differ, as one run; and taking that run's decisions back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ontokeep.flows.acts import reviewing
from ontokeep.flows.acts.regrouping import merge_mentions
from ontokeep.flows.acts.undoing import undo
from ontokeep.flows.work import Work
from ontokeep.model import ids, names
from ontokeep.model.errors import InputError
from ontokeep.ontology_store.rows import ItemRow
from ontokeep.review.answers import Answer, Row, check_options
from ontokeep.review.evidence import ConflictError, settlement
from ontokeep.review.groups import expanded

Places = Mapping[int, tuple[Path, int]]
"""The file and line of each item's answer."""


def answer(work: Work, answers: Sequence[Answer], places: Places) -> None:
    """All or nothing. The run holds the store's lock, so an item that is open here has no other answer."""
    asked = [(ids.required_number(ids.ITEM, one), a) for a in answers for one in expanded(work.store, a.items)]
    latest = {v.row.id: v for v in work.store.history(ItemRow, "id", {number for number, _ in asked})}
    given: dict[int, Answer] = {}
    for number, own in asked:
        with _blaming(places, number):
            check_options(own.verdict, own.parent, own.alias, own.inverse)
            if number not in latest:
                raise reviewing.no_such_item(number)
            if (ended := latest[number].ended) is not None:
                raise ConflictError(settlement(work.store, number, ended), remedy="Nothing of yours was recorded.")
            own = _advised(latest[number].row, own) if own.verdict == "follow" else own
            reviewing.check_fit(latest[number].row, own.parent, own.alias, own.inverse)
            if given.setdefault(number, own) != own:
                raise InputError(f"{ids.ITEM}{number} has two different answers")

    merges = {n: a.reason for n, a in given.items() if a.verdict == "accept" and latest[n].row.one}
    alike: dict[Answer, list[int]] = defaultdict(list)
    for number, own in given.items():
        if number not in merges:
            alike[own.model_copy(update={"items": ()})].append(number)
    # Rejections bind what follows, and a parent or an alias may be a type that the same run accepts.
    for own in sorted(alike, key=lambda a: (a.verdict != "reject", bool(a.alias), bool(a.parent))):
        items = [f"{ids.ITEM}{number}" for number in alike[own]]
        with _blaming(places, alike[own][0]):
            if own.verdict == "reject":
                reviewing.reject(work, items, own.reason)
            else:
                reviewing.accept(work, items, own.reason, own.parent, own.alias, own.inverse)
    # Merges are judged together, so that two of them cannot bridge what must stay apart.
    reasons = {number: reason or reviewing.ACCEPTED for number, reason in merges.items()}
    merge_mentions(work, [latest[number].row for number in merges], "", reasons=reasons)


def _advised(item: ItemRow, given: Answer) -> Answer:
    if (advice := item.question.advice) is None or advice.verdict == "unsure":
        raise InputError(f"{ids.ITEM}{item.id} has no advice to follow")
    return Answer(
        items=given.items,
        verdict="reject" if advice.verdict == "reject" else "accept",
        parent=advice.target if advice.verdict == "accept" and advice.target else None,
        alias=advice.target if advice.verdict == "alias" else None,
        reason=given.reason or f"as {advice.model} advised: {advice.reason}",
    )


def answer_sheet(work: Work, path: Path, rows: Sequence[Row]) -> None:
    """A row whose item was settled while the sheet was out is passed over, with a warning that says by whom."""
    numbered = [(ids.required_number(ids.ITEM, row.answer.items[0]), row) for row in rows]
    versions = work.store.history(ItemRow, "id", {number for number, _ in numbered})
    latest = {version.row.id: version for version in versions}
    wordings = {(v.row.id, names.letters(f"{v.row.question.kind} {v.row.question.name}")) for v in versions}
    fresh, places = [], {}
    for number, row in numbered:
        places[number] = (path, row.line)
        if number in latest and (number, names.letters(row.question)) not in wordings:
            question = latest[number].row.question
            cause = f"{ids.ITEM}{number} asks about the {question.kind} {question.name}, not '{row.question}'"
            remedy = "The sheet is of another store, or a column was sorted alone."
            raise InputError(cause, file=path, line=row.line, remedy=remedy)
        if number in latest and (ended := latest[number].ended) is not None:
            work.warnings.append(f"{path}:{row.line}: passed over, since {settlement(work.store, number, ended)}")
        else:
            fresh.append(row.answer)
    answer(work, fresh, places)


@contextmanager
def _blaming(places: Places, item: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if item in places:
            error.file, error.line = str(places[item][0]), places[item][1]
        raise


def take_back(work: Work, run: int, reason: str) -> None:
    """Undo what a person decided in a run, the last first."""
    report = work.store.report(run)
    if report is None or report.kind not in ("review", "merge", "split"):
        raise InputError(f"run {run} is no published review, merge or split", remedy="See `ontokeep runs`.")
    made = [ids.required_number(ids.DECISION, decided.id) for decided in report.decisions]
    standing = [number for number in made if number in work.standing and work.standing[number].by == "person"]
    if not standing:
        raise ConflictError(f"no decision of run {run} still stands")
    for number in reversed(standing):
        if number in work.standing:
            undo(work, f"{ids.DECISION}{number}", reason)
