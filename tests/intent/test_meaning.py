"""One Intent gives the same rows in both languages, and on a graph that Ontokeep did not publish."""

import json
import os

import pytest

from ontokeep.model.ontology import Ontology
from ontokeep.neo4j_io.values import plain
from tests.intent import cases
from tests.intent.maker import Maker
from tests.intent.world import ONTOLOGY, plain_triples, select, triples, write_plain

SEEDS = range(int(os.environ.get("INTENT_SEEDS", "40")))
PLAIN = Ontology.model_validate(ONTOLOGY)
ON_A_STORE = cases.ANYWHERE | cases.NOT_ON_PLAIN_RDF | cases.PUBLISHED


def canonical(rows, intent):
    """Rows, or single values, with numbers alike, and sorted unless the Intent orders them."""
    listed = [row if isinstance(row, tuple) else (row,) for row in rows]
    rounded = json.loads(json.dumps(listed), parse_int=float, parse_float=lambda text: round(float(text), 9) + 0.0)
    texts = [json.dumps(row, sort_keys=True, ensure_ascii=False) for row in rounded]
    return texts if "order_by" in intent else sorted(texts)


def table(compiled, results, intent):
    return canonical([tuple(row.values()) for row in compiled.rows(results)], intent)


def in_sparql(keep, store, intent, ontology=None):
    compiled = keep.compile_intent(intent, language="sparql", ontology=ontology)
    return table(compiled, select(store, compiled.query), intent)


def in_cypher(keep, server, intent, ontology=None):
    compiled = keep.compile_intent(intent, language="cypher", ontology=ontology)
    with server.driver.session() as session:
        return table(compiled, [plain(dict(row)) for row in session.run(compiled.query, compiled.parameters)], intent)


@pytest.mark.parametrize(("intent", "rows"), ON_A_STORE.values(), ids=ON_A_STORE)
def test_the_rows_of_an_intent(world, intent, rows):
    assert canonical([tuple(row.values()) for row in world.run_intent(intent).rows], intent) == canonical(rows, intent)


@pytest.mark.parametrize(("intent", "rows"), cases.ANYWHERE.values(), ids=cases.ANYWHERE)
def test_the_rows_on_plain_rdf(world, intent, rows):
    assert in_sparql(world, plain_triples(), intent, PLAIN) == canonical(rows, intent)


def agree(world, server, fixed, ontology):
    store, intents = triples(world), {seed: Maker(seed, plain=ontology is not None).intent() for seed in SEEDS}
    for name, (intent, rows) in fixed.items():
        assert in_cypher(world, server, intent, ontology) == canonical(rows, intent), name
    found = {seed: in_cypher(world, server, intent, ontology) for seed, intent in intents.items()}
    assert found == {seed: in_sparql(world, store, intent) for seed, intent in intents.items()}
    assert sum(map(bool, found.values())) > len(SEEDS) / 2


@pytest.mark.slow
def test_cypher_on_the_published_graph_gives_the_rows_of_sparql(world, neo4j):
    world.publish(neo4j.uri)
    agree(world, neo4j, ON_A_STORE, None)


@pytest.mark.slow
def test_so_does_cypher_on_a_plain_graph_of_the_same_schema(world, neo4j):
    write_plain(neo4j)
    agree(world, neo4j, cases.ANYWHERE | cases.NOT_ON_PLAIN_RDF, PLAIN)
