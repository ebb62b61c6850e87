"""The CSV files of `neo4j-admin database import`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz.distance import Prefix

from ontokeep.readers import delimited
from ontokeep.readers.columns import FRACTIONS, INTEGERS, declared
from ontokeep.readers.delimited import Header
from ontokeep.readers.drafts import Place, Reading
from ontokeep.readers.files import InputFile
from ontokeep.readers.property_graph import GraphNode, GraphRelationship, add_graph
from ontokeep.readers.values import UnreadableError, unquote

_COLUMN = re.compile(r"(?P<name>[^{]*?)\s*:(?P<kind>\w+)(?P<array>\[\])?(\((?P<space>[^)]*)\))?\s*(?P<options>\{.*\})?")
_SHORTEST_STEM = 3
_KEYS = ("ID", "START_ID", "END_ID")
_STRUCTURE = (*_KEYS, "LABEL", "TYPE", "IGNORE")
_DATATYPES = (
    "INT", "INTEGER", "LONG", "SHORT", "BYTE", "FLOAT", "DOUBLE", "BOOLEAN", "CHAR", "STRING", "POINT", "DATE", "TIME",
    "LOCALTIME", "DATETIME", "LOCALDATETIME", "DURATION", "VECTOR",
)  # fmt: skip


@dataclass(frozen=True)
class _Column:
    name: str
    kind: str = ""
    is_array: bool = False
    space: str = ""
    options: str = ""


def detect(file: InputFile, reading: Reading) -> bool:
    return _header(file) is not None


def holds_nodes(file: InputFile, reading: Reading) -> bool:
    header = _header(file)
    return header is not None and any(column.kind == "ID" for column in _columns(header.cells))


def adopt(own: Sequence[InputFile], others: Sequence[InputFile]) -> list[InputFile]:
    """The files whose header is a file of its own: beside them, as wide as they are, and the closest in name."""
    headers = [(file, header) for file in own if (header := _header(file)) and _is_header_only(file, header)]
    adopted = []
    for file in others if headers else ():
        first = file.head().lstrip("\n").partition("\n")[0]
        fitting = [
            (Prefix.similarity(_stem(file), _stem(holder)), -len(_stem(holder)), header)
            for holder, header in headers
            if holder.path.parent == file.path.parent
            and holder.path.suffix in ("", ".header", file.path.suffix)
            and _stem(file).startswith(_stem(holder)[:_SHORTEST_STEM])
            and "\0" not in first
            and len(delimited.split(first, header.delimiter)) == len(header.cells)
        ]
        if fitting:
            header = max(fitting, key=lambda fit: fit[:2])[2]
            file.found["neo4j_header"] = Header(header.cells, header.delimiter, 0)
            adopted.append(file)
    return adopted


def read(files: Sequence[InputFile], reading: Reading) -> None:
    nodes: list[GraphNode] = []
    relationships: list[GraphRelationship] = []
    for file in files:
        header = _header(file)
        if header is None:
            raise file.error("has no header with ':ID', or with ':START_ID' and ':END_ID'")
        columns = _columns(header.cells)
        rows = delimited.rows(file, header, reading)
        values = {
            column.name: _values(column, [cells[at] for _, cells in rows], file, reading)
            for at, column in enumerate(columns)
            if column.name and column.kind in ("", "ID", *_DATATYPES)
        }
        for number, (place, cells) in enumerate(rows):
            properties = {name: column[number] for name, column in values.items()}
            try:
                element = _element(place, list(zip(columns, cells, strict=True)), properties)
            except UnreadableError as error:
                reading.refuse(place, dict(zip(header.cells, cells, strict=True)), error)
                continue
            if isinstance(element, GraphNode):
                nodes.append(element)
            else:
                relationships.append(element)
    ends_are_names = bool(nodes) and all(node.key == unquote(str(node.properties.get("name"))) for node in nodes)
    scope = next((file for file in files if holds_nodes(file, reading)), files[0]).name
    add_graph(nodes, relationships, reading, scope, ends_are_names)


def _element(place: Place, row: list[tuple[_Column, str]], properties: dict[str, Any]) -> GraphNode | GraphRelationship:
    def cells(kind: str) -> list[str]:
        return [cell for column, cell in row if column.kind == kind]

    def key(kind: str) -> str:
        """Ids are unique only within their space, and one may span several columns."""
        id_ = "/".join(map(unquote, cells(kind)))
        if not id_.strip("/"):
            raise UnreadableError(f"':{kind}' is empty")
        space = next(column.space for column, _ in row if column.kind == kind)
        return f"{space}:{id_}" if space else id_

    if not cells("ID"):
        return GraphRelationship(place, key("START_ID"), key("END_ID"), "".join(cells("TYPE")[:1]), properties)
    labels = [label.strip() for cell in cells("LABEL") for label in cell.split(";") if label.strip()]
    id_column = next(column for column, _ in row if column.kind == "ID")
    if not cells("LABEL"):  # the label was given on the command line, and the id's column is all that hints at it
        option = re.search(r"label\s*:\s*['\"]?([^,'\"}]+)", id_column.options)
        labels = [option[1].strip() if option else id_column.space]
    own_id = "/".join(cells("ID"))
    is_internal = own_id.isdigit() and not id_column.name
    return GraphNode(place, key("ID"), tuple(filter(None, labels)), properties, None if is_internal else own_id)


def _values(column: _Column, cells: list[str], file: InputFile, reading: Reading) -> list[Any]:
    if column.is_array or column.kind == "VECTOR":
        kind = "double" if column.kind == "VECTOR" else column.kind
        return [[declared(item.strip(), kind) for item in cell.split(";")] if cell else None for cell in cells]
    is_text = column.name in ("id", "source_id", "entity_id", *reading.options.name_keys)
    if not column.kind and not is_text and column.name not in reading.options.mapping.values():
        return delimited.typed(cells, column.name, file, reading)
    if column.kind.casefold() not in (*INTEGERS, *FRACTIONS, "date"):
        return [declared(cell, column.kind) for cell in cells]
    # A spreadsheet may have respelled the values since their datatype was declared.
    values = delimited.typed(cells, column.name, file, reading)
    texts = ("" if value is None else str(value).removesuffix(".0") for value in values)
    return [declared(text, column.kind) for text in texts]


def _header(file: InputFile) -> Header | None:
    if "neo4j_header" not in file.found:
        header = delimited.find_header(file, _score) if re.search(r"(?i):(START_)?ID\b", file.head()) else None
        file.found["neo4j_header"] = header and Header(_rejoined(header.cells), header.delimiter, header.line)
    found: Header | None = file.found["neo4j_header"]
    return found


def _score(cells: list[str]) -> int:
    kinds = [column.kind for column in _columns(_rejoined(cells))]
    is_header = "ID" in kinds or ("START_ID" in kinds and "END_ID" in kinds)
    return is_header * (len(cells) + sum(map(bool, kinds)))


def _rejoined(cells: list[str]) -> list[str]:
    """Options in braces may hold the delimiter without being quoted."""
    joined: list[str] = []
    for cell in cells:
        if joined and joined[-1].count("{") > joined[-1].count("}"):
            joined[-1] += f",{cell}"
        else:
            joined.append(cell)
    return joined


def _columns(cells: list[str]) -> list[_Column]:
    columns = []
    for cell in cells:
        found = _COLUMN.fullmatch(cell) if ":" in cell and len(cell) < 500 else None
        if found and (kind := found["kind"].upper()) in (*_STRUCTURE, *_DATATYPES):
            name = delimited.field_name(found["name"])
            columns.append(_Column(name, kind, bool(found["array"]), found["space"] or "", found["options"] or ""))
        else:
            columns.append(_Column(delimited.field_name(cell)))
    return columns


def _is_header_only(file: InputFile, header: Header) -> bool:
    return not any(line.strip() for line in file.head().split("\n")[header.line :])


def _stem(file: InputFile) -> str:
    return re.sub(r"[\W_]|headers?", "", file.path.stem.casefold())
