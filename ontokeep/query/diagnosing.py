"""Finds the hop or filter that empties a query's result, and the values near what it asked for."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz, utils

from ontokeep.model.phrasing import one_line
from ontokeep.query.answers import Diagnosis, Near, Step
from ontokeep.query.engines import Engine, Room
from ontokeep.query.probes import Probe, Wanted
from ontokeep.query.verdict import Code, Edit, Failure, Finding, edited

Called = Callable[[str], list[str]]
"""The names of the entities that have a spelling, from the store's own index."""

_MOST_COUNTED = 100
_MOST_COMPARED = 20_000
_MOST_SHOWN, _MOST_HOPS = 5, 12
_LEAST_LIKENESS = 70
_LONGEST = 120


def diagnose(engine: Engine, query: str, called: Called) -> Diagnosis:
    verdict = engine.check(query)
    found = Diagnosis(query=verdict.query, language=verdict.language)
    steps: list[Step] = []
    faults: list[Diagnosis] = []
    try:
        if verdict.errors:
            raise Failure(*verdict.errors)
        most, room = min(_MOST_COUNTED, engine.limits.rows), Room(engine.limits.answer_bytes)
        if not engine.fetch(verdict.query, most, room).say_nothing:
            return replace(found, empty=False, text="The query finds rows.")
        for branch in engine.probes(verdict.query):
            first = len(steps)
            culprit = _grow(engine, branch, steps)
            if culprit is None:
                return replace(found, empty=False, steps=tuple(steps), text="Every step leaves rows.")
            faults.append(_explained(engine, found, culprit, steps[first:-1], called))
    except Failure as failure:
        text = "\n".join(map(described, failure.errors))
        return replace(found, errors=failure.errors, steps=tuple(steps), text=text, corrected=verdict.corrected)
    return replace(faults[0], steps=tuple(steps), text="\n".join(fault.text for fault in faults))


def described(error: Finding) -> str:
    return f"{error.code}: {error.message}" + (f" Try: {', '.join(error.suggestions)}" if error.suggestions else "")


def _grow(engine: Engine, probes: list[Probe], steps: list[Step]) -> Probe | None:
    for probe in probes:
        try:
            found = engine.fetch(probe.query, min(_MOST_COUNTED, engine.limits.rows))
        except Failure as failure:
            # A part of a query can fail where the whole does not, as when a later filter guards a division.
            if failure.errors[0].code is Code.TIMEOUT:
                raise
            continue
        steps.append(Step(_short(probe.text), len(found.rows), found.truncated))
        if not found.rows:
            return probe
    return None


def _explained(engine: Engine, found: Diagnosis, culprit: Probe, before: list[Step], called: Called) -> Diagnosis:
    shown, wanted = _short(culprit.text), culprit.wanted
    lines = [f"Nothing matches {shown}."]
    if before:
        left = f"{before[-1].rows}{' or more' * before[-1].more} row{'s' * (before[-1].rows > 1)}"
        lines = [f"Up to {before[-1].text} there {'are' if before[-1].rows > 1 else 'is'} {left}; {shown} leaves none."]
    there = _offered(engine, culprit.offer)
    near = _nearest(wanted, there or [], called) if wanted else []
    if near:
        lines.append(f"Near values: {', '.join(map(_shown, near))}.")
    elif there and wanted:
        values = list(dict.fromkeys(_shown(Near(one.value)) for one in there))
        lines.append(f"Values there: {', '.join(sorted(values)[:_MOST_SHOWN])}{', ...' * (len(values) > _MOST_SHOWN)}.")
    elif there:
        hops = sorted(_short(culprit.written(one.value)) for one in there)
        lines.append(f"From there lead: {', '.join(hops[:_MOST_HOPS])}{', ...' * (len(hops) > _MOST_HOPS)}.")
    elif there is not None:
        lines.append("No value is there." if wanted else "No relation leads from there.")
    corrected = _corrected(engine, found.query, wanted, near) if wanted else None
    return replace(found, empty=True, culprit=shown, near=tuple(near), corrected=corrected, text=" ".join(lines))


def _offered(engine: Engine, query: str | None) -> list[Near] | None:
    """Each value, once for itself and once for each of its other spellings. None if they cannot be had."""
    with suppress(Failure):
        if query:
            return [
                Near(value, spelling)
                for row in engine.fetch(query, _MOST_COMPARED).rows
                for value in _each(row["value"])
                for spelling in (None, *_each(row.get("spellings")))
            ]
    return None


def _each(value: Any) -> Iterator[Any]:
    return (one for one in (value if isinstance(value, list) else [value]) if one is not None)


def _nearest(wanted: Wanted, there: list[Near], called: Called) -> list[Near]:
    asked = wanted.value
    if isinstance(asked, str) and len(there) >= _MOST_COMPARED:
        there = [*(Near(name, None if name == asked else asked) for name in called(asked)), *there]

    def likeness(one: Near) -> float:
        if isinstance(asked, int | float) and isinstance(one.value, int | float):
            return _LEAST_LIKENESS + 1 / (1 + abs(asked - one.value))
        text = str(one.spelling or one.value)
        return fuzz.WRatio(str(asked), text, processor=utils.default_process) + (text == asked)

    best: dict[str, Near] = {}
    for score, one in sorted(((likeness(one), one) for one in there), key=lambda pair: (-pair[0], _shown(pair[1]))):
        if score >= _LEAST_LIKENESS:
            best.setdefault(repr(one.value), one)
    return list(best.values())[:_MOST_SHOWN]


def _corrected(engine: Engine, query: str, wanted: Wanted, near: list[Near]) -> str | None:
    """Sure only where one value has the very spelling that was asked for, whatever its case."""
    if wanted.literal is None or not isinstance(asked := wanted.value, str):
        return None
    same = [one for one in near if isinstance(one.value, str) and (one.spelling or one.value).lower() == asked.lower()]
    if len(same) != 1:
        return None
    # JSON's escapes are those of both languages.
    mended = edited(query, [Edit(*wanted.literal, json.dumps(same[0].value, ensure_ascii=False))])
    return mended if engine.check(mended).ok else None


def _shown(near: Near) -> str:
    value, spelling = (_short(json.dumps(said, ensure_ascii=False)) for said in (near.value, near.spelling))
    return f"{value} (also spelt {spelling})" if near.spelling else value


def _short(text: str) -> str:
    return one_line(text, _LONGEST)
