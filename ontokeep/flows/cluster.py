"""Spreads pieces of work over a Dask cluster, and never waits for ever on one that has failed."""

import contextlib
import logging
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, Protocol
from uuid import uuid4

from ontokeep.engine.run import Runner
from ontokeep.flows import parcels
from ontokeep.flows.parcels import Parcel
from ontokeep.model.errors import InputError, UnavailableError
from ontokeep.model.workers import DaskSettings, Piece, Result, Shared
from ontokeep.partitions.cores import Cores

_AHEAD = 3
"""How many pieces are sent out for each of the cluster's threads. It bounds the memory that waiting results take."""
_POLL_SECONDS = 0.02


class Tasks(Protocol):
    """How a piece becomes a task of the cluster."""

    def client(self, address: str, **options: Any) -> Any: ...

    def submit(self, client: Any, name: str, *arguments: object) -> Any:
        """The future of `parcels.work_on`."""


class _Unrecorded:
    """Without a Prefect server. A Prefect task would start a temporary one on each worker."""

    def client(self, address: str, **options: Any) -> Any:
        from distributed import Client

        return Client(address, **options)  # type: ignore[no-untyped-call]

    def submit(self, client: Any, name: str, *arguments: object) -> Any:
        return client.submit(parcels.work_on, *arguments, key=f"{name}-{uuid4().hex}")


@contextlib.contextmanager
def with_workers(runner: Runner, tasks: Callable[[], Tasks] = _Unrecorded) -> Iterator[Runner]:
    """The runner with the cluster of its settings, or else with this machine's cores. Neither starts until needed."""
    if not runner.settings.dask.address:
        with contextlib.closing(Cores(runner.settings.cores)) as cores:
            yield replace(runner, workers=cores)
        return
    if not (find_spec("distributed") and find_spec("prefect_dask")):
        raise InputError("the setting dask.address needs an extra: pip install 'ontokeep[dask]'")
    with contextlib.ExitStack() as stack:
        yield replace(runner, workers=_Cluster(runner.settings.dask, tasks(), stack))


class _Cluster:
    def __init__(self, settings: DaskSettings, tasks: Tasks, stack: contextlib.ExitStack) -> None:
        self._settings = settings
        self._tasks = tasks
        self._stack = stack
        self._client: Any = None
        self._connecting = threading.Lock()

    def map(
        self, function: Callable[[Shared, Piece], Result], shared: Shared, pieces: Iterable[Piece], once: bool = False
    ) -> Iterator[Result]:
        name, job, ahead = function.__name__.strip("_").replace("_", " "), None, 0
        sent: deque[tuple[Any, str | None]] = deque()
        for piece in pieces:
            with self._reporting():
                if job is None:
                    self._connect()
                    ahead = _AHEAD * self._threads()
                    job = self._client.submit(parcels.kept, Parcel((function, shared)), pure=False)
                claim = f"ontokeep-{uuid4().hex}" if once else None
                future = self._tasks.submit(self._client, name, parcels.release(), job, Parcel(piece), claim)
            sent.append((future, claim))
            if len(sent) >= ahead:
                yield self._result(*sent.popleft())
        while sent:
            yield self._result(*sent.popleft())

    def _connect(self) -> None:
        with self._connecting:
            if self._client is not None:
                return
            self._stack.enter_context(_dask_silenced())
            address, seconds = self._settings.address or "", self._settings.wait_seconds
            self._client = self._tasks.client(address, timeout=seconds, set_as_default=False)
            self._stack.callback(self._close)
            self._threads()
            # Each task checks too, for the workers that join later.
            for worker, found in sorted(self._client.run(parcels.release, on_error="return").items()):
                if not isinstance(found, OSError):  # it has just died
                    parcels.require_release(parcels.release(), found if isinstance(found, str) else "none", worker)

    def _close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=self._settings.wait_seconds)

    def _threads(self) -> int:
        """How many pieces can run at once. A cluster with no workers is given time to start some."""
        seconds = self._settings.wait_seconds
        deadline = time.monotonic() + seconds
        while True:
            if self._client.status != "running":
                raise ConnectionError
            if threads := sum(self._client.nthreads(callback_timeout=seconds).values()):
                return int(threads)
            if time.monotonic() > deadline:
                raise self._failure(f"has had no workers for {seconds:g} s", "Start some with `dask worker`.")
            time.sleep(10 * _POLL_SECONDS)

    def _result(self, future: Any, claim: str | None) -> Any:
        from distributed import Event

        with self._reporting():
            parcel, patience, checked = None, self._settings.wait_seconds, time.monotonic()
            while parcel is None:
                if not future.done():
                    time.sleep(_POLL_SECONDS)
                else:
                    try:
                        parcel = future.result(timeout=patience)
                    except TimeoutError:  # it is large, or was lost with its worker just now
                        patience *= 2
                if parcel is None and time.monotonic() > checked + 1:
                    self._threads()
                    checked = time.monotonic()
            if claim:
                Event(claim, self._client).clear()  # type: ignore[no-untyped-call]
        result, error = parcel.value
        if error is not None:
            raise error
        return result

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise self._failure("lost each worker that took one piece of work", "They may need more memory.") from None
        except (InputError, UnavailableError):
            raise
        except Exception as error:  # Dask's failures share no narrower base
            if isinstance(error, OSError | CancelledError) or getattr(self._client, "status", None) != "running":
                raise self._failure("cannot be reached", "Start it, or unset dask.address to run without it.") from None
            cause = str(error).strip().partition("\n")[0][:300]
            remedy = "The scheduler and each worker need the same ontokeep[dask] as this machine."
            raise self._failure(f"could not run a task ({type(error).__name__}: {cause})", remedy) from None

    def _failure(self, cause: str, remedy: str) -> UnavailableError:
        cause = f"the Dask scheduler at {self._settings.address} {cause}"
        return UnavailableError(cause, remedy=f"Nothing was published. {remedy}")


@contextlib.contextmanager
def _dask_silenced() -> Iterator[None]:
    """Dask logs a traceback for each failure that the run reports in one line."""
    import distributed  # noqa: F401  (it sets its loggers' levels when it is imported)

    levels = {logger: logger.level for logger in map(logging.getLogger, ("distributed", "distributed.client"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message="Sending large graph")
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
