"""The routes that read the queue and record people's decisions."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request
from pydantic import ConfigDict, Field

from ontokeep.api import Ontokeep
from ontokeep.model.errors import InputError, RefusedError
from ontokeep.model.json import Json
from ontokeep.model.runs import Run
from ontokeep.model.validation import Strict
from ontokeep.review.answers import Answer, Reason


class _Body(Strict):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a body that is built late


class Answers(_Body):
    answers: list[Answer] = Field(min_length=1)
    dry_run: bool = False
    """Report the effect, and change nothing."""


class Why(_Body):
    reason: Reason = ""


class Split(Why):
    mentions: list[str] = Field(min_length=1)
    """Each is a record's id, a spelling or a source."""


def router(keep: Ontokeep) -> APIRouter:
    routes = APIRouter(prefix="/api/review", tags=["review"])

    def as_caller(request: Request) -> Ontokeep:
        return keep.acting_as(request.state.actor)

    @routes.get("/groups")
    def groups(
        request: Request,
        limit: Annotated[int, Query(ge=0, le=200)] = 30,
        offset: Annotated[int, Query(ge=0)] = 0,
        members: Annotated[int, Query(ge=1, le=1000)] = 50,
        of: str | None = None,
    ) -> Json:
        """A page of the queue, with the `actor` that this caller's decisions are recorded under."""
        return {**keep.review_groups(limit=limit, offset=offset, members=members, of=of), "actor": request.state.actor}

    @routes.get("/items/{item}")
    def item(item: Annotated[str, Path(pattern="^r[0-9]+$")]) -> Json:
        """An item with its evidence, or who `settled` it."""
        try:
            return keep.explain(item)[0]
        except InputError:
            raise HTTPException(404, f"there is no review item {item}") from None

    @routes.post("/answers")
    def answer(request: Request, body: Answers) -> Json:
        """Decide items in one run, and return its report. If one is settled already, 409 says who decided what."""
        answers = [answer.model_dump() for answer in body.answers]
        return _unblocked(as_caller(request).decide(answers, dry_run=body.dry_run))

    @routes.post("/runs/{run}/undo")
    def undo_run(request: Request, run: Annotated[int, Path(ge=1, lt=1 << 62)], body: Why) -> Json:
        """Take back all that a person decided in a run."""
        return _unblocked(as_caller(request).undo_review(run, reason=body.reason))

    @routes.post("/decisions/{decision}/undo")
    def undo_decision(request: Request, decision: str, body: Why) -> Json:
        """Take back one decision, a rule's too."""
        return _unblocked(as_caller(request).undo(decision, reason=body.reason))

    @routes.post("/entities/{entity}/split")
    def split(request: Request, entity: str, body: Split) -> Json:
        """Move mentions to an entity of their own."""
        return _unblocked(as_caller(request).split(entity, *body.mentions, reason=body.reason))

    return routes


def _unblocked(run: Run) -> Json:
    if run.status == "blocked":
        failed = "; ".join(f"{check.code}: {check.message}" for check in run.health.checks if check.status == "fail")
        raise RefusedError(f"the gate blocks it ({failed})")
    return run.to_json()
