"""What travels between a run and a cluster's workers, and the one function that a worker runs."""

import pickle
import sys
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

from ontokeep.model.errors import InputError
from ontokeep.model.workers import WorkLostError


class Parcel:
    """A value that Dask and Prefect can carry, but cannot look into, copy part by part, or record."""

    def __init__(self, value: object) -> None:
        self._pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def __getstate__(self) -> dict[str, bytes]:
        return {"_pickled": self._pickled}

    def __sizeof__(self) -> int:
        """Dask manages a worker's memory by it."""
        return len(self._pickled)

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self._pickled)


@cache
def release() -> str:
    """What a worker must share with the run. Python's version counts, since its Unicode tables and float sums vary."""
    return f"ontokeep {version('ontokeep')} on Python {sys.version_info.major}.{sys.version_info.minor}"


def require_release(wanted: str, found: str, worker: str) -> None:
    if found != wanted:
        raise InputError(f"the Dask worker {worker} has {found}, not {wanted}", remedy="Install the same on each.")


def kept(parcel: Parcel) -> Parcel:
    """Shared state is a task's result and is not scattered, so that Dask can make it again when its worker dies."""
    return parcel


def work_on(wanted: str, job: Parcel, piece: Parcel, claim: str | None) -> Parcel:
    """The result and the exception. That is returned, since Prefect would log it, with any data that it quotes."""
    from distributed import Event, get_worker

    try:
        require_release(wanted, release(), get_worker().address)
        if claim:
            if (begun := Event(claim)).is_set():  # type: ignore[no-untyped-call]
                raise WorkLostError("the Dask worker that held the request was lost")
            begun.set()  # type: ignore[no-untyped-call]
        function, shared = job.value
        return Parcel((function(shared, piece.value), None))
    except Exception as error:
        return Parcel((None, error))
