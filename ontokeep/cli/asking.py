"""The commands that answer questions."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from ontokeep.cli import help_texts
from ontokeep.cli.common import emit, fail_if, json_option, read_whole, with_store
from ontokeep.cli.query import language_option, ontology_option, query, role_option
from ontokeep.cli.query_text import cell
from ontokeep.model.errors import InputError

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.query import Language
    from ontokeep.query.intent import Reply


@query.command("compile", epilog=help_texts.INTENT)
@click.argument("intent")
@language_option
@ontology_option
@json_option
@with_store
def compile_intent(
    keep: "Ontokeep", intent: str, language: "Language | None", ontology: str | None, as_json: bool
) -> None:
    """Turn an Intent into a query, with no model.

    INTENT is a JSON file, - for standard input, or the JSON itself. It exits 1 if the Intent is invalid.

    \b
    ontokeep query compile '{"start": {"class": "Person", "alias": "p"}, "return": [{"alias": "p"}]}'
    """
    compiled = keep.compile_intent(_read(intent), language=language, ontology=ontology)
    emit(compiled.to_json(), as_json, lambda: _query_lines(compiled.query, compiled.parameters))


@query.command()
@click.option("--question", metavar="TEXT", help="List only the names that this question needs.")
@ontology_option
@with_store
def intent_schema(keep: "Ontokeep", question: str | None, ontology: str | None) -> None:
    """The Intent's JSON Schema, with the ontology's names, for a model's constrained output."""
    emit(keep.intent_schema(question, ontology=ontology), True, list)


@click.command()
@click.argument("question")
@language_option
@role_option
@json_option
@with_store
def ask(keep: "Ontokeep", question: str, language: "Language | None", role: str | None, as_json: bool) -> None:
    """Answer a question. A model fills in an Intent, and code writes and runs the query.

    It exits 1 if no attempt gives a valid Intent.

    The model first sees only the part of the ontology that the question needs, and has one attempt. If it declines with
    {"intent": null}, or its Intent is refused or finds nothing, it gets the whole ontology and up to five more
    attempts, each with the reasons why the earlier ones failed. An empty answer stands when the model repeats its
    Intent.

    An Intent that gives rows ends the loop, even if it misreads the question, so read the Intent in the answer.

    \b
    ontokeep ask "Who worked at Acme in 2021?"
    """
    reply = keep.ask(question, language=language, role=role)
    emit(reply.to_json(), as_json, lambda: _reply_lines(reply))
    fail_if(not reply.ok)


def _read(given: str) -> Any:
    inline = given.lstrip().startswith(("{", "["))
    name = "the Intent" if inline else given
    try:
        if inline:
            return json.loads(given)
        with click.open_file(given, encoding="utf-8-sig") as file:
            return json.loads(read_whole(file))
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", file=name) from None
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", file=name, line=error.lineno, column=error.colno) from None
    except (ValueError, RecursionError):
        raise InputError("this is not JSON text", file=name) from None


def _query_lines(text: str, parameters: dict[str, Any]) -> Iterator[str]:
    yield from text.split("\n")
    yield from (f"// ${name} = {json.dumps(value, ensure_ascii=False)}" for name, value in parameters.items())


def _reply_lines(reply: "Reply") -> Iterator[str]:
    table = [list(reply.columns), *([cell(value) for value in row.values()] for row in reply.rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table if reply.rows else ():
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
    if reply.truncated:
        yield "More rows exist than the limit allows."
    if reply.diagnosis is not None:
        yield from ("Nothing matches.", *reply.diagnosis.text.splitlines())
    if reply.query is None:
        yield "No answer: the model gave no valid Intent."
        yield from (f"  {number}. {attempt.problem}" for number, attempt in enumerate(reply.attempts, 1))
    else:
        yield f"\nSources  {', '.join(reply.sources) or 'none'}"
        yield f"Intent   {json.dumps(reply.intent, ensure_ascii=False)}"
        yield from (
            f"{'' if at else 'Query':9}{line}" for at, line in enumerate(_query_lines(reply.query, reply.parameters))
        )
    usage, seen = reply.usage, {"subset": "part of the ontology", "full": "the whole ontology"}
    yield "Attempts " + ", ".join(f"{attempt.outcome} on {seen[attempt.schema]}" for attempt in reply.attempts)
    tokens = f"{usage.input_tokens} in and {usage.output_tokens} out"
    yield f"Model    calls {usage.calls}, cached {usage.cached}, tokens {tokens}"


COMMANDS: list[click.Command] = [ask]
