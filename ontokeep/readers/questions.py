"""A user's questions with their right answers, and an earlier evaluation of them."""

from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ontokeep.model.errors import InputError
from ontokeep.model.validation import validated
from ontokeep.readers import forms

_REFERENCES = ("rows", "query", "answer")


def _as_rows(value: Any) -> Any:
    """A row is a list, an object, or its one value."""
    if not isinstance(value, list):
        return value
    rows = [list(row.values()) if isinstance(row, dict) else row if isinstance(row, list) else [row] for row in value]
    if len(set(map(len, rows))) > 1:
        raise ValueError("the rows differ in their number of columns")
    return rows


Rows = Annotated[list[list[Any]], BeforeValidator(_as_rows)]
Texts = Annotated[list[str], BeforeValidator(lambda one: one if isinstance(one, list) else [one]), Field(min_length=1)]


class Question(BaseModel):
    """Other fields are the user's own."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    question: str = Field(min_length=1)
    rows: Rows | None = None
    query: str | None = None
    answer: Texts | None = None
    """Each is a right one."""
    given: Annotated[str | list[list[Any]], BeforeValidator(_as_rows)] | None = None
    """Another system's answer, which is scored in place of Ontokeep's."""

    @model_validator(mode="after")
    def _has_one_reference(self) -> Self:
        if sum(getattr(self, name) is not None for name in _REFERENCES) != 1:
            raise ValueError("a question needs exactly one of rows, query and answer")
        return self


class Retrieval(BaseModel):
    """A question, and the documents or chunks that answer it."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    question: str = Field(min_length=1)
    sources: Texts


_Asked = TypeVar("_Asked", Question, Retrieval)


class _Scored(BaseModel):
    question: str
    scores: dict[str, float]


class _Evaluation(BaseModel):
    questions: list[_Scored]


def read_questions(path: Path) -> list[tuple[int | None, Question]]:
    return _read(path, Question)


def read_retrievals(path: Path) -> list[Retrieval]:
    return [one for _, one in _read(path, Retrieval)]


def _read(path: Path, kind: type[_Asked]) -> list[tuple[int | None, _Asked]]:
    """Each with its line, from JSON Lines, a JSON array or a CSV table, whose sources are split on `;`."""
    file = forms.form_file(path)
    rows = forms.json_rows(file) or [
        (
            place,
            {
                name: cell.split(";") if name == "sources" else cell
                for name, cell in row.items()
                if cell or name == "given"
            },
        )
        for place, row in forms.table_rows(file, ["question"], "file of questions")
    ]
    found: dict[str, tuple[int | None, _Asked]] = {}
    for place, row in rows:
        try:
            one = validated(kind, row)
        except InputError as error:
            raise file.error(error.cause, place.line, error.remedy) from None
        if one.question in found:
            raise file.error(f"line {found[one.question][0]} has this question too", place.line)
        found[one.question] = place.line, one
    if not found:
        raise file.error("it has no questions")
    return list(found.values())


def read_scores(path: Path) -> dict[str, dict[str, float]]:
    """Each question's scores, from what an evaluation printed as JSON."""
    file = forms.form_file(path)
    try:
        (report,) = (_Evaluation.model_validate(row) for _, row in forms.json_rows(file))
    except ValueError:
        remedy = "Save one with: ontokeep evaluate --questions FILE --json"
        raise file.error("this is no evaluation of questions", remedy=remedy) from None
    return {one.question: one.scores for one in report.questions}
