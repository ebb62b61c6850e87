"""Language models on loopback: one that follows a script, and a real, small one."""

import contextlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.local_model import local_model  # noqa: F401


@dataclass
class Asked:
    """One request, as a script sees it."""

    shape: str
    """The name of the class that the answer must fit."""
    instructions: str
    data: object
    schema: dict
    messages: list


@dataclass
class Status:
    """A script returns this to answer with an HTTP error."""

    code: int


class Scripted(ThreadingHTTPServer):
    """Speaks the chat completions protocol. `script` turns an `Asked` into text, a JSON value or a `Status`."""

    def __init__(self, script=None, handler=None):
        super().__init__(("127.0.0.1", 0), handler or Handler)
        self.script = script
        self.asked = []
        address = f"http://127.0.0.1:{self.server_port}/v1"
        self.settings = {"model": "openai/scripted", "api_base": address, "backoff_seconds": [0, 0]}

    def handle_error(self, request, client_address):
        self.failed = True
        super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        messages, wanted = request["messages"], request["response_format"]["json_schema"]
        data = json.loads(messages[1]["content"])
        asked = Asked(wanted["name"], messages[0]["content"], data, wanted["schema"], messages)
        self.server.asked.append(asked)
        answer = self.server.script(asked)
        if isinstance(answer, Status):
            return self._send(answer.code, {"error": {"message": f"status {answer.code}", "type": "scripted"}})
        text = answer if isinstance(answer, str) else json.dumps(answer)
        used = {"prompt_tokens": len(json.dumps(messages)) // 4, "completion_tokens": len(text) // 4}
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        body = {"id": "1", "object": "chat.completion", "created": 0, "model": request["model"], "choices": [choice]}
        return self._send(200, {**body, "usage": {**used, "total_tokens": sum(used.values())}})

    def _send(self, code, body, headers=()):
        content = json.dumps(body).encode()
        with contextlib.suppress(ConnectionError):  # the client has timed out
            self.send_response(code)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            for name, value in headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def scripted_model(script=None, handler=None):
    with Scripted(script, handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def scripted():
    """Set its `script`, and give its `settings` as the section `llm`. `asked` holds what it was asked."""
    with scripted_model() as server:
        yield server
    assert not hasattr(server, "failed"), "the script raised an exception"
