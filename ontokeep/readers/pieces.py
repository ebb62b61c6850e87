"""Cuts the input into pieces that can be read anywhere, and puts together what they give."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from ontokeep.model.errors import InputError
from ontokeep.model.records import Edge, Node
from ontokeep.model.workers import Workers
from ontokeep.partitions.batches import PackedBatch
from ontokeep.partitions.columns import Columns
from ontokeep.partitions.parts import Part, Spill, in_full_parts
from ontokeep.partitions.records import Packed, packs
from ontokeep.readers.drafts import Reading
from ontokeep.readers.files import ForeignFileError, InputFile, Span
from ontokeep.readers.formats import REGISTRY, Format
from ontokeep.readers.hints import map_hints
from ontokeep.readers.options import ReadOptions

FOR_SCHEMAS = "If it is a schema, give it to `ontokeep init --ontology`."
_PIECE_BYTES = 6 << 20
_BY_NAME = {form.name: form for form in REGISTRY}


class Output(NamedTuple):
    """One extractor's output, as far as it could be read."""

    files: list[InputFile]
    reading: Reading
    nodes: Packed[Node]
    edges: Packed[Edge]
    error: InputError | None


def together(reading: Reading, outputs: Sequence[Output]) -> PackedBatch:
    """One batch of all the outputs, after what the reading holds."""
    for output in outputs:
        reading.take(output.reading)
    nodes, edges = [p for one in outputs for p in one.nodes.parts], [p for one in outputs for p in one.edges.parts]
    return PackedBatch(Packed(Node, in_full_parts(nodes)), Packed(Edge, in_full_parts(edges)), reading.batch)


class _Read(NamedTuple):
    """What a part gave. Its nodes and edges are packed, and no longer in the reading."""

    output: int
    reading: Reading
    nodes: list[Columns]
    edges: list[Columns]
    error: InputError | None


class _Portion(NamedTuple):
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
    spill = Spill()
    for number, own in groupby(results, key=lambda result: result.output):
        (form, files), whole, error = outputs[number], Reading(options), None
        nodes, edges = list[Part](), list[Part]()
        for read in own:
            whole.take(read.reading)
            nodes += map(spill.keep, read.nodes)
            edges += map(spill.keep, read.edges)
            error = read.error or error
            if read.error and not isinstance(read.error, ForeignFileError):
                break
        if error:
            error.file = next((str(f.path) for f in files if str(f.path.absolute()) == error.file), error.file)
        output = Output(files, whole, Packed(Node, nodes), Packed(Edge, edges), error)
        yield output._replace(error=_conclude(form, output))


def read_files(options: ReadOptions, piece: list[_Portion]) -> list[_Read]:
    found = []
    for part in piece:
        error, batch = _read(part, reading := Reading(options)), reading.batch
        found.append(_Read(part.output, reading, list(packs(batch.nodes)), list(packs(batch.edges)), error))
        batch.nodes, batch.edges = [], []
    return found


def _read(part: _Portion, reading: Reading) -> InputError | None:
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


def _conclude(form: Format, output: Output) -> InputError | None:
    """What can be said only of an output as a whole."""
    files, reading, nodes, edges, error = output
    batch, first = reading.batch, files[0]
    batch.warnings = list(dict.fromkeys(batch.warnings))
    gave = nodes or edges or batch.skipped_nodes or batch.skipped_edges or batch.documents
    # Some lines of a file may hold nothing for us while others do.
    if error and not (isinstance(error, ForeignFileError) and form.by_lines and (gave or batch.malformed)):
        return error
    if not gave:
        if broken := next(iter(batch.malformed), None):
            return first.error(f"no record could be read as {form.name}; at {broken.place}, {broken.cause}")
        return ForeignFileError(f"holds no record in the format {form.name}", file=first.path, remedy=FOR_SCHEMAS)
    batch.files += ((file.name, form.name) for file in files)
    where = first.name + (" and the files with it" if len(files) > 1 else "")
    batch.warnings += (f"{where}: {hint}" for hint in map_hints(nodes, edges))
    return None


def _parts(number: int, form: Format, files: list[InputFile]) -> Iterator[_Portion]:
    """The paths are made absolute, since a worker has a working folder of its own."""
    sizes = [_size(file.path) for file in files]
    weight, spans = sum(filter(None, sizes)), [Span()]
    if weight > _PIECE_BYTES and form.by_lines:
        with files[0].reporting():
            spans = list(files[0].spans(_PIECE_BYTES)) if form.by_lines(files[0]) else spans
    for span in spans:
        own = [replace(file, path=file.path.absolute(), span=span, found=dict(file.found)) for file in files]
        yield _Portion(number, form.name, own, sizes, weight)


def _pieces(parts: Iterable[_Portion]) -> Iterator[list[_Portion]]:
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
