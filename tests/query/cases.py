"""An ontology, and queries on it whose fate in Neo4j 5 and in the guard is the same."""

# ruff: noqa: E501

ONTOLOGY = {
    "types": [
        {"name": "Person", "properties": [{"name": "name", "datatype": "string"}, {"name": "born", "datatype": "date", "aliases": ["birthday"]}, {"name": "age", "datatype": "integer"}]},
        {"name": "Engineer", "parents": ["Person"], "properties": [{"name": "skills", "datatype": "string", "many": True}]},
        {"name": "Firm", "aliases": ["Empresa"], "properties": ["name", "line1", {"name": "status", "values": ["active", "closed"]}]},
        {"name": "Startup", "parents": ["Firm"]},
        {"name": "Car", "properties": ["name", "mileage"]},
        {"name": "Town", "properties": ["name", {"name": "population", "datatype": "integer"}]},
        {"name": "Tool", "deprecated": True},
        "Tool Maker",
    ],
    "relations": [
        {"name": "OWNS", "endpoints": [["Person", "Car"], ["Firm", "Car"]], "properties": ["since"]},
        {"name": "WORKS_AT", "endpoints": [["Person", "Firm"]], "inverse": "EMPLOYS", "aliases": ["arbeitet bei"], "properties": ["salary"]},
        {"name": "FOUNDED", "endpoints": [["Engineer", "Startup"]]},
        {"name": "KNOWS", "endpoints": [["Person", "Person"]], "symmetric": True},
        {"name": "MANAGES", "endpoints": [["Person", "Person"]]},
        {"name": "BASED_IN", "endpoints": [["Firm", "Town"]]},
        {"name": "made by", "endpoints": [["Tool", "Tool Maker"]]},
    ],
}  # fmt: skip

ACCEPTED = r"""
MATCH (p:Person|Firm) RETURN p
MATCH (p:Person WHERE p.age > 3)-[r:OWNS WHERE r.since > 1]->(c) RETURN c
MATCH (p:Person) RETURN {kind: CASE WHEN p.age > 17 THEN 'adult' ELSE 'child' END} AS m
MATCH (p:Person) WHERE p.name = '(c:Car)-[:OWNS]->(p:Person)' RETURN p
MATCH (p:Person {name: 'DELETE'}) /* SET */ RETURN p.name AS delete // CREATE (n)
MATCH (match)-[where]->(return) RETURN return, match AS order;
MATCH (n) RETURN n.age, n.age + count(*)
MATCH (n) RETURN n, n.age + count(*)
MATCH (n) RETURN n.age AS a, count(n) ORDER BY COUNT(n) + 1, n.age + 2
MATCH (n) RETURN DISTINCT n.age + n.age AS x ORDER BY n.age + n.age + 1
MATCH (n) WITH n.age AS a WHERE n.name > 'x' RETURN a
MATCH (n) WITH n.age AS a, count(*) AS c WHERE count(*) > 1 RETURN a
MATCH (n) RETURN CASE WHEN (n)-->() THEN 1 END, NOT (n)-->(), exists((n)--())
MATCH (n) WHERE (n.age)-(-1) > (n.age)--(1) RETURN n
MATCH (n) CALL (n) { WITH 1 AS y RETURN n.age AS x } RETURN x
MATCH (n) CALL { WITH n MATCH (n)-->(m) RETURN m UNION RETURN null AS m } RETURN m
MATCH (n) WHERE EXISTS { MATCH (m) WITH m, count(*) AS c WHERE m = n } RETURN n
MATCH (n) RETURN COUNT { (n)-->(m) WHERE m.age > 1 }, COLLECT { MATCH (m) RETURN m.name }
MATCH (n) RETURN [(n)-->(m) WHERE m:Car | m.name], [x IN [1] WHERE x > 0 | x], [1 IN [1], 2]
MATCH p = ()-->() RETURN [n IN nodes(p) WHERE n:Car|Firm|n.name], length(p)
MATCH (n) WITH collect(n) AS ns UNWIND ns AS m MATCH (m)-->() RETURN ns[0].age, ns[..2], m{.name, .*, k: 1}
MATCH (a) ORDER BY a.age LIMIT 1 RETURN a SKIP 1 LIMIT $most
MATCH (a {age: b.age})-->(b) RETURN a
MATCH (a)<-->(b)—[:OWNS]—>(c) RETURN a
MATCH (a)-[:OWNS|:KNOWS]->() RETURN a
MATCH (a:(Person|Firm)&!Engineer)-[:!KNOWS]->(:%) RETURN a
MATCH (a IS Person WHERE a IS Engineer) RETURN a
MATCH (a:Person) USING SCAN a:Person RETURN a
MATCH (a:$('Person')) RETURN a
MATCH p = ALL SHORTEST (a)(()-[r]->() WHERE r.since > 1){1,3}(b) RETURN p, size(r)
MATCH (a), (b) RETURN shortestPath((a)-[*..3]->(b))
MATCH ()-[r*1..2]->() RETURN all(x IN r WHERE x.since = 1), type(r[0])
MATCH (n) RETURN CASE n.age WHEN > 1, IS NULL THEN 1 WHEN 0 THEN 2 END
MATCH (n) RETURN n.age IS :: INTEGER | LIST<STRING NOT NULL>, n.name IS NOT NFC NORMALIZED
RETURN trim(BOTH 'x' FROM 'xa'), normalize('a', NFC), 1e3, .5, 0x1F, 1_000, -9223372036854775808, 'a\d\'', "\u0027"
RETURN reduce(s = 0, x IN [1.5] | s + x), date() - duration('P1Y'), - - 1, 2 ^ -1, 'a' || 'b'
RETURN 1 AS a, 2 AS b UNION RETURN 1 AS b, 2 AS a
CALL db.labels()
CALL db.labels() YIELD label AS l WHERE l > 'a' RETURN l
OPTIONAL CALL { RETURN 1 AS x } RETURN x
MATCH (n) FINISH
""".strip().split("\n")

