"""Ontokeep as a step between an extractor and its writer."""

from typing import Any, TypeVar, cast

from ontokeep.api.base import Base

Objects = TypeVar("Objects")


class Pipelines(Base):
    def govern(self, objects: Objects, *, dry_run: bool = False) -> Objects:
        """Ingest an extractor's objects, and return governed ones of the same kind, without what waits.

        One object gives one, and a collection gives a list. It raises RefusedError if the run fails its gate.

        Each node gets its governed type, the property `ontokeep_id`, and a master's spelling or else the first that the
        store saw. Each edge gets its governed relation and direction. Values that break the ontology, and whatever was
        erased, are left out.

        Dicts of the batch format keep their ids. The chunks of a `Neo4jGraph` pass through. LlamaIndex's `EntityNode`s
        and `Relation`s may be loose, or in the text nodes that its extractors return. In a NetworkX graph a merged node
        keeps the first key, and where two relations meet in a simple graph, the second is under `parallel`.
        """
        from ontokeep.engine.objects import govern
        from ontokeep.targets.objects import items_of, kind_of

        items = items_of(objects)
        rebuilt = list(items)
        if not all(kind_of(item).is_empty(item) for item in items):
            self._job("ingest", lambda runner: govern(runner, items, dry_run, rebuilt))
        return cast(Objects, next(iter(rebuilt), None) if items and items[0] is objects else rebuilt)

    def as_runnable(self) -> Any:
        """`govern` as a LangChain runnable. It needs langchain-core."""
        from langchain_core.runnables import RunnableLambda

        return RunnableLambda(self.govern, name="ontokeep")

    def as_component(self) -> Any:
        """`govern` as a component of neo4j-graphrag's pipeline, with the input `graph`."""
        from ontokeep.targets.objects.neo4j_graphrag import component

        return component(self.govern)
