"""Sends one request through litellm: time-outs, back-off, the budget, and the count of what it cost."""

import os
import threading
from importlib import import_module
from typing import Any, NamedTuple

from ontokeep.model.language import BadAnswerError, BudgetError, ModelError, Usage
from ontokeep.model.llm_settings import LlmSettings
from ontokeep.model.workers import HERE, Workers, WorkLostError

Message = dict[str, str]

_PASSING = frozenset({408, 409, 429})
"""With every 5xx, the statuses after which a later try may work."""


class Transport:
    def __init__(self, settings: LlmSettings, usage: Usage, workers: Workers) -> None:
        self._settings = settings
        self._usage = usage
        self._workers = workers
        self._counting = threading.Lock()
        self._down: ModelError | None = None
        """A model that has failed every try is not waited for again."""
        self._stopped = threading.Event()

    def stop(self) -> None:
        """No request starts after this, in any thread, and no pause is sat out."""
        self._stopped.set()

    def send(self, messages: list[Message], wanted: dict[str, Any]) -> str:
        if self._down:
            raise self._down
        pauses = list(self._settings.backoff_seconds)
        if self._workers is HERE:
            import_module("litellm")  # it takes seconds, in which a stop may come
        while not self._stopped.is_set():
            with self._counting:
                self._spend()
            try:
                return self._complete(messages, wanted)
            except _FailedError as failure:
                if not (failure.passing and pauses):
                    remedy = "" if failure.passing else "Check the settings llm.model and llm.api_base, and the key."
                    self._down = ModelError(f"the model {self._settings.model} failed: {failure}", remedy=remedy)
                    raise self._down from None
                self._stopped.wait(pauses.pop(0))
        raise ModelError("the run was stopped")

    def _spend(self) -> None:
        if self._usage.calls >= self._settings.most_calls:
            cause = f"the budget of {self._settings.most_calls} model calls is spent"
            raise BudgetError(cause, remedy="The setting llm.most_calls sets it.")
        self._usage.calls += 1

    def _complete(self, messages: list[Message], wanted: dict[str, Any]) -> str:
        """Only the request itself is handed out. A worker may not repeat it, since the budget would not know."""
        try:
            (reply,) = self._workers.map(ask_model, self._settings, [(messages, wanted)], once=True)
        except WorkLostError as error:
            raise _FailedError(error.cause) from None
        with self._counting:
            self._usage.input_tokens += reply.input_tokens
            self._usage.output_tokens += reply.output_tokens
            total = self._usage.cost
            self._usage.cost = None if reply.cost is None or total is None else total + reply.cost
        return reply.text


class _Reply(NamedTuple):
    text: str
    input_tokens: int
    output_tokens: int
    cost: float | None


def ask_model(settings: LlmSettings, request: tuple[list[Message], dict[str, Any]]) -> _Reply:
    import litellm
    import openai
    from litellm.exceptions import ContentPolicyViolationError, ContextWindowExceededError

    litellm.suppress_debug_info = True  # or it prints to standard output
    messages, wanted = request
    try:
        response = litellm.completion(
            model=settings.model,
            messages=messages,
            api_base=settings.api_base,
            api_key=_own_servers_key(settings),
            response_format={"type": "json_schema", "json_schema": wanted},
            temperature=0,
            max_tokens=settings.most_output_tokens,
            timeout=settings.timeout_seconds,
            max_retries=0,
            drop_params=True,
        )
    except (ContextWindowExceededError, ContentPolicyViolationError) as error:
        raise BadAnswerError(_first_line(error)) from None
    except openai.OpenAIError as error:  # the base of all of litellm's errors
        status = getattr(error, "status_code", 500)
        raise _FailedError(_first_line(error), status in _PASSING or status >= 500) from None

    used, choice = getattr(response, "usage", None), next(iter(response.choices), None)
    text = (choice.message.content or "") if choice else ""
    tokens = (used.prompt_tokens or 0, used.completion_tokens or 0) if used else (0, 0)
    return _Reply(text, *tokens, response._hidden_params.get("response_cost"))


class _FailedError(Exception):
    def __init__(self, cause: str, passing: bool = True) -> None:
        super().__init__(cause)
        self.passing = passing


def _own_servers_key(settings: LlmSettings) -> str | None:
    """The OpenAI client insists on a key, even for a local server that wants none."""
    own = settings.api_base and (settings.model or "").startswith("openai/")
    return "none" if own and not os.environ.get("OPENAI_API_KEY") else None


def _first_line(error: Exception) -> str:
    return str(error).strip().splitlines()[0].removeprefix("litellm.")[:300]
