"""Sends one request through litellm: time-outs, back-off, the budget, and the count of what it cost."""

import os
import threading
import time
from typing import Any

from ontokeep.model.language import BadAnswerError, BudgetError, ModelError, Usage
from ontokeep.model.llm_settings import LlmSettings

Message = dict[str, str]

_PASSING = frozenset({408, 409, 429})
"""With every 5xx, the statuses after which a later try may work."""


class Transport:
    def __init__(self, settings: LlmSettings, usage: Usage) -> None:
        self._settings = settings
        self._usage = usage
        self._counting = threading.Lock()
        self._down: ModelError | None = None
        """A model that has failed every try is not waited for again."""

    def send(self, messages: list[Message], wanted: dict[str, Any]) -> tuple[str, bool]:
        """The answer's text, and whether the model ended it itself."""
        if self._down:
            raise self._down
        pauses = list(self._settings.backoff_seconds)
        while True:
            with self._counting:
                self._spend()
            try:
                return self._complete(messages, wanted)
            except _FailedError as failure:
                if not (failure.passing and pauses):
                    remedy = "" if failure.passing else "Check the settings llm.model and llm.api_base, and the key."
                    self._down = ModelError(f"the model {self._settings.model} failed: {failure}", remedy=remedy)
                    raise self._down from None
                time.sleep(pauses.pop(0))

    def _spend(self) -> None:
        if self._usage.calls >= self._settings.most_calls:
            cause = f"the budget of {self._settings.most_calls} model calls is spent"
            raise BudgetError(cause, remedy="The setting llm.most_calls sets it.")
        self._usage.calls += 1

    def _complete(self, messages: list[Message], wanted: dict[str, Any]) -> tuple[str, bool]:
        import litellm
        import openai
        from litellm.exceptions import ContentPolicyViolationError, ContextWindowExceededError

        litellm.suppress_debug_info = True  # or it prints to standard output
        settings = self._settings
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

        with self._counting:
            if used := getattr(response, "usage", None):
                self._usage.input_tokens += used.prompt_tokens or 0
                self._usage.output_tokens += used.completion_tokens or 0
            price = response._hidden_params.get("response_cost")
            self._usage.cost = None if price is None or self._usage.cost is None else self._usage.cost + price
        if not response.choices:
            return "", False
        return response.choices[0].message.content or "", response.choices[0].finish_reason != "length"


class _FailedError(Exception):
    def __init__(self, cause: str, passing: bool) -> None:
        super().__init__(cause)
        self.passing = passing


def _own_servers_key(settings: LlmSettings) -> str | None:
    """The OpenAI client insists on a key, even for a local server that wants none."""
    own = settings.api_base and (settings.model or "").startswith("openai/")
    return "none" if own and not os.environ.get("OPENAI_API_KEY") else None


def _first_line(error: Exception) -> str:
    return str(error).strip().splitlines()[0].removeprefix("litellm.")[:300]
