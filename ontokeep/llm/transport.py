"""Sends one request: time-outs, back-off, the budget, and the count of what it cost."""

import threading
from importlib import import_module

from ontokeep.llm.calling import CallError, Reply, ask_model
from ontokeep.llm.request import Request
from ontokeep.model.language import BudgetError, ModelError, Usage
from ontokeep.model.llm_settings import LlmSettings
from ontokeep.model.workers import HERE, Workers, WorkLostError

_LONGEST_PAUSE = 600
"""A provider that asks for more seconds than this counts as down."""


class Transport:
    def __init__(self, settings: LlmSettings, usage: Usage, workers: Workers) -> None:
        self._settings = settings
        self._usage = usage
        self._workers = workers
        self._counting = threading.Lock()
        self._down: ModelError | None = None
        """A model that has failed every try is not waited for again."""
        self._stopped = threading.Event()
        self._refused_shapes: set[str] = set()
        """The shapes whose schema the provider has refused. Theirs goes in the prompt."""

    def stop(self) -> None:
        """No request starts after this, in any thread, and no pause is sat out."""
        self._stopped.set()

    def send(self, request: Request) -> Reply:
        if self._down:
            raise self._down
        pauses = list(self._settings.backoff_seconds)
        if self._workers is HERE:
            import_module("litellm")  # it takes seconds, in which a stop may come
        while not self._stopped.is_set():
            with self._counting:
                self._spend()
            in_prompt = request.wanted["name"] in self._refused_shapes
            try:
                return self._complete(request._replace(schema_in_prompt=in_prompt))
            except CallError as failure:
                if failure.bad_schema and not in_prompt:
                    self._refused_shapes.add(request.wanted["name"])
                elif failure.passing and pauses and failure.pause <= _LONGEST_PAUSE:
                    self._stopped.wait(max(pauses.pop(0), failure.pause))
                else:
                    cause = f"the model {self._settings.model} failed: {failure}"
                    self._down = ModelError(cause, remedy=_remedy(failure))
                    raise self._down from None
        raise ModelError("the run was stopped")

    def _spend(self) -> None:
        if self._usage.calls >= self._settings.most_calls:
            cause = f"the budget of {self._settings.most_calls} model calls is spent"
            raise BudgetError(cause, remedy="The setting llm.most_calls sets it.")
        self._usage.calls += 1

    def _complete(self, request: Request) -> Reply:
        """Only the request itself is handed out. A worker may not repeat it, since the budget would not know."""
        try:
            (reply,) = self._workers.map(ask_model, self._settings, [request], once=True)
        except WorkLostError as error:
            raise CallError(error.cause) from None
        with self._counting:
            self._usage.input_tokens += reply.input_tokens
            self._usage.output_tokens += reply.output_tokens
            total = self._usage.cost
            self._usage.cost = None if reply.cost is None or total is None else total + reply.cost
        return reply


def _remedy(failure: CallError) -> str:
    if not failure.passing:
        return "Check the settings llm.model, llm.api_base and llm.parameters, and the key."
    return f"The provider asks for a pause of {failure.pause:,.0f} seconds." if failure.pause > 0 else ""
