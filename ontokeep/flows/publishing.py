"""Projects the store's last published run: to Neo4j, and as RDF."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from ontokeep.flows.run import Runner
from ontokeep.model.collector import collector_paused
from ontokeep.model.neo4j_settings import Neo4jSettings
from ontokeep.model.settings import Settings
from ontokeep.neo4j_io import connect
from ontokeep.ontology_store import Store, View
from ontokeep.publish.neo4j import Publisher, PublishReport
from ontokeep.reports.graph import Graph

if TYPE_CHECKING:
    from pyoxigraph import Quad

__all__ = ["PublishReport", "drift", "now", "publish", "rdf_quads"]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def publish(
    runner: Runner, uri: str | None = None, *, rebuild: bool = False, beside_foreign: bool = False
) -> PublishReport:
    """Bring the Neo4j at `uri`, or else that of the settings, to the last run. Calling it again is harmless."""
    settings = runner.settings.neo4j
    if beside_foreign:
        settings = settings.model_copy(update={"beside_foreign": True})
    reports: list[PublishReport] = []

    def send() -> None:
        with _publisher(runner.store, settings, uri) as publisher:
            reports.append(publisher.publish(rebuild=rebuild))

    runner.step("rebuild Neo4j" if rebuild else "publish to Neo4j", send)
    return reports[-1]


def drift(store: Store, settings: Settings, uri: str | None = None) -> list[str]:
    """One line for each difference between Neo4j and the last published run. It reads the whole of both."""
    with _publisher(store, settings.neo4j, uri) as publisher:
        return publisher.drift()


def rdf_quads(view: View, at: str | None = None, *, quarantined: bool = False) -> Iterator["Quad"]:
    """The graph for `pyoxigraph.Store.bulk_extend`: as it is now, or `at` a moment."""
    from ontokeep.publish import rdf

    return rdf.quads(Graph(view), now(), at=at, quarantined=quarantined)


@contextmanager
def _publisher(store: Store, settings: Neo4jSettings, uri: str | None) -> Iterator[Publisher]:
    with collector_paused(), store.read() as view, connect(settings, uri) as database:
        yield Publisher(view, Graph, database, settings, now())
