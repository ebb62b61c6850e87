"""What the guard says of a query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple, Protocol

from ontokeep.model.json import Json

Language = Literal["cypher", "sparql"]

MOST_FINDINGS = 25
"""Of errors, and of warnings, in one verdict."""


class Code(StrEnum):
    """Clients rely on these, so none is ever renamed."""

    SYNTAX = "SYNTAX"
    UNKNOWN_LABEL = "UNKNOWN_LABEL"
    UNKNOWN_RELATION = "UNKNOWN_RELATION"
    UNKNOWN_PROPERTY = "UNKNOWN_PROPERTY"
    WRONG_DIRECTION = "WRONG_DIRECTION"
    WRONG_ENDPOINTS = "WRONG_ENDPOINTS"
    WRITE_FORBIDDEN = "WRITE_FORBIDDEN"
    UNDEFINED_VARIABLE = "UNDEFINED_VARIABLE"
    VARIABLE_CONFLICT = "VARIABLE_CONFLICT"
    UNKNOWN_FUNCTION = "UNKNOWN_FUNCTION"
    TYPE_MISMATCH = "TYPE_MISMATCH"
    INVALID_AGGREGATION = "INVALID_AGGREGATION"
    TOO_COMPLEX = "TOO_COMPLEX"
    MISSING_PARAMETER = "MISSING_PARAMETER"
    UNUSED_PARAMETER = "UNUSED_PARAMETER"
    # Errors of a query that passed the check
    TIMEOUT = "TIMEOUT"
    EXECUTION_FAILED = "EXECUTION_FAILED"
    # Warnings
    CARTESIAN_PRODUCT = "CARTESIAN_PRODUCT"
    UNBOUNDED_PATH = "UNBOUNDED_PATH"
    MISSING_LIMIT = "MISSING_LIMIT"
    SUSPECT_VALUE = "SUSPECT_VALUE"
    SUSPECT_PROPERTY = "SUSPECT_PROPERTY"
    MATCHES_INTERNALS = "MATCHES_INTERNALS"
    DIRECTED_SYMMETRIC = "DIRECTED_SYMMETRIC"
    DEPRECATED_NAME = "DEPRECATED_NAME"
    NEEDS_CYPHER_25 = "NEEDS_CYPHER_25"
    FENCE_REMOVED = "FENCE_REMOVED"


class Placed(Protocol):
    """A stretch of a query's text, counted in characters from 0."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Span(NamedTuple):
    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    """One error or warning. `line` and `column` count from 1."""

    code: Code
    message: str
    start: int
    end: int
    line: int
    column: int
    suggestions: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    """The mend, where it is sure."""

    def to_json(self) -> Json:
        return {
            "code": self.code.value,
            "message": self.message,
            "suggestions": list(self.suggestions),
            "position": {"line": self.line, "column": self.column, "start": self.start, "end": self.end},
        }


@dataclass(frozen=True, slots=True)
class Verdict:
    query: str
    """The text that was judged, to which positions refer: what was given, less a Markdown fence."""
    language: Language
    errors: tuple[Finding, ...] = ()
    warnings: tuple[Finding, ...] = ()
    corrected: str | None = None
    """The query with every error mended and all else untouched. It has passed the check itself."""

    @property
    def ok(self) -> bool:
        return not self.errors

    def to_json(self) -> Json:
        return {
            "ok": self.ok,
            "language": self.language,
            "errors": [error.to_json() for error in self.errors],
            "warnings": [warning.to_json() for warning in self.warnings],
            "corrected": self.corrected,
        }


class Refusal(Exception):
    """A fault past which a query cannot be read."""

    def __init__(self, code: Code, message: str, place: Placed, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.code, self.message, self.place, self.suggestions = code, message, place, suggestions


class Failure(Exception):
    """A query was refused, or its engine stopped it."""

    def __init__(self, *errors: Finding) -> None:
        super().__init__(errors[0].message)
        self.errors = errors


def failure(code: Code, message: str) -> Failure:
    """A fault of the query as a whole."""
    return Failure(Finding(code, message, 0, 0, 1, 1))


def too_deep(most_depth: int, place: Placed) -> Refusal:
    return Refusal(Code.TOO_COMPLEX, f"The query nests more than {most_depth} levels deep.", place)


class Findings:
    """Collects what a check finds in one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.errors: list[Finding] = []
        self.warnings: list[Finding] = []

    @property
    def full(self) -> bool:
        return len(self.errors) >= MOST_FINDINGS

    def error(
        self, code: Code, message: str, place: Placed, suggestions: Iterable[str] = (), edits: Iterable[Edit] = ()
    ) -> None:
        self._add(self.errors, code, message, place, tuple(suggestions), tuple(edits))

    def warn(self, code: Code, message: str, place: Placed, suggestions: Iterable[str] = ()) -> None:
        self._add(self.warnings, code, message, place, tuple(suggestions), ())

    def source(self, place: Placed) -> str:
        return self.text[place.start : place.end]

    def _add(
        self,
        found: list[Finding],
        code: Code,
        message: str,
        place: Placed,
        suggestions: tuple[str, ...],
        edits: tuple[Edit, ...],
    ) -> None:
        start = place.start
        if len(found) < MOST_FINDINGS and not any(other.code == code and other.start == start for other in found):
            line, column = self.text.count("\n", 0, start) + 1, start - self.text.rfind("\n", 0, start)
            found.append(Finding(code, message, start, place.end, line, column, suggestions, edits))


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The text with the edits made. One that overlaps an earlier one is left out."""
    parts, done = [], 0
    for edit in sorted(set(edits)):
        if edit.start >= done:
            parts += [text[done : edit.start], edit.text]
            done = edit.end
    return "".join(parts) + text[done:]
