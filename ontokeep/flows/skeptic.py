"""The skeptic's run. The model is asked before the lock is taken, so people can go on deciding meanwhile."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ontokeep.flows.acts.advising import Judged, apply_advice, mode_of
from ontokeep.flows.models import required_model
from ontokeep.flows.run import Request, Runner, embedder_of, execute
from ontokeep.flows.work import Work
from ontokeep.governance.answers import in_calls
from ontokeep.governance.skeptic import Skeptic
from ontokeep.model import ids
from ontokeep.model.decisions import Advice, Json
from ontokeep.model.errors import UnavailableError
from ontokeep.model.language import BadAnswerError, LanguageModel, ModelError
from ontokeep.model.runs import Run
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import ItemRow
from ontokeep.review.evidence import explain_item
from ontokeep.review.items import Items

_OURS = frozenset({"id", "gain", "group", "advice", "entities"})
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
    with runner.store.read() as view:
        items = [row for row in Items(view).ranked() if mode_of(row, runner.settings) != "off"]
        fresh = [row for row in items if not row.question.advice][: settings.most_calls * settings.items_per_call]
        told, taxonomy = {_id(row): _evidence(view, row) for row in fresh}, view.taxonomy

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
    judged = [Judged(row, said) for row in items if (said := advice.get(_id(row), row.question.advice))]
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
    def act(work: Work) -> None:
        work.warnings += asked.warnings
        apply_advice(work, asked.judged)

    return execute(replace(runner, model=asked.model, actor=asked.model.name), Request("skeptic", act, dry_run=dry_run))


def _evidence(view: View, item: ItemRow) -> Json:
    shown = explain_item(view, item.id) or {}
    about = {"about": item.question.about} if item.question.kind == "property" else {}
    return {key: value for key, value in shown.items() if key not in _OURS} | about


def _id(row: ItemRow) -> str:
    return f"{ids.ITEM}{row.id}"
