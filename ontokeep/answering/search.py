"""Runs a search under its role's limits, and audits it."""

import time
from functools import cached_property
from typing import TYPE_CHECKING

from ontokeep.answering.queries import QueryService, Request
from ontokeep.graph import lookup, reading
from ontokeep.model.dates import now
from ontokeep.model.errors import InputError
from ontokeep.model.settings import Settings
from ontokeep.ontology_store import Store
from ontokeep.query.search import Context
from ontokeep.query.search.cues import Lexicon
from ontokeep.query.search.retrieving import Limits, Nearest, Search

if TYPE_CHECKING:
    from ontokeep.answering.index import EntityIndex

_MOST_HOPS = 6


class Searcher:
    """Caches the ontology's words, the embedding model and the vector index between searches."""

    def __init__(self, store: Store, settings: Settings, queries: QueryService) -> None:
        self._store, self._settings, self._queries = store, settings, queries
        self._lexicon: Lexicon | None = None

    @cached_property
    def index(self) -> "EntityIndex":
        from ontokeep.answering.index import EntityIndex

        with self._store.read():
            return EntityIndex(self._store, self._settings.embeddings)

    def search(self, question: str, at: str | None, budget: int, hops: int, role: str | None, actor: str) -> Context:
        request = Request("search", actor, question, None, None, role, at)
        with self._queries.audited(request) as entry, reading(self._store) as graph:
            began, allowed = time.monotonic(), self._settings.query.of_role(role)
            _check(question, allowed.most_characters, budget, hops)
            moment, ontology = now() if at is None else lookup.moment(at, "--at"), graph.taxonomy.ontology
            if self._lexicon is None or self._lexicon.ontology != ontology:
                self._lexicon = Lexicon(ontology)

            def meaning(text: str, named: bool) -> Nearest:
                if not self._settings.embeddings.enabled:
                    return Nearest({}, [])
                return self.index.nearest(text, hurried=named, deadline=began + allowed.seconds / 2)

            search = Search(graph, self._lexicon, question, moment)
            found = search.context(meaning, Limits(budget, hops, allowed.rows, began + allowed.seconds))
            entry.update(run=found.run, rows=len(found.facts))
            return found


def _check(question: str, most_characters: int, budget: int, hops: int) -> None:
    if not question.strip():
        raise InputError("the question is empty")
    if len(question) > most_characters:
        raise InputError(
            f"the question is longer than {most_characters} characters", remedy="See query.most_characters."
        )
    if question.encode(errors="replace").decode() != question:
        raise InputError("the question is not UTF-8 text")
    if budget < 1:
        raise InputError(f"the budget must be at least 1 token, not {budget}")
    if not 0 <= hops <= _MOST_HOPS:
        raise InputError(f"hops must be from 0 to {_MOST_HOPS}, not {hops}")
