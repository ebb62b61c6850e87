"""Runs pieces of work in a process for each of this machine's cores.

The processes are started here, since `multiprocessing` would run the user's script again in each, and its pools
outlive a run that is killed. These read their work from a pipe, and end when it closes.
"""

import contextlib
import gc
import os
import pickle
import subprocess
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from queue import SimpleQueue
from typing import IO, Any

from ontokeep.model.errors import OntokeepError, UnavailableError
from ontokeep.model.workers import HERE, Piece, Result, Shared

_WORTH_STARTING = 3
"""For fewer pieces, starting the processes costs more than it saves."""
_AHEAD = 2
"""How many pieces are handed out for each process. It bounds the memory that waiting results take."""
_READY = b"ready\n"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Cores:
    """The `Workers` of one machine. No process starts until there is enough work."""

    def __init__(self, most: int | None) -> None:
        self._most = most
        self._threads: ThreadPoolExecutor | None = None
        self._all: list[_Process] = []
        self._idle = SimpleQueue[_Process]()

    def map(
        self, function: Callable[[Shared, Piece], Result], shared: Shared, pieces: Iterable[Piece], once: bool = False
    ) -> Iterator[Result]:
        pieces, least = iter(pieces), 2 if self._threads else _WORTH_STARTING
        first = deque(islice(pieces, least))
        threads = None if once or len(first) < least else self._started()
        pieces = chain((first.popleft() for _ in range(len(first))), pieces)
        if threads is None:
            yield from HERE.map(function, shared, pieces)
            return
        job, sent = pickle.dumps((function, shared)), deque[Future[bytes]]()
        for piece in pieces:
            sent.append(threads.submit(self._run, job, pickle.dumps(piece, pickle.HIGHEST_PROTOCOL)))
            if len(sent) > _AHEAD * len(self._all):
                yield _opened(sent.popleft().result())
        while sent:
            yield _opened(sent.popleft().result())

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown(wait=False, cancel_futures=True)
            for process in self._all:
                process.kill()
            self._threads.shutdown()
            for process in self._all:
                process.stop()

    def _started(self) -> ThreadPoolExecutor | None:
        from loky import cpu_count  # it knows a container's limit

        if self._threads is None and (count := self._most or cpu_count()) > 1:
            self._threads, self._all = ThreadPoolExecutor(count), [_Process() for _ in range(count)]
            for process in self._all:
                self._idle.put(process)
        return self._threads

    def _run(self, job: bytes, piece: bytes) -> bytes:
        process = self._idle.get()
        try:
            return process.run(job, piece)
        finally:
            self._idle.put(process)


class _Process:
    """It starts with its first piece."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._job = b""
        self._is_killed = False

    def run(self, job: bytes, piece: bytes) -> bytes:
        """A piece whose process dies is tried once more."""
        for _ in range(2):
            if self._is_killed:
                break
            try:
                process = self._process = self._process or _start()
            except OSError as error:
                remedy = "Nothing was published. Lower the setting cores."
                raise UnavailableError(f"a worker process cannot start ({error.strerror})", remedy=remedy) from None
            try:
                assert process.stdin and process.stdout
                _send(process.stdin, b"" if job is self._job else job, piece)
                self._job = job
                return _receive(process.stdout)
            except (OSError, EOFError):
                self.stop()
        remedy = "Nothing was published. It may need more memory: lower the setting cores."
        raise UnavailableError("two worker processes ended over one piece of work", remedy=remedy)

    def kill(self) -> None:
        self._is_killed = True
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        if self._process:
            with contextlib.suppress(OSError), self._process as process:
                process.kill()
        self._process, self._job = None, b""


def _start() -> "subprocess.Popen[bytes]":
    """In a session of its own, so that Ctrl-C reaches the run alone."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    assert process.stdin and process.stdout
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(PermissionError):  # wide pipes are quicker, but a user may have only so many
            for pipe in (process.stdin, process.stdout):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
    while process.stdout.readline() not in (_READY, b""):  # Python's own start-up may print
        pass
    return process


def _opened(answer: bytes) -> Any:
    result, error = pickle.loads(answer)
    if error is not None:
        raise error
    return result


def _send(pipe: IO[bytes], *messages: bytes) -> None:
    for message in messages:
        pipe.writelines((len(message).to_bytes(8), message))
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(head := pipe.read(8))
    if len(head) < 8 or len(message := pipe.read(size)) < size:
        raise EOFError
    return message


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    answers.write(b"\n" + _READY)
    answers.flush()
    if sys.platform != "win32":
        os.nice(4)  # the run itself waits on its one writer, which must not wait on the workers
    gc.disable()  # see `collector_paused`
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            job, piece = _receive(sys.stdin.buffer), _receive(sys.stdin.buffer)
            try:
                if job:
                    function, shared = pickle.loads(job)
                answer = pickle.dumps((function(shared, pickle.loads(piece)), None), pickle.HIGHEST_PROTOCOL)
            except OntokeepError as error:
                answer = pickle.dumps((None, error))
            except Exception:  # a fault of ours, whose own exception may not survive the journey
                answer = pickle.dumps((None, RuntimeError(f"a worker process failed:\n{traceback.format_exc()}")))
            _send(answers, answer)
            del answer, piece
            gc.collect(0)
    os._exit(0)


if __name__ == "__main__":
    _serve()
