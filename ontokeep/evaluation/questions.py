"""Scores the answers to a user's questions, alone or against an earlier evaluation."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.query import Answer
from ontokeep.query.intent import Reply
from ontokeep.query.scoring import Rows, as_text, exact_match, interval, same_rows, token_f1
from ontokeep.readers.questions import Question, read_questions, read_scores

MEASURES = ("same_rows", "exact_match", "token_f1")
Scores = dict[str, dict[str, float]]


def evaluate_questions(
    path: Path, against: Path | None, seed: int, ask: Callable[[str], Reply], run: Callable[[str], Answer]
) -> Json:
    """Every file and reference query is checked before the first call to a model."""
    questions, earlier = read_questions(path), read_scores(against) if against else {}
    unpaired = sum(one.question not in earlier for _, one in questions) if against else 0
    if unpaired == len(questions):
        raise InputError(f"it has none of the questions of {path}", file=against)
    wanted = [_reference_rows(one.query, run, path, line) if one.query else one.rows for line, one in questions]
    results = [_result(one, rows, ask) for (_, one), rows in zip(questions, wanted, strict=True)]
    scores = {result["question"]: result["scores"] for result in results}
    measures = (_measure(name, scores, earlier, seed) for name in MEASURES)
    return {
        "measures": [measure for measure in measures if measure],
        "questions": results,
        "warnings": [f"{against} lacks {unpaired} of the questions, which no difference counts"] * bool(unpaired),
    }


def _reference_rows(query: str, run: Callable[[str], Answer], path: Path, line: int | None) -> Rows:
    found = run(query)
    if found.errors:
        raise InputError(f"the query did not run: {found.errors[0].message}", file=path, line=line)
    if found.truncated:
        raise InputError("the query has more rows than the limit", file=path, line=line, remedy="Raise query.rows.")
    return [[row.get(column) for column in found.columns] for row in found.rows]


def _result(one: Question, wanted: Rows | None, ask: Callable[[str], Reply]) -> Json:
    """An answer that is missing, or that the limit on rows cut, is wrong."""
    reply = ask(one.question) if one.given is None else None
    if reply is None:
        rows: Rows = ([[one.given]] if one.given else []) if isinstance(one.given, str) else one.given or []
    else:
        rows = [list(row.values()) for row in reply.rows]
    whole = reply is None or (reply.ok and not reply.truncated)
    if wanted is not None:
        scores = {"same_rows": float(whole and same_rows(rows, wanted))}
    else:
        scores = {score.__name__: whole * score(as_text(rows), one.answer or ()) for score in (exact_match, token_f1)}
    return {
        "question": one.question,
        "scores": scores,
        "given": rows if whole else None,
        "wanted": one.answer if wanted is None else wanted,
        "intent": reply and reply.intent,
        "usage": reply and msgspec.to_builtins(reply.usage),
    }


def _measure(name: str, scores: Scores, earlier: Scores, seed: int) -> Json | None:
    values = {question: own[name] for question, own in scores.items() if name in own}
    if not values:
        return None
    gains = [value - earlier[key][name] for key, value in values.items() if name in earlier.get(key, ())]
    difference = {"questions": len(gains), **interval(gains, seed)._asdict()} if gains else None
    own = interval([*values.values()], seed)._asdict()
    return {"measure": name, "questions": len(values), **own, "difference": difference}
