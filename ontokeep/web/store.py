"""The routes that show the store."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query

from ontokeep.api import Ontokeep
from ontokeep.api.workbench import Workbench
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json

Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, lt=1 << 62)]
Name = Annotated[str, Query(min_length=1, max_length=1000)]
Text = Annotated[str, Query(max_length=1000)]
RunNumber = Annotated[int, Path(ge=1, lt=1 << 62)]


def router(keep: Ontokeep) -> APIRouter:
    routes, bench = APIRouter(prefix="/api/store", tags=["store"]), Workbench(keep)

    @routes.get("/overview")
    def overview() -> Json:
        """The store's figures, the health of its last ingestions, and the targets that were cleaned."""
        return bench.overview()

    @routes.get("/health")
    def health() -> Json:
        """The gate's verdict on the whole store. It reads all of it."""
        return keep.health().to_json()

    @routes.get("/retrieval")
    def retrieval() -> Json:
        """The recall of the raw records and of the graph, on the questions of the setting `gate.retrieval`."""
        return bench.retrieval()

    @routes.get("/find")
    def find(text: Text, deep: bool = False) -> list[Json]:
        """Entities by a part of a spelling or by a key. With `deep`, by their descriptions, and what waits."""
        return bench.find(text, deep)

    @routes.get("/taxonomy")
    def taxonomy() -> Json:
        """The ontology, how many entities have each type or set of types, and how many facts each relation."""
        return bench.taxonomy()

    @routes.get("/element")
    def element(name: Name, offset: Offset = 0) -> Json:
        """A type, a relation or a waiting name, with its decisions and a page of its instances."""
        return bench.element(name, offset)

    @routes.get("/quarantine")
    def quarantine(limit: Limit = 100, offset: Offset = 0) -> Json:
        """What waits and why, the largest groups first."""
        groups = keep.quarantine(limit=limit + 1, offset=offset)
        return {"groups": groups[:limit], "next": offset + limit if groups[limit:] else None}

    @routes.get("/entities")
    def entities(name: Name) -> list[Json]:
        """The entities of a name or an id, each with its facts of all times and the decisions that formed it."""
        try:
            found = keep.show(name)
        except InputError as error:
            raise HTTPException(404, str(error)) from None
        return [{**entity, "decisions": keep.explain(entity["id"])[-1]["decisions"]} for entity in found]

    @routes.get("/entity")
    def entity(name: Name) -> Json:
        """One entity's descriptions, spellings, values, neighbours and decisions."""
        return bench.entity(name)

    @routes.get("/facts")
    def facts(name: Name, relation: Text = "", text: Text = "", limit: Limit = 20, offset: Offset = 0) -> Json:
        """A page of an entity's facts. `text` is a part of the other end's name."""
        return bench.facts(name, relation, text, offset, limit)

    @routes.get("/record")
    def record(id: Annotated[str, Query(pattern="^x[0-9]+$")]) -> Json:
        """A record as it arrived, and why it waits."""
        return keep.explain(id)[0]

    @routes.get("/runs")
    def runs(limit: Limit = 100, offset: Offset = 0) -> Json:
        """The reports of published and blocked runs, the newest first, each with its first 100 decisions."""
        return bench.runs(offset, limit)

    @routes.get("/runs/{run}")
    def run(run: RunNumber) -> Json:
        return bench.run(run)

    @routes.get("/runs/{run}/decisions")
    def decisions(run: RunNumber, kind: Text = "", limit: Limit = 20, offset: Offset = 0) -> Json:
        """How many decisions of each kind a run made, and a page of one kind."""
        return bench.decisions(run, kind, offset, limit)

    @routes.post("/runs/{run}/plan")
    def plan(run: RunNumber) -> Json:
        """What the next clean would do to the target that this run cleaned. Nothing changes."""
        return bench.plan(run)

    return routes
