"""Reads files, folders and databases into one batch."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.iris import RdfVocabulary
from ontokeep.model.neo4j_settings import Neo4jSettings, as_path, is_neo4j_uri
from ontokeep.model.records import Batch
from ontokeep.model.workers import HERE, Workers
from ontokeep.partitions.batches import PackedBatch
from ontokeep.readers import neo4j_live, tables, text
from ontokeep.readers.drafts import Reading
from ontokeep.readers.files import ForeignFileError, InputFile, gather
from ontokeep.readers.formats import FORMATS, REGISTRY, Format
from ontokeep.readers.hints import map_hints
from ontokeep.readers.options import ReadOptions
from ontokeep.readers.pieces import FOR_SCHEMAS, read_outputs, together

_DEFAULTS = ReadOptions()
_DATA_SUFFIXES = frozenset({".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".graphml", ".ttl", ".nt", ".nq", ".trig"})
_UTF16_MARKS = ("\udcff\udcfe", "\udcfe\udcff")
_FILES_NAMED = 3
_FOR_PROSE = "To extract a graph from text, name a language model in the setting llm.model."


def read(sources: Sequence[str | Path], options: ReadOptions = _DEFAULTS) -> Batch:
    """`read_packed`, with all the records in memory."""
    return read_packed(sources, options).unpacked()


def read_packed(
    sources: Sequence[str | Path],
    options: ReadOptions = _DEFAULTS,
    neo4j: Neo4jSettings | None = None,
    workers: Workers = HERE,
    vocabulary: Callable[[], RdfVocabulary] = RdfVocabulary,
) -> PackedBatch:
    """Every record of these files, folders and Neo4j URIs. If one cannot be read, it raises and gives nothing.

    `vocabulary` is called only for RDF, since it reads the ontology.
    """
    if options.format not in (None, *FORMATS):
        remedy = f"{did_you_mean(options.format or '', FORMATS)} The formats are {', '.join(FORMATS)}."
        raise InputError(f"there is no format '{options.format}'", remedy=remedy)
    reading = Reading(options)
    paths = [as_path(source) for source in sources if not is_neo4j_uri(source)]
    batch = _read_files(paths, reading, workers, vocabulary)
    for uri in dict.fromkeys(filter(is_neo4j_uri, sources)):
        name = neo4j_live.read(uri, reading, neo4j)
        batch.rest.files.append((name, neo4j_live.FORMAT))
        batch.rest.warnings += (f"{name}: {hint}" for hint in map_hints(*batch.pack()))
    reading.check_mapping()
    return batch


def _read_files(
    paths: Sequence[Path], reading: Reading, workers: Workers, vocabulary: Callable[[], RdfVocabulary]
) -> PackedBatch:
    options, files = reading.options, gather(paths)
    formats = detect_formats(files, reading)
    for file in files:
        if file.named and file not in formats:
            raise _unrecognised(file, options)
    done: set[InputFile] = set()
    outputs = list(outputs_of(files, formats, reading))
    if any(form.name == "rdf" for form, _ in outputs):
        options = replace(options, vocabulary=vocabulary())
    found = []
    for output in read_outputs(outputs, options, workers):
        found.append(output)
        if output.error is None:
            done.update(output.files)
        elif not isinstance(output.error, ForeignFileError) or any(file.named for file in output.files):
            raise output.error
    batch = together(reading, found)
    _check_folders(paths, files, done, options)
    if passed := [file.name for file in files if file not in done]:
        names = ", ".join(passed[:_FILES_NAMED]) + (", ..." if len(passed) > _FILES_NAMED else "")
        count = "1 file" if len(passed) == 1 else f"{len(passed)} files"
        reading.batch.warnings.append(f"passed over {count} with no graph data that could be recognised: {names}")
    return batch


def detect_formats(files: Sequence[InputFile], reading: Reading) -> dict[InputFile, Format]:
    tried = [form for form in REGISTRY if reading.options.format in (None, form.name)]
    found: dict[InputFile, Format] = {}
    for file in files:
        with file.reporting():
            head = file.head()
            if head.startswith(_UTF16_MARKS) and (file.named or file.path.suffix.lower() in _DATA_SUFFIXES):
                raise file.not_utf8()
            if file.named and not head.strip():
                raise file.error("the file is empty")
            if form := next((form for form in tried if form.detect(file, reading)), None):
                found[file] = form
    for rank, form in enumerate(tried):
        if form.adopt:
            own = [file for file in files if found.get(file) is form]
            others = [file for file in files if found.get(file) not in tried[: rank + 1]]
            found |= dict.fromkeys(form.adopt(own, others), form)
    if any(form.name != text.NAME and not file.named for file, form in found.items()):
        # Beside graph data, prose is a README or the extractor's own input, and extracting it would cost money.
        found = {file: form for file, form in found.items() if file.named or form.name != text.NAME}
    if reading.options.format:
        found |= {file: tried[0] for file in files if file.named}
    return found


def outputs_of(
    files: Sequence[InputFile], formats: dict[InputFile, Format], reading: Reading
) -> Iterator[tuple[Format, list[InputFile]]]:
    """The files in groups, each one extractor's output."""
    groups: dict[tuple[Format, Path], list[InputFile]] = defaultdict(list)
    for file in files:
        if form := formats.get(file):
            groups[form, file.path.parent.resolve() if form.by_folder else file.path].append(file)
    halves: dict[Format, list[InputFile]] = defaultdict(list)
    for (form, _), group in groups.items():
        if form.holds_nodes and len({form.holds_nodes(file, reading) for file in group}) == 1:
            halves[form] += group
        else:
            yield form, sorted(group, key=lambda file: file.name)
    for form, group in halves.items():
        yield form, sorted(group, key=lambda file: file.name)


def _check_folders(paths: Sequence[Path], files: list[InputFile], done: set[InputFile], options: ReadOptions) -> None:
    """A folder that gave nothing is as wrong as a file that did."""
    for folder in (Path(path) for path in paths if Path(path).is_dir()):
        inside = [
            file
            for file in files
            if file.path.resolve().is_relative_to(folder.resolve()) or folder in file.path.parents
        ]
        if done.isdisjoint(inside):
            remedy = next(filter(None, (_explain(file, options) for file in inside)), "")
            raise InputError(
                f"no file in the folder holds graph data ({_tried(options)})",
                file=folder,
                remedy=remedy or FOR_SCHEMAS,
            )


def _unrecognised(file: InputFile, options: ReadOptions) -> InputError:
    if _explain(file, options) == _FOR_PROSE:
        return file.error("it holds text, and no records in a known format", remedy=_FOR_PROSE)
    remedy = _explain(file, options) or "If it is one of them, say which with --format."
    return file.error(f"the format is not recognised ({_tried(options)})", remedy=f"{remedy} {FOR_SCHEMAS}")


def _explain(file: InputFile, options: ReadOptions) -> str:
    return _FOR_PROSE if text.is_prose(file) and not options.text else tables.explain(file, options)


def _tried(options: ReadOptions) -> str:
    return f"tried {options.format or ', '.join(FORMATS)}"
