"""The commands of the query guard."""

import json
import sys
from functools import wraps
from typing import IO, TYPE_CHECKING, Any

import click

from ontokeep.cli import help_texts, query_text
from ontokeep.cli.common import Command, emit, fail_if, json_option, pairs, read_whole, with_store
from ontokeep.model.errors import InputError

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.query import Language

_TEXT_FILE = click.File(encoding="utf-8-sig")
_LANGUAGES = click.Choice(["cypher", "sparql"], case_sensitive=False)

language_option = click.option(
    "--language", type=_LANGUAGES, help="[default: sparql for a store with no neo4j.uri, else cypher]"
)
_detected_language_option = click.option("--language", type=_LANGUAGES, help="[default: detected]")
ontology_option = click.option("--ontology", metavar="FILE", help="Use this schema, with no store.")
role_option = click.option("--role", metavar="NAME", help="Use the limits of this role of the settings.")
_param_option = click.option(
    "--param", "given", multiple=True, metavar="NAME=VALUE", help="A value for $NAME: JSON, or else text."
)
at_option = click.option("--at", metavar="WHEN", help="SPARQL only: see the facts that held then.")


def with_query(command: Command) -> Command:
    """Gives a command its `Ontokeep`, the query's text, and the keywords that go with it to the API."""

    @click.argument("text", metavar="[QUERY]", required=False)
    @click.option("--file", type=_TEXT_FILE, metavar="FILE", help="Read the query from a file.")
    @_param_option
    @_detected_language_option
    @role_option
    @json_option
    @with_store
    @wraps(command)
    def read(keep: "Ontokeep", text: str | None, file: IO[str] | None, given: tuple[str, ...], **options: Any) -> None:
        command(keep, _one_query(text, file), parameters=_parameters(given), **options)

    return read


@click.group()
def query() -> None:
    """Guard the queries that an agent writes."""


@query.command(epilog=help_texts.QUERY_CHECK)
@click.argument("text", metavar="[QUERY]", required=False)
@click.option("--file", type=_TEXT_FILE, metavar="FILE", help="Read the query from a file.")
@click.option("--batch", type=_TEXT_FILE, metavar="FILE", help='Judge each {"id", "query"} line of a JSON Lines file.')
@_param_option
@_detected_language_option
@role_option
@ontology_option
@json_option
@with_store
def check(
    keep: "Ontokeep",
    text: str | None,
    file: IO[str] | None,
    batch: IO[str] | None,
    given: tuple[str, ...],
    language: "Language | None",
    role: str | None,
    ontology: str | None,
    as_json: bool,
) -> None:
    """Check a Cypher or SPARQL query against the ontology, without running it.

    With no QUERY, or with -, it reads standard input. It exits 1 on an error. A batch prints one verdict a line, and
    exits 0 once all are judged.

    \b
    ontokeep query check "MATCH (p:Person)<-[:WORKS_AT]-(c:Compny) RETURN p"
    """
    if sum(source is not None for source in (text, file, batch)) > 1:
        raise click.UsageError("Give only one of QUERY, --file and --batch.")
    guard, parameters = keep.guard(ontology, role=role), _parameters(given) or None
    if batch:
        for identifier, one in _batch(batch):
            click.echo(json.dumps({"id": identifier, **guard.check(one, language, parameters=parameters).to_json()}))
        return
    verdict = guard.check(_one_query(text, file), language, parameters=parameters)
    emit(verdict.to_json(), as_json, lambda: query_text.verdict(verdict))
    fail_if(not verdict.ok)


