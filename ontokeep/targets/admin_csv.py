"""Writes the files of `neo4j-admin database import`. The imported database is as `publish` would have left it."""

import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import chain
from pathlib import Path
from typing import IO, Any

import msgspec

from ontokeep.model.errors import InputError
from ontokeep.model.files import replacing_in
from ontokeep.targets.elements import Link, Vertex, as_text

ARGUMENTS = "import.args"

_SEPARATOR = "\x1f"
_TYPES = {str: "string", bool: "boolean", int: "long", float: "double", date: "date", datetime: "datetime"}
_OPTIONS = ("--array-delimiter=U+001F", "--multiline-fields=true", "--id-type=string")
_LISTED_FILE = re.compile(r"^--\w+=((?:nodes|relationships)(?:-\d+)?\.csv)$", re.MULTILINE)
_HEADER_SYNTAX = re.compile(r"[(){}]|^\s|\s$")


@dataclass
class _Table:
    """Its columns are known only after its last row, so the rows wait in a file."""

    spool: IO[bytes]
    columns: dict[str, str] = field(default_factory=dict)
    """The type of each property."""

    def save(self, path: Path, fixed: Sequence[str]) -> None:
        header = [*fixed, *(_quoted(f"{name}:{spelled}") for name, spelled in self.columns.items())]
        self.spool.seek(0)
        with path.open("w", encoding="utf-8", newline="") as stream:
            for cells in chain([header], map(msgspec.json.decode, self.spool)):
                stream.write(",".join(cells) + "," * (len(header) - len(cells)) + "\n")


def write(vertices: Iterable[Vertex], links: Iterable[Link], folder: Path) -> list[Path]:
    """Returns the files. The first holds the importer's arguments."""
    nodes = (((vertex.id, _joined(vertex.labels)), vertex.properties) for vertex in vertices)
    edges = (((link.start, link.end, link.type), link.properties) for link in links)
    arguments, files = list(_OPTIONS), [folder / ARGUMENTS]
    with replacing_in(folder) as draft, ExitStack() as stack:
        parts = [
            ("nodes", (":ID", ":LABEL"), _tables(nodes, draft, stack)),
            ("relationships", (":START_ID", ":END_ID", ":TYPE"), _tables(edges, draft, stack)),
        ]
        for kind, fixed, tables in parts:
            for number, table in enumerate(tables, 1):
                files.append(folder / (f"{kind}-{number}.csv" if number > 1 else f"{kind}.csv"))
                table.save(draft / files[-1].name, fixed)
                arguments.append(f"--{kind}={files[-1].name}")
        (draft / ARGUMENTS).write_text("\n".join(arguments) + "\n", encoding="utf-8")
        last = files[0].read_text(encoding="utf-8", errors="replace") if files[0].exists() else ""
        for stale in {folder / name for name in _LISTED_FILE.findall(last)} - set(files):  # it may hold erased data
            stale.unlink(missing_ok=True)
    return files


def _tables(rows: Iterable[tuple[Sequence[str], Mapping[str, Any]]], draft: Path, stack: ExitStack) -> list[_Table]:
    """A column has one type, so a row whose property has another goes to a further file."""
    tables: list[_Table] = []
    for fixed, properties in rows:
        types = {name: _type_of(value) for name, value in properties.items()}
        table = next((t for t in tables if all(t.columns.get(n, own) == own for n, own in types.items())), None)
        if table is None:
            tables.append(table := _Table(stack.enter_context(tempfile.TemporaryFile(dir=draft))))  # noqa: SIM115
        for name in types:
            if name not in table.columns and _HEADER_SYNTAX.search(name):
                remedy = "Rename the property, or use `ontokeep publish`."
                raise InputError(f"neo4j-admin cannot read '{name}' as the name of a column", remedy=remedy)
        table.columns |= types
        cells = (_cell(properties[name]) if name in properties else "" for name in table.columns)
        table.spool.write(msgspec.json.encode([*map(_quoted, fixed), *cells]) + b"\n")
    return tables


def _type_of(value: Any) -> str:
    return f"{_TYPES[type(value[0]) if value else str]}[]" if isinstance(value, list) else _TYPES[type(value)]


def _cell(value: Any) -> str:
    return _quoted(_joined(map(as_text, value)) if isinstance(value, list) else as_text(value))


def _joined(texts: Iterable[str]) -> str:
    return _SEPARATOR.join(text.replace(_SEPARATOR, "\u241f") for text in texts)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
