"""Checks a query, with the cheapest checks first, and corrects it until it passes or nothing more can be done."""

import re
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from ontokeep.model.language import LanguageModel, ModelError
from ontokeep.query.answers import Refinement, Round, Stop
from ontokeep.query.diagnosing import Called, described, diagnose
from ontokeep.query.engines import Engine, Room, Rows
from ontokeep.query.verdict import Code, Failure, Finding

MOST_ROUNDS = 3
"""Of correction. The last correction is verified too."""

_MOST_SIMPLE_STEPS = 3
_VALUE = re.compile(r"['\"$]")
_HARMLESS = (Code.MISSING_LIMIT, Code.FENCE_REMOVED)
_SAMPLE_ROWS = 5
_SCHEMA_TOKENS = 2000
_CORRECT = (
    "Correct a read-only query on a knowledge graph. You get its language, the graph's schema, the query, the problems "
    "that were found in it, and perhaps the question that it is to answer. Use only the schema's names. Keep the "
    "query's meaning and its parameters, and change as little as you can. If an empty result is the true answer, give "
    "the query back unchanged."
)
_JUDGE = (
    "Judge whether a query on a knowledge graph answers a question. You get the graph's schema, the question, the "
    "query, and its first rows if it was run. Object only if the query asks for something else than the question does."
)


class Correction(BaseModel):
    query: str = Field(description="The whole corrected query, with no fence and no prose.")


class Judgement(BaseModel):
    reason: str = Field(description="One sentence.")
    answers_the_question: bool


@dataclass(slots=True)
class _Trial:
    """What the verifiers said of one version of the query."""

    query: str
    verifiers: list[str] = field(default_factory=list)
    errors: tuple[Finding, ...] = ()
    doubts: tuple[str, ...] = ()
    mended: str | None = None
    corrector: Literal["rules", "model"] | None = None

    @property
    def problems(self) -> tuple[str, ...]:
        return (*map(described, self.errors), *self.doubts)


class Refiner:
    def __init__(self, engine: Engine, called: Called, question: str | None, model: LanguageModel | None) -> None:
        self._engine, self._called, self._question, self._model = engine, called, question, model
        self._trials: list[_Trial] = []

    def refine(self, query: str) -> Refinement:
        failed: tuple[str, ...] = ()
        try:
            stop = self._rounds(query)
        except ModelError as error:
            stop, failed = "model-failed", (str(error),)
        best = next((trial for trial in reversed(self._trials) if not trial.errors), self._trials[-1])
        return Refinement(
            query=best.query,
            language=self._engine.language,
            errors=best.errors,
            stop=stop,
            rounds=tuple(Round(t.query, tuple(t.verifiers), t.problems, t.corrector) for t in self._trials),
            doubts=best.doubts + failed,
        )

    def _rounds(self, query: str) -> Stop:
        while True:
            self._trials.append(trial := _Trial(query))
            self._verify(trial)
            if not trial.problems:
                return "verified"
            if len(self._trials) > MOST_ROUNDS:
                return "rounds"
            if trial.mended:
                query, trial.corrector = trial.mended, "rules"
            elif self._model:
                query = self._model.ask(_CORRECT, self._brief(trial, problems=trial.problems), Correction).query
                trial.corrector = "model"
            else:
                return "no-correction"
            if any(self._engine.check(query).query.split() == earlier.query.split() for earlier in self._trials):
                return "repeated"

    def _verify(self, trial: _Trial) -> None:
        engine, verdict = self._engine, self._engine.check(trial.query)
        trial.query, trial.errors = verdict.query, verdict.errors
        trial.mended = verdict.corrected if verdict.errors else None
        trial.verifiers.append("rules")
        if trial.errors or (
            all(found.code in _HARMLESS for found in verdict.warnings) and self._is_simple(trial.query)
        ):
            return
        engine.restart()
        try:
            sample = self._tried(trial) if engine.can_run else None
        except Failure as failure:
            trial.errors = failure.errors
            return
        if self._model and self._question and not trial.doubts:
            trial.verifiers.append("model")
            said = self._model.ask(_JUDGE, self._brief(trial, rows=sample and sample.rows), Judgement)
            trial.doubts = () if said.answers_the_question else (f"The model objects: {said.reason}",)

    def _tried(self, trial: _Trial) -> Rows:
        engine = self._engine
        if engine.language == "cypher":
            trial.verifiers.append("explain")
            engine.plan(trial.query)
        trial.verifiers.append("execution")
        sample = engine.fetch(trial.query, min(_SAMPLE_ROWS, engine.limits.rows), Room(engine.limits.answer_bytes))
        if sample.say_nothing:
            engine.restart()
            found = diagnose(engine, trial.query, self._called)
            if found.empty or not sample.rows:
                trial.doubts = (f"The query finds nothing. {found.text if found.empty else ''}".strip(),)
                trial.mended = found.corrected
        return sample

    def _is_simple(self, query: str) -> bool:
        """About one hop, and no text or parameter that could be misspelt."""
        steps = [step for branch in self._engine.probes(query) for step in branch]
        return len(steps) <= _MOST_SIMPLE_STEPS and not (_VALUE.search(query) or any(s.wanted for s in steps))

    def _brief(self, trial: _Trial, **more: object) -> object:
        engine = self._engine
        about = f"{self._question or ''} {trial.query[: engine.limits.most_characters]}"
        schema = engine.guard.schema(about, budget=_SCHEMA_TOKENS, language=engine.language).text
        return {"language": engine.language, "schema": schema, "question": self._question, "query": trial.query, **more}