@query.command()
@click.option("--question", metavar="TEXT", help="Show only the connected part that this question needs.")
@click.option("--budget", type=click.IntRange(1), metavar="TOKENS", help="Leave out what is least needed, to fit.")
@language_option
@ontology_option
@json_option
@with_store
def schema(
    keep: "Ontokeep",
    question: str | None,
    budget: int | None,
    language: "Language | None",
    ontology: str | None,
    as_json: bool,
) -> None:
    """The ontology as text for a model's prompt.

    With a question, it has the types that the question speaks of, the shortest ways between them, their neighbours and
    their properties. Of a type with over 20 properties, only those that the question names or that identify an entity
    stay. A question that names nothing gets the whole schema. Words are matched by their English stems with names,
    aliases, allowed values and descriptions, so put your domain's words into the ontology as aliases.

    Tokens are estimated, and the last line says when the budget cut the text. --json adds `version`, `tokens` and
    `truncated`. You can cache by `version`: names change only with it, though counts change with every run.

    \b
    ontokeep query schema --question "Who works at Acme?" --budget 500
    """
    found = keep.prompt_schema(question, budget=budget, language=language, ontology=ontology)
    emit(found.to_json(), as_json, found.text.splitlines)


@query.command()
@with_query
@at_option
def run(keep: "Ontokeep", text: str, as_json: bool, **options: Any) -> None:
    """Check a query and run it, read-only and within limits: Cypher on Neo4j, SPARQL with no server.

    It exits 1 if the query is refused or stopped.

    A correction is offered, and never run. A missing parameter is refused, and so is an unused one. In SPARQL a
    parameter becomes a literal, so write variables with ?. --at means the date's first instant. Cypher is never
    rewritten: filter on valid_from and valid_to.

    A second query finds each row's sources: those of the facts that it matched, and those of an entity whose values it
    reads (but for its name) or that it matches without a fact. What a query only tests or counts in an expression, and
    what a procedure yields, adds none. Not traced are, in Cypher, DISTINCT *, an aggregate beside *, NEXT, and rows
    that differ the second time; in SPARQL, CONSTRUCT, DESCRIBE, FROM, a sub-SELECT, a closing VALUES, a complex path,
    and GROUP BY with only aggregates selected. Tracing stops when it has taken a quarter of the time limit and three
    times as long as the query.

    ASK gives the column `answer`. CONSTRUCT and DESCRIBE give `subject`, `predicate` and `object`. If the first row is
    over the limit on bytes, there is none.

    On Neo4j, a query runs in a read transaction that is never committed, after its plan has been searched for forbidden
    procedures and LOAD CSV. The server checks the time limit every 2 s by default. Limit its memory with
    db.memory.transaction.max.

    SPARQL runs on a copy of the graph in the memory of another process, one query at a time. That process can open no
    socket and no file, except on Windows. It ends at the time limit or, on Linux, when it outgrows twice its starting
    size and 2 GiB more. A command builds the copy for its one query, and a server again after each run or when a fact
    starts or ends. Building does not count against the time limit. An entity has all its ancestors as types, so
    a/rdfs:subClassOf* is run as `a`.

    \b
    ontokeep query run 'MATCH (p:Person {name: $name})-[:WORKS_AT]->(c) RETURN c.name' --param name=Ida
    """
    found = keep.run_query(text, **options)
    emit(found.to_json(), as_json, lambda: query_text.answer(found))
    fail_if(not found.ok)


@query.command()
@with_query
@at_option
def diagnose(keep: "Ontokeep", text: str, as_json: bool, **options: Any) -> None:
    """Say which hop or filter leaves a query with no rows, and offer near values.

    It adds one hop or filter at a time, and counts up to 100 rows, all within one time limit. A subquery, an optional
    part and a SPARQL UNION are each one step. For a filter it offers the nearest of 20,000 values that would have left
    a row. For a hop it offers the relations that do lead from there. It corrects the query only where exactly one value
    has the literal's spelling, in any case.
    """
    found = keep.diagnose_query(text, **options)
    emit(found.to_json(), as_json, lambda: query_text.diagnosis(found))
    fail_if(not found.ok)


@query.command()
@with_query
def estimate(keep: "Ontokeep", text: str, as_json: bool, **options: Any) -> None:
    """Estimate a query's rows and cost, without running it. It exits 1 if the query would not run.

    `basis` is planner for Cypher where a Neo4j is named. Otherwise it is counts: facts are taken to be spread evenly, a
    name to stand for one entity, and any other filter to keep a quarter. Subqueries and procedures are not counted.
    Take either as an order of size.
    """
    found = keep.estimate_query(text, **options)
    emit(found.to_json(), as_json, lambda: query_text.estimate(found))
    fail_if(not found.ok)


