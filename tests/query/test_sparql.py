import pytest

from ontokeep.model.ontology import Ontology
from ontokeep.query import Guard
from ontokeep.query.sparql.syntax import require_valid
from ontokeep.query.verdict import Refusal
from tests.query.cases import codes

PREFIXES = (
    "PREFIX : <urn:ontokeep:ontology#>\nPREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>\n"
    "PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>\n"
)
VALID = [
    "SELECT ?p (COUNT(DISTINCT ?c) AS ?n) WHERE { ?p :OWNS ?c } GROUP BY ?p HAVING (COUNT(?c) > 1) ORDER BY DESC(?n)",
    'SELECT * { ?p a :Person ; :name \'SERVICE <urn:x> {}\'@en , """a\n"b" """ ; :age -3, +4, 1.5e3 ; . } # LOAD',
    "SELECT * { ?p :OWNS [ a :Car ; :mileage ?m ] . [] :age ?a FILTER(?m < 5 && ?a IN (1, 2)) BIND(?m+1 AS ?x) }",
    "SELECT * { { ?x a :Car } UNION { ?x a :Person ; :OWNS ?c } OPTIONAL { ?x rdfs:label ?l } MINUS { ?x :age 1 } }",
    "SELECT * { ?p a/rdfs:subClassOf* :Person ; :WORKS_AT/:BASED_IN|!(:OWNS|^:KNOWS) ?t FILTER NOT EXISTS {?t ?q ?o}}",
    "SELECT ?n { { SELECT (MAX(?a) AS ?n) { ?p :age ?a } } VALUES (?x ?y) { (1 UNDEF) } } VALUES ?z { :Car }",
    "SELECT (GROUP_CONCAT(?n; SEPARATOR=', ') AS ?all) FROM <urn:g> { GRAPH ?g { ?p :name ?n } }",
    "SELECT * { ?p :born ?b FILTER(?b > '1990-01-01'^^xsd:date || xsd:integer(?b)<3) FILTER regex(?b, 'a') }",
    "CONSTRUCT { ?p <urn:other> ?c } WHERE { ?p :OWNS ?c }",
    "CONSTRUCT WHERE { ?p :OWNS ?c }",
    "ASK { ?p a :Person. }",
    "DESCRIBE <urn:ontokeep:entity#e1>",
]


@pytest.mark.parametrize("query", VALID)
def test_a_valid_query_passes(guard, query):
    verdict = guard.check(PREFIXES + query)
    assert (verdict.language, verdict.errors, verdict.corrected) == ("sparql", (), None)


