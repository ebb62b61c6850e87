"""Words one request in the way that its provider accepts."""

import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from ontokeep.model.json import Json
from ontokeep.model.llm_settings import LlmSettings

Message = dict[str, str]

_TAKE_ANY_SCHEMA = frozenset({"openai", "azure", "hosted_vllm", "llamafile", "lm_studio", "ollama", "ollama_chat"})
_TAKE_NO_SCHEMA = frozenset({"deepseek"})
"""Whatever litellm's list of models says."""
_MOST_OPTIONAL_FIELDS, _MOST_UNION_FIELDS = 24, 16
"""Anthropic's limits, which are the tightest."""
_LEAST_OLLAMA_CONTEXT = 8192
_BYTES_PER_TOKEN = 2
"""On the low side, so that a prompt's tokens are rather overestimated."""


class Request(NamedTuple):
    messages: list[Message]
    wanted: Json
    """The `name` and the `schema` of the answer."""
    schema_in_prompt: bool = False


def arguments_for(settings: LlmSettings, request: Request) -> dict[str, Any]:
    """What `litellm.completion` is called with."""
    import litellm

    model, messages = settings.model or "", list(request.messages)
    provider = litellm.get_llm_provider(model, api_base=settings.api_base)[1]
    response_format = {"type": "json_schema", "json_schema": request.wanted}
    if request.schema_in_prompt or not _takes(provider, model, request.wanted["schema"]):
        # The schema lists the ontology's names, which are users' text, so it stays out of the instructions.
        schema = json.dumps(request.wanted["schema"], ensure_ascii=False, separators=(",", ":"))
        messages[1] = {"role": "user", "content": f"{messages[1]['content']}\n\nThe answer's JSON Schema:\n{schema}"}
        response_format = {"type": "json_object"}
    arguments: dict[str, Any] = {
        "model": model,
        "messages": messages,
        "api_base": settings.api_base,
        "response_format": response_format,
        "temperature": 0,
        "max_tokens": settings.most_output_tokens,
        "timeout": settings.timeout_seconds,
        "max_retries": 0,
        "drop_params": True,
    }
    if provider == "openai" and settings.api_base and not os.environ.get("OPENAI_API_KEY"):
        arguments["api_key"] = "none"  # the OpenAI client insists on a key, even for a server that wants none
    if provider in ("ollama", "ollama_chat"):
        # By default Ollama cuts a prompt that does not fit its context, and says nothing.
        arguments["num_ctx"] = _ollama_context(messages, settings.most_output_tokens)
        arguments["extra_body"] = {"truncate": False, "shift": False}
    if "max_completion_tokens" in settings.parameters:
        del arguments["max_tokens"]
    return arguments | settings.parameters


def _ollama_context(messages: list[Message], output_tokens: int) -> int:
    """A power of two, because Ollama loads the model again whenever the size changes."""
    tokens = sum(len(one["content"].encode(errors="replace")) for one in messages) // _BYTES_PER_TOKEN + output_tokens
    return max(_LEAST_OLLAMA_CONTEXT, 1 << tokens.bit_length())


def _takes(provider: str, model: str, schema: Json) -> bool:
    """Whether the provider can hold the model to this schema."""
    from litellm.utils import supports_response_schema

    if provider in _TAKE_ANY_SCHEMA:
        return True
    return provider not in _TAKE_NO_SCHEMA and supports_response_schema(model) and _is_simple(schema)


def _is_simple(schema: Json) -> bool:
    optional = unions = 0
    for part in _parts(schema, schema, ()):
        fields = part.get("properties", {})
        optional += len(fields.keys() - part.get("required", ()))
        unions += sum("anyOf" in field for field in fields.values())
        if "$ref" in part or optional > _MOST_OPTIONAL_FIELDS or unions > _MOST_UNION_FIELDS:
            return False
    return True


def _parts(part: Json, root: Json, within: tuple[str, ...]) -> Iterator[Json]:
    """Each part, once for each use. A reference is followed, unless it is recursive: then it is given as it is."""
    if (reference := part.get("$ref")) and reference not in within:
        yield from _parts(root["$defs"][reference.rpartition("/")[2]], root, (*within, reference))
        return
    yield part
    for inner in filter(None, (*part.get("properties", {}).values(), *part.get("anyOf", ()), part.get("items"))):
        yield from _parts(inner, root, within)
