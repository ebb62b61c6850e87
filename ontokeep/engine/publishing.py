"""Sends the store's last published run to Neo4j."""

from collections.abc import Iterator
from contextlib import contextmanager

from ontokeep.engine.run import Runner
from ontokeep.graph import reading
from ontokeep.model import dates
from ontokeep.model.collector import collector_paused
from ontokeep.model.errors import OntokeepError
from ontokeep.model.neo4j_settings import Neo4jSettings
from ontokeep.model.runs import Run
from ontokeep.model.settings import Settings
from ontokeep.neo4j_io import connect
from ontokeep.ontology_store import Store
from ontokeep.targets.neo4j import Publisher, PublishReport


def publish(
    runner: Runner, uri: str | None = None, *, rebuild: bool = False, beside_foreign: bool = False
) -> PublishReport:
    """Bring the Neo4j at `uri`, or else that of the settings, to the last run. Calling it again is harmless."""
    settings = runner.settings.neo4j
    if beside_foreign:
        settings = settings.model_copy(update={"beside_foreign": True})

    def send() -> PublishReport:
        with _publisher(runner.store, settings, uri) as publisher:
            return publisher.publish(rebuild=rebuild)

    return runner.step("rebuild Neo4j" if rebuild else "publish to Neo4j", send)


def publish_if_configured(runner: Runner, run: Run) -> Run:
    """A blocked run leaves Neo4j untouched. If Neo4j fails, the run stands in the store, and the error says so."""
    if run.status == "published" and runner.settings.neo4j.uri:
        try:
            publish(runner)
        except OntokeepError as error:
            error.remedy += f" Run {run.run} is safe in the store, and `ontokeep publish` will send it."
            raise
    return run


def drift(store: Store, settings: Settings, uri: str | None = None) -> list[str]:
    """One line for each difference between Neo4j and the last published run. It reads the whole of both."""
    with _publisher(store, settings.neo4j, uri) as publisher:
        return publisher.drift()


@contextmanager
def _publisher(store: Store, settings: Neo4jSettings, uri: str | None) -> Iterator[Publisher]:
    with collector_paused(), reading(store) as graph, connect(settings, uri) as database:
        yield Publisher(graph, database, settings, dates.now())
