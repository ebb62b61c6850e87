"""What an agent may call, written once for the HTTP and MCP servers. The docstrings are what it reads."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from ontokeep.api import Ontokeep
from ontokeep.model.json import Json
from ontokeep.model.row_limits import fitting

_MOST_SOURCES, _MOST_SOURCES_OF_A_ROW = 200, 20
_LISTS = ("facts", "mentions")
_INSTANT = "See the facts of this date, such as 2020-06-30. A year or a month means its first day."

Query = Annotated[str, Field(description="One reading query, in Cypher or SPARQL.")]
Language = Annotated[Literal["cypher", "sparql"] | None, Field(description="Leave it out to have it chosen.")]
Parameters = Annotated[dict[str, Any] | None, Field(description="The value of each $name in the query.")]
At = Annotated[str | None, Field(description=f"SPARQL only. {_INSTANT}")]
Name = Annotated[str, Field(description="Any spelling of the entity's name, or its id, such as e12.")]
KnownAt = Annotated[str | None, Field(description="As the store knew it after a run, such as run:3, or on a date.")]


class Tools:
    """The server sets the role. A caller cannot choose it."""

    def __init__(self, keep: Ontokeep, role: str | None = None) -> None:
        self._keep, self._role = keep, role

    def all(self) -> list[Callable[..., Json]]:
        return [
            self.schema,
            self.check,
            self.run,
            self.diagnose,
            self.estimate,
            self.refine,
            self.intent_schema,
            self.intent,
            self.search,
            self.history,
            self.state,
        ]

    def schema(
        self,
        question: Annotated[str | None, Field(description="Gives only the part that this question needs.")] = None,
        budget: Annotated[int | None, Field(ge=1, description="The most tokens to use.")] = None,
        language: Language = None,
    ) -> Json:
        """The graph's types, relations and properties. Call this before you write a query."""
        return self._keep.prompt_schema(question, budget=budget, language=language).to_json()

    def check(self, query: Query, parameters: Parameters = None, language: Language = None) -> Json:
        """Judge a query without running it. Errors come with suggestions, and `corrected` is a sure mend."""
        return self._keep.guard(role=self._role).check(query, language, parameters=parameters).to_json()

    def run(self, query: Query, parameters: Parameters = None, language: Language = None, at: At = None) -> Json:
        """Check a query and run it. Gives rows with their sources, or errors with suggestions and a sure mend."""
        found = self._keep.run_query(query, parameters=parameters, language=language, role=self._role, at=at)
        # A count can rest on every document there is, which would crowd all else out of an agent's context.
        each = [sources and sources[:_MOST_SOURCES_OF_A_ROW] for sources in found.row_sources]
        cut = replace(found, sources=found.sources[:_MOST_SOURCES], row_sources=each)
        return {**cut.to_json(), "sources_truncated": cut != found}

    def diagnose(self, query: Query, parameters: Parameters = None, language: Language = None, at: At = None) -> Json:
        """Explain why a query finds nothing: the hop or filter that removed the last row, and near values."""
        found = self._keep.diagnose_query(query, parameters=parameters, language=language, role=self._role, at=at)
        return found.to_json()

    def estimate(self, query: Query, parameters: Parameters = None, language: Language = None) -> Json:
        """Estimate a query's rows and cost without running it, with advice on what makes it costly."""
        return self._keep.estimate_query(query, parameters=parameters, language=language, role=self._role).to_json()

    def refine(
        self,
        query: Query,
        question: Annotated[str | None, Field(description="What the query is to answer.")] = None,
        parameters: Parameters = None,
        language: Language = None,
        at: At = None,
        use_model: Annotated[bool, Field(description="Let the server's language model judge and correct.")] = False,
    ) -> Json:
        """Verify and correct a query for up to three rounds. Gives the best version, and a trace."""
        return self._keep.refine_query(
            query,
            question=question,
            parameters=parameters,
            language=language,
            role=self._role,
            at=at,
            use_model=use_model,
        ).to_json()

    def intent_schema(
        self, question: Annotated[str | None, Field(description="Lists only the names that this needs.")] = None
    ) -> Json:
        """The JSON Schema of an Intent: a typed question that `intent` turns into a query, so that you write none."""
        return self._keep.intent_schema(question)

    def intent(self, intent: Annotated[dict[str, Any], Field(description="As `intent_schema` gives it.")]) -> Json:
        """Compile an Intent and run it. Gives rows with their sources, or says why there are none."""
        reply = self._keep.run_intent(intent, role=self._role)
        cut = replace(reply, sources=reply.sources[:_MOST_SOURCES])
        return {**cut.to_json(), "sources_truncated": cut != reply}

    def search(
        self,
        question: Annotated[str, Field(description="In words. Name the entities that it is about, if you can.")],
        at: Annotated[str | None, Field(description=_INSTANT)] = None,
        budget: Annotated[int, Field(description="The most tokens of `text`.")] = 1000,
        hops: Annotated[int, Field(description="The most facts to follow in a row.")] = 3,
    ) -> Json:
        """For an open question: the entities that it means and the facts around them. `notes` says what is missing."""
        found = self._keep.search(question, at=at, budget=budget, hops=hops, role=self._role)
        facts = [{**fact, "sources": fact["sources"][:_MOST_SOURCES_OF_A_ROW]} for fact in found.facts]
        cut = replace(found, facts=facts, sources=found.sources[:_MOST_SOURCES])
        return {**cut.to_json(), "sources_truncated": cut != found}

    def history(self, name: Name, known_at: KnownAt = None) -> Json:
        """An entity with its spellings and its facts of all times, each with its dates and sources."""
        return self._shown("history", name, None, known_at)

    def state(
        self,
        name: Name,
        at: Annotated[str, Field(description=_INSTANT)],
        known_at: KnownAt = None,
    ) -> Json:
        """An entity with the values and the facts that held at a date."""
        return self._shown("state", name, at, known_at)

    def _shown(self, action: str, name: str, at: str | None, known_at: str | None) -> Json:
        """A hub can have a million facts, so the role's limits hold for each list here too."""
        keep, asked = self._keep, {"known_at": known_at} if known_at else None
        with keep._queries.audited(keep._request(action, name, asked, None, self._role, at)) as entry:
            limits, found = keep.settings.query.of_role(self._role), keep.show(name, at=at, known_at=known_at)
            room = limits.answer_bytes // (len(found) * len(_LISTS))
            cut = [entity | {key: fitting(entity[key], limits.rows, room)[0] for key in _LISTS} for entity in found]
            entry.update(run=found[0]["run"], rows=sum(len(entity["facts"]) for entity in cut))
        return {"entities": cut, "truncated": cut != found}
