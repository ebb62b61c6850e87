"""`ontokeep evaluate`: how well the settings suit the user's own data."""

import json
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ontokeep.cli import text
from ontokeep.cli.common import emit, json_option, say, with_store
from ontokeep.model.json import Json
from ontokeep.model.phrasing import plural

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep

_WIDEST = 110


@click.command()
@click.option("--pairs", metavar="FILE", help="Merges: a CSV with the columns left, right and same.")
@click.option("--parents", is_flag=True, help="Placement: hide classes, and have the rules and the model place them.")
@click.option("--ontology", metavar="FILE", help="The schema to hide classes of.  [default: the store's]")
@click.option("--hide", type=click.IntRange(1), default=100, show_default=True, help="The most classes to hide.")
@click.option("--questions", metavar="FILE", help="Answers: questions, each with its rows, query or answer.")
@click.option("--against", metavar="FILE", help="What --questions --json printed earlier, to compare with.")
@click.option("--retrieval", metavar="FILE", help="Retrieval: questions, each with the sources that answer it.")
@click.option("--seed", type=int, default=0, show_default=True, help="For what is drawn at random.")
@json_option
@with_store
def evaluate(
    keep: "Ontokeep",
    pairs: str | None,
    parents: bool,
    ontology: str | None,
    hide: int,
    questions: str | None,
    against: str | None,
    retrieval: str | None,
    seed: int,
    as_json: bool,
) -> None:
    """Score merges, placement, answers or retrieval on your own data. With no option, merges on your past reviews.

    Merges. The CSV of --pairs has the columns left, right and same (yes or no), and may have type, left_type,
    right_type, left_context and right_context. It shows what learning from answers gains, by judging each half of the
    pairs with what the other half teaches. It suggests the merge threshold with the fewest mistakes, counting a wrong
    merge as two, and the highest review threshold that keeps 95% of the misses that review can reach.

    Placement. --parents gives the shares under the exact parent, under a true ancestor and under a wrong type. A public
    ontology may be in a model's training data, which makes the model look better than it is.

    Answers. The file of --questions is JSON Lines, a JSON array or CSV. Each `question` has one reference: `rows` (not
    in CSV), a `query` that gives the right rows, or an `answer`, which is a short text or a list of equally right ones.
    With `given`, that answer of another system is scored, and no model is called. Rows are scored by same_rows, which
    ignores the order of rows, columns and lists and the names of columns; an entity counts as its name, floats agree to
    nine digits, and text is never a number. An answer is scored by exact_match and token_f1, as in SQuAD. No answer, or
    one that the limit on rows cut, is wrong.

    With --against, `difference` is the paired mean gain on the questions that both hold. Intervals are 95% bootstraps
    of 10,000 resamples. With few questions, or where all score alike, they are too narrow to trust.

    Retrieval. Each line of --retrieval has a `question` and its `sources`, parted by ; in CSV. The raw graph has every
    live record and joins only equal names. Both graphs are searched by personalised PageRank from the names in the
    question, as in HippoRAG. Recall is the mean of the shares of the sources among the first 2 and the first 5.
    """
    if sum(map(bool, (pairs, parents or ontology, questions, retrieval))) > 1:
        raise click.UsageError("Score one thing at a time.")
    if against and not questions:
        raise click.UsageError("--against needs --questions.")
    if questions:
        found, lines = keep.evaluate_questions(questions, against=against, seed=seed), _answers
    elif retrieval:
        found, lines = keep.evaluate_retrieval(retrieval, seed=seed), _retrieval
    elif parents or ontology:
        found, lines = keep.evaluate_parents(ontology, hide=hide, seed=seed), _parents
    else:
        found, lines = keep.evaluate_merges(pairs), _merges
    say((f"warning: {warning}" for warning in found["warnings"]), err=True)
    emit(found, as_json, lambda: lines(found))


def _answers(found: Json) -> Iterator[str]:
    def span(own: Json | None, sign: str = "") -> str:
        return f"{own['mean']:{sign}.2f} ({own['low']:{sign}.2f} to {own['high']:{sign}.2f})" if own else ""

    rows = [(own["measure"], own["questions"], span(own), span(own["difference"], "+")) for own in found["measures"]]
    header = ("measure", "questions", "mean (95% interval)", "difference" * any(row[-1] for row in rows))
    yield from text.table([header, *rows])
    for one in found["questions"]:
        if min(one["scores"].values()) < 1:
            yield f"\nwrong   {one['question']}"
            for side in ("wanted", "given"):
                shown = "no whole answer" if one[side] is None else json.dumps(one[side], ensure_ascii=False)
                yield f"{side:8}{textwrap.shorten(shown, _WIDEST)}"


def _retrieval(found: Json) -> Iterator[str]:
    spans = ((side, found[side], "+" * (side == "difference")) for side in ("raw", "governed", "difference"))
    rows = [(side, f"{own['mean']:{s}.3f} ({own['low']:{s}.3f} to {own['high']:{s}.3f})") for side, own, s in spans]
    yield from text.table([(plural(len(found["questions"]), "question"), "recall (95% interval)"), *rows])
    yield from text.table(
        ("worse", f"{one['raw']:.2f} to {one['governed']:.2f}", textwrap.shorten(one["question"], _WIDEST))
        for one in found["questions"]
        if one["governed"] < one["raw"]
    )


def _parents(found: Json) -> Iterator[str]:
    yield f"{plural(found['hidden'], 'class', 'classes')} hidden, and placed by name alone."
    rows = [(own["by"], *(f"{own[key]:.0%}" for key in ("parent", "ancestor", "wrong"))) for own in found["scores"]]
    yield from text.table([("", "exact parent", "true ancestor", "wrong"), *rows])
    yield from text.table(
        ("wrong", m["type"], f"under {m['placed']}, not {' or '.join(m['parents'])}") for m in found["mistakes"]
    )


def _merges(found: Json) -> Iterator[str]:
    yield f"{plural(found['pairs'], 'pair')}, {found['same']:,} labelled as one thing."
    rows = [
        (
            at["threshold"],
            *("-" if at[key] is None else f"{at[key]:.2f}" for key in ("precision", "recall", "f1")),
            at["wrongly_merged"],
            at["missed"],
            "current" * (at == found["current"]),
        )
        for at in found["curve"]
    ]
    yield from text.table([("threshold", "precision", "recall", "F1", "wrong", "missed", ""), *rows])
    if (learnt := found["with_learning"]) != found["current"]:
        yield f"With what these answers teach: {learnt['wrongly_merged']} wrong and {learnt['missed']} missed."
    yield f"Review would ask about {found['missed_but_in_review']} of the {found['current']['missed']} missed."
    yield from text.table(
        ("missed" if m["same"] else "wrong", m["left"], m["right"], f"{m['score']:.2f}") for m in found["mistakes"]
    )
    yield "Suggested for ontokeep.toml:\n[resolution]"
    yield from (f"{key} = {found[f'suggested_{key}']}" for key in ("merge_threshold", "review_threshold"))
