"""Reads a file, a folder or a text with the reader of its format."""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.detection import SCHEMA_SUFFIXES, detect, may_be_schema, only_resembles_com
from ontokeep.converters.draft import Draft, NothingFoundError
from ontokeep.converters.source import Source
from ontokeep.model.collector import collector_paused
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.neo4j_settings import Neo4jSettings, as_path, is_neo4j_uri

# A reader is named here and imported when it is called, so that no format pays for another's library.
_READERS = {
    "com": "com:read",
    "neo4j-text": "neo4j_text:read",
    "neo4j-json": "neo4j_json:read",
    "apoc-meta-schema": "apoc:read",
    "arrows": "arrows:read",
    "data-importer": "data_importer:read",
    "graphrag": "graphrag:read",
    "rdf": "rdf:read",
    "owl": "rdf:read_owl",
    "skos": "rdf:read_skos",
    "shacl": "rdf:read_shacl",
    "json-schema": "json_schema:read",
    "openapi": "json_schema:read_openapi",
    "linkml": "linkml:read",
    "graphql": "graphql_sdl:read",
    "ontographia": "ontographia:read",
    "sql": "sql:read",
}
READ_FORMATS = tuple(_READERS)
_READ_TOGETHER = frozenset({"rdf", "owl", "skos", "shacl", "sql", "graphql"})
_NO_SCHEMA = "the file holds no schema"
_TRIED = f"Tried {', '.join(name for name in READ_FORMATS if name != 'rdf')}."


def read_schema(source: str | Path, format: str | None = None, neo4j: Neo4jSettings | None = None) -> Conversion:
    """The schema of a file, of the files under a folder, or of a Neo4j by its URI. A format not given is detected."""
    if is_neo4j_uri(source):
        from ontokeep.converters.read import neo4j_live

        if format is not None:
            raise InputError(f"a live Neo4j cannot be read as {format}", remedy="Name no format for it.")
        return neo4j_live.read(source, neo4j)
    path = as_path(source)
    return _read_folder(path, format) if path.is_dir() else read_source(Source.from_path(path), format)


def read_schema_text(text: str, name: str = "<stdin>", format: str | None = None) -> Conversion:
    """The schema in a text. It has no folder, so its imports are reported and not followed."""
    return read_source(Source.from_text(text, name), format)


def read_source(source: Source, format: str | None = None) -> Conversion:
    if format is not None and format not in _READERS:
        remedy = did_you_mean(format, READ_FORMATS) or f"The formats are {', '.join(READ_FORMATS)}."
        raise InputError(f"'{format}' is not a format that can be read", remedy=remedy)
    if not source.text.strip():
        raise NothingFoundError("the file is empty", file=source.name)
    format = format or _detected(source)
    if format is None:
        raise NothingFoundError("no schema found", file=source.name, remedy=_TRIED)
    module, function = _READERS[format].split(":")
    reader = getattr(import_module(f"ontokeep.converters.read.{module}"), function)
    try:
        with collector_paused():
            conversion: Conversion = reader(source)
    except RecursionError:
        raise InputError("it is nested too deeply", file=source.name) from None
    except (KeyError, TypeError, AttributeError, ValueError, IndexError) as error:
        # Readers walk documents that no schema has checked, so this is how a value of the wrong shape shows.
        fault = f"the key {error} is missing" if isinstance(error, KeyError) else f"a value is misshapen ({error})"
        raise InputError(f"not valid {format}: {fault}", file=source.name) from error
    return conversion


def _detected(source: Source) -> str | None:
    try:
        return detect(source)
    except RecursionError:
        raise InputError("it is nested too deeply", file=source.name) from None
    except ValueError as error:  # such as a number too long to convert
        raise InputError(str(error), file=source.name) from None


def _detected_in_folder(source: Source) -> str | None:
    """A folder holds other files too, so one that nobody named must look more like a schema to count as one."""
    try:
        found = _detected(source)
    except InputError:
        if may_be_schema(source):
            raise
        return None
    return None if found == "com" and only_resembles_com(source.data) else found


def _natural_order(path: Path) -> tuple[str, Path]:
    """Migration 2 comes before migration 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.as_posix()), path


def _read_folder(folder: Path, format: str | None) -> Conversion:
    draft = Draft(Source(str(folder), ""))
    groups: dict[tuple[str | None, Path | None], list[Source]] = {}
    for path in sorted(folder.rglob("*"), key=_natural_order):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in SCHEMA_SUFFIXES and path.is_file() and not hidden and path.stem != "catalog-v001":
            source = Source.from_path(path)
            found = _detected_in_folder(source)
            if found is None and not format:
                draft.lose(source.name, _NO_SCHEMA)
            elif format and found != format and not (found == "rdf" and format in ("owl", "skos", "shacl")):
                draft.lose(source.name, f"the file is not {format}")
            else:
                groups.setdefault((format or found, None if found in _READ_TOGETHER else path), []).append(source)
    conversions = []
    for (found, _), (first, *others) in groups.items():
        first.companions = tuple(others)
        try:
            conversions.append(read_source(first, found))
        except NothingFoundError:
            for source in (first, *others):
                draft.lose(source.name, _NO_SCHEMA)
    if not conversions:
        raise InputError("no file in this folder holds a schema", file=folder, remedy="" if format else _TRIED)
    for conversion in conversions:
        draft.absorb(conversion)
    merged = draft.finish("+".join(dict.fromkeys(each.format for each in conversions)), may_be_empty=True)
    return replace(merged, ontology=conversions[0].ontology) if len(conversions) == 1 else merged
