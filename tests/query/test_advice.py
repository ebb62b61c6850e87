"""Diagnosing, estimating and refining, with no server."""

import pytest

from ontokeep.query import diagnosing
from tests.llm_servers import Status
from tests.query.cases import codes
from tests.query.world import PREFIXES, world
from tests.support import Keep

STAFF = "SELECT ?n {{ ?p :WORKS_AT ?c ; rdfs:label ?n . ?c rdfs:label {} }}"
ACME = STAFF.format('"Acme Corporation"')


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return world(tmp_path_factory.mktemp("world"), query={"roles": {"few": {"rows": 2}}})


def bare(query):
    return query and query.removeprefix(PREFIXES)


DIAGNOSES = {
    "a merged spelling": (
        STAFF.format("'ACME Corp.'"),
        "?c rdfs:label 'ACME Corp.'",
        'Near values: "Acme Corporation" (also spelt "ACME Corp.").',
        ACME,
    ),
    "a slip is offered, not mended": (STAFF.format("'Globx'"), "?c rdfs:label 'Globx'", 'Near values: "Globex".', None),
    "nothing near": (STAFF.format("'Zz'"), "?c rdfs:label 'Zz'", 'Values there: "Acme Corporation", "Globex".', None),
    "one test of a filter, under a count": (
        "SELECT (COUNT(*) AS ?n) { FILTER(?y > 1900 && ?y = 1985) ?c :founded ?y }",
        "?y = 1985",
        "Up to ?y > 1900 there are 2 rows; ?y = 1985 leaves none. Near values: 1989, 1949.",
        None,
    ),
    "an OR is one step": (
        "ASK { ?c :founded ?y FILTER(?y < 0 && ?y > 0 || ?y = -1) }",
        "?y < 0 && ?y > 0 || ?y = -1",
        "Near values: 1949, 1989.",
        None,
    ),
    "a hop that is past": (
        "ASK { ?p rdfs:label 'Omar Reyes' ; :ADVISES ?c }",
        "?p :ADVISES ?c",
        "From there lead: :ADVISES (not current), :KNOWS, :WORKS_AT, ^:KNOWS.",
        None,
    ),
    "an empty type": ("SELECT * { ?x a :Planet }", "?x a :Planet", "Nothing matches ?x a :Planet.", None),
    "paging": ("SELECT * { ?c :founded ?y } OFFSET 5", "OFFSET 5", "OFFSET 5 leaves none.", None),
    "not empty": (ACME, None, "The query finds rows.", None),
}


@pytest.mark.parametrize(("query", "culprit", "ending", "corrected"), DIAGNOSES.values(), ids=DIAGNOSES)
def test_a_diagnosis(shared, query, culprit, ending, corrected):
    found = shared.diagnose_query(PREFIXES + query)
    assert (found.empty, found.culprit, bare(found.corrected)) == (culprit is not None, culprit, corrected)
    assert found.text.endswith(ending)


def test_a_merged_spelling_is_found_among_more_values_than_are_compared(shared, monkeypatch):
    monkeypatch.setattr(diagnosing, "_MOST_COMPARED", 1)
    found = shared.diagnose_query(PREFIXES + "ASK { ?x rdfs:label 'ACME Corp.' }")
    assert bare(found.corrected) == 'ASK { ?x rdfs:label "Acme Corporation" }'


def test_a_refused_query_is_not_diagnosed(shared):
    found = shared.diagnose_query(PREFIXES + "ASK { ?x a :Persn }")
    assert (found.empty, found.text) == (None, "UNKNOWN_LABEL: The ontology has no class :Persn. Try: :Person")


