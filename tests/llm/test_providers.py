"""What is sent to each provider, against stand-ins that enforce the providers' documented rules."""

import email.utils
import json
import socket
import time

import pytest

from ontokeep.extraction.prompt import Extraction
from ontokeep.governance.answers import answer_each
from ontokeep.governance.placement.asking import Placement
from ontokeep.governance.skeptic import MergeVerdict, Verdict
from ontokeep.llm import Client
from ontokeep.model.errors import InputError
from ontokeep.model.language import ModelError, UnfinishedError
from ontokeep.model.llm_settings import LlmSettings
from tests.intent.test_asking import QUESTION, STAFF
from tests.intent.world import filled
from tests.llm import providers
from tests.llm.providers import Busy, Said
from tests.llm.test_client import Count, Memory
from tests.llm_servers import scripted_model

pytestmark = pytest.mark.slow

ONE = Said('{"n": 1}')
PROVIDERS = {
    "anthropic": (providers.anthropic, "anthropic/claude-haiku-4-5", {}),
    "gemini": (providers.gemini, "gemini/gemini-2.5-flash", {}),
    "deepseek": (providers.deepseek, "deepseek/deepseek-chat", {}),
    "openai": (providers.openai, "openai/gpt-4o-mini", {}),
    "azure": (providers.azure_reasoning, "azure/ours", {"base_model": "azure/o3", "api_version": "2025-04-01-preview"}),
    "ollama_chat": (providers.ollama, "ollama_chat/llama3.2", {}),
    "ollama": (providers.ollama, "ollama/llama3.2", {}),
}


@pytest.fixture
def server(monkeypatch):
    """A stand-in. Any other address is stopped in this process, before it is looked up, and fails the test."""
    for name in ("ANTHROPIC", "GEMINI", "DEEPSEEK", "OPENAI", "AZURE"):
        monkeypatch.setenv(f"{name}_API_KEY", "made-up")
    monkeypatch.setenv("no_proxy", "*")
    others, look_up, connect = [], socket.getaddrinfo, socket.socket.connect
    with scripted_model(handler=providers.ProviderHandler) as server:

        def allowed(address):
            if tuple(address[:2]) != server.server_address:
                others.append(address)
                raise OSError("only the stand-in may be reached")
            return address

        monkeypatch.setattr(socket, "getaddrinfo", lambda *given, **more: look_up(*allowed(given), **more))
        monkeypatch.setattr(socket.socket, "connect", lambda self, address: connect(self, allowed(address)))
        yield server
    assert others == []


def settings(server, provider, *answers, **more):
    server.script, model, parameters = PROVIDERS[provider]
    server.answers = list(answers)
    address = f"http://127.0.0.1:{server.server_port}"
    return {"model": model, "api_base": address, "parameters": parameters, "backoff_seconds": [0]} | more


def client(*given, **more):
    return Client(LlmSettings(**settings(*given, **more)))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_question_is_answered_with_one_request_that_has_the_schema(server, tmp_path, provider):
    reply = filled(tmp_path, llm=settings(server, provider, Said(json.dumps({"intent": STAFF})))).ask(QUESTION)
    assert (len(reply.rows), ["starts_with" in json.dumps(request) for request in server.asked]) == (2, [True])


@pytest.mark.parametrize("provider", PROVIDERS)
def test_every_other_job_takes_one_request(server, provider):
    keys = [f"q{number}" for number in range(LlmSettings().items_per_call)]
    answers = {
        Verdict: {"verdict": "accept", "reason": "r"},
        MergeVerdict: {"verdict": "accept", "reason": "r"},
        Placement: {"kind": "parent", "target": "Thing", "reason": "r"},
    }
    said = [Said(json.dumps(dict.fromkeys(keys, answer))) for answer in answers.values()]
    model = client(server, provider, *said, Said('{"things": [], "facts": []}'))
    for shape in answers:
        assert list(answer_each(model, "Judge.", {}, dict.fromkeys(keys, ""), shape)) == keys
    assert model.ask("Extract.", "", Extraction).things == []
    in_prompt = ["JSON Schema:" in json.dumps(request) for request in server.asked]
    assert in_prompt == [provider == "deepseek"] * 4


def test_a_server_that_refuses_a_schema_gets_it_in_the_prompt_from_then_on(server):
    model = client(server, "deepseek", ONE, ONE, model="openai/behind-a-gateway")
    assert [model.ask("Count.", data, Count).n for data in "ab"] == [1, 1]
    assert [request["response_format"]["type"] for request in server.asked] == ["json_schema", *["json_object"] * 2]


@pytest.mark.parametrize(
    ("provider", "said", "cause"),
    [(name, Said('{"n": ', "cut"), "cut off .* llm.most_output_tokens") for name in PROVIDERS]
    + [(name, Said("I cannot.", "refused"), "refused to answer") for name in ("anthropic", "gemini", "openai")],
)
def test_an_unfinished_answer_says_why_and_is_paid_for_once(server, provider, said, cause):
    model = client(server, provider, said)
    with pytest.raises(UnfinishedError, match=cause):
        model.ask("Count.", {}, Count)
    assert (len(server.asked), model.usage.output_tokens > 0) == (1, True)


def test_a_question_ends_at_a_refusal(server, tmp_path):
    reply = filled(tmp_path, llm=settings(server, "anthropic", Said("No.", "refused"))).ask(QUESTION)
    assert [attempt.problem for attempt in reply.attempts] == ["the model refused to answer"]


@pytest.mark.parametrize("provider", ["ollama_chat", "ollama"])
def test_ollama_reads_the_whole_prompt_or_none(server, provider):
    model = client(server, provider, ONE, ONE)
    assert model.ask("Count.", "word " * 10_000, Count).n == 1
    with pytest.raises(UnfinishedError, match="too long"):
        model.ask("Count.", "word " * 30_000, Count)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_retry_after_sets_the_pause(server, provider):
    model, pauses = client(server, provider, Busy("47"), ONE), []
    model._transport._stopped.wait = pauses.append
    assert (model.ask("Count.", {}, Count).n, pauses) == (1, [47])


def test_a_pause_of_a_day_is_not_sat_out(server):
    model = client(server, "openai", Busy(email.utils.formatdate(time.time() + 86_900, usegmt=True)))
    with pytest.raises(ModelError, match=r"a pause of 86,\d+ seconds"):
        model.ask("Count.", {}, Count)


def test_parameters_outrank_ours_and_have_answers_of_their_own(server):
    cache = Memory()
    for parameters in ({}, {"temperature": 1, "max_completion_tokens": 99}):
        Client(LlmSettings(**settings(server, "openai", ONE, parameters=parameters)), cache).ask("Count.", {}, Count)
    assert [(one["temperature"], one.get("max_tokens")) for one in server.asked] == [(0, 4096), (1, None)]


def test_a_key_is_no_parameter():
    with pytest.raises(InputError, match="may not set api_key") as caught:
        LlmSettings(parameters={"api_key": "hunter2"})
    assert "hunter2" not in str(caught.value)
