"""The routes through which agents query the graph: `POST /api/query/TOOL`, with the tool's arguments as JSON."""

import inspect
import json
from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import create_model

from ontokeep.api import Ontokeep
from ontokeep.api.tools import Tools
from ontokeep.model.json import Json
from ontokeep.model.validation import Strict


def router(keep: Ontokeep, role: str | None = None) -> APIRouter:
    routes = APIRouter(prefix="/api/query", tags=["queries"])
    for tool in Tools(keep).all():
        name = tool.__name__
        route = _route(keep, role, tool)
        routes.post(f"/{name}", name=name, operation_id=f"query_{name}", description=tool.__doc__)(route)
    return routes


def _route(keep: Ontokeep, role: str | None, tool: Callable[..., Json]) -> Callable[..., Response]:
    fields: dict[str, Any] = {
        own.name: (own.annotation, ... if own.default is own.empty else own.default)
        for own in inspect.signature(tool).parameters.values()
    }
    built = {"defer_build": False}  # or FastAPI warns at the first request
    body = create_model(f"Query{tool.__name__.title()}", __base__=Strict, __cls_kwargs__=built, **fields)

    def route(request: Request, arguments: Strict) -> Response:
        tools = Tools(keep.acting_as(request.state.actor), role)
        # Escaped to ASCII, since an answer repeats its query, which may hold half of a character.
        return Response(json.dumps(getattr(tools, tool.__name__)(**dict(arguments))), media_type="application/json")

    route.__annotations__["arguments"] = body
    return route
