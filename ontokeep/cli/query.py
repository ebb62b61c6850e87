"""The commands of the query guard."""

import json
import sys
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

import click

from ontokeep.cli.common import emit, fail_if, json_option, with_store
from ontokeep.model.errors import InputError

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.query import Language, Verdict

_TEXT_FILE = click.File(encoding="utf-8-sig")
_LANGUAGES = click.Choice(["cypher", "sparql"], case_sensitive=False)
_EXCERPT = 100

ontology_option = click.option("--ontology", metavar="FILE", help="Use this schema, with no store.")


@click.group()
def query() -> None:
    """Guard the queries that an agent writes."""


@query.command()
@click.argument("text", metavar="[QUERY]", required=False)
@click.option("--file", type=_TEXT_FILE, metavar="FILE", help="Read the query from a file.")
@click.option("--batch", type=_TEXT_FILE, metavar="FILE", help='Judge each {"id", "query"} line of a JSON Lines file.')
@click.option("--language", type=_LANGUAGES, help="[default: detected]")
@ontology_option
@json_option
@with_store
def check(
    keep: "Ontokeep",
    text: str | None,
    file: IO[str] | None,
    batch: IO[str] | None,
    language: "Language | None",
    ontology: str | None,
    as_json: bool,
) -> None:
    """Check a Cypher or SPARQL query against the ontology, without running it.

    With no QUERY, or with -, it reads standard input. It exits 1 on an error. A batch prints one verdict a line, and
    exits 0 once all are judged.

    \b
    ontokeep query check "MATCH (p:Person)<-[:WORKS_AT]-(c:Compny) RETURN p"
    """
    if sum(given is not None for given in (text, file, batch)) > 1:
        raise click.UsageError("Give only one of QUERY, --file and --batch.")
    guard = keep.guard(ontology)
    if batch:
        for identifier, one in _batch(batch):
            click.echo(json.dumps({"id": identifier, **guard.check(one, language).to_json()}))
        return
    if file is None and text in (None, "-"):
        if text is None and sys.stdin.isatty():
            raise click.UsageError("Give a QUERY, --file or --batch, or pipe a query in.")
        file = _TEXT_FILE("-")
    verdict = guard.check(_read(file) if file else text or "", language)
    emit(verdict.to_json(), as_json, lambda: _lines(verdict))
    fail_if(not verdict.ok)


@query.command()
@click.option("--question", metavar="TEXT", help="Show only the connected part that this question needs.")
@click.option("--budget", type=click.IntRange(1), metavar="TOKENS", help="Leave out what is least needed, to fit.")
@click.option("--language", type=_LANGUAGES, default="cypher", show_default=True)
@ontology_option
@json_option
@with_store
def schema(
    keep: "Ontokeep",
    question: str | None,
    budget: int | None,
    language: "Language",
    ontology: str | None,
    as_json: bool,
) -> None:
    """The ontology as text for a model's prompt.

    \b
    ontokeep query schema --question "Who works at Acme?" --budget 500
    """
    found = keep.prompt_schema(question, budget=budget, language=language, ontology=ontology)
    emit(found.to_json(), as_json, found.text.splitlines)


def _read(file: IO[str]) -> str:
    try:
        return file.read()
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text", file=file.name) from None


def _batch(file: IO[str]) -> list[tuple[object, str]]:
    """Every line is read before any is judged, so that a bad one leaves no half of an answer."""
    rows = []
    for number, line in enumerate(_read(file).split("\n"), 1):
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


def _lines(verdict: "Verdict") -> Iterator[str]:
    source = verdict.query.split("\n")
    for severity, findings in (("error", verdict.errors), ("warning", verdict.warnings)):
        for found in findings:
            yield f"{found.line}:{found.column}: {severity} {found.code}: {found.message}"
            if severity == "error" and found.end > found.start:
                skipped = max(found.column - _EXCERPT // 2, 0)
                excerpt = source[found.line - 1][skipped : skipped + _EXCERPT].replace("\t", " ").rstrip()
                indent = found.column - 1 - skipped
                yield f"    {excerpt}"
                yield f"    {' ' * indent}{'^' * max(min(found.end - found.start, len(excerpt) - indent), 1)}"
            if found.suggestions:
                yield f"    Try: {', '.join(found.suggestions)}"
    if verdict.corrected is not None:
        yield from ("Corrected:", *verdict.corrected.splitlines())
    yield "The query passes." if verdict.ok else "The query is refused."


COMMANDS: list[click.Command] = [query]
