"""What a question, or an Intent, gets back."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import asdict

from ontokeep.model.json import Json
from ontokeep.model.language import Usage
from ontokeep.query.answers import Diagnosis, Shown
from ontokeep.query.verdict import Language


@dataclass(frozen=True, slots=True)
class Attempt(Shown):
    schema: Literal["subset", "full"]
    """How much of the ontology the model saw."""
    intent: Json | None
    outcome: Literal["answered", "empty", "refused", "declined"]
    problem: str | None


@dataclass(frozen=True, slots=True)
class Reply(Shown):
    question: str | None = None
    intent: Json | None = None
    """None where no attempt gave one that ran."""
    language: Language | None = None
    query: str | None = None
    parameters: Json = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    rows: list[Json] = field(default_factory=list)
    truncated: bool = False
    sources: tuple[str, ...] = ()
    run: int | None = None
    """The run that the graph reflects."""
    diagnosis: Diagnosis | None = None
    """Why nothing matched, where nothing did."""
    attempts: tuple[Attempt, ...] = ()
    usage: Usage = field(default_factory=Usage)

    @property
    def ok(self) -> bool:
        """An Intent ran. Its answer may be empty."""
        return self.intent is not None

    def to_json(self) -> Json:
        return {"ok": self.ok, **Shown.to_json(self), "usage": asdict(self.usage)}
