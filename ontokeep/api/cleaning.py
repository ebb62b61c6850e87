"""Cleaning the graph that an application reads, in place."""

import os
from collections.abc import Callable

from ontokeep.api.base import Base, PathLike
from ontokeep.model.cleaning import CleanReport


class Cleaning(Base):
    def clean(
        self,
        target: PathLike,
        *,
        dry_run: bool = False,
        retype: bool = False,
        confirm: Callable[[CleanReport], bool] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> CleanReport:
        """Govern a GraphRAG or LightRAG folder or a live Neo4j, and write the result back.

        With `retype`, labels and relation types change too. `confirm` is shown the plan, and may refuse it.
        `progress` is told how many of the writes are done, and of how many.
        """
        from ontokeep.engine import cleaning

        place, told = os.fspath(target), progress or (lambda *_: None)
        return cleaning.clean(self._runner, place, dry_run=dry_run, retype=retype, confirm=confirm, progress=told)

    def undo_clean(
        self,
        target: PathLike,
        *,
        dry_run: bool = False,
        confirm: Callable[[CleanReport], bool] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> CleanReport:
        """Restore the target as its last change found it. The store's decisions stand."""
        from ontokeep.engine import cleaning

        told = progress or (lambda *_: None)
        return cleaning.undo(self._runner, os.fspath(target), dry_run=dry_run, confirm=confirm, progress=told)