@pytest.mark.parametrize(
    ("pattern", "expected", "mend"),
    [
        ("?p a :Persn", ["UNKNOWN_LABEL"], "?p a :Person"),
        ("?p a :Empresa", ["UNKNOWN_LABEL"], "?p a :Firm"),
        ("?p a <https://example.org/Car>", ["UNKNOWN_LABEL"], "?p a :Car"),
        ("?p a :ToolMaker", ["UNKNOWN_LABEL"], "?p a :Tool%20Maker"),
        ("?p a :Gadget", ["UNKNOWN_LABEL"], None),
        ("?p :worksAt ?f", ["UNKNOWN_RELATION"], "?p :WORKS_AT ?f"),
        ("?f :employs ?p", ["UNKNOWN_RELATION"], "?f ^:WORKS_AT ?p"),
        ("?s rdf:predicate :OWN ; :since ?t", ["UNKNOWN_RELATION"], "?s rdf:predicate :OWNS ; :since ?t"),
        ("?p :likes ?f", ["UNKNOWN_RELATION"], None),
        ("?p :birthday ?b", ["UNKNOWN_PROPERTY"], "?p :born ?b"),
        ("?p :colour 'red'", ["UNKNOWN_PROPERTY"], None),
        ("?p rdfs:lable ?l", ["UNKNOWN_PROPERTY"], "?p rdfs:label ?l"),
        ("?c a :Car ; :age ?a", ["UNKNOWN_PROPERTY"], None),
        ("?e a :Engineer ; :age ?a ; :WORKS_AT [ a :Startup ]", [], None),
        ("?c a :Car ; :OWNS ?p", ["WRONG_DIRECTION"], "?c a :Car ; ^:OWNS ?p"),
        ("?p ^:OWNS $c . ?c a :Car", ["WRONG_DIRECTION"], "?p :OWNS $c . ?c a :Car"),
        ("?c a :Car OPTIONAL { ?c :OWNS/:age ?a }", ["WRONG_DIRECTION"], "?c a :Car OPTIONAL { ?c ^:OWNS/:age ?a }"),
        ("?c a :Car { SELECT ?p { ?c :OWNS ?p } }", [], None),
        ("?p a :Person ; :OWNS [ a :Town ]", ["WRONG_ENDPOINTS"], None),
        ("?p :WORKS_AT 'Acme'", ["WRONG_ENDPOINTS"], None),
        ("?p :age ?age FILTER(?aeg > 1)", ["UNDEFINED_VARIABLE"], None),
        ("?p :age ?a FILTER(<urn:run>(?a))", ["WRITE_FORBIDDEN"], None),
        ("?p :age", ["SYNTAX"], None),
        ("?p :age ?a ?p :name ?n", ["SYNTAX"], None),
        ("?p :age ?a FILTER(LEN(?a))", ["SYNTAX"], None),
        ("?p other:age ?a", ["SYNTAX"], None),
    ],
)
def test_names_and_hops(guard, pattern, expected, mend):
    verdict = guard.check(f"{PREFIXES}ASK {{ {pattern} }}")
    assert (codes(verdict.errors), verdict.corrected) == (expected, mend and f"{PREFIXES}ASK {{ {mend} }}")


def test_an_error_has_its_position(guard):
    (error,) = guard.check(PREFIXES + "ASK { ?p a :Persn }").errors
    assert (error.line, error.column, error.suggestions[0]) == (4, 12, ":Person")


def test_a_well_known_prefix_is_declared(guard):
    assert guard.check("ASK { ?p a :Car }").corrected == "PREFIX : <urn:ontokeep:ontology#>\nASK { ?p a :Car }"


def test_an_ungrouped_variable_is_named_as_such(guard):
    verdict = guard.check(PREFIXES + "SELECT ?p ?c (COUNT(*) AS ?n) { ?p :OWNS ?c } GROUP BY ?p")
    assert codes(verdict.errors) == ["INVALID_AGGREGATION"]


def test_keywords_in_names_are_no_writes():
    guard = Guard(Ontology(types=[{"name": "Car", "iri": "urn:x:load#Car"}]))
    assert guard.check("PREFIX drop: <urn:x:load#> SELECT ?insert { ?insert a drop:Car }").ok


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("INSERT DATA { <urn:a> <urn:b> 1 }", "WRITE_FORBIDDEN"),
        ("delete where { ?s ?p ?o }", "WRITE_FORBIDDEN"),
        ("WITH <urn:g> DELETE { ?s ?p ?o } WHERE { ?s ?p ?o }", "WRITE_FORBIDDEN"),
        ("DROP ALL", "WRITE_FORBIDDEN"),
        ("LOAD <urn:data>", "WRITE_FORBIDDEN"),
        ("ASK {} ; CLEAR DEFAULT", "WRITE_FORBIDDEN"),
        ("ASK { FILTER EXISTS { SERVICE SILENT <urn:there> { ?s ?p ?o } } }", "WRITE_FORBIDDEN"),
        ("ASK { ?s ?p 1SERVICE<urn:there>{ ?s ?p ?o } }", "WRITE_FORBIDDEN"),
        ("ASK { ?s ?p trueSERVICE <urn:there> { ?s ?p ?o } }", "SYNTAX"),
        ("PREFIX : <urn:> PREFIX SERVICE: <urn:> ASK { SERVICE:there { ?s ?p ?o } }", "SYNTAX"),
        ("PREFIX : <urn:> ASK { FILTER(1<2)SERVICE:there#>)\n{ ?s ?p ?o } }", "SYNTAX"),
        ("PREFIX : <urn:> ASK { ?s ?p :a.b.SERVICE:there { ?s ?p ?o } }", "SYNTAX"),
        (r"ASK { ?s ?p 'a\u0027 SERVICE <urn:there> {} #' }", "SYNTAX"),
    ],
)
def test_only_reading_is_allowed(guard, query, code):
    verdict = guard.check(query)
    assert (verdict.language, codes(verdict.errors), verdict.corrected) == ("sparql", [code], None)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT * { ?p :OWNS ?c . ?t a :Town }", ["MISSING_LIMIT", "CARTESIAN_PRODUCT"]),
        ("SELECT * { ?p :name ?a . ?t :name ?b FILTER(?a = ?b) } LIMIT 1", []),
        ("SELECT (COUNT(*) AS ?n) { ?p :MANAGES+ ?q }", ["UNBOUNDED_PATH"]),
        ("ASK { ?p :KNOWS ?q }", ["DIRECTED_SYMMETRIC"]),
        ("ASK { ?p (:KNOWS|^:KNOWS) ?q }", []),
    ],
)
def test_warnings(guard, query, expected):
    verdict = guard.check(PREFIXES + query)
    assert (verdict.errors, codes(verdict.warnings)) == ((), expected)


