"""How a model is asked for an Intent: once with the part of the ontology that it needs, then with all of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ontokeep.model.errors import RefusedError
from ontokeep.model.json import Json
from ontokeep.model.language import BadAnswerError, BudgetError, LanguageModel, UnfinishedError
from ontokeep.query.intent.compiler import Compiler
from ontokeep.query.intent.replies import Attempt, Reply
from ontokeep.query.prompt import PromptSchema

MOST_FULL_ATTEMPTS = 5
INSTRUCTIONS = """\
Turn `question` into an Intent on the graph of `schema`, using only its names. Answer {"intent": ...}, or {"intent": \
null} if the schema lacks what the question needs.
Example: {"start": {"class": "A", "alias": "a"}, "traverse": [{"relationship": "R", "direction": "out", "to": \
{"class": "B", "alias": "b"}}], "filter": [{"alias": "b", "property": "name", "op": "eq", "value": "X"}], "return": \
[{"alias": "a", "property": "name"}]}
A step goes on from the last one, or `from` an earlier alias; "out" follows the schema's arrow. A step's `alias` \
names its fact; `min_hops` and `max_hops` repeat it. Filters all hold, and nest with `and`, `or`, `not` and \
`exists`. `optional` and `not_exists` list patterns that start at a known alias. A value may take `apply`, `math` \
and `aggregate`; `other` stands for `value` to use a second property. Rows are grouped by `group_by` and the columns \
that are no aggregates; `having` tests aggregates. `order_by`, `limit` and `distinct` are as in SQL. `at` is the \
year, month or day in which facts held, or "any".
`earlier` holds your attempts and what was wrong with each. Mend that, but never drop or loosen what the question \
asks: if an empty answer is the true one, repeat its Intent."""

Run = Callable[[Json], Reply]
"""Compiles and runs an Intent, and diagnoses an empty result. It raises a RefusedError for one that cannot run."""


class Proposal(BaseModel):
    """The compiler judges the Intent, so that each fault goes back in the same words."""

    model_config = ConfigDict(extra="forbid")
    intent: Json | None


@dataclass(frozen=True, slots=True)
class Prompt:
    data: Json
    schema: Json


def prompt(compiler: Compiler, question: str, part: PromptSchema) -> Prompt:
    intent = compiler.schema(part)
    shape = {"$defs": intent.pop("$defs"), "type": "object", "required": ["intent"], "additionalProperties": False}
    shape["properties"] = {"intent": {"anyOf": [intent, {"type": "null"}]}}
    return Prompt({"schema": part.text, "question": question}, shape)


def answer(question: str, compiler: Compiler, model: LanguageModel, run: Run) -> Reply:
    attempts: list[Attempt] = []
    best = Reply()
    for number in range(1 + MOST_FULL_ATTEMPTS):
        scope: Literal["subset", "full"] = "full" if number else "subset"
        asked = prompt(compiler, question, compiler.describe(question if scope == "subset" else None))
        earlier = [{"intent": one.intent, "problem": one.problem} for one in attempts if one.outcome != "declined"]
        try:
            data = asked.data | ({"earlier": earlier} if earlier else {})
            intent = model.ask(INSTRUCTIONS, data, Proposal, schema=asked.schema, retry=False).intent
        except BadAnswerError as error:
            attempts.append(Attempt(scope, None, "refused", error.fault))
            if isinstance(error, UnfinishedError):
                break
            continue
        except BudgetError:
            if not attempts:
                raise
            break
        if intent is None:
            attempts.append(Attempt(scope, None, "declined", "The model finds no way to ask this of the ontology."))
            if scope == "full":
                break
            continue
        try:
            reply = run(intent)
        except RefusedError as error:
            attempts.append(Attempt(scope, intent, "refused", str(error)))
            continue
        stands_by_it = reply.intent == best.intent
        best = reply
        why = None if reply.diagnosis is None else reply.diagnosis.text
        attempts.append(Attempt(scope, intent, "answered" if why is None else "empty", why))
        if why is None or stands_by_it:
            break
    return replace(best, question=question, attempts=tuple(attempts), usage=model.usage)
