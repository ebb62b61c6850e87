"""The protocol through which deciding code reaches a language model."""

from typing import Any, Protocol, TypeVar

import msgspec
from pydantic import BaseModel

from ontokeep.model.errors import UnavailableError

Shape = TypeVar("Shape", bound=BaseModel)


class Usage(msgspec.Struct):
    """What a model was asked."""

    calls: int = 0
    """Requests sent, the failed ones too."""
    cached: int = 0
    """Questions that the store's cache answered."""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """In US dollars, from litellm's price list; None when that does not know the model."""


class ModelError(UnavailableError):
    """The model gave no usable answer."""


class BudgetError(ModelError):
    """The calls that the settings allow have been made."""


class BadAnswerError(ModelError):
    """The model answered, but not in the shape asked for. Another question may go better."""

    def __init__(self, fault: str, answer: str = "") -> None:
        super().__init__(f"the model's answer was refused: {fault}")
        self.fault = fault
        self.answer = answer


class UnfinishedError(BadAnswerError):
    """The model refused, its answer was cut off, or the prompt was too long. Asking the same again is no use."""

    def __init__(self, fault: str, answer: str = "") -> None:
        super().__init__(fault, answer)
        self.cause = fault


class LanguageModel(Protocol):
    name: str
    usage: Usage

    def ask(
        self,
        instructions: str,
        data: object,
        shape: type[Shape],
        *,
        schema: dict[str, Any] | None = None,
        retry: bool = True,
        about: str | None = None,
    ) -> Shape:
        """The answer as a valid `shape`, or a ModelError.

        `instructions` are ours. Whatever comes from users goes in `data`, which is sent apart from them, as JSON.
        `schema` takes the place of the shape's own JSON Schema. With `retry`, a refused answer goes back once.
        `about`, where it is given, stands for `data` in what the answer is remembered by.
        """
