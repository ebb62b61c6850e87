"""Hands pieces to a cluster through prefect-dask, so that each is a task of the flow run."""

import contextvars
from typing import Any
from uuid import uuid4

import prefect
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext, get_settings_context
from prefect_dask.client import PrefectDaskClient

from ontokeep.flows import parcels


class RecordedTasks:
    """Make it inside the flow. It can then be used from any thread."""

    def __init__(self) -> None:
        flow_run = FlowRunContext.get()
        assert flow_run is not None and flow_run.flow is not None
        # prefect-dask sends each worker the running flow and task, whose closures hold the store and its password.
        stand_in = prefect.Flow(parcels.release, name=flow_run.flow.name, persist_result=False)
        self._flow_run = flow_run.model_copy(update={"flow": stand_in, "parameters": {}})
        self._settings = get_settings_context()

    def client(self, address: str, **options: Any) -> Any:
        return PrefectDaskClient(address, **options)  # type: ignore[no-untyped-call]

    def submit(self, client: Any, name: str, *arguments: object) -> Any:
        def in_the_flow_run() -> Any:
            with self._settings.model_copy(), self._flow_run.model_copy():
                task = prefect.Task(parcels.work_on, name=name, cache_policy=NO_CACHE, persist_result=False)
                return client.submit(task, *arguments, key=f"{name}-{uuid4().hex}")

        return contextvars.Context().run(in_the_flow_run)
