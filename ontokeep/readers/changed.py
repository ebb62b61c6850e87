"""Reads only the part of a watched folder that has changed."""

from collections.abc import Collection
from pathlib import Path

from ontokeep.model.errors import InputError
from ontokeep.model.records import Batch
from ontokeep.readers.batches import detect_formats, outputs_of, read_output
from ontokeep.readers.drafts import Reading
from ontokeep.readers.files import ForeignFileError, gather
from ontokeep.readers.options import ReadOptions


def read_changed(folder: Path, changed: Collection[Path], options: ReadOptions) -> tuple[Batch, dict[Path, InputError]]:
    """Each output that has a changed file, whole; and, for the files of one that cannot be read, why.

    A broken output holds up no other, since it may only be half written.
    """
    files, survey = gather([folder]), Reading(options)
    batch, faults = Batch(), dict[Path, InputError]()
    for form, group in outputs_of(files, detect_formats(files, survey), survey):
        if not any(file.path in changed for file in group):
            continue
        reading = Reading(options)
        try:
            read_output(form, group, reading)
        except ForeignFileError:
            continue
        except InputError as error:
            faults |= {file.path: error for file in group}
            continue
        for part in vars(batch):
            setattr(batch, part, getattr(batch, part) + getattr(reading.batch, part))
    return batch, faults