@pytest.mark.parametrize(
    ("query", "rows", "advice"),
    [
        ("MATCH (p:Person)-[:WORKS_AT]->(c) RETURN p LIMIT 9", 3, []),
        ("MATCH (p:Person)-[:WORKS_AT]->(c) WHERE p.name = 'x' RETURN p LIMIT 9", 1, []),
        ("MATCH (p:Person)-[:ADVISES]->(c) RETURN p LIMIT 9", 0, []),
        ("MATCH (p:Person), (c:Company) RETURN p", 6, ["CARTESIAN_PRODUCT", "MISSING_LIMIT"]),
        ("MATCH (p:Person) RETURN p LIMIT 1 UNION MATCH (p:Company) RETURN p LIMIT 9", 3, []),
        ("MATCH (a:Thing)-[*]-(b) RETURN count(*)", 1, ["MATCHES_INTERNALS", "UNBOUNDED_PATH"]),
        (PREFIXES + "SELECT * { ?p :WORKS_AT ?c } LIMIT 9", 3, []),
        (PREFIXES + "SELECT * { ?p :WORKS_AT ?c } LIMIT 2", 2, []),
        (PREFIXES + "SELECT * { ?p a :Person . ?c a :Company }", 6, ["MISSING_LIMIT", "CARTESIAN_PRODUCT"]),
    ],
)
def test_an_estimate_from_counts(shared, query, rows, advice):
    found = shared.estimate_query(query, role="few")
    assert (found.ok, found.basis, found.rows, codes(found.advice)) == (True, "counts", rows, advice)
    assert found.truncated == (rows > 2)


def test_what_would_not_run_has_no_estimate(shared):
    found = shared.estimate_query("MATCH (p:Person {name: $who}) RETURN p")
    assert (codes(found.errors), found.rows) == (["MISSING_PARAMETER"], None)


def trace(found):
    return [(" ".join(one.verifiers), one.corrector) for one in found.rounds], found.stop, bare(found.query)


def test_the_rules_mend_a_name_and_then_a_value(shared):
    found = shared.refine_query(PREFIXES + STAFF.format("'acme corp.'").replace("WORKS_AT", "worksAt"))
    assert trace(found) == (
        [("rules", "rules"), ("rules execution", "rules"), ("rules execution", None)],
        "verified",
        ACME,
    )


NOBODY, WRONG, SIMPLE = STAFF.format("'Zz'"), "ASK { ?x a :Gadget }", "ASK { ?x a :Person }"
RUN, MODEL = "rules execution", "model"
REFINEMENTS = {
    "a simple query skips the costly verifiers": (SIMPLE, [], [("rules", None)], "verified", SIMPLE),
    "the model corrects, then judges": (
        NOBODY, [ACME, True], [(RUN, MODEL), (f"{RUN} model", None)], "verified", ACME,
    ),
    "its write is refused, and the last that may run is kept": (
        NOBODY, ["DELETE WHERE { ?s ?p ?o }", NOBODY], [(RUN, MODEL), ("rules", MODEL)], "repeated", NOBODY,
    ),
    "an objection is corrected": (
        ACME, [False, SIMPLE], [(f"{RUN} model", MODEL), ("rules", None)], "verified", SIMPLE,
    ),
    "three rounds at most": (
        WRONG, [f"ASK {{ ?{x} a :Gadget }}" for x in "abc"], [("rules", MODEL)] * 3 + [("rules", None)], "rounds",
        "ASK { ?c a :Gadget }",
    ),
    "a model that is down": (NOBODY, [Status(400)], [(RUN, None)], "model-failed", NOBODY),
}  # fmt: skip


@pytest.mark.parametrize(("query", "answers", "rounds", "stop", "best"), REFINEMENTS.values(), ids=REFINEMENTS)
def test_refining_with_a_model(tmp_path, scripted, query, answers, rounds, stop, best):
    left = list(answers)

    def script(asked):
        said = left.pop(0)
        if isinstance(said, bool):
            return {"reason": "It asks for another firm.", "answers_the_question": said}
        return {"query": PREFIXES + said} if isinstance(said, str) else said

    scripted.script = script
    keep = world(tmp_path, llm=scripted.settings)
    found = keep.refine_query(PREFIXES + query, question="Who works at Acme?", use_model=True)
    assert (trace(found), left, found.ok) == ((rounds, stop, best), [], "Gadget" not in best)
    if query == NOBODY:
        assert 'Values there: "Acme Corporation", "Globex".' in scripted.asked[0].data["problems"][0]


def test_no_model_is_asked_unless_it_is_wanted(shared, scripted):
    keep = Keep(shared.folder, ontology=None, llm=scripted.settings)
    assert (keep.refine_query(PREFIXES + WRONG).stop, scripted.asked) == ("no-correction", [])
