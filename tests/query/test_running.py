"""SPARQL on the embedded engine: rows, sources, limits and the audit."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from click.testing import CliRunner

from ontokeep import InputError
from ontokeep.cli.main import ontokeep
from ontokeep.query.engines import EmbeddedGraph
from ontokeep.query.verdict import Failure
from ontokeep.targets import rdf
from tests.query.cases import codes
from tests.query.world import PREFIXES, traced, world
from tests.services import PATIENCE
from tests.support import edge, node

ROLES = {"brief": {"seconds": 0.2}, "few": {"rows": 2}, "small": {"answer_bytes": 250}}
RUNAWAY = "SELECT (COUNT(*) AS ?n) { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(7)) + " }"
PROJECT = "SELECT ?n { ?p :ASSIGNED_TO/rdfs:label ?n }"
ACME, TYPE = "Acme Corporation", "urn:ontokeep:ontology#"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return world(tmp_path_factory.mktemp("world"), query={"roles": ROLES})


SOURCES = {
    "a name has its fact's": (
        f"SELECT ?n {{ ?p :WORKS_AT/rdfs:label '{ACME}' ; rdfs:label ?n }}",
        [("Lena Vogt", "contract"), ("Omar Reyes", "badge")],
    ),
    "a count": ("SELECT (COUNT(*) AS ?n) { ?p :WORKS_AT [] }", [(3, "badge contract payroll")]),
    "a count of nothing": ("SELECT (COUNT(*) AS ?n) { ?p :ADVISES [] }", [(0, "")]),
    "only the group that is returned": (
        "SELECT ?n (COUNT(?p) AS ?k) { ?p :WORKS_AT [ rdfs:label ?n ] } GROUP BY ?n ORDER BY DESC(?k) LIMIT 1",
        [(ACME, 2, "badge contract")],
    ),
    "a computed column": (
        "SELECT DISTINCT (UCASE(?n) AS ?u) { ?c ^:WORKS_AT _:p ; rdfs:label ?n } ORDER BY DESC(?u) LIMIT 1",
        [("GLOBEX", "payroll")],
    ),
    "a value has its entity's": ("SELECT ?b { ?p :born ?b ; :WORKS_AT ?c }", [("1990-04-02", "payroll staff")]),
    "the window that holds, not the closed one": (PROJECT, [("Fulmar", "new-plan")]),
    "a symmetric fact, from both ends": (
        "SELECT ?n { ?a :KNOWS/rdfs:label ?n }",
        [("Ida Brandt", "diary"), ("Omar Reyes", "diary")],
    ),
    "an optional part only where it matched": (
        "SELECT ?n { ?p a :Person ; rdfs:label ?n OPTIONAL { ?p :WORKS_AT ?c . ?c rdfs:label 'Globex' } }",
        [("Ida Brandt", "payroll"), ("Lena Vogt", "cast"), ("Omar Reyes", "staff")],
    ),
    "each branch": (
        "SELECT ?n { { ?p :ASSIGNED_TO ?x } UNION { ?p a :Actor . } ?p rdfs:label ?n }",
        [("Ida Brandt", "new-plan"), ("Lena Vogt", "cast")],
    ),
    "a past fact": ("SELECT ?to { ?f rdf:predicate :ADVISES ; ok:statedTo ?to }", [("2012", "minutes")]),
    "subtypes": ("SELECT ?t { ?t rdfs:subClassOf+ :Organization }", [(f"{TYPE}Charity", ""), (f"{TYPE}Company", "")]),
    "an entity once, however many of its types are below the one asked for": (
        "SELECT (COUNT(*) AS ?n) { ?p a/rdfs:subClassOf* :Person }",
        [(3, "cast staff")],
    ),
    "a subtype's entities": ("SELECT ?n { ?p a/rdfs:subClassOf :Person ; rdfs:label ?n }", [("Lena Vogt", "cast")]),
    "a yes": ("ASK { ?a :KNOWS ?b }", [(True, "diary")]),
    "a repeated path is not traced": ("SELECT (COUNT(*) AS ?n) { ?a :KNOWS+ ?b }", [(4, None)]),
    "nor a subquery": ("SELECT ?y { { SELECT (MIN(?f) AS ?y) { ?c :founded ?f } } }", [(1949, None)]),
    "nor a template": (
        "CONSTRUCT { <urn:a> <urn:b> ?b } { ?p :born ?b }",
        [("urn:a", "urn:b", "1990-04-02", None)],
    ),
}


@pytest.mark.parametrize(("query", "rows"), SOURCES.values(), ids=SOURCES)
def test_rows_carry_their_sources(shared, query, rows):
    answer = shared.run_query(PREFIXES + query)
    assert (traced(answer), answer.run) == (rows, 2)
    assert answer.sources == sorted({source for row in rows for source in (row[-1] or "").split()})


@pytest.mark.parametrize(("at", "rows"), [("2019", []), ("2021-06", [("Skerry", "old-plan")])])
def test_a_point_in_time(shared, at, rows):
    assert traced(shared.run_query(PREFIXES + PROJECT, at=at)) == rows


@pytest.mark.parametrize(
    ("pattern", "value", "found"),
    [
        ("?x rdfs:label $v", "Globex", True),
        ("?x rdfs:label $v", 'x" } UNION { ?x ?y ?z } #', False),
        ("?x rdfs:label $v", "\\\n\0'''", False),
        ("{ ?x :founded ?y FILTER(?y = ?v) }", 1949, True),
        ("?x :born $v", date(1990, 4, 2), True),
    ],
)
def test_a_parameter_is_only_ever_a_value(shared, pattern, value, found):
    assert shared.run_query(f"{PREFIXES}ASK {{ {pattern} }}", parameters={"v": value}).rows == [{"answer": found}]


@pytest.mark.parametrize(
    ("query", "value", "code"),
    [
        ("DELETE WHERE { ?s ?p ?o }", 1, "WRITE_FORBIDDEN"),
        ("LOAD <urn:x>", 1, "WRITE_FORBIDDEN"),
        ("SELECT * { SERVICE <urn:x> { ?s ?p ?o } }", 1, "WRITE_FORBIDDEN"),
        ("SELECT * { ?p a :Persn ; rdfs:label $v }", 1, "UNKNOWN_LABEL"),
        ("ASK { ?p rdfs:label '\ud800' }", 1, "SYNTAX"),
        ("ASK { ?p rdfs:label $v }", [1], "TYPE_MISMATCH"),
        ("ASK { ?p rdfs:label $v }", "\ud800", "TYPE_MISMATCH"),
    ],
)
def test_what_is_refused_has_no_rows_and_is_audited(shared, query, value, code):
    answer = shared.run_query(PREFIXES + query, parameters={"v": value})
    (entry,) = shared.query_audit(limit=1)
    assert (codes(answer.errors), answer.rows) == ([code], [])
    assert (entry["query"], entry["parameters"], entry["error"]) == (PREFIXES + query, {"v": value}, code)


STAFF = "?p :WORKS_AT/rdfs:label $firm ; rdfs:label ?n"
MISSING, UNUSED = "MISSING_PARAMETER", "UNUSED_PARAMETER"
PARAMETERS = {
    "given": (f"SELECT ?n {{ {STAFF} }}", ["firm"], []),
    "missing": (f"SELECT ?n {{ {STAFF} }}", [], [MISSING]),
    "missing under a star": (f"SELECT * {{ {STAFF} }}", [], [MISSING]),
    "missing in a filter": ("ASK { ?c :founded ?y FILTER(?y > $least) }", [], [MISSING]),
    "misspelt": (f"SELECT ?n {{ {STAFF} }}", ["frim"], [UNUSED, MISSING]),
    "misspelt, for a plain variable": ("ASK { ?c rdfs:label ?firm }", ["frim"], [UNUSED]),
    "only in a string": ("ASK { ?c rdfs:label '$firm' }", ["firm"], [UNUSED]),
    "selected, so a variable": (f"SELECT $firm {{ {STAFF} }}", [], []),
    "bound, so a variable": (f"ASK {{ VALUES $firm {{ 'Globex' }} {STAFF} BIND(1 AS $one) }}", [], []),
    "selected and given": (f"SELECT $firm {{ {STAFF} }}", ["firm"], ["VARIABLE_CONFLICT"]),
    "misspelt in Cypher": ("MATCH (c:Company {name: $firm}) RETURN c", ["frim"], [UNUSED, MISSING]),
    "one too many in Cypher": ("MATCH (c:Company {name: $firm}) RETURN c", ["firm", "town"], [UNUSED]),
}


@pytest.mark.parametrize(("query", "names", "expected"), PARAMETERS.values(), ids=PARAMETERS)
def test_parameters_and_their_values_must_pair_up(shared, query, names, expected):
    query = query if query.startswith("MATCH") else PREFIXES + query
    for send in (shared.run_query, shared.diagnose_query, shared.estimate_query):
        errors = send(query, parameters=dict.fromkeys(names, "Globex")).errors
        assert codes(errors) == expected
    assert expected != [UNUSED, MISSING] or errors[0].suggestions == ("firm",)
    assert shared.guard().check(query).ok


def test_a_role_stops_a_runaway_query_and_the_next_one_runs(shared):
    assert codes(shared.run_query(RUNAWAY, role="brief").errors) == ["TIMEOUT"]
    answer = shared.run_query("SELECT * { ?s ?p ?o }", role="few")
    assert (len(answer.rows), answer.truncated) == (2, True)
    assert not shared.run_query(f"{PREFIXES}SELECT * {{ ?c a :Company }}", role="few").truncated


@pytest.mark.parametrize(("letters", "rows", "truncated"), [(70, 3, False), (100, 2, True), (300, 0, True)])
def test_the_size_of_an_answer_is_limited(shared, letters, rows, truncated):
    query = f"{PREFIXES}SELECT ('{'x' * letters}' AS ?v) {{ ?p a :Person }}"
    answer = shared.run_query(query, role="small")
    assert (len(answer.rows), len(answer.row_sources), answer.truncated) == (rows, rows, truncated)
    assert shared.diagnose_query(query, role="small").empty is False


def test_the_engine_itself_reaches_no_server():
    with socket.create_server(("127.0.0.1", 0)) as mine:
        mine.setblocking(False)
        query = f"SELECT * {{ SERVICE <http://127.0.0.1:{mine.getsockname()[1]}/> {{ ?s ?p ?o }} }}"
        with pytest.raises(Failure):
            EmbeddedGraph([], 1, "2020").call(PATIENCE, "fetch", query, 1)
        with pytest.raises(BlockingIOError):
            mine.accept()


def test_threads_get_their_own_rows(shared):
    def ask(number):
        return shared.run_query(f"SELECT ({number} AS ?n) {{ }}").rows[0]["n"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(20))) == list(range(20))


def test_the_graph_is_built_again_only_after_a_run_or_when_a_fact_starts(tmp_path, monkeypatch):
    keep, built, quads = world(tmp_path, query={"roles": ROLES}), [], rdf.quads
    monkeypatch.setattr(rdf, "quads", lambda *given, **more: built.append(1) or quads(*given, **more))

    def projects():
        return [row["n"] for row in keep.acting_as("agent").run_query(PREFIXES + PROJECT).rows], len(built)

    assert projects() == projects() == (["Fulmar"], 1)
    keep.run_query(RUNAWAY, role="brief")
    assert projects() == (["Fulmar"], 1)
    keep.feed(node("Petrel", "Project"), edge("Ida Brandt", "ASSIGNED_TO", "Petrel", "later", valid_from="2200"))
    assert projects() == projects() == (["Fulmar"], 2)
    monkeypatch.setattr("ontokeep.answering.queries.now", lambda: "2200-01-01T00:00:00Z")
    assert projects() == projects() == (["Petrel"], 3)


@pytest.mark.parametrize(
    ("query", "options", "said"),
    [
        ("ASK {}", {"role": "breif"}, "there is no role 'breif'. Did you mean 'brief'"),
        ("ASK {}", {"at": "soon"}, "'soon' is not a date"),
        ("ASK {}", {"language": "sql"}, "unknown query language"),
        ("RETURN 1", {"at": "2020"}, "takes no point in time"),
        ("RETURN 1", {}, "Cypher runs on Neo4j, and none is named"),
    ],
)
def test_bad_input_is_one_line_and_is_audited(shared, query, options, said):
    with pytest.raises(InputError, match=said):
        shared.run_query(query, **options)
    assert [(entry["query"], entry["error"]) for entry in shared.query_audit(limit=1)] == [(query, "BAD_INPUT")]


def test_a_number_of_too_many_digits_is_refused(shared):
    assert codes(shared.run_query("ASK { ?s ?p $v }", parameters={"v": 10**5000}).errors) == ["TYPE_MISMATCH"]
    for run in ("run:" + "9" * 5000, 10**5000):
        with pytest.raises(InputError, match="too long for a run"):
            shared.show("Globex", known_at=run)


def test_the_audit_does_not_wait_for_a_run(tmp_path, place):
    keep = world(tmp_path, place, busy_seconds=0)
    with keep._store.write():
        keep.run_query(PREFIXES + PROJECT)
        keep.estimate_query("RETURN '\0', x")
    entries = [
        [entry[key] for key in ("actor", "action", "query", "run", "rows", "error")] for entry in keep.query_audit()
    ]
    assert entries == [
        ["tester", "estimate", "RETURN '\0', x", None, None, "UNDEFINED_VARIABLE"],
        ["tester", "run", PREFIXES + PROJECT, 2, 1, None],
    ]


def test_the_commands(shared):
    def command(*arguments):
        result = CliRunner().invoke(ontokeep, ["query", *arguments, "--store", str(shared.folder / "store")])
        return result.exit_code, result.output.splitlines()

    query = PREFIXES + "SELECT ?n { ?p :WORKS_AT/rdfs:label $firm ; rdfs:label ?n }"
    assert command("run", query, "--param", "firm=Globex") == (
        0,
        ["n           (sources)", "Ida Brandt  payroll", "1 row from run 2."],
    )
    assert command("diagnose", query, "--param", "firm=Globx")[1][-1].endswith('Near values: "Globex".')
    assert command("run", "MATCH (p:Persn) RETURN p LIMIT 1")[0] == 1
    assert command("estimate", "MATCH (p:Person) RETURN p LIMIT 9") == (
        0,
        ["Rows: about 3. Cost: about 6 rows handled. By the store's counts.", "The query would run."],
    )
    assert command("refine", "MATCH (p:Persn) RETURN p")[1][-2:] == ["The query stands:", "MATCH (p:Person) RETURN p"]
    audited = json.loads("".join(command("audit", "--limit", "3", "--json")[1]))
    assert [(entry["action"], entry["error"]) for entry in audited] == [
        ("refine", None),
        ("estimate", None),
        ("run", "UNKNOWN_LABEL"),
    ]
    assert "UNKNOWN_LABEL" in command("audit")[1][3]
