"""Reads only the part of a watched folder that has changed."""

from collections.abc import Collection
from pathlib import Path

from ontokeep.model.errors import InputError
from ontokeep.model.workers import HERE, Workers
from ontokeep.partitions.batches import PackedBatch
from ontokeep.readers.batches import detect_formats, outputs_of
from ontokeep.readers.drafts import Reading
from ontokeep.readers.files import ForeignFileError, gather
from ontokeep.readers.options import ReadOptions
from ontokeep.readers.pieces import read_outputs, together


def read_changed(
    folder: Path, changed: Collection[Path], options: ReadOptions, workers: Workers = HERE
) -> tuple[PackedBatch, dict[Path, InputError]]:
    """Each output that has a changed file, whole; and, for the files of one that cannot be read, why.

    A broken output holds up no other, since it may only be half written.
    """
    files, whole, faults = gather([folder]), Reading(options), dict[Path, InputError]()
    outputs = outputs_of(files, detect_formats(files, whole), whole)
    wanted = [(form, group) for form, group in outputs if any(file.path in changed for file in group)]
    sound = []
    for output in read_outputs(wanted, options, workers):
        if output.error is None:
            sound.append(output)
        elif not isinstance(output.error, ForeignFileError):
            faults |= {file.path: output.error for file in output.files}
    return together(whole, sound), faults
