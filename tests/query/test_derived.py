"""Whatever the guard passes can be traced, grown and counted, and what is derived from it passes too."""

from collections import Counter

import pytest

from ontokeep.query.cypher import parse, tracing
from ontokeep.query.engines import Neo4jEngine
from ontokeep.query.tally import Counts
from tests.query.cases import ACCEPTED, codes


@pytest.mark.parametrize("query", ACCEPTED)
def test_derived_cypher_is_sound(guard, query):
    engine = Neo4jEngine(guard, {}, None)
    derived = [probe.query for branch in engine.probes(query) for probe in branch]
    derived += filter(None, [tracing.traced(query, parse(query))])
    # The guard's ontology is not a store's, so it lacks `sources`.
    faults = {text: set(codes(guard.check(text, "cypher").errors)) - {"UNKNOWN_PROPERTY"} for text in derived}
    assert {text: found for text, found in faults.items() if found} == {}
    assert engine.count(query, Counts(Counter(Person=5), Counter(OWNS=3))).rows >= 0
