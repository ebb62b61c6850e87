"""Sends changes to Neo4j. Each transaction also records how far the publish has come, so a cut loses no work."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import Any

import msgspec

from ontokeep.model.chunking import batched
from ontokeep.model.errors import RefusedError, UnavailableError
from ontokeep.model.projection import ID, MARKER, PUBLICATION
from ontokeep.neo4j_io import Database, Transaction
from ontokeep.targets.elements import Link, Vertex, present
from ontokeep.targets.statements import STATEMENTS, packed

STATE_ID = "publication"
REPAIR = "Run `ontokeep publish --rebuild`."


class State(msgspec.Struct, frozen=True):
    """The properties of the publication node."""

    run: int = 0
    """The last run that arrived whole."""
    complete: bool = False
    run_at: str = ""
    as_of: str = ""
    """The instant at which the current facts held."""
    next_change: str = ""
    quarantined: bool = False
    beside_foreign: bool = False
    next_run: int | None = None
    """The run that is being written. The next four say how, and are set only with it."""
    next_run_at: str | None = None
    next_as_of: str | None = None
    written: int | None = None
    """How many of the delta's entities and pairs of entities have arrived."""
    rebuilding: bool | None = None
    token: str = ""
    """New with each transaction, which goes through only if it finds the one before."""


def read_state(database: Database) -> tuple[State | None, Any]:
    """The state, unless it is missing or damaged, and its token."""
    query = f"MATCH (p:{MARKER} {{{ID}: $id}}) RETURN properties(p) AS state, p:{PUBLICATION} AS labelled"
    for row in list(database.read(query, {"id": STATE_ID})):
        try:
            state = msgspec.convert(row["state"], State)
        except msgspec.ValidationError:
            state = None
        return state if row["labelled"] else None, row["state"].get("token", "")
    return None, ""


@dataclass
class Writes:
    """Changes, in the order in which they are applied."""

    nameless: list[bool] = field(default_factory=list)
    """Holds one item if nodes with the marker and no id are to go."""
    old_links: list[tuple[Any, Any, str, Any]] = field(default_factory=list)
    """By start, end, type and id."""
    old_facts: list[tuple[str, str]] = field(default_factory=list)
    """Every version of every fact from one entity to another."""
    old_vertices: list[Any] = field(default_factory=list)
    new_vertices: list[Vertex] = field(default_factory=list)
    vertices: list[Vertex] = field(default_factory=list)
    """Made, or else changed in place, so that other writers' relationships to them stay."""
    links: list[Link] = field(default_factory=list)

    def parts(self) -> list[tuple[str, list[Any]]]:
        return [(part.name, rows) for part in fields(self) if (rows := getattr(self, part.name))]

    def split(self, size: int) -> Iterable["Writes"]:
        for name, rows in self.parts():
            yield from (Writes(**{name: some}) for some in batched(rows, size))


# The first SET takes the node's lock, so that the token is read after any rival's commit.
_ADVANCE = f"""MERGE (p:{MARKER} {{{ID}: $state.{ID}}}) SET p.locked = true
    WITH p WHERE coalesce(p.token, '') = $token SET p = $state, p:{PUBLICATION} RETURN true"""


class Sender:
    """Gathers changes into transactions, and sends one while the caller prepares the next."""

    def __init__(self, database: Database, pool: ThreadPoolExecutor, token: Any, batch_size: int) -> None:
        self._database, self._pool, self._token, self.batch_size = database, pool, token, batch_size
        self.arrived: State | None = None
        """The state that the last transaction left."""
        self._gathered: list[tuple[str, list[Any]]] = []
        self._in_flight: Future[None] | None = None
        self.counts: Counter[str] = Counter()

    def add(self, writes: Writes, state: State) -> None:
        """`state` is what holds once these and all earlier changes are made."""
        self._gathered += writes.parts()
        if sum(len(rows) for _, rows in self._gathered) >= self.batch_size:
            self.flush(state)

    def flush(self, state: State) -> None:
        self.wait()
        self._in_flight = self._pool.submit(self._send, self._gathered, state)
        self._gathered = []

    def wait(self) -> None:
        if self._in_flight:
            self._in_flight.result()

    def halve(self) -> None:
        """Forget what has not arrived, and make smaller transactions from now on."""
        pending, self._in_flight, self._gathered = self._in_flight, None, []
        wait([pending] if pending else [])
        self.batch_size //= 2

    def _send(self, parts: list[tuple[str, list[Any]]], state: State) -> None:
        token, counts = secrets.token_hex(8), Counter[str]()

        def work(run: Transaction) -> None:
            counts.clear()
            properties = present({**msgspec.structs.asdict(state), ID: STATE_ID, "token": token})
            if not run(_ADVANCE, {"state": properties, "token": self._token}):
                remedy = "Publish again when it has finished."
                raise UnavailableError("another publish is writing here", file=self._database.name, remedy=remedy)
            for name, rows in parts:
                (done,) = run(f"{STATEMENTS[name]} RETURN count(*) AS rows", {"rows": (sent := packed(rows))})
                sent.clear()  # the driver keeps its parameters in a reference cycle, and the collector may be paused
                counts[name] += done["rows"]
                if name == "links" and done["rows"] != len(rows):
                    cause = "a published node has been removed or copied by another writer"
                    raise RefusedError(cause, file=self._database.name, remedy=REPAIR)

        self._database.write(work)
        self._token, self.arrived = token, state
        self.counts += counts + Counter(transactions=1)


@contextmanager
def sending(database: Database, token: Any, batch_size: int) -> Iterator[Sender]:
    constraint = f"CREATE CONSTRAINT ontokeep_id IF NOT EXISTS FOR (x:{MARKER}) REQUIRE x.{ID} IS UNIQUE"
    database.write(lambda run: run(constraint, None))
    with ThreadPoolExecutor(1) as pool:
        sender = Sender(database, pool, token, batch_size)
        yield sender
        sender.wait()
