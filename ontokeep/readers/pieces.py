"""Cuts the input into pieces that can be read anywhere, and puts together what they give."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from ontokeep.model.errors import InputError
from ontokeep.model.workers import Workers
from ontokeep.readers.drafts import Reading
from ontokeep.readers.files import ForeignFileError, InputFile, Span
from ontokeep.readers.formats import REGISTRY, Format
from ontokeep.readers.hints import map_hints
from ontokeep.readers.options import ReadOptions

FOR_SCHEMAS = "If it is a schema, give it to `ontokeep init --ontology`."
_PIECE_BYTES = 8 << 20
_BY_NAME = {form.name: form for form in REGISTRY}


class Output(NamedTuple):
    """One extractor's output, as far as it could be read."""

    files: list[InputFile]
    reading: Reading
    error: InputError | None


class _Part(NamedTuple):
    """An output, or some of the lines of one."""

    output: int
    format: str
    files: list[InputFile]
    sizes: list[int | None]
    weight: int


def read_outputs(
    outputs: Sequence[tuple[Format, list[InputFile]]], options: ReadOptions, workers: Workers
) -> Iterator[Output]:
    parts = (part for number, (form, files) in enumerate(outputs) for part in _parts(number, form, files))
    results = chain.from_iterable(workers.map(read_files, options, _pieces(parts)))
    for number, own in groupby(results, key=lambda result: result[0]):
        (form, files), whole, error = outputs[number], Reading(options), None
        for _, reading, fault in own:
            whole.take(reading)
            error = fault or error
            if fault and not isinstance(fault, ForeignFileError):
                break
        if error:
            error.file = next((str(f.path) for f in files if str(f.path.absolute()) == error.file), error.file)
        yield Output(files, whole, _conclude(form, files, whole, error))


def read_files(options: ReadOptions, piece: list[_Part]) -> list[tuple[int, Reading, InputError | None]]:
    return [(part.output, reading := Reading(options), _read(part, reading)) for part in piece]


def _read(part: _Part, reading: Reading) -> InputError | None:
    try:
        for file, size in zip(part.files, part.sizes, strict=True):
            if _size(file.path) != size:
                remedy = "It must not change during a run, and a cluster's workers need it at the same path."
                raise file.error("the file has changed or is missing where it is read", remedy=remedy)
        with part.files[0].reporting():
            _BY_NAME[part.format].read(part.files, reading)
    except InputError as error:
        return error
    return None


def _conclude(form: Format, files: list[InputFile], reading: Reading, error: InputError | None) -> InputError | None:
    """What can be said only of an output as a whole."""
    batch, first = reading.batch, files[0]
    batch.warnings = list(dict.fromkeys(batch.warnings))
    gave = batch.nodes or batch.edges or batch.skipped_nodes or batch.skipped_edges or batch.documents
    # Some lines of a file may hold nothing for us while others do.
    if error and not (isinstance(error, ForeignFileError) and form.by_lines and (gave or batch.malformed)):
        return error
    if not gave:
        if broken := next(iter(batch.malformed), None):
            return first.error(f"no record could be read as {form.name}; at {broken.place}, {broken.cause}")
        return ForeignFileError(f"holds no record in the format {form.name}", file=first.path, remedy=FOR_SCHEMAS)
    batch.files += ((file.name, form.name) for file in files)
    where = first.name + (" and the files with it" if len(files) > 1 else "")
    batch.warnings += (f"{where}: {hint}" for hint in map_hints(batch.nodes, batch.edges))
    return None


def _parts(number: int, form: Format, files: list[InputFile]) -> Iterator[_Part]:
    """The paths are made absolute, since a worker has a working folder of its own."""
    sizes = [_size(file.path) for file in files]
    weight, spans = sum(filter(None, sizes)), [Span()]
    if weight > _PIECE_BYTES and form.by_lines:
        with files[0].reporting():
            spans = list(files[0].spans(_PIECE_BYTES)) if form.by_lines(files[0]) else spans
    for span in spans:
        own = [replace(file, path=file.path.absolute(), span=span, found=dict(file.found)) for file in files]
        yield _Part(number, form.name, own, sizes, weight)


def _pieces(parts: Iterable[_Part]) -> Iterator[list[_Part]]:
    """Small files travel together, since a task costs more than reading one."""
    piece, weight = [], 0
    for part in parts:
        piece.append(part)
        if (weight := weight + part.weight) >= _PIECE_BYTES:
            yield piece
            piece, weight = [], 0
    if piece:
        yield piece


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except OSError:
        return None
