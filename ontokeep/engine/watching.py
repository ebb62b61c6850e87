"""Ingests what is new or changed in a folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_128

from ontokeep import readers
from ontokeep.engine import jobs
from ontokeep.engine.run import Runner
from ontokeep.model.errors import InputError
from ontokeep.model.hashing import key_of
from ontokeep.model.runs import Run
from ontokeep.model.stored import Pickup
from ontokeep.readers.changed import read_changed


class PickedUp(NamedTuple):
    run: Run | None
    """None when nothing was new."""
    faults: list[InputError]
    """The outputs that could not be read. They are tried again next time."""


def pick_up(
    runner: Runner,
    folder: Path,
    *,
    format: str | None = None,
    mapping: Mapping[str, str] | None = None,
    snapshot: str | None = None,
) -> PickedUp:
    """One run for all the files whose content the store has not taken. A snapshot is read whole if any has changed."""
    folder = folder.absolute()
    present = {
        path: Pickup(key_of(str(path.relative_to(folder))), key_of(_digest(path)))
        for path in readers.input_files(folder)
    }
    if snapshot:  # so that a file's deletion is a change too
        present[folder] = Pickup(key_of(f"/{snapshot}"), key_of(str([row.file for row in present.values()])))
    changed = _changed(runner, present) if present.keys() - {folder} else []
    if not changed:
        return PickedUp(None, [])

    options = jobs.read_options(runner, format, mapping)
    batch, faults = runner.step(
        "read", lambda: read_changed(folder, present if snapshot else changed, options, runner.workers)
    )
    errors = list(dict.fromkeys(faults.values()))
    if not batch.rest.files or (snapshot and faults):
        return PickedUp(None, errors)
    taken = [path for path in changed if path not in faults]
    run = jobs.run_input(runner, "ingest", jobs.Input(batch, snapshot, [present[path] for path in taken]))
    if run.status == "blocked":
        # The store keeps its batch, so there is no use in blocking it again every night.
        runner.store.journal.cache.put({_blocked_key(present[path]): b"" for path in taken})
    return PickedUp(run, errors)


def _digest(path: Path) -> str:
    digest = xxh3_128()
    with path.open("rb") as stream:
        while chunk := stream.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()


def _changed(runner: Runner, present: Mapping[Path, Pickup]) -> list[Path]:
    if not runner.store.exists():
        return list(present)
    with runner.store.read() as view:
        taken = {row.file: row for row in view.pickups.by_file([row.file for row in present.values()])}
    blocked = runner.store.journal.cache.get([_blocked_key(row) for row in present.values()])
    return [path for path, row in present.items() if taken.get(row.file) != row and _blocked_key(row) not in blocked]


def _blocked_key(row: Pickup) -> int:
    return key_of(f"blocked {row.file} {row.content}")
