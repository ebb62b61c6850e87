"""The settings of the language model, and of the jobs that it is given."""

from typing import Literal

from pydantic import Field, JsonValue, field_validator

from ontokeep.model.errors import InputError
from ontokeep.model.validation import Strict

_NOT_PARAMETERS = ("model", "api_base", "api_key", "messages", "response_format", "stream")


class LlmSettings(Strict):
    """The model behind the proposer, the skeptic, extraction and questions. Its key comes from the environment."""

    model: str | None = None
    """As litellm names it, such as `anthropic/claude-haiku-4-5` or `ollama_chat/llama3.2`."""
    api_base: str | None = None
    """The address of a server of your own."""
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    """More arguments of `litellm.completion`, such as `api_version` or `reasoning_effort`. They outrank ours."""
    timeout_seconds: float = Field(default=120, gt=0)
    backoff_seconds: tuple[float, ...] = (2, 10, 30)
    """The pause before each new try after a rate limit, a time-out or a server's error."""
    most_calls: int = Field(default=200, ge=0)
    """The budget of one run, or of one question."""
    most_output_tokens: int = Field(default=4096, ge=16)
    proposer: bool = True
    """Whether the model names the parents of promoted types."""
    skeptic: Literal["off", "advice", "action"] = "advice"
    """What becomes of its verdicts on types, relations and properties."""
    merges: Literal["off", "advice", "action"] = "advice"
    """What becomes of its verdicts on doubtful merges."""
    items_per_call: int = Field(default=25, ge=1)
    chunk_characters: int = Field(default=4000, ge=200)
    """The most text that one call extracts from."""
    concurrency: int = Field(default=4, ge=1, le=64)
    """How many chunks are extracted at once."""

    @field_validator("parameters")
    @classmethod
    def _free_parameters(cls, parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
        # An InputError passes through pydantic, whose own errors quote the value.
        if taken := [name for name in _NOT_PARAMETERS if name in parameters]:
            remedy = "The model and its address have settings of their own, and the key comes from the environment."
            raise InputError(f"llm.parameters may not set {taken[0]}", remedy=remedy)
        return parameters
