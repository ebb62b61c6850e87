"""An embedder that answers from its cache, and loads the model for the first text that is not there."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from ontokeep.model.chunking import batched
from ontokeep.model.embedding import Cache, Embedder
from ontokeep.model.hashing import key_of
from ontokeep.model.matching_settings import EmbeddingSettings
from ontokeep.model.workers import HERE, Workers

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ontokeep.embeddings.models import Encode

_STORED = "<f2"
_TEXTS_A_PIECE = 128


def load_embedder(
    settings: EmbeddingSettings,
    cache: Cache | None,
    warn: Callable[[str], None],
    workers: Workers = HERE,
    *,
    most_kept: float = math.inf,
) -> Embedder:
    """An embedder that has loaded nothing yet. Without its model it calls `warn` once and answers None.

    It keeps about `most_kept` vectors in memory between calls.
    """
    return _CachedEmbedder(settings, cache, warn, workers, most_kept)


class _CachedEmbedder:
    def __init__(
        self,
        settings: EmbeddingSettings,
        cache: Cache | None,
        warn: Callable[[str], None],
        workers: Workers,
        most_kept: float,
    ) -> None:
        self._settings = settings
        self._cache = cache
        self._warn = warn
        self._workers = workers
        self._most_kept = most_kept
        self._model = _Model(settings)
        self._unavailable = not settings.enabled
        self._vectors: dict[int, bytes] = {}

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32] | None":
        if self._unavailable:
            return None
        import numpy as np

        if not texts:
            return np.zeros((0, 0), np.float32)
        if len(self._vectors) > self._most_kept:
            self._vectors.clear()
        keys = [key_of(f"embedding\0{self._settings.model}\0{text}") for text in texts]
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._vectors}
        if missing and self._cache is not None:
            self._vectors.update(self._cache.get(missing.keys()))
            missing = {key: text for key, text in missing.items() if key not in self._vectors}
        if missing and not self._compute(missing):
            return None
        # Fresh vectors too are read from their stored form, so that the cache never changes an answer.
        stored = np.frombuffer(b"".join(self._vectors[key] for key in keys), _STORED)
        vectors = stored.reshape(len(keys), -1).astype(np.float32)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors

    def _compute(self, texts: dict[int, str]) -> bool:
        from ontokeep.embeddings.models import ModelUnavailableError

        texts = dict(sorted(texts.items(), key=lambda item: len(item[1])))  # texts of one length run together
        # A tokenizer refuses the lone surrogates that JSON allows.
        clean = [text.encode("utf-8", "replace").decode() for text in texts.values()]
        pieces = batched(clean, _TEXTS_A_PIECE)
        try:
            vectors = [vector for own in self._workers.map(embed_texts, self._model, pieces) for vector in own]
        except ModelUnavailableError as reason:
            self._unavailable = True
            self._warn(f"The embedding model '{self._settings.model}' {reason}. Going on by names alone.")
            return False
        fresh = dict(zip(texts, vectors, strict=True))
        self._vectors.update(fresh)
        if self._cache is not None:
            self._cache.put(fresh)
        return True


class _Model:
    """Loads where it is first used. It travels as its settings, and a worker keeps the last one loaded."""

    def __init__(self, settings: EmbeddingSettings) -> None:
        self._settings = settings

    def __reduce__(self) -> tuple[Callable[[str], "_Model"], tuple[str]]:
        return _resident, (self._settings.model_dump_json(),)

    @cached_property
    def encode(self) -> "Encode":
        from ontokeep.embeddings.models import load_model

        return load_model(self._settings)


@lru_cache(maxsize=1)
def _resident(settings: str) -> _Model:
    return _Model(EmbeddingSettings.model_validate_json(settings))


def embed_texts(model: _Model, texts: list[str]) -> list[bytes]:
    return [vector.astype(_STORED).tobytes() for vector in model.encode(texts)]
