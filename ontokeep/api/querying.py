"""The query guard, and the queries that it lets run."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from ontokeep.api.base import Base, PathLike, check_page
from ontokeep.api.ontology import read_schema
from ontokeep.graph import reading
from ontokeep.model.json import Json
from ontokeep.model.ontology import Ontology
from ontokeep.reports import overview

if TYPE_CHECKING:
    from ontokeep.answering.queries import QueryService, Request
    from ontokeep.query import Answer, Diagnosis, Estimate, Guard, Language, PromptSchema, Refinement
    from ontokeep.query.engines import Engine

Parameters = Mapping[str, Any] | None


class Querying(Base):
    def guard(self, ontology: Ontology | PathLike | None = None, *, role: str | None = None) -> "Guard":
        """The guard of the store's current ontology, or of another one, which needs no store."""
        if ontology is not None:
            from ontokeep.query import Guard

            read = ontology if isinstance(ontology, Ontology) else read_schema(ontology).ontology
            return Guard(read, self.settings.query.of_role(role))
        with reading(self._store) as graph:
            return self._queries.guard(graph.taxonomy.ontology, role)

    def prompt_schema(
        self,
        question: str | None = None,
        *,
        budget: int | None = None,
        language: "Language | None" = None,
        ontology: Ontology | PathLike | None = None,
    ) -> "PromptSchema":
        """The ontology as text for a prompt, within `budget` tokens. Given a question, only the part that it needs."""
        language = self._language(language, ontology)
        if ontology is not None:
            return self.guard(ontology).schema(question, budget=budget, language=language)
        with reading(self._store) as graph:
            guard, counts = self._queries.guard(graph.taxonomy.ontology), overview.type_counts(graph)
        return guard.schema(question, budget=budget, language=language, counts=counts)

    def run_query(
        self,
        query: str,
        *,
        parameters: Parameters = None,
        language: "Language | None" = None,
        role: str | None = None,
        at: str | None = None,
    ) -> "Answer":
        """The rows of a query with their sources, or its errors. Cypher runs on Neo4j, and SPARQL embedded.

        It sees the current facts; SPARQL also takes a moment, `at`.
        """
        from ontokeep.query.running import run

        request = self._request("run", query, parameters, language, role, at)
        return self._queries.serve(request, lambda engine, moment: run(engine, query, moment))

    def diagnose_query(
        self,
        query: str,
        *,
        parameters: Parameters = None,
        language: "Language | None" = None,
        role: str | None = None,
        at: str | None = None,
    ) -> "Diagnosis":
        """The hop or filter that leaves a query with no rows, and the values near what it asked for."""
        from ontokeep.query.diagnosing import diagnose

        request = self._request("diagnose", query, parameters, language, role, at)
        return self._queries.serve(request, lambda engine, _: diagnose(engine, query, self._queries.names_of))

    def estimate_query(
        self, query: str, *, parameters: Parameters = None, language: "Language | None" = None, role: str | None = None
    ) -> "Estimate":
        """A query's rows and cost, from Neo4j's planner or the store's counts, and whether it would run."""
        from ontokeep.query.estimating import estimate

        request = self._request("estimate", query, parameters, language, role, None)
        return self._queries.serve(request, lambda engine, _: estimate(engine, query, self._queries.counts))

    def refine_query(
        self,
        query: str,
        *,
        question: str | None = None,
        parameters: Parameters = None,
        language: "Language | None" = None,
        role: str | None = None,
        at: str | None = None,
        use_model: bool = False,
    ) -> "Refinement":
        """Verify and correct a query, for at most three rounds. A model corrects what the rules cannot.

        Given the `question`, the model also judges whether the query answers it.
        """
        from ontokeep.query.refining import Refiner

        def refine(engine: "Engine", _: object) -> "Refinement":
            return Refiner(engine, self._queries.names_of, question, self._model() if use_model else None).refine(query)

        return self._queries.serve(self._request("refine", query, parameters, language, role, at), refine)

    def query_audit(self, *, limit: int | None = 50) -> list[Json]:
        """What callers asked of the graph, refused requests too, the newest first."""
        check_page(limit=limit)
        with self._store.read():
            return self._store.journal.queries.latest(limit)

    def __copy__(self) -> Self:
        """A copy, such as a server makes for each caller, shares the guards and the loaded graph."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), _queries=self._queries)
        return other

    @cached_property
    def _queries(self) -> "QueryService":
        from ontokeep.answering.queries import QueryService

        return QueryService(self._store, self.settings)

    def _language(self, named: "Language | None" = None, ontology: Ontology | PathLike | None = None) -> "Language":
        """The one to write a query in. Unless it is named: SPARQL for a store that has no Neo4j, else Cypher."""
        from ontokeep.query.text import require_known

        language = named or ("cypher" if self.settings.neo4j.uri or ontology is not None else "sparql")
        require_known(language)
        return language

    def _request(
        self,
        action: str,
        query: str,
        parameters: Parameters,
        language: "Language | None",
        role: str | None,
        at: str | None,
    ) -> "Request":
        from ontokeep.answering.queries import Request

        return Request(action, self._actor, query, parameters, language, role, at)
