"""What a search gives back."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from ontokeep.model.json import Json

Outcome = Literal["found", "partial", "none"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """The entities that a question means and the facts around them, the most relevant first."""

    question: str
    outcome: Outcome
    """`found`: a chain of facts has all that the question says. `none`: the graph lacks what it names or asks for."""
    text: str = ""
    """The entities and facts as lines for a prompt."""
    tokens: int = 0
    """The estimate for `text`, which is within the budget."""
    entities: list[Json] = field(default_factory=list)
    facts: list[Json] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    """Those of the facts, the most relevant first."""
    truncated: bool = False
    """The budget, a limit or a hub's size left something out."""
    notes: list[str] = field(default_factory=list)
    """What is missing or was left out, in words."""
    at: str
    run: int

    def to_json(self) -> Json:
        return asdict(self)
