"""A real Neo4j's EXPLAIN is the oracle for what the guard accepts and rejects."""

import random

import pytest

from ontokeep.model.query_settings import QuerySettings
from ontokeep.query import Guard
from ontokeep.query.cypher.functions import FUNCTIONS_5
from ontokeep.query.cypher.lexer import tokenize
from tests.neo4j_server import neo4j_server  # noqa: F401
from tests.query.cases import ACCEPTED, REJECTED, codes

pytestmark = pytest.mark.slow

OF_THE_ONTOLOGY = {"UNKNOWN_LABEL", "UNKNOWN_RELATION", "UNKNOWN_PROPERTY", "WRONG_DIRECTION", "WRONG_ENDPOINTS"}


@pytest.fixture
def server(request):
    return request.getfixturevalue("neo4j_server")


@pytest.fixture
def accepts(server):
    from neo4j.exceptions import Neo4jError

    with server.driver.session() as session:

        def explain(query):
            try:
                return session.run(f"EXPLAIN {query}").consume().query_type == "r"
            except Neo4jError:
                return False

        yield explain


def test_the_tables_are_neo4js_verdicts(accepts):
    assert [query for query in ACCEPTED if not accepts(query)] == []
    assert [query for query, _ in REJECTED if accepts(query)] == []


def test_mends_are_accepted(accepts, guard):
    mends = [mend for query, _ in REJECTED if (mend := guard.check(query).corrected)]
    assert len(mends) >= 5
    assert [mend for mend in mends if not accepts(mend)] == []


def test_every_function_is_known(server):
    names = {row["name"].lower() for row in server.run("SHOW BUILT IN FUNCTIONS YIELD name")}
    with_own_syntax, of_use_alone = {"all", "any", "none", "single", "reduce"}, {"graph.byname", "graph.byelementid"}
    assert names - with_own_syntax - of_use_alone == set(FUNCTIONS_5) - {"count(*)"}


def test_damaged_queries_get_neo4js_verdict(accepts, ontology):
    guard, rng, differing = Guard(ontology, QuerySettings(cypher_version=5)), random.Random(0), []
    for query in ACCEPTED * 8:
        tokens = tokenize(query)
        token = rng.choice(tokens)
        other = rng.choice([other.text for other in tokens if other.kind == token.kind] + [""])
        damaged = f"{query[: token.start]}{other}{query[token.end :]}"
        passes = set(codes(guard.check(damaged, "cypher").errors)) <= OF_THE_ONTOLOGY
        if passes != accepts(damaged):
            differing.append(damaged)
    assert differing == []
