"""An RDF graph in a process of its own. Nothing of it is written to disk."""

import json
import subprocess
import sys
import time
import weakref
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontokeep.model.errors import UnavailableError
from ontokeep.query.verdict import Code, failure

if TYPE_CHECKING:
    from pyoxigraph import Quad

_WORKER = Path(__file__).with_name("worker.py")


class EmbeddedGraph:
    """The graph of one run at one instant. It serves one thread at a time, and its process ends with it."""

    def __init__(self, quads: Iterable["Quad"], run: int, moment: str, next_change: str | None = None) -> None:
        from pyoxigraph import RdfFormat, serialize

        self.run, self._moment = run, moment
        self._triples = zlib.compress(serialize(quads, format=RdfFormat.N_TRIPLES) or b"", 1)
        """Kept for the process that follows one which a query has ended."""
        self.next_change = next_change
        """When a fact or a value next starts or ends."""
        self._start()

    def ready(self) -> None:
        if self._process.poll() is not None:
            self._stop()
            self._start()

    def call(self, seconds: float, method: str, *arguments: object) -> Any:
        """Calls the worker's `Graph`. Past `seconds` it raises TimeoutError."""
        began = time.monotonic()
        reply = self._exchange([seconds, method, *arguments])
        if reply is None and time.monotonic() - began >= seconds:
            raise TimeoutError
        if reply is None or "error" in reply:
            cause = reply["error"] if reply else "its process ended, perhaps for lack of memory"
            raise failure(Code.EXECUTION_FAILED, f"The SPARQL engine failed: {cause}.")
        return reply["result"]

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", _WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._stop = weakref.finalize(self, _end, self._process)
        if self._exchange([len(self._triples), self._moment], self._triples) is None:
            raise UnavailableError("the SPARQL engine could not load the graph", remedy="It may not fit in memory.")

    def _exchange(self, request: object, payload: bytes = b"") -> dict[str, Any] | None:
        """None when the process ended without a reply."""
        process, line = self._process, b""
        assert process.stdin and process.stdout
        try:
            with suppress(BrokenPipeError):
                process.stdin.writelines([json.dumps(request).encode(), b"\n", payload])
                process.stdin.flush()
                line = process.stdout.readline()
        finally:
            if not line.endswith(b"\n"):  # or an interrupted query's rows would answer the next one
                self._stop()
        return dict(json.loads(line)) if line.endswith(b"\n") else None


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(BrokenPipeError), process:
        process.kill()
