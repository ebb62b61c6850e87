"""Ontokeep's own batches: JSON Lines, or a JSON array of the same records."""

import re
from typing import Annotated, Any

import msgspec

from ontokeep.model import ids
from ontokeep.model.dates import parse_moment
from ontokeep.model.records import Edge, Node
from ontokeep.readers import json_files
from ontokeep.readers.drafts import Draft, Place, Reading
from ontokeep.readers.files import ForeignFileError, InputFile
from ontokeep.readers.values import (
    TooDeepError,
    UnreadableError,
    as_object,
    as_text,
    as_texts,
    fold,
    properties_of,
)

_SHARED_ROLES = ("source", "context", "confidence", "valid_from", "valid_to")
_ROLES = {
    "node": {"id": "id", "name": "name", "type": "type", "types": "type"} | {fold(r): r for r in _SHARED_ROLES},
    "edge": {"from": "from", "to": "to", "type": "relation"} | {fold(r): r for r in _SHARED_ROLES},
}
_STRUCTURE = frozenset(
    {"kind", "properties", "anonymous", "witnesses", "chunks", "undirected", "endnames", "bare", "nativekey"}
)
_EXPORTED_IDS = {"entity": re.compile(rf"{ids.ENTITY}\d+"), "fact": re.compile(rf"{ids.FACT}\d+")}
_EXPORTED_FIELDS = {"entity": {"types", "mentions"}, "fact": {"from", "to", "disputed"}}
_AN_EXPORT = "this is an export of Ontokeep, and only its quarantined records are read"
_TO_MOVE = "`ontokeep store copy` moves a store."


class _Line(msgspec.Struct, tag_field="kind", kw_only=True, forbid_unknown_fields=True, gc=False):
    """A line as programs write it. Whatever does not fit takes the lenient path, which gives the same records."""

    type: str = ""
    source: str = ""
    context: str = ""
    properties: dict[str, Any] | None = None
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    valid_from: str | int | None = None
    valid_to: str | int | None = None


class _NodeLine(_Line, tag="node", kw_only=True):
    name: str
    id: str = ""


class _EdgeLine(_Line, tag="edge", kw_only=True):
    tail: str = msgspec.field(name="from")
    head: str = msgspec.field(name="to")


def detect(file: InputFile, reading: Reading) -> bool:
    kinds = ("node", "edge", "quarantined", "entity")
    return any(_kind(sample) in kinds or _is_exported(sample) for sample in json_files.samples(file))


def read(file: InputFile, reading: Reading) -> None:
    batch = reading.batch
    before = len(batch.nodes) + len(batch.edges) + len(batch.malformed)
    _read_records(file, reading)
    if file.found.get("is_export"):
        batch.warnings.append(f"{file.name}: {_AN_EXPORT}; {_TO_MOVE.removesuffix('.')}")
        if len(batch.nodes) + len(batch.edges) + len(batch.malformed) == before:
            raise ForeignFileError(f"{_AN_EXPORT}, of which it has none", file=file.path, remedy=_TO_MOVE)


def _read_records(file: InputFile, reading: Reading) -> None:
    if not json_files.is_lines(file):
        for place, record in json_files.objects(file, reading):
            _add(place, record, reading)
    elif reading.options.mapping:
        for number, line in file.lines():
            _add_line(Place(file, number), line, reading)
    else:
        _read_lines(file, reading)


