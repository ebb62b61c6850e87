"""No text crashes the guard, and what is past its limits is refused."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokeep.model.query_settings import QuerySettings
from ontokeep.query import Guard
from tests.query.cases import ACCEPTED, REJECTED, codes
from tests.query.test_sparql import PREFIXES, VALID

SEEDS = [*ACCEPTED, *(query for query, _ in REJECTED), *(PREFIXES + query for query in VALID)]
PIECES = [re.findall(r"\w+|\s+|.", seed) for seed in SEEDS]
WORDS = sorted({piece for pieces in PIECES for piece in pieces} | {"Persn", "EMPLOYS", "```", "\ud800", "\0", "٣"})
quick = settings(derandomize=True, deadline=None, max_examples=600, database=None)


@st.composite
def damaged(draw):
    pieces = list(draw(st.sampled_from(PIECES)))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(pieces)))
        pieces[at : at + draw(st.integers(0, 3))] = draw(st.lists(st.sampled_from(WORDS), max_size=2))
    return "".join(pieces)


@quick
@given(st.one_of(damaged(), damaged(), st.text()), st.sampled_from([None, "cypher", "sparql"]))
def test_any_text_gets_a_verdict_and_any_mend_passes(guard, text, language):
    verdict = guard.check(text, language)
    assert all(0 <= found.start <= found.end <= len(verdict.query) for found in verdict.errors + verdict.warnings)
    assert verdict.corrected is None or guard.check(verdict.corrected, language).ok


NESTINGS = [
    ("RETURN ", "(", "1", ")", ""),
    ("RETURN ", "[", "1", "]", ""),
    ("RETURN ", "{a: ", "1", "}", ""),
    ("RETURN ", "NOT ", "true", "", ""),
    ("RETURN ", "", "$p", ".a", ""),
    ("RETURN ", "CASE WHEN true THEN ", "1", " END", ""),
    ("RETURN ", "COUNT { RETURN ", "1", " }", ""),
    ("RETURN 1 IS :: ", "LIST<", "INT", ">", ""),
    ("MATCH (n:", "!", "Car", "", ") RETURN n"),
    ("MATCH ", "(", "(a)-->(b)", ")", " RETURN a"),
    ("", "CALL { ", "RETURN 1 AS x", " } RETURN x", ""),
    ("ASK ", "{", "", "}", ""),
    ("ASK { FILTER", "(", "1", ")", " }"),
    ("ASK { ?s ?p ", "[ ?p ", "1", " ]", " }"),
    ("ASK { ?s ", "(", "a", ")", " ?o }"),
]


@pytest.mark.parametrize(("before", "opening", "core", "closing", "after"), NESTINGS)
def test_depth_is_limited(ontology, before, opening, core, closing, after):
    guard = Guard(ontology, QuerySettings(most_depth=64))
    shallow, deep = (guard.check(before + opening * n + core + closing * n + after) for n in (30, 500))
    assert (shallow.errors, codes(deep.errors)) == ((), ["TOO_COMPLEX"])


def test_size_is_limited_and_a_long_chain_is_not_deep(guard):
    query = "RETURN 1" + "+1" * 9996
    assert [codes(guard.check(query + more).errors) for more in ("", " ")] == [[], ["TOO_COMPLEX"]]


def test_a_verdict_stays_short(guard):
    verdict = guard.check("MATCH (p:Person) RETURN " + " + ".join(f"p.key{n}" for n in range(500)))
    assert codes(verdict.errors) == ["UNKNOWN_PROPERTY"] * 25


@pytest.mark.parametrize(("opening", "closing"), [("SUBSTR(", ", 1)"), ("REGEX(", ", 'a')"), ("!(", ")")])
def test_calls_that_the_engine_reads_twice_at_each_level_are_limited(guard, opening, closing):
    shallow, deep = (guard.check(f"ASK {{ FILTER({opening * n}'a'{closing * n}) }}") for n in (10, 30))
    assert (shallow.errors, codes(deep.errors)) == ((), ["TOO_COMPLEX"])