_REJECTED = {
    "SYNTAX": r"""
MATCH (n)
MATCH (n RETURN n
MATCH (n) RETURN n.name 'x
MATCH (n) RETURN n /* open
MATCH (n) WHERE n.name NOT IN ['a'] RETURN n
MATCH (n) WHERE n.age = (SELECT max(m.age) FROM m) RETURN n
MATCH (n) WHERE n.age != 1 RETURN n
MATCH (n) WHERE exists(n.age) RETURN n
MATCH (n) WHERE size{(n)-->()} > 1 RETURN n
MATCH (n) WHERE EXISTS { (n)-->() AND (n)<--() } RETURN n
MATCH (n) WITH n.age RETURN 1
MATCH (n) RETURN n LIMIT n.age
MATCH (n) RETURN n MATCH (m) RETURN m
MATCH (n) RETURN n; RETURN 1
MATCH (n) RETURN n.age, count(*) GROUP BY n.age
MATCH (n) FILTER n.age > 1 RETURN n
UNWIND [1] AS x WHERE x > 1 RETURN x
MATCH (n) CALL { WITH n RETURN n.age } RETURN n
MATCH (n) CALL { WITH n WHERE n.age = 1 RETURN 1 AS x } RETURN n
MATCH (n) CALL { MATCH (m) RETURN m }
MATCH (n) RETURN COLLECT { MATCH (m) RETURN m, n }
RETURN *
RETURN 1 AS a UNION RETURN 1 AS b
RETURN 1 AS a UNION RETURN 1 AS a UNION ALL RETURN 1 AS a
MATCH (a:Car|Firm), (b:Person:Engineer) RETURN a
MATCH ()-[r:OWNS|:KNOWS]->() RETURN r
MATCH ()-[r:OWNS:KNOWS]->() RETURN r
MATCH (a)-[:!OWNS*]->() RETURN a
MATCH (a $properties) RETURN a
MATCH p = shortestPath((a)-->(b)-->(c)) RETURN p
MATCH p = shortestPath((a)-[*2..]->(b)) RETURN p
MATCH p = SHORTEST 2 (a)-->+(b), (c) RETURN p
MATCH ((a)-->(b)){0,2} RETURN a
MATCH (a)-->+(b)-[*]->(c) RETURN a
MATCH (a)-->{3,1}(b) RETURN a
MATCH (a) (b) RETURN a
RETURN 010
RETURN 9223372036854775808
RETURN 'a\u00'
RETURN 1 IN [1] IN [true]
RETURN any(x IN [1])
CALL db.labels() YIELD label WHERE label = 'a'
""",
    "UNDEFINED_VARIABLE": """
MATCH (n) RETURN m
MATCH (n)-->(m) WITH n RETURN m
MATCH (n) RETURN n.age AS x, x AS y
MATCH (n) RETURN DISTINCT n.name ORDER BY n.age
MATCH (n) RETURN n.name, count(*) ORDER BY n.age
MATCH (n) WHERE EXISTS { (n)-->(m) } RETURN m
MATCH (n) WHERE (n)-->(m) RETURN n
MATCH (n) CALL { RETURN n.age AS x } RETURN x
MATCH (n) CALL () { RETURN n.age AS x } RETURN x
RETURN [x IN [1] | x], x
CALL db.labels() YIELD name RETURN name
""",
    "VARIABLE_CONFLICT": """
MATCH (n)-[n]->() RETURN 1
MATCH (n) RETURN n, n
MATCH (n) UNWIND [1] AS n RETURN n
MATCH p = ()-->(), p = ()-->() RETURN 1
MATCH (n) WITH n.age AS x MATCH (x) RETURN x
MATCH (n) CALL { MATCH (n) RETURN n } RETURN n
MATCH (n) WHERE EXISTS { WITH 1 AS n RETURN 1 } RETURN n
MATCH (a)((a)-->(b))+ RETURN a
""",
    "TYPE_MISMATCH": """
MATCH (n) RETURN size((n)-->())
MATCH (n) RETURN length(n.name)
MATCH (n) UNWIND n.skills AS s RETURN length(s)
MATCH p = ()-->() RETURN size(p)
MATCH (n) RETURN count((n)-->())
MATCH (n) WHERE n RETURN n
MATCH (n) WITH collect(n) AS ns RETURN ns.age
MATCH ()-[r*]->() RETURN r.since
MATCH ((a)-->(b))+ RETURN a.age
MATCH (n) RETURN avg(n)
MATCH (n) RETURN labels(n.name)
MATCH (n) RETURN n LIMIT 1.5
MATCH (n) RETURN n LIMIT -1
RETURN date() - date()
RETURN 'a' - 1
RETURN 1 IN 2
RETURN [1]['a']
RETURN substring('a')
RETURN toString([1])
RETURN reduce(s = 0, x IN [1] | 'a')
""",
    "INVALID_AGGREGATION": """
MATCH (n) WHERE count(n) > 1 RETURN n
MATCH (n) RETURN n.age + count(*)
MATCH (n) RETURN n{.name, c: count(*)}
MATCH (n) RETURN max(count(*))
MATCH (n) RETURN n ORDER BY count(*)
MATCH (n) RETURN n, count(n) ORDER BY sum(n.age)
RETURN [x IN [1] | count(x)]
RETURN toUpper(DISTINCT 'a')
RETURN count(rand())
""",
    "UNKNOWN_FUNCTION": """
MATCH (n) RETURN year(n.born)
RETURN toInt('1')
RETURN duration.inYears(date(), date())
""",
}
REJECTED = [(query, code) for code, queries in _REJECTED.items() for query in queries.strip().split("\n")]


def codes(findings):
    return [finding.code.value for finding in findings]
