"""A small file that a person fills in. Unlike a batch, it is refused whole for one bad row."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ontokeep.model.errors import InputError
from ontokeep.readers import delimited, json_files
from ontokeep.readers.drafts import Place, Reading
from ontokeep.readers.files import InputFile, gather
from ontokeep.readers.options import ReadOptions


def form_file(path: Path) -> InputFile:
    if path.is_dir():
        raise InputError("this is a folder, not a file", file=path)
    return gather([path])[0]


def table_rows(file: InputFile, required: Sequence[str], what: str) -> list[tuple[Place, dict[str, str]]]:
    """Each row by its columns' names."""
    reading = Reading(ReadOptions())
    with file.reporting():
        header = delimited.find_header(file, lambda cells: sum(delimited.field_name(c) in required for c in cells))
        columns = [delimited.field_name(cell) for cell in header.cells] if header else []
        if header is None or any(columns.count(name) != 1 for name in required):
            remedy = f"Save it as CSV UTF-8, with one column for each of: {', '.join(required)}."
            raise file.error(f"this is no {what}", remedy=remedy)
        rows = delimited.rows(file, header, reading)
    _refuse_broken(reading)
    return [(place, dict(zip(columns, cells, strict=True))) for place, cells in rows]


def json_rows(file: InputFile) -> list[tuple[Place, dict[str, Any]]]:
    """The objects of a JSON file; none if it is not JSON."""
    reading = Reading(ReadOptions())
    with file.reporting():
        rows = list(json_files.objects(file, reading)) if json_files.samples(file) else []
    _refuse_broken(reading)
    return rows


def _refuse_broken(reading: Reading) -> None:
    for broken in reading.batch.malformed:
        raise InputError(broken.cause, file=broken.place)
