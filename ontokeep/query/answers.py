"""What running, diagnosing, estimating and refining a query give."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal

from ontokeep.model.json import Json
from ontokeep.query.verdict import Finding, Language

Stop = Literal["verified", "no-correction", "repeated", "rounds", "model-failed"]


@dataclass(frozen=True, slots=True)
class Shown:
    """Its JSON is its fields."""

    def to_json(self) -> Json:
        return {own.name: _json(getattr(self, own.name)) for own in fields(self)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome(Shown):
    query: str
    """The text that was judged: what was given, less a Markdown fence."""
    language: Language
    errors: tuple[Finding, ...] = ()
    """Why the query was refused or stopped."""

    @property
    def ok(self) -> bool:
        return not self.errors

    def to_json(self) -> Json:
        return {"ok": self.ok, **Shown.to_json(self)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer(Outcome):
    """The rows of a query with their sources, or its errors."""

    warnings: tuple[Finding, ...] = ()
    corrected: str | None = None
    """A refused query with every error mended, where that is sure. It has not run."""
    columns: list[str] = field(default_factory=list)
    rows: list[Json] = field(default_factory=list)
    truncated: bool = False
    """There were more rows, or larger ones, than the role allows."""
    sources: list[str] = field(default_factory=list)
    row_sources: list[list[str] | None] = field(default_factory=list)
    """The sources of each row, or None where they could not be traced."""
    run: int | None = None
    """The run that the rows reflect."""
    complete: bool = True
    """False when a publish was under way, so that the rows may reflect a part of a later run."""
    at: str | None = None
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Step(Shown):
    """A hop or a filter, and the rows that are left after it."""

    text: str
    rows: int
    more: bool
    """Counting stopped at `rows`."""


@dataclass(frozen=True, slots=True)
class Near(Shown):
    value: Any
    spelling: str | None = None
    """The merged spelling that is near, where `value` is the name of its entity."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagnosis(Outcome):
    """Why a query finds nothing."""

    empty: bool | None = None
    """None when an error kept it from telling."""
    text: str = ""
    """All of this in a few lines, for a person or a model."""
    culprit: str | None = None
    """The hop or filter that removed the last row."""
    steps: tuple[Step, ...] = ()
    near: tuple[Near, ...] = ()
    corrected: str | None = None
    """The query with an entity's name in place of another spelling of it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate(Outcome):
    """What a query would cost. It is `ok` if it would run."""

    advice: tuple[Finding, ...] = ()
    basis: Literal["planner", "counts"] | None = None
    rows: int | None = None
    cost: int | None = None
    """The rows that all of its steps would handle together."""
    truncated: bool = False
    """The rows would be more than the role allows."""


@dataclass(frozen=True, slots=True)
class Round(Shown):
    """One version of a query, what was said of it, and who made the next."""

    query: str
    verifiers: tuple[str, ...]
    """Those that ran, in order. If there are problems, the last one found them."""
    problems: tuple[str, ...] = ()
    corrector: Literal["rules", "model"] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Refinement(Outcome):
    """The best version of a query. It has no errors if it may run, though it may still leave doubts."""

    stop: Stop
    rounds: tuple[Round, ...]
    doubts: tuple[str, ...] = ()
    """An empty result, a model's objection, or why the model gave no answer."""


def _json(value: Any) -> Any:
    if isinstance(value, Shown | Finding):
        return value.to_json()
    return [_json(one) for one in value] if isinstance(value, tuple) else value
