"""The audit and the drift check, against a real Neo4j."""

import pytest

from tests.support import ONTOLOGY, Keep, edge, node

pytestmark = pytest.mark.slow


def test_an_audit_reads_a_neo4j_and_writes_nothing_there(tmp_path, neo4j, found):
    neo4j.run(
        "CREATE (:Company {name: 'Norvik Ltd'})-[:WORKS_AT]->(:Person {name: 'Ida'}), (:Company {name: 'NORVIK LTD'})"
    )
    keep = Keep(tmp_path, ontology=None, neo4j={"uri": neo4j.uri})
    report = keep.audit(neo4j.uri, ontology=keep.file(ONTOLOGY)).health
    assert found(report, "duplicate-nodes") == ["Norvik Ltd (Company) appears 2 times, as NORVIK LTD, Norvik Ltd"]
    assert [line.partition(",")[0] for line in found(report, "reversed-edges")] == ["Norvik Ltd -WORKS_AT-> Ida"]
    assert len(neo4j.run("MATCH (n) RETURN 1")) == 3


def test_health_finds_drift(tmp_path, neo4j, found):
    keep = Keep(tmp_path, neo4j={"uri": neo4j.uri})
    keep.feed(node("Ida", "Person"), node("Norvik", "Company"), edge("Ida", "WORKS_AT", "Norvik"))
    keep.publish()
    assert found(keep.health(), "neo4j-drift") == []
    neo4j.run("MATCH (:Person)-[fact:WORKS_AT]->() DELETE fact")
    assert len(found(keep.health(), "neo4j-drift")) == 1