def test_the_engine_parses_and_does_not_run():
    """Running the first query would raise, since the engine has no such function."""
    require_valid("ASK { FILTER(<urn:unknown>(1)) }", {})
    with pytest.raises(Refusal):
        require_valid("ASK { FILTER(<urn:unknown>(1) }", {})


def test_the_language_can_be_named(guard):
    assert [guard.check("ASK {}", language).ok for language in (None, "sparql", "cypher")] == [True, True, False]


def test_a_store_publishes_symmetric_facts_both_ways(ontology):
    guard = Guard(ontology.model_copy(update={"version": 1}))
    verdict = guard.check(PREFIXES + "ASK { ?p :KNOWS ?q ; :RELATED_TO ?r ; <urn:ontokeep:annotation#source> ?s }")
    assert (verdict.errors, verdict.warnings) == ((), ())


@pytest.mark.parametrize(
    ("pattern", "anywhere", "on_a_store"),
    [
        ("?p :born '1990-04-02'", ["'1990-04-02'^^xsd:date"], None),
        ("?p :born '1990-04-02'^^xsd:date", [], None),
        ("?p :age '34'", ["'34'^^xsd:integer"], None),
        ("?p :age 34, -1", [], None),
        ("?p :age 34.0", [], ['"34.0"^^xsd:integer']),
        ("?e :skills true", ['"true"'], None),
        ("?e :skills 'rust'@en", [], ["'rust'"]),
        ("?c :mileage '3', 3", [], None),
        ("?p rdfs:label 7", [], ['"7"']),
        ("?p :born ?b FILTER(?b < '1990-01-01')", ["'1990-01-01'^^xsd:date"], None),
        (
            "?p :born ?b FILTER('1990-01-01'^^xsd:dateTime < ?b || ?b = 1)",
            ["'1990-01-01'^^xsd:date", '"1"^^xsd:date'],
            None,
        ),
        ("?p :born ?b FILTER(STR(?b) < '1990' && YEAR(?b) = 1990)", [], None),
        ("?p :age ?a FILTER(?a > 1.5 && ?a IN (1, '2'))", ["'2'^^xsd:integer"], None),
        ("{ ?p :age ?v } UNION { ?p :name ?v } FILTER(?v = 'a')", [], None),
        ("?p :born $day", ["FILTER(?value = xsd:date($day))"], None),
    ],
)
def test_a_literal_of_another_datatype(ontology, guard, pattern, anywhere, on_a_store):
    def suggested(guard):
        given = {"day": "1990-04-02"} if "$" in pattern else {}
        verdict = guard.check(f"{PREFIXES}ASK {{ {pattern} }}", parameters=given)
        assert verdict.ok
        return [one.suggestions[0] for one in verdict.warnings if one.code == "SUSPECT_VALUE"]

    published = Guard(ontology.model_copy(update={"version": 1}))
    assert (suggested(guard), suggested(published)) == (anywhere, on_a_store or anywhere)
