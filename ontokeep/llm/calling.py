"""Makes one call through litellm, and reads what came back. A cluster's worker may do this."""

import email.utils
import re
import time
import warnings
from typing import Any, NamedTuple

from ontokeep.llm.request import Request, arguments_for
from ontokeep.model.llm_settings import LlmSettings

_PASSING = frozenset({408, 409, 429})
"""With every 5xx, the statuses after which a later try may work."""
_ABOUT_THE_SCHEMA = re.compile(r"schema|response_format|grammar", re.IGNORECASE)
_TOO_LONG = re.compile(r"exceeds the (available )?context (length|size)")
"""The words of Ollama and of llama.cpp."""
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')
"""Gemini gives its pause in the body."""

# pydantic says this of litellm's own classes, and no user can act on it.
warnings.filterwarnings("ignore", message=".* using the `ReadOnly` qualifier")


class Reply(NamedTuple):
    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    unfinished: str = ""
    """Why the model did not finish its answer. The same request would end the same way."""


class CallError(Exception):
    def __init__(self, cause: str, passing: bool = True, pause: float = 0, bad_schema: bool = False) -> None:
        super().__init__(cause)
        self.passing = passing
        self.pause = pause
        """The seconds that the provider asks to be left alone."""
        self.bad_schema = bad_schema


def ask_model(settings: LlmSettings, request: Request) -> Reply:
    import litellm
    import openai
    from litellm.exceptions import ContentPolicyViolationError, ContextWindowExceededError

    litellm.suppress_debug_info = True  # or it prints to standard output
    litellm.disable_hf_tokenizer_download = True
    try:
        response = litellm.completion(**arguments_for(settings, request))
    except ContentPolicyViolationError as error:
        return Reply(unfinished=f"the provider refused the request ({_first_line(error)})")
    except openai.OpenAIError as error:  # the base of all of litellm's errors
        if isinstance(error, ContextWindowExceededError) or _TOO_LONG.search(str(error)):
            return Reply(unfinished=f"the prompt is too long for the model ({_first_line(error)})")
        status = getattr(error, "status_code", 500)
        bad_schema = status in (400, 422) and bool(_ABOUT_THE_SCHEMA.search(str(error)))
        raise CallError(_first_line(error), status in _PASSING or status >= 500, _pause(error), bad_schema) from None

    used, choice = getattr(response, "usage", None), next(iter(response.choices), None)
    read, written = (used.prompt_tokens or 0, used.completion_tokens or 0) if used else (0, 0)
    cost = response._hidden_params.get("response_cost")
    if choice is None:
        return Reply("", read, written, cost)
    return Reply(choice.message.content or "", read, written, cost, _unfinished(choice, written, settings))


def _unfinished(choice: Any, written: int, settings: LlmSettings) -> str:
    message = choice.message
    refusal = getattr(message, "refusal", None) or (message.get("provider_specific_fields") or {}).get("refusal")
    if refusal or choice.finish_reason == "content_filter":
        return "the model refused to answer" + (f" ({_first_line(refusal)})" if refusal else "")
    # litellm reports no reason for an `ollama/` model, so the count has to tell.
    if choice.finish_reason == "length" or written == settings.most_output_tokens:
        return f"the answer was cut off after {written:,} tokens, and llm.most_output_tokens sets that limit"
    return ""


def _pause(error: Exception) -> float:
    """`Retry-After` is a number of seconds, or a date."""
    headers = getattr(error, "litellm_response_headers", None) or {}
    in_body = _RETRY_DELAY.search(str(error))
    asked = headers.get("retry-after") or (in_body[1] if in_body else "0")
    try:
        return float(asked)
    except ValueError:
        date = email.utils.parsedate_tz(asked)
        return email.utils.mktime_tz(date) - time.time() if date else 0


def _first_line(said: object) -> str:
    return str(said).strip().partition("\n")[0].removeprefix("litellm.")[:300]
