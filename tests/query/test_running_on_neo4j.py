"""Cypher on a real Neo4j: rows, sources, limits, diagnoses and estimates."""

from itertools import combinations

import pytest

from ontokeep import InputError
from ontokeep.query import Guard, Verdict
from tests.query.cases import codes
from tests.query.world import traced, world
from tests.support import Keep, edge, things

pytestmark = pytest.mark.slow

LIMITS = {
    "roles": {
        "small": {"answer_bytes": 250},
        "brief": {"seconds": 0.5},
        "few": {"rows": 5},
        "plain": {"procedures": []},
        "any": {"procedures": ["*"]},
    },
}
ACME = "Acme Corporation"


@pytest.fixture
def keep(tmp_path, neo4j):
    return world(tmp_path, neo4j={"uri": neo4j.uri}, query=LIMITS)


SOURCES = {
    f"MATCH (p)-[:WORKS_AT]->({{name: '{ACME}'}}) RETURN p.name": [("Lena Vogt", "contract"), ("Omar Reyes", "badge")],
    "MATCH (p)-[:WORKS_AT]->(c) RETURN c.name, count(*) AS n ORDER BY n DESC LIMIT 1": [(ACME, 2, "badge contract")],
    "MATCH ()-[:WORKS_AT]->(c) RETURN DISTINCT c.name": [(ACME, "badge contract"), ("Globex", "payroll")],
    "MATCH (p)-[:WORKS_AT]->() RETURN p.born LIMIT 0": [],
    "MATCH (p)-[:WORKS_AT]->({founded: 1989}) RETURN toString(p.born)": [("1990-04-02", "payroll registry staff")],
    "MATCH (p)-[:WORKS_AT]->(c) WITH c, count(p) AS n WHERE n = 1 MATCH (c)<--()-[:KNOWS]-(r) RETURN DISTINCT r.name": [
        ("Ida Brandt", "diary minutes payroll"),
        ("Omar Reyes", "diary payroll"),
    ],
    "MATCH ({name: 'Fulmar'})-[:ASSIGNED_TO|KNOWS*2]-(b) RETURN b.name": [("Omar Reyes", "diary new-plan")],
    "MATCH (a:Actor) CALL { WITH a MATCH (a)-->(c) RETURN c.name AS n } WITH n RETURN *": [(ACME, "cast contract")],
    "MATCH (a:Actor) RETURN a.name AS n UNION MATCH ()-[:ASSIGNED_TO]->(x) RETURN x.name AS n // end": [
        ("Fulmar", "new-plan"),
        ("Lena Vogt", "cast"),
    ],
    "MATCH (a:Actor) WITH DISTINCT * RETURN a.name": [("Lena Vogt", None)],
    "RETURN 0.0 / 0.0": [("NaN", "")],
}
DIAGNOSES = {
    "MATCH (p:Person)-[:WORKS_AT]->(c {name: 'ACME Corp.'}) RETURN count(p)": (
        "c.name = 'ACME Corp.'",
        f'Near values: "{ACME}" (also spelt "ACME Corp.").',
    ),
    "MATCH (p:Person)-[:WORKS_AT]->(c) WHERE c.founded > 1900 AND toLower(p.name) = $who RETURN c": (
        "toLower(p.name) = $who",
        'Near values: "Ida Brandt".',
    ),
    "MATCH (p:Person {name: 'Omar Reyes'})-[:ADVISES]->(c) RETURN c": (
        "(p:Person)-[:ADVISES]->(c)",
        "From there lead: -[:ADVISES]-> (not current), -[:WORKS_AT]->, <-[:KNOWS]-.",
    ),
    "MATCH (p)-[:WORKS_AT]->(c) WITH c, count(p) AS n WHERE n > 7 RETURN c": ("n > 7", "Near values: 2, 1."),
    "MATCH (a:Actor), (b:Planet) RETURN a": ("(b:Planet)", "Up to (a:Actor) there is 1 row; (b:Planet) leaves none."),
    "MATCH (x:Planet) WITH count(x) AS n MATCH (a:Actor) RETURN a": (None, "The query finds rows."),
}


def test_rows_carry_their_sources(keep):
    assert {query: traced(keep.run_query(query)) for query in SOURCES} == SOURCES


