"""Runs a job inside a Prefect flow, one task a step, and tells Prefect how it ended."""

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import prefect
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from ontokeep.engine.run import Result, Runner
from ontokeep.flows.cluster import Tasks, with_workers
from ontokeep.model.errors import OntokeepError, UnavailableError
from ontokeep.model.runs import Run
from ontokeep.reports.markdown import run_markdown


def run_as_flow(name: str, runner: Runner, job: Callable[[Runner], Run]) -> Run:
    """Run the job here, as a flow that the server records. Its settings, which may hold a password, are not sent."""
    require_the_server()
    outcome: list[Run | OntokeepError] = []

    @prefect.flow(name=name, persist_result=False)
    def recorded() -> State[Any]:
        try:
            with with_cluster(with_tasks(runner)) as spread:
                outcome.append(run := job(spread))
        except OntokeepError as error:
            outcome.append(error)
            return Failed(message=str(error))
        return state_of(run)

    state = recorded(return_state=True)
    if not outcome:
        state.result()  # raises the fault, which is no OntokeepError
    if isinstance(outcome[0], OntokeepError):
        raise outcome[0]
    return outcome[0]


def with_tasks(runner: Runner) -> Runner:
    """For use inside a flow. The tasks run in the flow's thread, since they share one transaction."""

    def as_task(name: str, step: Callable[[], Result]) -> Result:
        results: list[Result] = []
        errors: list[OntokeepError] = []

        @prefect.task(name=name, cache_policy=NO_CACHE, persist_result=False)
        def recorded() -> State[Any] | None:
            # Returned and not raised, because Prefect prints a traceback for whatever a task raises.
            try:
                results.append(runner.step(name, step))
            except OntokeepError as error:
                errors.append(error)
                return Failed(message=str(error))
            return None

        state = recorded(return_state=True)
        if errors:
            raise errors[0]
        state.result()
        return results[0]

    return replace(runner, step=as_task)


def with_cluster(runner: Runner) -> AbstractContextManager[Runner]:
    """For use inside a flow. Each piece that the cluster runs is a task of it."""

    def tasks() -> Tasks:
        from ontokeep.flows.cluster_tasks import RecordedTasks  # it needs the extra

        return RecordedTasks()

    return with_workers(runner, tasks)


def state_of(run: Run) -> State[Any]:
    """The run's report becomes an artifact of the flow run, and a blocked run shows as failed."""
    create_markdown_artifact(run_markdown(run), key="ontokeep-run", description=f"Run {run.run}: {run.status}")
    if run.status == "blocked":
        causes = "; ".join(check.message for check in run.health.checks if check.status == "fail")
        return Failed(message=f"Run {run.run} was blocked: {causes}.")
    return Completed(message=f"Run {run.run}: {run.status}.", data=run.to_json())


def require_the_server() -> None:
    with prefect.get_client(sync_client=True) as client:
        fault = client.api_healthcheck()
    if fault:
        place = re.sub(r"(?<=//)[^/]*@", "", os.environ.get("PREFECT_API_URL", ""))
        remedy = "Start it with `prefect server start`, or unset PREFECT_API_URL to run without it."
        raise UnavailableError(f"the Prefect server at {place} cannot be reached ({fault})", remedy=remedy)
