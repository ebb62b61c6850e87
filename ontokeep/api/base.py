"""What every part of the API stands on: the store, the settings, and the ways to start a run."""

import copy
import getpass
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from ontokeep.engine.config import load_settings
from ontokeep.engine.models import required_model
from ontokeep.engine.previewing import PREVIEW
from ontokeep.engine.publishing import publish_if_configured
from ontokeep.engine.run import Act, Request, Result, Runner, execute
from ontokeep.flows.cluster import with_workers
from ontokeep.model.errors import InputError
from ontokeep.model.language import LanguageModel
from ontokeep.model.runs import Run
from ontokeep.model.settings import Settings
from ontokeep.ontology_store import Store

PathLike = str | os.PathLike[str]


class Base:
    def __init__(
        self,
        store: PathLike | None = None,
        settings: Settings | PathLike | None = None,
        *,
        actor: str | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        """Settings come from `ontokeep.toml` and the environment unless they, or their file, are given.

        `actor` is recorded with each run and decision, and `progress` is told the name of each step as it starts.
        """
        self.settings = (
            settings if isinstance(settings, Settings) else load_settings(Path(settings) if settings else None)
        )
        self._store = Store(os.fspath(store or self.settings.store), self.settings.busy_seconds)
        self._actor = actor or _login_name()
        self._progress, self._only_previews = progress, False

    @property
    def actor(self) -> str:
        """Who this object's runs, decisions and queries are recorded under."""
        return self._actor

    def acting_as(self, actor: str | None) -> Self:
        """The same store for one of several people, or with None for the same one. It reports no progress."""
        other = copy.copy(self)
        other._actor, other._progress = actor or self._actor, None
        return other

    @property
    def _runner(self) -> Runner:
        def step(name: str, work: Callable[[], Result]) -> Result:
            if self._progress:
                self._progress(name)
            return work()

        return Runner(self._store, self.settings, self._actor, step)

    def _model(self) -> LanguageModel:
        """The configured model, with a new budget."""
        return required_model(self.settings.llm, self._store)

    def _job(self, name: str, job: Callable[[Runner], Run]) -> Run:
        def whole(runner: Runner) -> Run:
            return publish_if_configured(runner, job(runner))

        if not os.environ.get("PREFECT_API_URL"):
            with with_workers(self._runner) as runner:
                return whole(runner)
        from ontokeep.flows.orchestration import run_as_flow

        return run_as_flow(name, self._runner, whole)

    def _in_person(self, kind: str, act: Act, reason: str, dry_run: bool = False) -> Run:
        if dry_run or self._only_previews:
            preview = Request(kind, act, reason, invariants_only=True, dry_run=True, last_step=PREVIEW)
            return execute(self._runner, preview)
        run = execute(self._runner, Request(kind, act, reason, invariants_only=True))
        return publish_if_configured(self._runner, run)


def as_paths(paths: Sequence[PathLike]) -> list[str]:
    """They stay text, since a Path would mangle a URI."""
    if not paths:
        raise InputError("name at least one file or folder")
    return [os.fspath(path) for path in paths]


def check_page(**bounds: int | None) -> None:
    for name, bound in bounds.items():
        if bound is not None and bound < 0:
            raise InputError(f"{name} cannot be negative")


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return ""
