"""Serves the flows from this process, on a schedule."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ontokeep.engine.config import as_environment
from ontokeep.engine.run import Runner
from ontokeep.model.errors import InputError
from ontokeep.model.neo4j_settings import is_neo4j_uri, parse_uri


def serve(
    runner: Runner,
    place: str,
    *,
    cron: str,
    timezone: str,
    name: str,
    schemas: Sequence[str],
    health_cron: str | None,
    clean: bool,
    options: Mapping[str, object],
) -> None:
    """Runs until it is stopped. The flows run one at a time, each in a process of its own."""
    folder = Path(place)
    if not (folder.is_dir() or (clean and is_neo4j_uri(place))):
        raise InputError("there is no such folder", file=folder)
    if is_neo4j_uri(place):
        parse_uri(place)  # it refuses a password, which would pass through Prefect
    if not os.environ.get("PREFECT_API_URL"):
        remedy = "Start one with `prefect server start`, and set PREFECT_API_URL=http://127.0.0.1:4200/api."
        raise InputError("a schedule needs a Prefect server", remedy=remedy)
    import prefect
    from prefect.client.schemas.schedules import CronSchedule
    from prefect.deployments.runner import RunnerDeployment
    from prefect.schedules import Cron
    from prefect.types.entrypoint import EntrypointType

    from ontokeep.flows import deployable
    from ontokeep.flows.orchestration import require_the_server

    def deployment(flow: "prefect.Flow[..., Any]", when: str | None, **parameters: object) -> RunnerDeployment:
        try:
            CronSchedule(cron=when or cron, timezone=timezone)
        except ValueError:
            remedy = "Write them like --cron '0 2 * * *' --timezone Europe/Oslo."
            raise InputError(f"'{when or cron}' in the time zone '{timezone}' is no schedule", remedy=remedy) from None
        return RunnerDeployment.from_flow(
            flow,
            name=name,
            schedule=Cron(when, timezone=timezone) if when else None,
            parameters=parameters,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )

    deployments = [
        deployment(deployable.clean, cron, target=place if is_neo4j_uri(place) else str(folder.absolute()))
        if clean
        else deployment(deployable.ingest_folder, cron, folder=str(folder.absolute()), **options),
        deployment(deployable.publish, None),
        deployment(deployable.health, health_cron),
    ]
    if runner.settings.llm.model:
        deployments.append(deployment(deployable.skeptic, None))
    if schemas:
        deployments.append(deployment(deployable.import_schema, cron, paths=list(schemas)))
    require_the_server()
    # The flows' processes get the store and settings from the environment, so no password passes through Prefect.
    os.environ.update(as_environment(runner.settings.model_copy(update={"store": runner.store.place})))
    prefect.serve(*deployments, limit=1, print_starting_message=False)
