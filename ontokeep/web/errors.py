"""Every foreseeable failure of any route, as JSON of one shape."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from ontokeep.model.errors import OntokeepError, RefusedError, UnavailableError
from ontokeep.review.evidence import ConflictError

_STATUSES = ((ConflictError, 409), (RefusedError, 422), (UnavailableError, 503), (OntokeepError, 400))


class Problem(BaseModel):
    message: str
    cause: str
    remedy: str


class Failure(BaseModel):
    error: Problem


DESCRIBED: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "model": Failure,
        "description": "400 bad input; 401 no token; 403 a foreign Host or Origin; 404 no such thing; "
        "409 someone else decided first; 422 a check said no.",
    },
    503: {"model": Failure, "description": "The store is busy, or a service cannot be reached."},
}


def failure(status: int, cause: str, remedy: str = "") -> JSONResponse:
    # A message may repeat bad input, such as half a surrogate pair.
    cause = cause.encode(errors="backslashreplace").decode()
    problem = Problem(message=str(OntokeepError(cause, remedy=remedy)), cause=cause, remedy=remedy)
    return JSONResponse(Failure(error=problem).model_dump(), status)


def handle(app: FastAPI) -> None:
    @app.exception_handler(OntokeepError)
    def ours(_: Request, error: OntokeepError) -> JSONResponse:
        return failure(next(status for kind, status in _STATUSES if isinstance(error, kind)), error.cause, error.remedy)

    @app.exception_handler(RequestValidationError)
    def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}"
        return failure(400, cause, "See /openapi.json.")

    @app.exception_handler(HTTPException)
    def plain(_: Request, error: HTTPException) -> JSONResponse:
        response = failure(error.status_code, str(error.detail))
        response.headers.update(error.headers or {})
        return response
