"""Questions in words, and the Intents that they become."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ontokeep.api.base import PathLike
from ontokeep.api.querying import Querying
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.ontology import Ontology

if TYPE_CHECKING:
    from ontokeep.query import Diagnosis, Language
    from ontokeep.query.intent import CompiledIntent, Reply


class Asking(Querying):
    def ask(self, question: str, *, language: "Language | None" = None, role: str | None = None) -> "Reply":
        """The rows that answer a question. The configured model fills in an Intent, which is run as by `run_intent`."""
        from ontokeep.answering.intents import compiler_of
        from ontokeep.query.intent import policy

        if not question.strip():
            raise InputError("the question is empty")
        if self._language(language) == "cypher" and not self.settings.neo4j.uri:
            raise InputError("Cypher runs on Neo4j", remedy="Set neo4j.uri, or use SPARQL, which needs no server.")
        compiler, model = compiler_of(self.guard(role=role)), self._model()
        return policy.answer(question, compiler, model, lambda one: self.run_intent(one, language=language, role=role))

    def run_intent(
        self, intent: Mapping[str, Any], *, language: "Language | None" = None, role: str | None = None
    ) -> "Reply":
        """An Intent's rows and sources, or why it has none: in Cypher if `neo4j.uri` is set, else in SPARQL."""
        from ontokeep.answering.intents import compiled, compiler_of, replied
        from ontokeep.answering.queries import as_text
        from ontokeep.query.running import run

        with self._queries.audited(
            self._request("intent", as_text(intent), None, language, role, None), only_failure=True
        ):
            compiler = compiler_of(self.guard(role=role))
            language = self._language(language)
            query = compiled(self._store, compiler, intent, language, sources=True)

        def diagnose() -> "Diagnosis":
            probe = compiled(self._store, compiler, intent, language).probe
            return self.diagnose_query(probe.query, parameters=probe.parameters, language=language, role=role)

        request = self._request("run", query.query, query.parameters, language, role, None)
        found = self._queries.serve(request, lambda engine, _: run(engine, query.query, None, query.evidence))
        return replied(query, found, diagnose)

    def compile_intent(
        self,
        intent: Mapping[str, Any],
        *,
        language: "Language | None" = None,
        ontology: Ontology | PathLike | None = None,
    ) -> "CompiledIntent":
        """The query of an Intent, or a RefusedError that says what is wrong with it. It needs no model."""
        from ontokeep.answering.intents import compiled, compiler_of

        compiler, language = compiler_of(self.guard(ontology)), self._language(language, ontology)
        found = compiler.compile(intent, language) if ontology else compiled(self._store, compiler, intent, language)
        return found.public()

    def intent_schema(self, question: str | None = None, *, ontology: Ontology | PathLike | None = None) -> Json:
        """The Intent's JSON Schema, listing the ontology's names. Given a question, only those that it needs."""
        from ontokeep.answering.intents import compiler_of

        compiler = compiler_of(self.guard(ontology))
        return compiler.schema(compiler.describe(question))
