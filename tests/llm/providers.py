"""Stand-ins for providers. Each speaks its provider's protocol, and refuses what that provider's docs rule out."""

import json
from typing import NamedTuple

from tests.llm_servers import Handler


class Said(NamedTuple):
    text: str
    end: str = "done"
    """Or `cut`, or `refused`."""


class Busy(NamedTuple):
    retry_after: str


class RuleError(Exception):
    pass


def walk(part, root, within=()):
    """Each part of a schema, once for each use."""
    if reference := part.get("$ref"):
        name = reference.rpartition("/")[2]
        if name in within or name not in root.get("$defs", {}):
            raise RuleError("a recursive or dangling reference")
        yield from walk(root["$defs"][name], root, (*within, name))
        return
    yield part
    for inner in (*part.get("properties", {}).values(), *part.get("anyOf", ()), *filter(None, [part.get("items")])):
        yield from walk(inner, root, within)


def anthropic(request, said):
    schema = (request.get("output_format") or request.get("output_config", {}).get("format") or {}).get("schema", {})
    parts = list(walk(schema, schema))
    if sum(len(part.get("properties", {}).keys() - part.get("required", ())) for part in parts) > 24:
        raise RuleError("over 24 optional parameters")
    if sum("anyOf" in field for part in parts for field in part.get("properties", {}).values()) > 16:
        raise RuleError("over 16 parameters with union types")
    for part in parts:
        if part.keys() & {"maxLength", "minimum", "oneOf"} or part.get("additionalProperties", "properties" in part):
            raise RuleError("an unsupported feature")
    end = {"done": "end_turn", "cut": "max_tokens", "refused": "refusal"}[said.end]
    content, usage = [{"type": "text", "text": said.text}], {"input_tokens": 9, "output_tokens": 9}
    return {"id": "1", "type": "message", "role": "assistant", "model": request["model"]} | {
        "content": content,
        "stop_reason": end,
        "usage": usage,
    }


def gemini(request, said):
    config = request["generationConfig"]
    schema = config.get("response_json_schema") or config.get("response_schema") or {}
    list(walk(schema, schema))
    end = {"done": "STOP", "cut": "MAX_TOKENS", "refused": "SAFETY"}[said.end]
    candidate = {"content": {"role": "model", "parts": [{"text": said.text}]}, "finishReason": end}
    usage = {"promptTokenCount": 9, "candidatesTokenCount": 9, "totalTokenCount": 18}
    return {"candidates": [candidate], "usageMetadata": usage}


def openai(request, said):
    message = {"content": None, "refusal": said.text} if said.end == "refused" else {"content": said.text}
    end = "length" if said.end == "cut" else "stop"
    choice = {"index": 0, "finish_reason": end, "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": 9, "completion_tokens": 9, "total_tokens": 18}
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}


def deepseek(request, said):
    if request["response_format"]["type"] == "json_schema":
        raise RuleError("This response_format type is unavailable now")
    if "json" not in str(request["messages"]).lower():
        raise RuleError("Prompt must contain the word 'json'")
    return openai(request, said)


def azure_reasoning(request, said):
    if "max_tokens" in request or request.get("temperature", 1) != 1:
        raise RuleError("Unsupported parameter")
    return openai(request, said)


def ollama(request, said):
    """Its model reads at most 32,768 tokens. A prompt that is cut gets a wrong answer, and no error."""
    tokens = len(str(request.get("messages") or request["prompt"])) // 3
    if tokens > min(request["options"].get("num_ctx", 4096), 32_768):
        if request.get("truncate") is False:
            raise RuleError("the input length exceeds the context length")
        said = Said('{"n": -1}')
    end, written = ("length", request["options"]["num_predict"]) if said.end == "cut" else ("stop", 9)
    body = {"model": "m", "done": True, "done_reason": end, "prompt_eval_count": tokens, "eval_count": written}
    return body | {"message": {"role": "assistant", "content": said.text}, "response": said.text}


class ProviderHandler(Handler):
    """The server's `script` is the provider, and its `answers` are given in turn."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/api/show"):
            return self._send(200, {})
        self.server.asked.append(request)
        said = self.server.answers[0]
        try:
            body = None if isinstance(said, Busy) else self.server.script(request, said)
        except RuleError as error:
            return self._send(400, {"error": {"type": "invalid_request_error", "message": str(error)}})
        self.server.answers.pop(0)
        if body is None:
            return self._send(429, {"error": {"message": "slow down"}}, [("Retry-After", said.retry_after)])
        return self._send(200, body)
