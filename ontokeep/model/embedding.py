"""The protocols through which deciding code reaches an embedding model."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32] | None":
        """One unit vector a text, or None when there is no model. The model loads on the first text not cached."""


class Cache(Protocol):
    """Bytes by key, kept between runs and outside their transactions."""

    def get(self, keys: Collection[int]) -> Mapping[int, bytes]: ...

    def put(self, values: Mapping[int, bytes]) -> None: ...
