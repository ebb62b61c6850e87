import pytest

from ontokeep.converters import read_schema_text
from ontokeep.model.ontology import Ontology
from ontokeep.model.query_settings import QuerySettings
from ontokeep.query import Guard
from ontokeep.query.cypher import parse, tree
from tests.query.cases import ACCEPTED, REJECTED, codes


@pytest.mark.parametrize("query", ACCEPTED)
def test_a_valid_query_is_left_byte_for_byte(guard, query):
    verdict = guard.check(query)
    assert (verdict.errors, verdict.query, verdict.corrected) == ((), query, None)


@pytest.mark.parametrize(("query", "code"), REJECTED)
def test_what_neo4j_rejects_is_refused(ontology, query, code):
    assert set(codes(Guard(ontology, QuerySettings(cypher_version=5)).check(query, "cypher").errors)) == {code}


LABEL, RELATION, PROPERTY = "UNKNOWN_LABEL", "UNKNOWN_RELATION", "UNKNOWN_PROPERTY"
DIRECTION, ENDPOINTS = "WRONG_DIRECTION", "WRONG_ENDPOINTS"
PATTERNS = [
    # a pattern, its errors, and its mend
    ("(p:Persn)", [LABEL], "(p:Person)"),
    ("(p:`Preson`)", [LABEL], "(p:`Person`)"),
    ("(p:people)", [LABEL], "(p:Person)"),
    ("(p:Empresa)", [LABEL], "(p:Firm)"),
    ("(p:ToolMaker)", [LABEL], "(p:`Tool Maker`)"),
    ("(p:Cat)", [LABEL], None),
    ("(p:Frim {name: 'Frim'})", [LABEL], "(p:Firm {name: 'Frim'})"),
    ("(p:Farm)", [LABEL], None),
    ("(p:Thing)", [LABEL], None),
    ("(p:Gadget {size: 1})-[:OWNS]->()", [LABEL], None),
    ("(p) WHERE p:Persn", [LABEL], "(p) WHERE p:Person"),
    ("()-[r]->() WHERE r:OWNS", [], None),
    ("(:Person)-[:worksAt]->(:Firm)", [RELATION], "(:Person)-[:WORKS_AT]->(:Firm)"),
    ("(:Person)-[:ARBEITET_BEI]->()", [RELATION], "(:Person)-[:WORKS_AT]->()"),
    ("(:Firm)-[:EMPLOYS]->(:Person)", [RELATION], "(:Firm)<-[:WORKS_AT]-(:Person)"),
    ("(a)-[:MANAGED_BY]->(b)", [RELATION], "(a)<-[:MANAGES]-(b)"),
    ("(a)-[:MANAGED_BY]-(b)", [RELATION], "(a)-[:MANAGES]-(b)"),
    ("(a)-[:MANAGED_BY|KNOWS]->(b)", [RELATION], None),
    ("(a)-[:RELATED_TO]->(b)", [RELATION], None),
    ("(:Tool)-[:MADE_BY]->()", [RELATION], "(:Tool)-[:`made by`]->()"),
    ("(p:Person {birthday: 1})", [PROPERTY], "(p:Person {born: 1})"),
    ("(c:Car) WHERE c.milage > 1", [PROPERTY], "(c:Car) WHERE c.mileage > 1"),
    ("(f:Firm {line2: 1})", [PROPERTY], None),
    ("(p:Person)-[:WORKS_AT]->() WHERE p.salary > 1", [PROPERTY], None),
    ("()-[r:OWNS]->() WHERE r.salary > 1", [PROPERTY], None),
    ("(n) WHERE n.colour = 1", [PROPERTY], None),
    ("(c:Car) WITH collect(c) AS cs UNWIND cs AS x WITH x{.age} AS m", [PROPERTY], None),
    ("(e:Engineer) WHERE e.age > 1", [], None),
    ("(p:Person) WHERE p.skills = []", [], None),
    ("(c:Car) WHERE c.age > 1 AND c:Person", [], None),
    ("(n) OPTIONAL MATCH (n:Car) WITH n.age AS age", [], None),
    ("(c:Car) WITH {age: 1} AS c WHERE c.age > 1", [], None),
    ("(:Engineer)-[:WORKS_AT]->(:Startup)", [], None),
    ("(:Person)-[:FOUNDED]->(:Firm)", [], None),
    ("(:Car)-[:OWNS]-(:Person)", [], None),
    ("(:Car)-[:OWNS]->(:Person)", [DIRECTION], "(:Car)<-[:OWNS]-(:Person)"),
    ("(:Person)<--(:Car)", [DIRECTION], "(:Person)-->(:Car)"),
    ("(:Car)-[:OWNS*1..3]->(:Person)", [DIRECTION], "(:Car)<-[:OWNS*1..3]-(:Person)"),
    ("(:Car)-[:OWNS]->{1,2}(:Person)", [DIRECTION], "(:Car)<-[:OWNS]-{1,2}(:Person)"),
    ("(:Person)\r\n  <-[:OWNS]-\r\n(:Car)", [DIRECTION], "(:Person)\r\n  -[:OWNS]->\r\n(:Car)"),
    ("(c)-[:OWNS]->(), (c:Car)", [DIRECTION], "(c)<-[:OWNS]-(), (c:Car)"),
    ("(c:Car) WITH c AS d WHERE (d)-[:OWNS]->()", [DIRECTION], "(c:Car) WITH c AS d WHERE (d)<-[:OWNS]-()"),
    ("(:Car)-[:OWNS*0..1]->(:Car)", [], None),
    ("(:Person)-[:WORKS_AT|BASED_IN*2]->(:Town)", [], None),
    ("(:Person)-[:OWNS]->(:Town)", [ENDPOINTS], None),
    ("(:Person)-[:OWNS]-(:Town)", [ENDPOINTS], None),
    ("(:Firm)-[:WORKS_AT]->(p:Persn {nome: 'Persn'})", [DIRECTION, LABEL, PROPERTY], None),
    ("(:Firm)-[:WORK_AT]->(:Persn)", [DIRECTION, RELATION, LABEL], "(:Firm)<-[:WORKS_AT]-(:Person)"),
    ("(n) WHERE size( (n)-->() ) != 1", ["TYPE_MISMATCH", "SYNTAX"], "(n) WHERE COUNT { (n)-->() } <> 1"),
    ("(n) WHERE NOT exists(n.age)", ["SYNTAX"], "(n) WHERE NOT (n.age IS NOT NULL)"),
    ("(n:Person) WHERE LENGTH(n.name) > 1", ["TYPE_MISMATCH"], "(n:Person) WHERE size(n.name) > 1"),
    ("(n:Person) WHERE length(n.age) > 1", ["TYPE_MISMATCH"], None),
]


