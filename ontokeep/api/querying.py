"""The query guard."""

from typing import TYPE_CHECKING

from ontokeep.api.base import Base, PathLike
from ontokeep.api.ontology import read_schema
from ontokeep.model.ontology import Ontology
from ontokeep.reports import overview

if TYPE_CHECKING:
    from ontokeep.query import Guard, Language, PromptSchema, Verdict


class Querying(Base):
    _guard: "Guard | None" = None

    def guard(self, ontology: Ontology | PathLike | None = None) -> "Guard":
        """The guard of the store's current ontology, or of another one, which needs no store."""
        if ontology is not None:
            return self._new_guard(ontology if isinstance(ontology, Ontology) else read_schema(ontology).ontology)
        with self._store.read() as view:
            return self._guard_of(view.taxonomy.ontology)

    def check_query(
        self, query: str, *, language: "Language | None" = None, ontology: Ontology | PathLike | None = None
    ) -> "Verdict":
        """The verdict on one Cypher or SPARQL query. For many, keep a `guard()` and call its `check`."""
        return self.guard(ontology).check(query, language)

    def prompt_schema(
        self,
        question: str | None = None,
        *,
        budget: int | None = None,
        language: "Language" = "cypher",
        ontology: Ontology | PathLike | None = None,
    ) -> "PromptSchema":
        """The ontology as text for a prompt, within `budget` tokens. Given a question, only the part that it needs."""
        if ontology is not None:
            return self.guard(ontology).schema(question, budget=budget, language=language)
        with self._store.read() as view:
            guard, counts = self._guard_of(view.taxonomy.ontology), overview.type_counts(view)
        return guard.schema(question, budget=budget, language=language, counts=counts)

    def _guard_of(self, current: Ontology) -> "Guard":
        if self._guard is None or self._guard.ontology.version != current.version:
            self._guard = self._new_guard(current)
        return self._guard

    def _new_guard(self, ontology: Ontology) -> "Guard":
        from ontokeep.query import Guard

        return Guard(ontology, self.settings.query)