def test_the_suggestions_leave_out_past_facts_and_internal_nodes(keep):
    def count(pattern):
        found = keep.run_query(f"MATCH {pattern} RETURN count(*) AS n")
        return found.rows[0]["n"], [one.suggestions for one in found.warnings]

    assert (count("(n:Thing)"), count("(n)")[1]) == ((7, []), [(":Thing",)])
    assert count("(:Person)-[r]->(:Project)") == (2, [(":!__HISTORY__",)])
    assert count("(:Person)-[r:!__HISTORY__]->(:Project)") == (1, [])


def test_diagnoses_estimates_and_a_refinement(keep, neo4j):
    for query, (culprit, ending) in DIAGNOSES.items():
        found = keep.diagnose_query(query, parameters={"who": "ida brant"} if "$who" in query else {})
        assert (found.culprit, found.text[-len(ending) :]) == (culprit, ending)

    neo4j.run("CALL db.clearQueryCaches()")  # or a plan may be one for the graph of an earlier test
    small, large = (keep.estimate_query(f"MATCH (a){more} RETURN a") for more in ("", ", (b), (c)"))
    assert (small.basis, large.rows, large.truncated) == ("planner", small.rows**3, True)

    found = keep.refine_query("MATCH (p)<-[:WORKS_AT]-(:Company {name: 'ACME Corp.'}) RETURN p.name")
    assert (found.query, found.rounds[-1].verifiers) == (
        f'MATCH (p)-[:WORKS_AT]->(:Company {{name: "{ACME}"}}) RETURN p.name',
        ("rules", "explain", "execution"),
    )


def test_an_unbounded_path_is_flagged_and_stopped_by_the_limits(keep):
    people = things("Person", range(14))
    keep.feed(*people, *(edge(one["name"], "KNOWS", other["name"]) for one, other in combinations(people, 2)))

    cut = keep.run_query("MATCH (a)-[:KNOWS*]-(b) RETURN b", role="few")
    assert (len(cut.rows), cut.truncated, codes(cut.warnings)) == (5, True, ["UNBOUNDED_PATH", "MISSING_LIMIT"])
    assert codes(keep.run_query("MATCH (a)-[*]-(b) RETURN count(b)", role="brief").errors) == ["TIMEOUT"]
    assert [(entry["rows"], entry["error"]) for entry in keep.query_audit()] == [(None, "TIMEOUT"), (5, None)]


def test_the_size_of_an_answer_is_limited(keep):
    query = "MATCH (p:Person) RETURN $v AS v"
    found = [keep.run_query(query, parameters={"v": "x" * letters}, role="small") for letters in (70, 100, 300)]
    assert [(len(one.rows), one.truncated) for one in found] == [(3, False), (2, True), (0, True)]


def test_the_database_holds_the_limits_that_the_guard_does_not(keep, neo4j, monkeypatch):
    def error(query, **options):
        (found,) = keep.run_query(query, **options).errors
        return found.code, found.message.startswith("Neo4j")

    assert keep.run_query("CALL db.labels()").ok
    assert error("CALL db.labels()", role="plain") == ("WRITE_FORBIDDEN", False)
    assert error("CALL db.createLabel('Made')", role="any") == ("WRITE_FORBIDDEN", True)
    assert error("RETURN 1 / 0") == ("EXECUTION_FAILED", True)
    for value in ("date('+999999999-01-01')", "[{day: date('-0001-01-01')}]"):
        (unreadable,) = keep.run_query(f"RETURN {value} AS v").errors
        assert (unreadable.code, "outside the years 1 to 9999" in unreadable.message) == ("EXECUTION_FAILED", True)
    assert error("RETURN $x") == ("MISSING_PARAMETER", False)
    for value in (2**70, object(), "\ud800"):
        assert error("RETURN $x", parameters={"x": value}) == ("EXECUTION_FAILED", False)
    monkeypatch.setattr(Guard, "check", lambda _, query, language, **more: Verdict(query, language))
    assert error("CALL db.labels()", role="plain") == ("WRITE_FORBIDDEN", True)


def test_an_answer_names_the_run_that_neo4j_holds(keep, neo4j):
    Keep(keep.folder, ontology=None).feed(*things("Person", [1]))
    answer = keep.run_query("MATCH (p:Person) RETURN count(p) AS n")
    assert (answer.rows, answer.run, answer.complete) == ([{"n": 3}], 2, True)
    neo4j.empty()
    with pytest.raises(InputError, match="nothing is published there"):
        keep.run_query("RETURN 1")
