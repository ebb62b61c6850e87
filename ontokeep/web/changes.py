"""The routes through which a person changes an entity or the ontology. Each makes one run, or previews it."""

from typing import Annotated

from fastapi import APIRouter, Path, Request
from pydantic import ConfigDict, Field

from ontokeep.api import Ontokeep
from ontokeep.api.workbench import Workbench
from ontokeep.model.errors import RefusedError
from ontokeep.model.json import Json
from ontokeep.model.runs import Run
from ontokeep.model.validation import Strict
from ontokeep.review.answers import Reason

Name = Annotated[str, Field(min_length=1, max_length=1000)]


class Body(Strict):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a body that is built late

    dry_run: bool = False
    """Report the effect, and change nothing."""


class Why(Body):
    reason: Reason = ""


class Split(Why):
    mentions: list[str] = Field(min_length=1)
    """Each is a record's id, a spelling or a source."""


class To(Why):
    to: Name


class Choice(Why):
    property: Name
    value: str


class Edit(To):
    name: Name
    inverse: bool = False


class Admit(Why):
    parent: str | None = None


def router(keep: Ontokeep) -> APIRouter:
    routes = APIRouter(prefix="/api/review", tags=["review"])

    def caller(request: Request, body: Body) -> Ontokeep:
        return Workbench.acting(keep, request.state.actor, body.dry_run)

    @routes.post("/runs/{run}/undo")
    def undo_run(request: Request, run: Annotated[int, Path(ge=1, lt=1 << 62)], body: Why) -> Json:
        """Take back all that a person decided in a run."""
        return unblocked(caller(request, body).undo_review(run, reason=body.reason))

    @routes.post("/decisions/{decision}/undo")
    def undo_decision(request: Request, decision: str, body: Why) -> Json:
        """Take back one decision, a rule's too."""
        return unblocked(caller(request, body).undo(decision, reason=body.reason))

    @routes.post("/entities/{entity}/split")
    def split(request: Request, entity: str, body: Split) -> Json:
        """Move mentions to an entity of their own."""
        return unblocked(caller(request, body).split(entity, *body.mentions, reason=body.reason))

    @routes.post("/entities/{entity}/merge")
    def merge(request: Request, entity: str, body: To) -> Json:
        """Make it one with the entity `to`."""
        return unblocked(caller(request, body).merge(entity, body.to, reason=body.reason))

    @routes.post("/entities/{entity}/retype")
    def retype(request: Request, entity: str, body: To) -> Json:
        return unblocked(caller(request, body).retype(entity, body.to, reason=body.reason))

    @routes.post("/entities/{entity}/choose")
    def choose(request: Request, entity: str, body: Choice) -> Json:
        """Pick which of a property's values is shown."""
        return unblocked(caller(request, body).choose(entity, body.property, body.value, reason=body.reason))

    @routes.post("/ontology/move")
    def move(request: Request, body: Edit) -> Json:
        return unblocked(caller(request, body).move_type(body.name, body.to, reason=body.reason))

    @routes.post("/ontology/rename")
    def rename(request: Request, body: Edit) -> Json:
        return unblocked(caller(request, body).rename_element(body.name, body.to, reason=body.reason))

    @routes.post("/ontology/merge")
    def fold(request: Request, body: Edit) -> Json:
        """Fold the element `name` into the element `to`."""
        own = caller(request, body)
        return unblocked(own.merge_element(body.name, body.to, inverse=body.inverse, reason=body.reason))

    @routes.post("/ontology/alias")
    def alias(request: Request, body: Edit) -> Json:
        """Make `to` another name of the element `name`."""
        own = caller(request, body)
        return unblocked(own.alias_element(body.name, body.to, inverse=body.inverse, reason=body.reason))

    @routes.post("/candidates/{key}/admit")
    def admit(request: Request, key: Annotated[int, Path(ge=-(1 << 63), lt=1 << 63)], body: Admit) -> Json:
        """Add a waiting name to the ontology. `key` is that of its group in the quarantine."""
        return unblocked(Workbench.admit(caller(request, body), key, body.parent or None, body.reason))

    return routes


def unblocked(run: Run) -> Json:
    if run.status == "blocked":
        failed = "; ".join(f"{check.code}: {check.message}" for check in run.health.checks if check.status == "fail")
        raise RefusedError(f"the gate blocks it ({failed})")
    return run.to_json()
