"""Runs Cypher on the graph that was published to Neo4j."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from ontokeep import neo4j_io
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.phrasing import one_line
from ontokeep.model.projection import PUBLISHED_RUN
from ontokeep.query.cypher import counting, growing, parse, tracing, tree
from ontokeep.query.cypher.check_calls import is_allowed
from ontokeep.query.engines.base import Engine, Plan, Room, Rows
from ontokeep.query.guard import Guard
from ontokeep.query.probes import Probe
from ontokeep.query.tally import Counts, Tally
from ontokeep.query.verdict import Code, failure

_MAY_CALL = re.compile(r"call|load|\\u", re.IGNORECASE)


class Neo4jEngine(Engine):
    language = "cypher"

    def __init__(
        self, guard: Guard, parameters: Mapping[str, Any], connect: Callable[[], neo4j_io.Database] | None
    ) -> None:
        super().__init__(guard, parameters)
        self._connect, self.can_run = connect, connect is not None

    @cached_property
    def _database(self) -> neo4j_io.Database:
        if self._connect is None:
            remedy = "Set `uri` under [neo4j] in ontokeep.toml, or write SPARQL, which needs no server."
            raise InputError("Cypher runs on Neo4j, and none is named", remedy=remedy)
        return self._connect()

    def fetch(self, query: str, limit: int, room: Room | None = None) -> Rows:
        query = self._passed(query)
        if _MAY_CALL.search(query):
            self.plan(query)
        found = self._ask(query, limit, room.most_bytes if room else None)
        rows = json.loads(json.dumps(found.rows), parse_constant=str)  # JSON has no NaN and no Infinity
        return Rows(found.columns, rows, found.cut_short)

    def trace(self, query: str, found: Rows, seconds: float) -> list[list[str] | None]:
        def key(row: Json) -> str:
            return json.dumps([row.get(column) for column in found.columns], sort_keys=True)

        sources: dict[str, set[str]] = defaultdict(set)
        if traced := tracing.traced(query, self._parse(query)):
            self._deadline = time.monotonic() + min(seconds, self._seconds_left())
            for row in self.fetch(traced, len(found.rows)).rows:
                sources[key(row)].update(_texts(row[tracing.COLUMN]))
        return [sorted(sources[own]) if (own := key(row)) in sources else None for row in found.rows]

    def reflects(self) -> tuple[int, bool]:
        for row in self._database.read(PUBLISHED_RUN):
            return row["run"], row["complete"]
        raise InputError("nothing is published there", file=self._database.name, remedy="Run `ontokeep publish`.")

    def plan(self, query: str) -> Plan | None:
        """The server's own reading of the query is held against the role too."""
        query = self._passed(query)
        if not self.can_run:
            return None
        statement = self._parse(query)
        explained = self._ask(f"EXPLAIN {growing.preamble(statement)}{query[statement.query.start :]}", None)
        operators = list(_operators(explained.plan or {}))
        for name, arguments in operators:
            procedure = str(arguments.get("Details")).partition("(")[0]
            if name == "LoadCSV" or (name == "ProcedureCall" and not is_allowed(procedure, self.limits.procedures)):
                raise failure(
                    Code.WRITE_FORBIDDEN, f"Neo4j would run {name} {one_line(procedure)}, which is not allowed."
                )
        rows = [arguments.get("EstimatedRows", 0) for _, arguments in operators]
        return Plan(rows[0], sum(rows))

    def count(self, query: str, counts: Counts) -> Plan:
        views = self._views
        tallies = list(counting.tallies(self._parse(query).query, views.layout, lambda: Tally(views.catalog, counts)))
        return Plan(sum(tally.rows for tally in tallies), sum(tally.cost for tally in tallies))

    def probes(self, query: str) -> Iterator[list[Probe]]:
        return growing.probes(query, self._parse(query), self.parameters)

    def _parse(self, query: str) -> tree.Statement:
        return parse(query, self.limits.most_depth)

    def _ask(self, query: str, limit: int | None, most_bytes: int | None = None) -> neo4j_io.Answer:
        database = self._database
        try:
            return database.ask(
                query, self.parameters, seconds=self._seconds_left(), limit=limit, most_bytes=most_bytes
            )
        except neo4j_io.QueryError as error:
            if error.timed_out:
                raise self._timeout() from None
            code = Code.WRITE_FORBIDDEN if error.tried_to_write else Code.EXECUTION_FAILED
            raise failure(code, f"Neo4j says: {error.cause}") from None
        except neo4j_io.UnreadableValueError as error:
            raise failure(Code.EXECUTION_FAILED, f"In the rows, {error.cause}. {error.remedy}") from None
        except (TypeError, ValueError, OverflowError) as error:
            raise failure(Code.EXECUTION_FAILED, f"The query cannot be sent to Neo4j: {error}.") from None


def _operators(plan: Json) -> Iterator[tuple[str, Json]]:
    waiting = [plan]
    while waiting:
        operator = waiting.pop()
        yield operator.get("operatorType", "").partition("@")[0], operator.get("args", {})
        waiting += operator.get("children", ())


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for inner in value if isinstance(value, list) else ():
        yield from _texts(inner)
