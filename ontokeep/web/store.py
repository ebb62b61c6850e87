"""The routes that show the store: its taxonomy, quarantine, entities and runs."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from ontokeep.api import Ontokeep
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json

Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0)]


def router(keep: Ontokeep) -> APIRouter:
    routes = APIRouter(prefix="/api/store", tags=["store"])

    @routes.get("/taxonomy")
    def taxonomy() -> Json:
        """The ontology, and how many entities have each type itself."""
        return {"ontology": keep.ontology().to_json(), "counts": keep.type_counts()}

    @routes.get("/quarantine")
    def quarantine(limit: Limit = 100, offset: Offset = 0) -> Json:
        """What waits and why, the largest groups first."""
        groups = keep.quarantine(limit=limit + 1, offset=offset)
        return {"groups": groups[:limit], "next": offset + limit if groups[limit:] else None}

    @routes.get("/entities")
    def entities(name: Annotated[str, Query(min_length=1, max_length=1000)]) -> list[Json]:
        """The entities of a name or an id, each with its facts of all times and the decisions that formed it."""
        try:
            found = keep.show(name)
        except InputError as error:
            raise HTTPException(404, str(error)) from None
        return [{**entity, "decisions": keep.explain(entity["id"])[-1]["decisions"]} for entity in found]

    @routes.get("/runs")
    def runs(limit: Limit = 100, offset: Offset = 0) -> Json:
        """The reports of published and blocked runs, the newest first."""
        found = keep.runs()[::-1]
        end = offset + limit
        return {"runs": [run.to_json() for run in found[offset:end]], "next": end if found[end:] else None}

    return routes