@pytest.mark.parametrize(("pattern", "expected", "mend"), PATTERNS)
def test_names_and_hops(guard, pattern, expected, mend):
    verdict = guard.check(f"MATCH {pattern} RETURN 1")
    assert (codes(verdict.errors), verdict.corrected) == (expected, mend and f"MATCH {mend} RETURN 1")


@pytest.mark.parametrize(
    ("query", "suggestion"),
    [
        ("MATCH (c:Cat) RETURN c", "Car"),
        ("MATCH (:Firm)-[:LOCATED_AT]->(:Town) RETURN 1", "BASED_IN"),
        ("MATCH (:Town)-[:OWNS]->(:Firm) RETURN 1", "BASED_IN"),
        ("MATCH (t:Town) RETURN t.inhabitants", "population"),
        ("MATCH (person) RETURN persn", "person"),
        ("RETURN len('a')", "size"),
    ],
)
def test_suggestions(guard, query, suggestion):
    (error,) = guard.check(query).errors
    assert suggestion in error.suggestions


def test_an_error_has_its_position(guard):
    (error,) = guard.check("MATCH (p {name: '😀'})\r\nMATCH (q:Persn) RETURN q").errors
    assert error.to_json()["position"] == {"line": 2, "column": 10, "start": 32, "end": 37}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("MATCH (p:Person)-[:OWNS]->(c:Car), (t:Town) RETURN p, t", ["CARTESIAN_PRODUCT", "MISSING_LIMIT"]),
        ("MATCH (p:Person) MATCH (t:Town) RETURN count(*)", ["CARTESIAN_PRODUCT"]),
        ("MATCH (p:Person), (t:Town) WHERE p.name = t.name RETURN count(*)", []),
        ("MATCH (p:Person), (t:Town {name: 'Ulm'}) RETURN count(*)", []),
        ("MATCH (p:Person), (f:Firm), (p)-->(f) RETURN count(*)", []),
        ("MATCH (p:Person) WITH max(p.age) AS most MATCH (t:Town) RETURN t LIMIT 1", []),
        ("MATCH (a)-[*]-(b) RETURN b", ["UNBOUNDED_PATH", "MISSING_LIMIT"]),
        ("MATCH (a)-->+(b) RETURN b LIMIT 1", ["UNBOUNDED_PATH"]),
        ("MATCH (a)-[*..4]-(b) RETURN b LIMIT 1", []),
        ("MATCH p = shortestPath((a)-[*]-(b)) RETURN p LIMIT 1", []),
        ("MATCH (p) WITH p LIMIT 3 RETURN p", []),
        ("MATCH (p:Person) WHERE p.born > '1990-01-01' RETURN count(p)", ["SUSPECT_VALUE"]),
        ("MATCH (p:Person) WHERE p.born > date('1990-01-01') AND p.age > 1.5 RETURN count(p)", []),
        ("MATCH (p:Person) RETURN avg(p.name)", ["SUSPECT_VALUE"]),
        ("MATCH (f:Firm {status: 'Active'}) RETURN count(f)", ["SUSPECT_VALUE"]),
        ("MATCH (f:Firm {status: 'active'}) RETURN count(f)", []),
        ("MATCH (:Person)-[:OWNS]->(c) RETURN max(c.age)", ["SUSPECT_PROPERTY"]),
        ("MATCH (p)-[:OWNS]->(c) RETURN max(p.age), max(c.mileage)", []),
        ("MATCH (:Person)-[:KNOWS]->(b) RETURN count(b)", ["DIRECTED_SYMMETRIC"]),
        ("MATCH (:Person)-[:KNOWS]-(b) RETURN count(b)", []),
        ("MATCH (t:Tool) RETURN count(t)", ["DEPRECATED_NAME"]),
    ],
)
def test_warnings(guard, query, expected):
    verdict = guard.check(query)
    assert (verdict.errors, codes(verdict.warnings)) == ((), expected)


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Person)",
        "MATCH (n) detach delete n",
        "MATCH (n) SET n.age = 1 RETURN n",
        "MATCH (n) REMOVE n:Person",
        "MERGE (n:Person) RETURN n",
        "INSERT (n:Person)",
        "FOREACH (x IN [1] | CREATE ())",
        "MATCH (n) CALL (n) { DELETE n }",
        "MATCH (n) WHERE EXISTS { MATCH (m) SET m.age = 1 } RETURN n",
        "CALL { RETURN 1 AS x } IN TRANSACTIONS RETURN x",
        "RETURN 1; MATCH (n) DELETE n",
        "MATCH (n) // a comment\rDELETE n",
        "EXPLAIN CREATE ()",
        "LOAD CSV FROM 'file:///rows.csv' AS row RETURN row",
        "USE system RETURN 1",
        "SHOW USERS",
        "DROP INDEX names",
        "GRANT ROLE admin TO me",
        "CALL dbms.listConfig()",
        "CALL `db`.`createLabel`('X')",
        "RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})",
    ],
)
def test_only_reading_is_allowed(guard, query):
    verdict = guard.check(query)
    assert (codes(verdict.errors), verdict.corrected) == (["WRITE_FORBIDDEN"], None)


