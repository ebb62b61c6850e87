"""The settings of the language model, and of the jobs that it is given."""

from typing import Literal

from pydantic import Field, JsonValue, field_validator

from ontokeep.model.errors import InputError
from ontokeep.model.validation import Strict

_NOT_PARAMETERS = ("model", "api_base", "api_key", "messages", "response_format", "stream")


class LlmSettings(Strict):
    """The model behind the proposer, the skeptic, extraction and questions. Its key comes from the environment.

    OpenAI, Azure, Anthropic, Gemini and servers of your own get the answer's schema as the response format. It goes in
    the prompt where a provider takes none or has refused one, and for Anthropic and Gemini when it is that of an
    Intent, which is recursive. Ollama also gets a `num_ctx` that holds the prompt and the answer; before version 0.12.6
    it cuts a prompt that is too long for the model.

    An answer that does not fit its schema goes back once with its fault. A refusal, a cut-off answer and a prompt that
    is too long are reported, and are not sent again in that run. Good answers are cached by the model, `api_base`,
    `parameters` and the question.
    """

    model: str | None = None
    """As litellm names it, such as `anthropic/claude-haiku-4-5` or `ollama_chat/llama3.2`."""
    api_base: str | None = None
    """The address of a server of your own."""
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    """More arguments of `litellm.completion`, such as `api_version` or `reasoning_effort`. They outrank Ontokeep's. For
    a reasoning model behind an Azure deployment, set `base_model`, such as `azure/o3`."""
    timeout_seconds: float = Field(default=120, gt=0)
    """How long one request may take."""
    backoff_seconds: tuple[float, ...] = (2, 10, 30)
    """The pause before each new try after a rate limit, a time-out or a server's error. A longer `Retry-After` is
    obeyed up to 10 minutes; past that, the model counts as down."""
    most_calls: int = Field(default=200, ge=0)
    """The budget of one run, or of one question. Failed requests count."""
    most_output_tokens: int = Field(default=4096, ge=16)
    """The most tokens of one answer. A model's reasoning counts too."""
    proposer: bool = True
    """Whether the model names the parents of promoted types. It sees a taxonomy of up to 1,200 types whole. Of a larger
    one it sees the 600 types with the most children, the 40 nearest to each new name, and their ancestors."""
    skeptic: Literal["off", "advice", "action"] = "advice"
    """What becomes of its verdicts on types, relations and properties: `off`, `advice` or `action`."""
    merges: Literal["off", "advice", "action"] = "advice"
    """What becomes of its verdicts on doubtful merges: `off`, `advice` or `action`."""
    items_per_call: int = Field(default=25, ge=1)
    """How many types or review items go into one call."""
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