def _read_lines(file: InputFile, reading: Reading) -> None:
    """The hot loop, written flat because a call per field would double its cost."""
    decode = msgspec.json.Decoder(_NodeLine | _EdgeLine).decode
    add_node, add_edge, order = reading.batch.nodes.append, reading.batch.edges.append, reading.options.date_order
    types: dict[str, tuple[str, ...]] = {}
    for number, line in file.lines():
        try:
            row = decode(line)
            if row.type not in types:
                types[row.type] = as_texts(row.type, "type")
            spelled = types[row.type]
            source = row.source.strip()
            record: Node | Edge
            if isinstance(row, _NodeLine):
                name = row.name.strip()
                first = row.id.strip() or name
                record = Node(id=first, name=name, types=spelled, source=source)
            else:
                first, name = row.tail.strip(), row.head.strip()
                record = Edge(tail=first, head=name, type=spelled[0] if spelled else "", source=source)
            if first[0] == '"' or name[0] == '"':
                raise UnreadableError
            if not source:
                record.source, record.anonymous = file.name, True
                if isinstance(record, Node) and isinstance(row, _NodeLine):
                    record.bare = not row.id.strip()
            if row.context and not row.context.isspace():
                record.prose = row.context
            if row.properties:
                record.properties = properties_of(row.properties)
            if row.valid_from is not None:
                record.valid_from = parse_moment(row.valid_from, order)
            if row.valid_to is not None:
                record.valid_to = parse_moment(row.valid_to, order)
            record.confidence = row.confidence
        except (msgspec.MsgspecError, ValueError, IndexError, RecursionError, TooDeepError):
            _add_line(Place(file, number), line, reading)
            continue
        if isinstance(record, Node):
            add_node(record)
        else:
            add_edge(record)


def _add_line(place: Place, line: str, reading: Reading) -> None:
    try:
        values = json_files.decode_line(place, line)
    except UnreadableError as error:
        reading.refuse(place, line, error)
        return
    for value in values:
        _add(place, value, reading, line if len(values) == 1 else None)


def _add(place: Place, value: object, reading: Reading, line: str | None = None) -> None:
    if isinstance(value, dict) and _is_exported(value):
        place.file.found["is_export"] = True
        return
    try:
        record = _record(place, as_object(value, "a record"), reading)
    except (UnreadableError, TooDeepError) as error:
        reading.refuse(place, line or value, error)
        return
    if isinstance(record, Node):
        reading.batch.nodes.append(record)
    else:
        reading.batch.edges.append(record)


def _is_exported(row: dict[str, Any]) -> bool:
    """Whether it is an entity or a fact of an export. An extractor's line that only shares its `kind` is not."""
    kind = str(row.get("kind"))
    if kind not in _EXPORTED_IDS:
        return False
    return _EXPORTED_FIELDS[kind] <= row.keys() and bool(_EXPORTED_IDS[kind].fullmatch(str(row.get("id"))))


def _kind(row: dict[str, Any]) -> str:
    return next((str(value).strip().casefold() for key, value in row.items() if fold(key) == "kind"), "")


def _record(place: Place, row: dict[str, Any], reading: Reading) -> Node | Edge:
    if _kind(row) == "quarantined":
        row = as_object(row.get("record"), "'record'")
    kind = _kind(row)
    if kind not in _ROLES:
        raise UnreadableError(f"'kind' must be 'node' or 'edge', not '{kind}'" if kind else "the record has no 'kind'")
    structure = {fold(key): value for key, value in row.items() if fold(key) in _STRUCTURE}
    fields = dict(as_object(structure.get("properties"), "'properties'"))
    given: dict[str, Any] = {}
    for key, value in row.items():
        role = _ROLES[kind].get(fold(key))
        if role and role not in given:
            given[role] = value
        elif fold(key) not in _STRUCTURE:
            clashes = key in fields and fields[key] != value
            fields[f"record_{key}" if clashes else key] = value
    chunks = as_texts(structure.get("chunks"), "chunks")
    draft = Draft(
        place, fields, given, raw=row, usual={}, chunks=chunks, undirected=structure.get("undirected") is True
    )
    record = reading.node(draft, place.file.name) if kind == "node" else reading.edge(draft, place.file.name)
    if isinstance(record, Node):
        unnamed = record.anonymous and not str(given.get("id") or "").strip() and "id" not in reading.options.mapping
        record.bare = unnamed or structure.get("bare") is True
    record.native_key = as_text(structure.get("nativekey"), "native_key")
    record.anonymous |= structure.get("anonymous") is True
    record.witnesses = as_texts(structure.get("witnesses"), "witnesses")
    if isinstance(record, Edge) and isinstance(ends := structure.get("endnames"), list) and len(ends) == 2:
        record.end_names = (as_text(ends[0], "end_names"), as_text(ends[1], "end_names"))
    return record
