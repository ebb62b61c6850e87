"""One Neo4j database: transactions with time limits, and every failure as one line."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ontokeep.model.errors import InputError, OntokeepError, UnavailableError
from ontokeep.model.neo4j_settings import Neo4jSettings, parse_uri
from ontokeep.model.row_limits import fitting
from ontokeep.neo4j_io.values import UnreadableValueError, plain

if TYPE_CHECKING:
    import neo4j

Row = dict[str, Any]
Parameters = Mapping[str, Any] | None
Transaction = Callable[[str, Parameters], list[Row]]
"""Runs one statement of a transaction."""

_PAGE = 2000
_RETRY_SECONDS = 5

# Or Python would print the driver's retries on standard error, beside the one line that reports the failure.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class QueryError(OntokeepError):
    """The server was reached, and refused or stopped a statement."""

    exit_status = 1

    def __init__(self, cause: str, *, file: str, code: str) -> None:
        super().__init__(cause, file=file)
        self.code = code
        """Neo4j's own, such as `Neo.ClientError.Statement.SyntaxError`."""

    @property
    def timed_out(self) -> bool:
        return "TransactionTimedOut" in self.code

    @property
    def tried_to_write(self) -> bool:
        return self.code.endswith((".AccessMode", ".Forbidden"))


class TooLargeError(UnavailableError):
    """A transaction needed more memory than the server gives it. A smaller one may go through."""


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[Row]
    """JSON values; see `values.plain`."""
    cut_short: bool
    """There were more rows, or larger ones, than the limits allow."""
    plan: Row | None
    """The planner's tree, for a query under `EXPLAIN`."""
    kind: str | None
    """`r` for a query that only reads; else `w`, `rw` or `s`."""
    notices: list[tuple[str, str]]
    """The server's warnings, each as its GQL status and its text."""


class Database:
    """Made by `connect`. It may be shared between threads."""

    def __init__(self, driver: "neo4j.Driver", name: str, database: str | None, seconds: float) -> None:
        self._driver, self._database, self._seconds = driver, database, seconds
        self.name = name
        """The server and the database, for messages."""

    def ask(
        self,
        query: str,
        parameters: Parameters = None,
        *,
        seconds: float | None = None,
        limit: int | None = None,
        most_bytes: int | None = None,
    ) -> Answer:
        """Run any query read-only. The server enforces that and the time limit, and nothing is committed."""
        with self._reading(seconds, _PAGE if limit is None else min(_PAGE, limit + 1)) as transaction:
            result = transaction.run(query, dict(parameters or {}))
            columns = list(result.keys())
            rows, cut_short = fitting(
                (plain(dict(zip(columns, one, strict=True))) for one in result), limit, most_bytes
            )
            summary = result.consume()
        notices = [(s.gql_status, s.status_description) for s in summary.gql_status_objects if s.is_notification]
        return Answer(columns, rows, cut_short, summary.plan, summary.query_type, notices)

    def read(self, query: str, parameters: Parameters = None) -> Iterator[Row]:
        """The rows of a read-only query, fetched a page at a time, with the driver's own values."""
        with self._reading(None, _PAGE) as transaction:
            result = transaction.run(query, dict(parameters or {}))
            columns = result.keys()
            for record in result:
                yield dict(zip(columns, record, strict=True))

    def write(self, work: Callable[[Transaction], object]) -> None:
        """One transaction. After a passing fault, such as a deadlock, `work` is called again."""
        import neo4j

        @neo4j.unit_of_work(timeout=self._seconds)
        def attempt(transaction: neo4j.ManagedTransaction) -> None:
            try:
                work(lambda query, parameters: transaction.run(query, dict(parameters or {})).data())
            except neo4j.exceptions.Neo4jError as error:
                _refuse_if_too_large(error, self.name)  # or the driver would send the same again
                raise

        with _reporting(self.name), self._session(neo4j.WRITE_ACCESS, _PAGE) as session:
            session.execute_write(attempt)

    def version(self) -> tuple[int, ...]:
        """The server's major and minor version."""
        query = "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0] AS version"
        return tuple(int(part.partition("-")[0]) for row in self.read(query) for part in row["version"].split(".")[:2])

    @contextmanager
    def _reading(self, seconds: float | None, page: int) -> Iterator["neo4j.Transaction"]:
        import neo4j

        with _reporting(self.name), self._session(neo4j.READ_ACCESS, page) as session:
            transaction = session.begin_transaction(timeout=seconds or self._seconds)
            try:
                yield transaction
            finally:
                transaction.close()

    def _session(self, mode: str, page: int) -> "neo4j.Session":
        # Shared bookmarks make a read on a cluster see this connection's earlier writes.
        return self._driver.session(
            database=self._database,
            default_access_mode=mode,
            fetch_size=page,
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )


@contextmanager
def connect(settings: Neo4jSettings | None = None, uri: str | None = None) -> Iterator[Database]:
    """The database at `uri`, or else the one that the settings name. The password is read from the environment."""
    settings = settings or Neo4jSettings()
    uri = uri or settings.uri
    if not uri:
        raise InputError("no Neo4j is named", remedy="Give its URI, or set `uri` under [neo4j] in ontokeep.toml.")
    address = parse_uri(uri)
    database = address.database or settings.database
    name = address.server + (f"/{database}" if database else "")
    user = address.user or settings.user or os.environ.get("NEO4J_USERNAME") or "neo4j"
    password = os.environ.get("NEO4J_PASSWORD")

    import neo4j

    with _reporting(name):
        driver = neo4j.GraphDatabase.driver(
            address.server,
            auth=(user, password) if password else None,
            connection_timeout=settings.connect_seconds,
            connection_acquisition_timeout=settings.connect_seconds,
            max_transaction_retry_time=_RETRY_SECONDS,
            telemetry_disabled=True,
        )
    with driver:
        opened = Database(driver, name, database, settings.transaction_seconds)
        opened.ask("RETURN 1")
        yield opened


def _refuse_if_too_large(error: "neo4j.exceptions.Neo4jError", name: str) -> None:
    if (error.code or "").endswith(("OutOfMemoryError", "TransactionMemoryLimit")):
        cause = "Neo4j ran out of memory: " + (error.message or "").strip().partition("\n")[0]
        raise TooLargeError(cause, file=name, remedy="Give its transactions more.") from None


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    from neo4j import exceptions

    try:
        yield
    except exceptions.Neo4jError as error:
        _refuse_if_too_large(error, name)
        code, message = error.code or "", (error.message or "").strip().partition("\n")[0]
        if code.endswith((".Unauthorized", ".AuthenticationRateLimit", ".CredentialsExpired", ".TokenExpired")):
            remedy = "Check the variables NEO4J_USERNAME and NEO4J_PASSWORD."
            raise UnavailableError(f"Neo4j refused the login: {message}", file=name, remedy=remedy) from None
        if code.endswith(".DatabaseNotFound"):
            raise InputError("the server has no such database", file=name) from None
        if isinstance(error, exceptions.ClientError) and not error.is_retryable():
            raise QueryError(message, file=name, code=code) from None
        raise UnavailableError(f"Neo4j failed: {message}", file=name, remedy="Try again later.") from None
    except exceptions.BrokenRecordError:
        raise UnreadableValueError(name) from None
    except exceptions.ConfigurationError as error:
        raise InputError(str(error), file=name) from None
    except exceptions.DriverError as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        remedy = "Check that it is running, and the URI."
        raise UnavailableError(f"Neo4j cannot be reached ({cause})", file=name, remedy=remedy) from None