@pytest.mark.parametrize(
    "query",
    [
        r"MATCH (n) WHERE n.name = 'a\u0027 DELETE n //' RETURN n",
        "MATCH (n) // \\u000a DELETE n\nRETURN 1",
        r"MATCH (n) /* \u002a/ DELETE n /* */ RETURN 1",
        r"MATCH (`n\u0060) DELETE n //`) RETURN 1",
        r"MATCH (n) \u0044ELETE n",
    ],
)
def test_an_escape_cannot_hide_a_write(guard, query):
    assert codes(guard.check(query).errors) == ["SYNTAX"]


def test_the_allow_lists_are_settings(ontology, guard):
    query = "CALL my.search(apoc.text.clean('a')) YIELD hit RETURN my.score(hit)"
    assert codes(guard.check(query).errors) == ["WRITE_FORBIDDEN"] * 2
    assert Guard(ontology, QuerySettings(procedures=["my.search"], functions=["my.*", "apoc.text.*"])).check(query).ok


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (p:Person) LET a = p.age FILTER a > 1 RETURN a, p",
        "MATCH (p:Person) RETURN p NEXT RETURN p.age AS age",
        "WHEN false THEN RETURN 1 AS x ELSE RETURN 2 AS x",
        "{ RETURN 1 AS x UNION RETURN 2 AS x } UNION ALL RETURN 3 AS x",
        "FOR x IN [1] RETURN ALL x",
        "MATCH REPEATABLE ELEMENTS (a)-->{1,2}(b) RETURN b",
        "MATCH p = ACYCLIC (a)--{,2}(b) WHERE a IS NOT LABELED Car RETURN p",
        "MATCH (p:Person) RETURN p.age AS age, count(*) GROUP BY age",
        "MATCH (c:Car) SEARCH c IN (VECTOR INDEX cars FOR $v LIMIT 5) SCORE AS s RETURN c, s",
        "RETURN coll.sort([2, 1]), vector([1], 1, INT8), date('1', 'd'), allReduce(a = 0, x IN [1] | a + x, a < 3)",
        "RETURN {k: v IN {a: 1} | k: v * 10} + {b: 2}",
    ],
)
def test_cypher_25(ontology, guard, query):
    either, named = guard.check(query), guard.check(f"CYPHER 25 {query}")
    assert (either.errors, named.errors) == ((), ())
    assert "NEEDS_CYPHER_25" in set(codes(either.warnings)) - set(codes(named.warnings))
    assert set(codes(Guard(ontology, QuerySettings(cypher_version=5)).check(query).errors)) >= {"SYNTAX"}


