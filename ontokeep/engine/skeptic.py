"""The skeptic's run. The model is asked before the lock is taken, so people can go on deciding meanwhile."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ontokeep.engine.acts.advising import Judged, apply_advice, mode_of
from ontokeep.engine.editor import Editor
from ontokeep.engine.models import required_model
from ontokeep.engine.run import Request, Runner, embedder_of, execute
from ontokeep.engine.values import Outputs
from ontokeep.governance.answers import in_calls
from ontokeep.governance.skeptic import Skeptic
from ontokeep.graph import Graph, reading
from ontokeep.model import ids
from ontokeep.model.errors import UnavailableError
from ontokeep.model.json import Json
from ontokeep.model.language import BadAnswerError, LanguageModel, ModelError
from ontokeep.model.questions import Advice, CandidateQuestion, Item
from ontokeep.model.runs import Run
from ontokeep.review.evidence import explain_item
from ontokeep.review.items import ranked

_NOT_FOR_THE_MODEL = frozenset({"id", "gain", "group", "advice", "entities"})
"""What a person is shown of an item that would tell a model nothing."""


class _Asked(NamedTuple):
    model: LanguageModel
    judged: list[Judged]
    """With the items that had their advice already."""
    answered: int
    warnings: list[str]


def judge_queue(runner: Runner, *, dry_run: bool = False) -> Run:
    """Judges the items that have no advice yet. A model that fails on the way leaves the rest open."""
    return _apply(runner, _ask(runner), dry_run)


def follow_up(runner: Runner, ingestion: Run) -> None:
    """The ingestion stands whatever happens here, and a skeptic with nothing new to say makes no run."""
    try:
        if (asked := _ask(runner)).answered:
            ingestion.skeptic = _apply(runner, asked, dry_run=False)
    except UnavailableError as error:
        ingestion.warnings = [*ingestion.warnings, f"the queue waits for the skeptic, since {error.cause}"]


def _ask(runner: Runner) -> _Asked:
    settings, model = runner.settings.llm, required_model(runner.settings.llm, runner.store)
    with reading(runner.store) as graph:
        items = [item for item in ranked(graph) if mode_of(item, runner.settings) != "off"]
        fresh = [item for item in items if not item.question.advice][: settings.most_calls * settings.items_per_call]
        told, taxonomy = {_id(item): _evidence(graph, item) for item in fresh}, graph.taxonomy

    warnings: list[str] = []
    skeptic = Skeptic(model, taxonomy, embedder_of(runner, warnings.append))
    advice: dict[str, Advice] = {}
    failures: list[ModelError] = []

    def ask() -> None:
        merges = {key: item for key, item in told.items() if item["kind"] in ("merge", "type-pair")}
        candidates = {key: item for key, item in told.items() if key not in merges}
        for judge, some in ((skeptic.on_candidates, candidates), (skeptic.on_merges, merges)):
            advice.update(_verdicts(judge, some, settings.items_per_call, failures))

    runner.step("ask the skeptic", ask)
    if failures:
        if not advice:
            raise failures[-1]
        warnings.append(f"the skeptic left {len(told) - len(advice)} items for later, since {failures[-1].cause}")
    judged = [Judged(item, said) for item in items if (said := advice.get(_id(item), item.question.advice))]
    return _Asked(model, judged, len(advice), warnings)


def _verdicts(
    judge: Callable[[Mapping[str, Json]], dict[str, Advice]],
    items: Mapping[str, Json],
    per_call: int,
    failures: list[ModelError],
) -> dict[str, Advice]:
    advice: dict[str, Advice] = {}
    for some in in_calls(items, per_call):
        try:
            advice |= judge(some)
        except ModelError as error:
            failures.append(error)
            if not isinstance(error, BadAnswerError):
                break
    return advice


def _apply(runner: Runner, asked: _Asked, dry_run: bool) -> Run:
    def act(editor: Editor) -> Outputs:
        editor.warn(*asked.warnings)
        return apply_advice(editor, asked.judged)

    request = Request("skeptic", act, dry_run=dry_run, maker="model")
    return execute(replace(runner, model=asked.model, actor=asked.model.name), request)


def _evidence(graph: Graph, item: Item) -> Json:
    shown, question = explain_item(graph, item.id) or {}, item.question
    about = (
        {"about": question.topic.about}
        if isinstance(question, CandidateQuestion) and question.kind == "property"
        else {}
    )
    return {key: value for key, value in shown.items() if key not in _NOT_FOR_THE_MODEL} | about


def _id(item: Item) -> str:
    return f"{ids.ITEM}{item.id}"
