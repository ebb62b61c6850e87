"""The protocol through which deciding code hands out work that can run anywhere, and the settings of a cluster."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

from pydantic import Field

from ontokeep.model.errors import UnavailableError
from ontokeep.model.validation import Strict

Shared = TypeVar("Shared")
Piece = TypeVar("Piece")
Result = TypeVar("Result")


class DaskSettings(Strict):
    """The cluster that a run's stages, its embedding and its extraction spread over."""

    address: str | None = Field(default=None, pattern=r"^((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}$")
    """The scheduler's, as `tcp://HOST:8786`. Without it, a run uses this machine's cores."""
    wait_seconds: float = Field(default=30, gt=0)
    """How long a run waits for a scheduler that does not answer, or that has no workers."""


class WorkLostError(UnavailableError):
    """A piece that may run only once was begun by a worker that is gone."""


class Workers(Protocol):
    def map(
        self, function: Callable[[Shared, Piece], Result], shared: Shared, pieces: Iterable[Piece], once: bool = False
    ) -> Iterator[Result]:
        """The results in the order of the pieces, and any exception in its piece's turn.

        The function is a top-level one, and what it takes and gives can be pickled. It may be given copies, and may
        be called twice for a piece, unless `once` asks for a WorkLostError instead.
        """


class _Here:
    def map(
        self, function: Callable[[Shared, Piece], Result], shared: Shared, pieces: Iterable[Piece], once: bool = False
    ) -> Iterator[Result]:
        return (function(shared, piece) for piece in pieces)


HERE: Workers = _Here()
"""This process, one piece after another."""
