"""Retrieval for open questions."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

from ontokeep.api.querying import Querying

if TYPE_CHECKING:
    from ontokeep.answering.search import Searcher
    from ontokeep.query.search import Context


class Searching(Querying):
    def search(
        self, question: str, *, at: str | None = None, budget: int = 1000, hops: int = 3, role: str | None = None
    ) -> "Context":
        """The entities that a question means and the facts around them, as true now or `at`, within `budget` tokens."""
        return self._searcher.search(question, at, budget, hops, role, self._actor)

    def index(self) -> int:
        """Embed every entity that `search` cannot yet find by meaning. Returns how many the index holds."""
        return self._searcher.index.complete(self._progress or (lambda _: None))

    def __copy__(self) -> Self:
        """A copy shares the model and the loaded index too."""
        other = super().__copy__()
        vars(other).update(_searcher=self._searcher)
        return other

    @cached_property
    def _searcher(self) -> "Searcher":
        from ontokeep.answering.search import Searcher

        return Searcher(self._store, self.settings, self._queries)
