"""The door to a model, against a server that misbehaves."""

import threading

import pytest
from pydantic import BaseModel

from ontokeep.llm import Client
from ontokeep.model.language import BadAnswerError, BudgetError, ModelError
from ontokeep.model.llm_settings import LlmSettings
from tests.llm_servers import Status
from tests.services import free_port

pytestmark = pytest.mark.slow

GOOD = {"n": 1}


class Count(BaseModel):
    n: int


class Memory(dict):
    def get(self, key, sources):
        return super().get(key)

    def put(self, key, value, sources):
        self[key] = value


def client(scripted, answers, cache=None, **settings):
    answers = iter(answers)
    scripted.script = lambda asked: answer() if callable(answer := next(answers)) else answer
    return Client(LlmSettings(**scripted.settings | settings), cache)


RECOVERIES = {
    "at once": [GOOD],
    "in a fence": ['```json\n{"n": 1}\n```'],
    "amid prose": ['Here it is:\n```\n{"n": 1}\n```\nThat is all.'],
    "after a rate limit": [Status(429), GOOD],
    "after two faults of the server": [Status(500), Status(503), GOOD],
    "after prose": ["I think it is one.", GOOD],
    "after the wrong shape": [{"n": "many"}, GOOD],
    "after nothing": ["", GOOD],
}


@pytest.mark.parametrize("answers", RECOVERIES.values(), ids=RECOVERIES)
def test_an_answer_comes_and_every_request_is_counted(scripted, answers):
    model = client(scripted, answers)
    assert model.ask("Count.", {}, Count) == Count(n=1)
    assert model.usage.calls == len(scripted.asked) == len(answers)
    assert model.usage.input_tokens > 0 < model.usage.output_tokens


def test_a_time_out_is_tried_again(scripted):
    """The first request is never answered. On a stalled machine, later ones may time out too."""
    over, tries = threading.Event(), 100
    answers = [lambda: over.wait() and {"n": 2}, *[GOOD] * tries]
    model = client(scripted, answers, timeout_seconds=2, backoff_seconds=[0] * tries)
    try:
        assert model.ask("Count.", {}, Count) == Count(n=1)
    finally:
        over.set()


def test_a_refused_answer_goes_back_once_with_its_fault(scripted):
    with pytest.raises(BadAnswerError, match="n: Input should be a valid integer"):
        client(scripted, [{"n": "many"}] * 2).ask("Count.", {}, Count)
    assert len(scripted.asked) == 2
    assert "n: Input should be a valid integer" in scripted.asked[1].messages[-1]["content"]


@pytest.mark.parametrize(("status", "tries"), [(429, 3), (500, 3), (401, 1), (404, 1), (400, 1)])
def test_a_model_that_keeps_failing_is_not_asked_again(scripted, status, tries):
    model = client(scripted, [Status(status)] * tries)
    for _ in range(2):
        with pytest.raises(ModelError, match="the model openai/scripted failed"):
            model.ask("Count.", {}, Count)
    assert len(scripted.asked) == tries


@pytest.mark.parametrize("name", ["openai/gone", "no-such-provider"])
def test_a_wrong_address_or_name_is_one_line(name, capsys):
    settings = LlmSettings(model=name, api_base=f"http://127.0.0.1:{free_port()}/v1", backoff_seconds=())
    with pytest.raises(ModelError, match=f"the model {name} failed"):
        Client(settings).ask("Count.", {}, Count)
    assert capsys.readouterr().out == ""


def test_the_budget_stops_calls_but_not_the_cache(scripted):
    model = client(scripted, ["garbage", GOOD], Memory(), most_calls=2)
    assert model.ask("Count.", "this", Count) == model.ask("Count.", "this", Count)
    with pytest.raises(BudgetError):
        model.ask("Count.", "that", Count)
    assert (model.usage.calls, model.usage.cached) == (2, 1)


@pytest.mark.parametrize("retry", [True, False])
def test_a_refused_answer_is_asked_for_again(scripted, retry):
    cache = Memory()
    with pytest.raises(BadAnswerError):
        client(scripted, ["garbage"] * 2, cache).ask("Count.", {}, Count, retry=retry)
    assert cache == {}
    assert client(scripted, [GOOD], cache).ask("Count.", {}, Count, retry=retry) == Count(n=1)


def test_a_kept_answer_that_no_longer_passes_is_replaced(scripted):
    model = client(scripted, [GOOD, GOOD], cache := Memory())
    model.ask("Count.", {}, Count)
    cache.update(dict.fromkeys(cache, b"garbage"))
    assert model.ask("Count.", {}, Count) == model.ask("Count.", {}, Count) == Count(n=1)
    assert (model.usage.calls, model.usage.cached) == (2, 1)


def test_an_answer_holds_only_for_its_server_and_its_instructions(scripted):
    def calls(instructions, data, **settings):
        model = client(scripted, [GOOD], cache, **settings)
        model.ask(instructions, data, Count, about="a text")
        return model.usage.calls

    cache, elsewhere = Memory(), scripted.settings["api_base"].replace("/v1", "/v2")
    assert [calls("Count.", 1), calls("Count.", 2), calls("Add.", 1), calls("Add.", 1, api_base=elsewhere)] == [
        1,
        0,
        1,
        1,
    ]


@pytest.mark.parametrize(("name", "priced"), [("openai/gpt-4o-mini", True), ("openai/scripted", False)])
def test_the_cost_is_known_only_for_a_model_with_a_price(scripted, name, priced):
    model = client(scripted, [GOOD], model=name)
    model.ask("Count.", {}, Count)
    assert 0 < model.usage.cost < 0.001 if priced else model.usage.cost is None
