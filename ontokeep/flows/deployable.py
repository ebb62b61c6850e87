"""The flows that a Prefect deployment names. Each finds its store and settings as the commands do."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import prefect
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from ontokeep.engine import cleaning, jobs, publishing, watching
from ontokeep.engine.config import load_settings
from ontokeep.engine.judging import store_findings
from ontokeep.engine.run import Runner
from ontokeep.engine.skeptic import judge_queue
from ontokeep.flows.orchestration import state_of, with_cluster, with_tasks
from ontokeep.model.errors import InputError, OntokeepError, RefusedError, UnavailableError
from ontokeep.model.language import BudgetError
from ontokeep.ontology_store import Store
from ontokeep.reports.markdown import findings_markdown

Result = TypeVar("Result")


@prefect.flow(name="ingest")
def ingest(
    paths: list[str],
    format: str | None = None,
    mapping: dict[str, str] | None = None,
    snapshot: str | None = None,
    dry_run: bool = False,
    settings_file: str | None = None,
    master: bool = False,
) -> State[Any]:
    """Govern an extractor's output and publish it, if it passes the gate."""

    return _run(
        settings_file,
        lambda runner: state_of(
            jobs.ingest(
                runner, paths, format=format, mapping=mapping, snapshot=snapshot, master=master, dry_run=dry_run
            )
        ),
        then_publish=not dry_run,
    )


@prefect.flow(name="ingest-folder")
def ingest_folder(
    folder: str,
    format: str | None = None,
    mapping: dict[str, str] | None = None,
    snapshot: str | None = None,
    settings_file: str | None = None,
) -> State[Any]:
    """Govern the files of a folder that are new or changed."""

    def job(runner: Runner) -> State[Any]:
        run, faults = watching.pick_up(runner, Path(folder), format=format, mapping=mapping, snapshot=snapshot)
        state = state_of(run) if run else Completed(message="Nothing is new.")
        return Failed(message=" ".join([*map(str, faults), state.message or ""])) if faults else state

    return _run(settings_file, job, then_publish=True)


@prefect.flow(name="clean")
def clean(target: str, retype: bool = False, dry_run: bool = False, settings_file: str | None = None) -> State[Any]:
    """Govern a tool's folder or a live Neo4j, and write the result back, if it passes the gate."""

    def job(runner: Runner) -> State[Any]:
        report = cleaning.clean(runner, target, dry_run=dry_run, retype=retype)
        assert report.run
        state = state_of(report.run)
        nodes = f"{report.nodes[0]:,} nodes, then {report.nodes[1]:,}"
        return (
            state
            if state.is_failed()
            else Completed(message=f"Clean: {report.status}; {nodes}.", data=report.to_json())
        )

    return _run(settings_file, job)


@prefect.flow(name="import-schema")
def import_schema(
    paths: list[str],
    format: str | None = None,
    mapping: dict[str, str] | None = None,
    dry_run: bool = False,
    settings_file: str | None = None,
    replaces: str | None = None,
) -> State[Any]:
    """Merge schemas into the store's ontology, if the result passes the gate."""

    return _run(
        settings_file,
        lambda runner: state_of(
            jobs.import_schemas(runner, paths, format=format, mapping=mapping, replaces=replaces, dry_run=dry_run)
        ),
        then_publish=not dry_run,
    )


@prefect.flow(name="skeptic")
def skeptic(settings_file: str | None = None) -> State[Any]:
    """Have the model judge the open review items."""
    return _run(settings_file, lambda runner: state_of(judge_queue(runner)), then_publish=True)


@prefect.flow(name="publish")
def publish(rebuild: bool = False, settings_file: str | None = None) -> State[Any]:
    """Bring Neo4j up to the store's last run."""
    return _run(
        settings_file, lambda r: Completed(message=f"Neo4j has run {publishing.publish(r, rebuild=rebuild).run}.")
    )


@prefect.flow(name="health")
def health(settings_file: str | None = None) -> State[Any]:
    """Run the gate on the whole store."""

    def job(runner: Runner) -> State[Any]:
        found = store_findings(runner)
        verdict = f"Health: {found.health.status}."
        create_markdown_artifact(findings_markdown(found), key="ontokeep-health", description=verdict)
        return (Failed if found.health.status == "fail" else Completed)(message=verdict)

    return _run(settings_file, job)


def _run(settings_file: str | None, job: Callable[[Runner], State[Any]], *, then_publish: bool = False) -> State[Any]:
    """Neo4j is tried apart from the job, so that its outage never makes the job run twice.

    It gets the last published run, which may be an earlier one that did not reach it, and never a blocked one.
    """
    try:
        settings = load_settings(Path(settings_file) if settings_file else None)
        runner = with_tasks(Runner(Store(settings.store, settings.busy_seconds), settings, actor="prefect"))
        state = _with_retries(runner, job)
        if then_publish and settings.neo4j.uri and runner.store.exists():
            _with_retries(runner, publishing.publish)
    except OntokeepError as error:
        return Failed(message=str(error))
    return state


def _with_retries(runner: Runner, job: Callable[[Runner], Result]) -> Result:
    """Retries belong to a task round the job, because a flow's own would also retry a blocked run."""
    results: list[Result] = []
    lasting: list[OntokeepError] = []

    @prefect.task(
        name="attempt",
        retries=len(runner.settings.retry_seconds),
        retry_delay_seconds=list(runner.settings.retry_seconds),
        retry_condition_fn=lambda task, task_run, state: isinstance(state.data, UnavailableError),
        cache_policy=NO_CACHE,
        persist_result=False,
    )
    def attempt() -> None:
        try:
            with with_cluster(runner) as spread:
                results.append(job(spread))
        except (InputError, RefusedError, BudgetError) as error:
            lasting.append(error)

    attempt()
    if lasting:
        raise lasting[0]
    return results[0]