@query.command()
@with_query
@at_option
@click.option("--use-model", is_flag=True, help="Let the configured model correct what the rules cannot.")
@click.option("--question", metavar="TEXT", help="What the query is to answer; the model then judges that too.")
def refine(keep: "Ontokeep", text: str, as_json: bool, **options: Any) -> None:
    """Verify and correct a query, for at most three rounds. It exits 1 if no version may run.

    The verifiers run in this order: rules (the guard), explain (Neo4j's planner), execution (a failure, a time-out or
    no rows) and model (with --use-model and --question). A query of at most three steps, with no value to match and no
    warning but a missing limit, ends after rules. Without a Neo4j, Cypher is neither explained nor run. A model sees
    the schema, the query, the problems and, when it judges, five rows.

    `stop` is verified, no-correction, repeated, rounds or model-failed. An empty result may be the true answer, so it
    is listed under `doubts` and is no error.
    """
    found = keep.refine_query(text, **options)
    emit(found.to_json(), as_json, lambda: query_text.refinement(found))
    fail_if(not found.ok)


@query.command()
@click.option("--limit", type=click.IntRange(1, 2**31), default=50, show_default=True, metavar="N", help="How many.")
@json_option
@with_store
def audit(keep: "Ontokeep", limit: int, as_json: bool) -> None:
    """The queries that were sent, refused ones too, the newest first.

    Each entry has the time, actor, role, text, parameters, run, number of rows, seconds and error code. Besides the
    codes of `query check` there are INVALID_INTENT, BAD_INPUT, UNAVAILABLE and INTERRUPTED. Searches, Intents and the
    tools history and state are listed too. A mere check is not, nor are the queries that one diagnosis or refinement
    derives. Rows are never kept.
    """
    entries = keep.query_audit(limit=limit)
    emit(entries, as_json, lambda: query_text.audit(entries))


@click.command()
@role_option
@click.option("--actor", metavar="NAME", help="Who the audit says is asking.  [default: your login name]")
@with_store
def mcp(keep: "Ontokeep", role: str | None, actor: str | None) -> None:
    """Serve the query tools to an agent, over the Model Context Protocol on standard input and output.

    A caller cannot choose its role. A refused query is a tool error, with `ok` false and suggestions. An answer has at
    most 200 sources, and 20 for a row, and then sets `sources_truncated`. A chunk that is named by a hash is cited by
    its first 8 digits.

    An answer longer than `query.tool_tokens` has `page` and `pages`, and every tool takes `page`. Rows, facts, mentions
    and sources go on from page to page. An answer that cannot be cut that way comes as pieces of its JSON, in `part`.
    """
    from ontokeep.mcp import server

    server(keep.acting_as(actor), role).run()


def _one_query(text: str | None, file: IO[str] | None) -> str:
    if text is not None and file:
        raise click.UsageError("Give only one of QUERY and --file.")
    if file is None and text in (None, "-"):
        if text is None and sys.stdin.isatty():
            raise click.UsageError("Give a QUERY or --file, or pipe a query in.")
        file = _TEXT_FILE("-")
    return read_whole(file) if file else text or ""


def _parameters(given: tuple[str, ...]) -> dict[str, object]:
    return {name.removeprefix("$"): _value(value) for name, value in pairs(given, "--param").items()}


def _value(text: str) -> object:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def _batch(file: IO[str]) -> list[tuple[object, str]]:
    """Every line is read before any is judged, so that a bad one leaves no half of an answer."""
    rows = []
    for number, line in enumerate(read_whole(file).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            raise InputError("this line is not JSON", file=file.name, line=number) from None
        if not isinstance(row, dict) or not isinstance(row.get("query"), str):
            raise InputError('this line has no "query" that is text', file=file.name, line=number)
        rows.append((row.get("id", number), row["query"]))
    return rows


COMMANDS: list[click.Command] = [query, mcp]
