"""A reviewer's answers, which may each differ, as one run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ontokeep.engine.acts import reviewing
from ontokeep.engine.editor import Editor
from ontokeep.model import ids, names
from ontokeep.model.errors import InputError
from ontokeep.model.questions import Item, MergeQuestion
from ontokeep.review.answers import Answer, Row, check_options
from ontokeep.review.evidence import ConflictError, settlement
from ontokeep.review.groups import expanded
from ontokeep.review.items import item_names

Places = Mapping[int, tuple[Path, int]]
"""The file and line of each item's answer."""


def answer(editor: Editor, answers: Sequence[Answer], places: Places) -> None:
    """All or nothing. The run holds the store's lock, so an item that is open here has no other answer."""
    asked = [(ids.required_number(ids.ITEM, one), a) for a in answers for one in expanded(editor.graph, a.items)]
    latest = {v.value.id: v for v in editor.store.items.by_id.history({number for number, _ in asked})}
    given: dict[int, Answer] = {}
    for number, own in asked:
        with _blaming(places, number):
            check_options(own.verdict, own.parent, own.alias, own.inverse)
            if number not in latest:
                raise reviewing.no_such_item(number)
            if (ended := latest[number].ended) is not None:
                raise ConflictError(settlement(editor.graph, number, ended), remedy="Nothing of yours was recorded.")
            own = _advised(latest[number].value, own) if own.verdict == "follow" else own
            reviewing.check_fit(latest[number].value, own.parent, own.alias, own.inverse)
            if given.setdefault(number, own) != own:
                raise InputError(f"{ids.ITEM}{number} has two different answers")

    merges = {
        n: a.reason
        for n, a in given.items()
        if a.verdict == "accept" and isinstance(latest[n].value.question, MergeQuestion)
    }
    alike: dict[Answer, list[int]] = defaultdict(list)
    for number, own in given.items():
        if number not in merges:
            alike[own.model_copy(update={"items": ()})].append(number)
    # Rejections bind what follows, and a parent or an alias may be a type that the same run accepts.
    for own in sorted(alike, key=lambda a: (a.verdict != "reject", bool(a.alias), bool(a.parent))):
        items = [f"{ids.ITEM}{number}" for number in alike[own]]
        with _blaming(places, alike[own][0]):
            if own.verdict == "reject":
                reviewing.reject(editor, items, own.reason)
            else:
                reviewing.accept(editor, items, own.reason, own.parent, own.alias, own.inverse)
    # Merges are judged together, so that two of them cannot bridge what must stay apart.
    editor.merge(reviewing.asked([latest[number].value for number in merges], reviewing.ACCEPTED, merges))


def _advised(item: Item, given: Answer) -> Answer:
    if (advice := item.question.advice) is None or advice.verdict == "unsure":
        raise InputError(f"{ids.ITEM}{item.id} has no advice to follow")
    return Answer(
        items=given.items,
        verdict="reject" if advice.verdict == "reject" else "accept",
        parent=advice.parent,
        alias=advice.alias,
        inverse=advice.verdict == "inverse",
        reason=given.reason or f"as {advice.model} advised: {advice.reason}",
    )


def answer_sheet(editor: Editor, path: Path, rows: Sequence[Row]) -> None:
    """A row whose item was settled while the sheet was out is passed over, with a warning that says by whom."""
    numbered = [(ids.required_number(ids.ITEM, row.answer.items[0]), row) for row in rows]
    versions = editor.store.items.by_id.history({number for number, _ in numbered})
    items, latest = [version.value for version in versions], {version.value.id: version for version in versions}
    titles = [
        (item.id, f"{item.question.kind} {name}")
        for item, name in zip(items, item_names(editor.graph, items), strict=True)
    ]
    wordings = {(number, names.letters(title)) for number, title in titles}
    fresh, places = [], {}
    for number, row in numbered:
        places[number] = (path, row.line)
        if number in latest and (number, names.letters(row.question)) not in wordings:
            cause = f"{ids.ITEM}{number} asks about the {dict(titles)[number]}, not '{row.question}'"
            remedy = "The sheet is of another store, or a column was sorted alone."
            raise InputError(cause, file=path, line=row.line, remedy=remedy)
        if number in latest and (ended := latest[number].ended) is not None:
            editor.warn(f"{path}:{row.line}: passed over, since {settlement(editor.graph, number, ended)}")
        else:
            fresh.append(row.answer)
    answer(editor, fresh, places)


@contextmanager
def _blaming(places: Places, item: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if item in places:
            error.file, error.line = str(places[item][0]), places[item][1]
        raise
