"""Runs that bring data in or take it back."""

import os
from collections.abc import Mapping, Sequence

from ontokeep.api.base import Base, PathLike
from ontokeep.engine import jobs
from ontokeep.engine.acts import withdrawing
from ontokeep.engine.objects import as_files
from ontokeep.engine.skeptic import judge_queue
from ontokeep.model.errors import InputError
from ontokeep.model.runs import Erasure, Run


class Data(Base):
    def init(self, ontology: PathLike | None = None, *, format: str | None = None) -> Run:
        """Make the store from a schema, or else from the upper ontology. It never resets one."""
        return jobs.init(self._runner, os.fspath(ontology) if ontology else None, format)

    def ingest(
        self,
        *paths: PathLike | object,
        format: str | None = None,
        mapping: Mapping[str, str] | None = None,
        snapshot: str | None = None,
        master: bool = False,
        dry_run: bool = False,
    ) -> Run:
        """Govern an extractor's output, and publish it if it passes.

        A `snapshot` replaces the last of its name. The names and values of a `master` win over those of other sources.
        """
        with as_files(paths) as files:
            return self._job(
                "ingest",
                lambda r: jobs.ingest(
                    r, files, format=format, mapping=mapping, snapshot=snapshot, master=master, dry_run=dry_run
                ),
            )

    def override(self, run: int, *, reason: str) -> Run:
        """Replay a blocked run on the current state, as a new run."""
        return self._job("override", lambda runner: jobs.override(runner, run, reason))

    def skeptic(self, *, dry_run: bool = False) -> Run:
        """Have the configured model judge the open review items. The settings say whether that is advice or action."""
        return self._job("skeptic", lambda runner: judge_queue(runner, dry_run=dry_run))

    def retract(self, *, source: str | None = None, records: Sequence[str] = (), reason: str = "") -> Run:
        """Withdraw what a source said, or single records."""
        if (source is None) == (not records):
            raise InputError("name either a source or records to retract")
        if source is not None:
            return self._in_person("retract", lambda editor: withdrawing.retract_source(editor, source), reason)
        return self._in_person("retract", lambda editor: withdrawing.retract_records(editor, records), reason)

    def rollback(self, run: int, *, reason: str = "") -> Run:
        """Return, as a new run, to the state after `run`. People's decisions stay."""
        return self._in_person("rollback", lambda editor: withdrawing.roll_back(editor, run), reason)

    def erase(
        self, entity: str | None = None, *, source: str | None = None, reason: str = "", dry_run: bool = False
    ) -> Erasure:
        """Remove all that the store holds of an entity, a name or a source, for good and from the history too."""
        from ontokeep.engine import erasing

        if (entity is None) == (source is None):
            raise InputError("name either an entity or a source to erase")
        if dry_run:
            return erasing.preview(self._runner, entity, source)
        return erasing.erase(self._runner, entity, source, reason)

    def lift_erasure(self, run: int, *, reason: str = "") -> Run:
        """Let later batches bring again what that run erased. Nothing that was erased comes back by itself."""
        from ontokeep.engine import erasing

        return self._in_person("lift", lambda editor: erasing.lift(editor, run), reason)
