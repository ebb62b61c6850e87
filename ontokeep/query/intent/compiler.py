"""The Intent compiler of one version of an ontology."""

from functools import cached_property

from ontokeep.model.errors import InputError, RefusedError
from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT
from ontokeep.model.validation import validated
from ontokeep.query.guard import Guard, views_of
from ontokeep.query.intent.binding import Binder
from ontokeep.query.intent.comparing import Spellings
from ontokeep.query.intent.compiled import Runnable
from ontokeep.query.intent.cypher import CypherWriter
from ontokeep.query.intent.language import Intent
from ontokeep.query.intent.past_values import ValuesOf, refuse_past_values
from ontokeep.query.intent.schema import json_schema
from ontokeep.query.intent.sparql import SparqlWriter
from ontokeep.query.intent.terms import BUILT_IN
from ontokeep.query.prompt import IntentStyle, PromptSchema, Selector, describe, estimate_tokens
from ontokeep.query.verdict import Language


def _read(data: object) -> Intent:
    """A wrong shape is refused like a wrong name."""
    try:
        return validated(Intent, data)
    except InputError as error:
        cause = error.cause.replace(".comparison", "")
        for key in ("and", "or", "not", "exists"):  # pydantic names the kind of a condition, and then its key
            cause = cause.replace(f".{key}.{key}", f".{key}")
        raise RefusedError(cause) from None


class Compiler:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self._views = views_of(guard)
        self._catalog = self._views.catalog

    def compile(
        self,
        given: object,
        language: Language = "cypher",
        *,
        spellings: Spellings | None = None,
        values_of: ValuesOf = lambda name: (),
        sources: bool = False,
    ) -> Runnable:
        """A query that the guard passes, or a RefusedError. With `sources`, they are a last column in SPARQL."""
        intent = _read(given)
        plan = Binder(self._catalog, intent, spellings or (lambda name: {name: True})).plan(sources=sources)
        refuse_past_values(plan, values_of)
        views = self._views
        writer = CypherWriter(views.layout, plan) if language == "cypher" else SparqlWriter(views.terms, plan)
        if errors := self.guard.check(writer.text, language).errors:
            raise RefusedError(f"the guard refuses the Intent's query: {errors[0].message}")
        parameters = writer.parameters if isinstance(writer, CypherWriter) else {}
        shape = plan.table.columns, writer.columns, self._catalog.published
        return Runnable(writer.text, parameters, language, intent.to_json(), *shape, writer.probe)

    def describe(self, question: str | None = None) -> PromptSchema:
        """The ontology for a model that writes Intents: the part that a question needs, or all of it."""
        return describe(self._selector, IntentStyle(self._catalog), question, None, None, estimate_tokens)

    def schema(self, part: PromptSchema) -> Json:
        """The Intent's JSON Schema, with the names of that part."""
        ours = [own.name for owned in BUILT_IN.values() for own in owned if self._catalog.published]
        types = [*part.types, *[ROOT] * self._catalog.published]
        return json_schema(types, part.relations, [*(name for _, name in part.properties), *ours])

    @cached_property
    def _selector(self) -> Selector:
        return Selector(self._catalog)