@pytest.mark.parametrize("fence", ["```cypher\n{}\n```", " ```\r\n{}\r\n```\n", "```{}```", "~~~cypher\n{}\n~~~"])
def test_a_fence_is_removed_and_the_verdict_says_so(guard, fence):
    query = "MATCH (p:Person)\nRETURN p LIMIT 1"
    verdict = guard.check(fence.format(query))
    assert (verdict.ok, codes(verdict.warnings), verdict.corrected) == (True, ["FENCE_REMOVED"], query)
    assert guard.check(fence.format(query.replace("Person", "Persn"))).corrected == query


def test_a_block_amid_prose_is_a_mend_and_never_a_pass(guard):
    verdict = guard.check("Here it is:\n```cypher\nMATCH (p:Persn) RETURN p\n```\nIt's short.")
    assert (verdict.ok, verdict.corrected) == (False, "MATCH (p:Person) RETURN p")
    assert codes(guard.check("MATCH (n {name: '\n```\nRETURN 1\n```\n'}) DELETE n").errors) == ["WRITE_FORBIDDEN"]


def test_names_with_spaces_are_read_whole():
    guard = Guard(read_schema_text("The relationships:\n(:Tool)-[:made by]->(:Tool Maker)\n").ontology)
    assert guard.check("MATCH (:Tool)-[:`made by`]->(m:`Tool Maker`) RETURN m").ok
    assert "(:Tool)-[:`made by`]->(:`Tool Maker`)" in guard.schema().text


