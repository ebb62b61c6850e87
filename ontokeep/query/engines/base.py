"""What the two engines share: no text reaches either but through the guard."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from ontokeep.model.json import Json
from ontokeep.query.guard import Guard, views_of
from ontokeep.query.probes import Probe
from ontokeep.query.tally import Counts
from ontokeep.query.verdict import Code, Failure, Language, Verdict, failure

_LEAST_SECONDS = 0.002
"""Neo4j takes a limit that rounds to 0 ms for none."""


class Rows(NamedTuple):
    columns: list[str]
    rows: list[Json]
    truncated: bool

    @property
    def say_nothing(self) -> bool:
        """There is no row, or only such as a count of 0."""
        too_large = self.truncated and not self.rows
        return not too_large and not any(value for row in self.rows for value in row.values())


class Room(NamedTuple):
    """How large the rows may be together, as JSON."""

    most_bytes: int
    free: Sequence[str] = ()
    """The columns that do not count, since they are no part of the answer's rows."""


class Plan(NamedTuple):
    rows: float
    cost: float


class Engine(ABC):
    """Serves one request. Its queries share the role's time, until `restart`. Each fault of theirs is a `Failure`."""

    language: ClassVar[Language]
    can_run = True

    def __init__(self, guard: Guard, parameters: Mapping[str, Any]) -> None:
        self.guard, self.limits, self.parameters = guard, guard.settings, parameters
        self._views = views_of(guard)
        self._deadline: float | None = None

    def check(self, query: str) -> Verdict:
        return self.guard.check(query, self.language, parameters=self.parameters)

    def restart(self) -> None:
        self._deadline = None

    @abstractmethod
    def fetch(self, query: str, limit: int, room: Room | None = None) -> Rows: ...

    @abstractmethod
    def trace(self, query: str, found: Rows, seconds: float) -> list[list[str] | None]:
        """The sources of each row that the last `fetch` found, taking no more than about `seconds`."""

    @abstractmethod
    def reflects(self) -> tuple[int, bool]:
        """The run that is there, and whether it is there alone."""

    @abstractmethod
    def plan(self, query: str) -> Plan | None:
        """What a planner expects, without running the query. None where there is no planner."""

    @abstractmethod
    def count(self, query: str, counts: Counts) -> Plan:
        """The same, from the store's counts."""

    @abstractmethod
    def probes(self, query: str) -> Iterator[list[Probe]]:
        """For each branch of the query, its steps."""

    def _passed(self, query: str) -> str:
        """A query that is made from the caller's may use only some of its parameters."""
        verdict = self.guard.check(query, self.language)
        if verdict.errors:
            raise Failure(*verdict.errors)
        return verdict.query

    def _seconds_left(self) -> float:
        """The clock starts at the first call, so connecting and loading do not count."""
        self._deadline = self._deadline or time.monotonic() + self.limits.seconds
        if (left := self._deadline - time.monotonic()) < _LEAST_SECONDS:
            raise self._timeout()
        return left

    def _timeout(self) -> Failure:
        return failure(Code.TIMEOUT, f"The query was stopped at its limit of {self.limits.seconds:g} s.")
