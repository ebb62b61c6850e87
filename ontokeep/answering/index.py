"""Keeps the vector index of a store's entities up to date with its runs, a bounded piece at a time."""

import heapq
import math
import threading
import time
from collections.abc import Callable

import msgspec

from ontokeep.embeddings import load_embedder
from ontokeep.embeddings.index import SHARD, VectorIndex
from ontokeep.erasure import purge_vectors
from ontokeep.graph import Graph, reading
from ontokeep.model.errors import InputError, UnavailableError
from ontokeep.model.hashing import key_of
from ontokeep.model.matching_settings import EmbeddingSettings
from ontokeep.ontology_store import Store
from ontokeep.query.search.retrieving import Nearest
from ontokeep.query.search.texts import texts_of

_PIECE, _NEAREST, _CHECKED_FOR_EACH_EMBEDDED = 64, 10, 4


class _Bookmark(msgspec.Struct):
    """The index was up to date with a run for the ids up to `highest`, but for the `stale` ones."""

    run: int = 0
    run_at: str | None = None
    highest: int = 0
    stale: set[int] = set()


class EntityIndex:
    """It may be shared between threads."""

    def __init__(self, store: Store, settings: EmbeddingSettings) -> None:
        self._store, self._settings = store, settings
        self._warnings: list[str] = []
        self._embedder = load_embedder(settings, None, self._warnings.append, most_kept=0)
        self._index = VectorIndex(store.journal.cache, settings.model)
        self._turn = threading.Lock()

    def nearest(self, text: str, *, hurried: bool, deadline: float) -> Nearest:
        """It tops the index up first; if `hurried`, only where that completes it."""
        with self._turn:
            vectors = self._embedder.embed([text])
            if vectors is None:
                return Nearest({}, self._warnings[:])
            stale, waiting = self._top_up(self._settings.top_up, deadline, all_or_nothing=hurried)
            found = self._index.nearest(vectors[0], _NEAREST + min(len(stale), 10 * _NEAREST))
        note = f"The search by meaning passed over {waiting:,} of the entities; `ontokeep store index` adds them."
        return Nearest({number: score for number, score in found if number not in stale}, [note] * bool(waiting))

    def complete(self, progress: Callable[[str], None]) -> int:
        """Returns how many entities it holds."""
        if not self._settings.enabled:
            raise InputError("the index needs the embedding model", remedy="Set embeddings.enabled to true.")
        with self._turn:
            while waiting := self._top_up(SHARD // 8, math.inf, all_or_nothing=False)[1]:
                if self._warnings:
                    raise UnavailableError(self._warnings[0])
                progress(f"{waiting:,} entities to go")
            return len(self._index)

    def _top_up(self, most: int, deadline: float, *, all_or_nothing: bool) -> tuple[set[int], int]:
        """Returns the ids whose vectors are out of date, and how many live entities have none that is current."""
        saved = self._index.open()  # before the snapshot, which then cannot be older than the index
        with reading(self._store) as graph:
            totals = graph.totals
            mark = self._caught_up(graph, saved)
            self._check(graph, mark, most * _CHECKED_FOR_EACH_EMBEDDED)
            if not all_or_nothing or self._waiting(totals.entities, mark) <= most:
                numbers = [*heapq.nsmallest(most, mark.stale), *graph.entities.ids_after(mark.highest, most)][:most]
                for at in range(0, len(numbers), _PIECE):
                    if time.monotonic() > deadline or not self._embed(graph, mark, numbers[at : at + _PIECE]):
                        break
        if mark != (msgspec.msgpack.decode(saved, type=_Bookmark) if saved else None):
            self._index.save(msgspec.msgpack.encode(mark))
            with reading(self._store) as later:
                if later.totals.erasures != totals.erasures:
                    purge_vectors(self._store.journal)  # an erasure ended while the old state was being indexed
        return mark.stale, self._waiting(totals.entities, mark)

    def _waiting(self, entities: int, mark: _Bookmark) -> int:
        current = len(self._index) - sum(self._index.digest(number) is not None for number in mark.stale)
        return entities - current

    def _caught_up(self, graph: Graph, saved: bytes) -> _Bookmark:
        old = msgspec.msgpack.decode(saved, type=_Bookmark) if saved else _Bookmark()
        run, time_of = graph.runs.last(), graph.runs.time_of
        if not old.run or time_of(old.run) != old.run_at:  # the graph may have been restored from a backup
            self._index.clear()
            return _Bookmark(run, time_of(run))
        touched = graph.entities.touched_since(old.run) | graph.facts.revalued_since(old.run)
        changed = {entity for entity in touched if entity <= old.highest}
        return _Bookmark(run, time_of(run), old.highest, old.stale | changed)

    def _check(self, graph: Graph, mark: _Bookmark, most: int) -> None:
        """Settles the changes that need no model: an entity that is gone, or whose text is as it was."""
        numbers = heapq.nlargest(most, mark.stale)
        texts = texts_of(graph, numbers)
        self._index.remove([n for n in numbers if n not in texts])
        mark.stale -= {n for n in numbers if n not in texts or key_of(texts[n]) == self._index.digest(n)}

    def _embed(self, graph: Graph, mark: _Bookmark, numbers: list[int]) -> bool:
        texts = texts_of(graph, numbers)
        if (vectors := self._embedder.embed(list(texts.values()))) is None:
            return False
        self._index.remove(numbers)
        self._index.put({number: key_of(text) for number, text in texts.items()}, vectors)
        mark.stale.difference_update(numbers)
        mark.highest = max(mark.highest, *numbers)
        return True