@pytest.mark.parametrize(("actor", "ok"), [({"overlaps_with": ["Director"]}, True), ({}, False)])
def test_types_that_go_together_share_their_relations(actor, ok):
    types = [{"name": "Actor", **actor}, "Director", "Film"]
    ontology = Ontology(types=types, relations=[{"name": "DIRECTED", "endpoints": [["Director", "Film"]]}])
    assert Guard(ontology).check("MATCH (a:Actor)-[:DIRECTED]->(:Film) RETURN a").ok is ok


def test_the_tree_keeps_positions():
    text = "MATCH (a:Person)<-[:KNOWS*2]-(b) RETURN b.name"
    found = {type(node): text[node.start : node.end] for node in tree.walk(parse(text))}
    assert (found[tree.RelationshipPattern], found[tree.Property]) == ("<-[:KNOWS*2]-", "b.name")


INTERNALS = {
    "MATCH (n) RETURN count(n)": ["(n)"],
    "MATCH (n {name: 'Ida'}) RETURN n": ["(n {name: 'Ida'})"],
    "MATCH (n:!Car), (m:%) RETURN n": ["(n:!Car)", "(m:%)"],
    "MATCH (a)-->(b) RETURN a": ["(a)", "-->", "(b)"],
    "MATCH (a:Thing)-[r]-(b:Thing) RETURN type(r)": ["-[r]-"],
    "MATCH (a:Person)-[*..2]->(b) RETURN b": ["-[*..2]->"],
    "MATCH (a:Person)-[:!OWNS]->(b) RETURN b": ["-[:!OWNS]->"],
    "MATCH (a:Person)-[r]->(b) WHERE type(r) <> 'OWNS' RETURN b": ["-[r]->"],
    "MATCH (a:Person) RETURN COUNT { (a)--() }, [(a)<--(b) | b]": ["--", "<--"],
    "MATCH (a)-[:MANAGES*0..2]->(b) RETURN b": ["(a)", "(b)"],
    "MATCH (n:Thing) RETURN n": [],
    "MATCH (a)-[:OWNS]->(b), (b) RETURN a": [],
    "MATCH (a)(()-[:MANAGES]->()){1,2}(b) RETURN a": [],
    "MATCH (a:Person) WITH a AS b MATCH (b)-[:MANAGES*0..2]->(c) RETURN c": [],
    "MATCH (n) WHERE n:Car OR n:Town RETURN n": [],
    "MATCH (a:Person)-[r]->(b) WHERE type(r) IN ['OWNS'] RETURN b": [],
    "MATCH (a:Person)-[r]->(b) WHERE type(r) <> '__HISTORY__' RETURN b": [],
    "MATCH (a:Person)-[:!__HISTORY__]->(b:Thing) RETURN b": [],
    "MATCH (a:__Former__)-[:__HISTORY__]->(b) RETURN b": [],
}


@pytest.mark.parametrize(("query", "places"), INTERNALS.items())
def test_only_a_published_graph_has_internals_to_match(ontology, guard, query, places):
    verdict = Guard(ontology.model_copy(update={"version": 1})).check(query)
    found = [one for one in verdict.warnings if one.code == "MATCHES_INTERNALS"]
    assert (verdict.errors, [query[one.start : one.end] for one in found]) == ((), places)
    assert all(one.suggestions == (":Thing",) for one in found if query[one.start] == "(")
    assert "MATCHES_INTERNALS" not in codes(guard.check(query).warnings)
