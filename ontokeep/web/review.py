"""The routes that read the queue and record people's answers."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request
from pydantic import Field

from ontokeep.api import Ontokeep
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.review.answers import Answer
from ontokeep.web.changes import Body, unblocked


class Answers(Body):
    answers: list[Answer] = Field(min_length=1)


def router(keep: Ontokeep) -> APIRouter:
    routes = APIRouter(prefix="/api/review", tags=["review"])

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
        return unblocked(keep.acting_as(request.state.actor).decide(answers, dry_run=body.dry_run))

    return routes
