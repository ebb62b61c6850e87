"""A publish on a real Neo4j whose transactions may use little memory."""

import pytest

from ontokeep.model.errors import UnavailableError
from tests.neo4j_server import started
from tests.support import Keep, edge, node, things

pytestmark = pytest.mark.slow


def test_a_batch_that_is_too_large_is_halved(tmp_path, monkeypatch):
    keep, people = Keep(tmp_path), things("Person", range(1200), context="A long description. " * 100)
    jobs = [edge(one["name"], "WORKS_AT", "Norvik", context="A longer description. " * 200) for one in people]
    keep.feed(node("Norvik", "Company"), *people, *jobs)
    with started(settings="db.memory.transaction.max=4m\n") as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        report = keep.publish(server.uri)
        assert (report.mode, report.resumed, report.transactions > 2) == ("first", False, True)
        assert keep.verify(server.uri) == []
        server.run("MATCH ()-[r:WORKS_AT]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50 ROWS")
        assert keep.publish(server.uri, rebuild=True).relationships_written == len(jobs)
        assert keep.verify(server.uri) == []

        keep.feed(node("Ida", "Person", context="Too long for any batch. " * 300_000))
        with pytest.raises(UnavailableError, match="ran out of memory"):
            keep.publish(server.uri)
