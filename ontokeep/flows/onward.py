"""Sends a published run on to the Neo4j of the settings."""

from ontokeep.flows import publishing
from ontokeep.flows.run import Runner
from ontokeep.model.errors import OntokeepError
from ontokeep.model.runs import Run


def send_on(runner: Runner, run: Run) -> Run:
    """A blocked run leaves Neo4j untouched. If Neo4j fails, the run stands in the store, and the error says so."""
    if run.status == "published" and runner.settings.neo4j.uri:
        try:
            publishing.publish(runner)
        except OntokeepError as error:
            error.remedy += f" Run {run.run} is safe in the store, and `ontokeep publish` will send it."
            raise
    return run
