"""The guard of one version of an ontology."""

from collections.abc import Callable, Mapping
from functools import cached_property
from operator import attrgetter

from ontokeep.model.ontology import Ontology
from ontokeep.model.query_settings import QuerySettings
from ontokeep.query import cypher, prompt, sparql, text
from ontokeep.query.catalog import Catalog
from ontokeep.query.parameters import Given
from ontokeep.query.verdict import Code, Edit, Findings, Language, Refusal, Span, Verdict, edited, too_deep

_MOST_MENDS = 3
"""A mend can bring another error to light, as a right label does a wrong arrow."""
_START = Span(0, 0)
_BY_PLACE = attrgetter("start")


class Views:
    """One ontology as the checks, the engines and the compiler ask it: in its own names, and in each language's."""

    def __init__(self, ontology: Ontology) -> None:
        self.catalog = Catalog(ontology)

    @cached_property
    def layout(self) -> cypher.Layout:
        return cypher.Layout(self.catalog)

    @cached_property
    def terms(self) -> sparql.Terms:
        return sparql.Terms(self.catalog)


class Guard:
    """Keep one for as long as the ontology's version holds. It opens no file and no connection."""

    def __init__(self, ontology: Ontology, settings: QuerySettings | None = None) -> None:
        self.ontology = ontology
        self.settings = settings or QuerySettings()
        self._views = Views(ontology)

    def check(self, query: str, language: Language | None = None, *, parameters: Given = None) -> Verdict:
        """The verdict on any text. The language is detected unless it is given.

        Given `parameters`, even none, each `$name` must have a value and each value a `$name`.
        """
        text.require_known(language or "cypher")
        short = len(query) <= self.settings.most_characters
        bare = text.unfenced(query) if short else None
        judged = query if bare is None else bare
        found = self._find(judged, language, parameters)
        if bare is not None:
            found.warn(Code.FENCE_REMOVED, "The Markdown fence round the query was removed.", _START)
        return Verdict(
            judged,
            language or text.detect(judged),
            tuple(sorted(found.errors, key=_BY_PLACE)),
            tuple(sorted(found.warnings, key=_BY_PLACE)),
            self._mended(found, language, parameters) if found.errors else bare,
        )

    def schema(
        self,
        question: str | None = None,
        *,
        budget: int | None = None,
        language: Language = "cypher",
        counts: Mapping[str, int] | None = None,
        count_tokens: Callable[[str], int] = prompt.estimate_tokens,
    ) -> prompt.PromptSchema:
        """The ontology as text for a prompt. `counts` gives the entities of each type itself, without its subtypes."""
        text.require_known(language)
        views = self._views
        style = prompt.CypherStyle(views.layout) if language == "cypher" else prompt.SparqlStyle(views.terms)
        return prompt.describe(self._selector, style, question, budget, counts, count_tokens)

    def _find(self, query: str, language: Language | None, parameters: Given) -> Findings:
        found, settings = Findings(query), self.settings
        if len(query) > settings.most_characters:
            message = f"The query has {len(query):,} characters, and the limit is {settings.most_characters:,}."
            found.error(Code.TOO_COMPLEX, message, _START)
            return found
        try:
            try:
                if (language or text.detect(query)) == "sparql":
                    sparql.check(query, self._views.terms, settings, found, parameters)
                else:
                    cypher.check(query, self._views.layout, settings, found, parameters)
            except RecursionError:  # the caller's own stack was already deep
                raise too_deep(settings.most_depth, _START) from None
        except Refusal as refusal:
            found = Findings(query)
            block = text.block_in_prose(query) if refusal.code is Code.SYNTAX else None
            edits = [Edit(0, len(query), block)] if block else []
            found.error(refusal.code, refusal.message, refusal.place, refusal.suggestions, edits)
        return found

    def _mended(self, found: Findings, language: Language | None, parameters: Given) -> str | None:
        for _ in range(_MOST_MENDS):
            if not all(error.edits for error in found.errors):
                return None
            mended = edited(found.text, (edit for error in found.errors for edit in error.edits))
            found = self._find(mended, language, parameters)
            if not found.errors:
                return found.text
        return None

    @cached_property
    def _selector(self) -> prompt.Selector:
        return prompt.Selector(self._views.catalog)


def views_of(guard: Guard) -> Views:
    """A function, since a guard's attributes are public."""
    return guard._views
