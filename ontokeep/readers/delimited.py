"""CSV and TSV as people save them: any usual delimiter, a title above the header, blank and ragged rows."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ontokeep.readers.columns import UnclearColumnError, decimal_mark_of, inferred
from ontokeep.readers.drafts import Place, Reading
from ontokeep.readers.files import LONGEST_LINE, InputFile
from ontokeep.readers.values import UnreadableError

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 30
_NEVER_TABLES = frozenset({".md", ".rst", ".html", ".py", ".log", ".yaml", ".yml", ".toml", ".json", ".jsonl"})
_NOT_UTF8 = re.compile("[\udc80-\udcff]")

Row = tuple[Place, list[str]]


@dataclass(frozen=True)
class Header:
    cells: list[str]
    delimiter: str
    line: int
    """0 where the header is in another file."""


def find_header(file: InputFile, score: Callable[[list[str]], int]) -> Header | None:
    """The first opening line in which `score` recognises two columns, or else the widest in which it finds one."""
    head = file.head()
    if "\0" in head.partition("\n")[0] or (not file.named and file.path.suffix.lower() in _NEVER_TABLES):
        return None
    weak = None
    lines = ((number, line) for number, line in enumerate(head.split("\n"), 1) if line.strip())
    for number, line in islice(lines, _MOST_TITLE_LINES):
        ways = [Header(split(line, delimiter), delimiter, number) for delimiter in _DELIMITERS]
        best = max(ways, key=lambda way: (score(way.cells), len(way.cells)))
        if score(best.cells) > 1:
            return best
        if score(best.cells) and (weak is None or sum(map(bool, best.cells)) > sum(map(bool, weak.cells))):
            weak = best
    return weak


def split(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def field_name(cell: str) -> str:
    """`Birth Date` and `BIRTH_DATE` are the field `birth_date`. A name in camel case stays as it is."""
    return cell if cell[:1].islower() and " " not in cell else "_".join(cell.lower().split())


def rows(file: InputFile, header: Header, reading: Reading) -> list[Row]:
    """The rows under a header, each as wide as it. Those that cannot be read wait as malformed."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    pending: list[str] = []
    reader = csv.reader(_lines(file, header, pending), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    found: list[Row] = []
    width, ragged = len(header.cells), False
    while True:
        place = Place(file, header.line + reader.line_num + 1)
        pending.clear()
        try:
            cells = _next_row(reader, pending, header, place)
        except StopIteration:
            break
        except UnreadableError as error:
            reading.refuse(place, "".join(pending), error)
            continue
        if not any(cells) or cells == header.cells or (cells[0].startswith("```") and len(cells) == 1):
            continue
        if len(cells) < width and found and not ragged and not pending[-1].endswith("\n"):
            raise file.cut_off(place.line)
        ragged |= len(cells) < width
        found.append((place, (cells + [""] * width)[:width]))
    if found and _is_total(found[-1][1]):
        place, cells = found.pop()
        reading.refuse(place, header.delimiter.join(cells), UnreadableError("the row is a total, not a record"))
    # A table whose cells are split by commas writes decimals with a point, unless it proves otherwise.
    proven = decimal_mark_of({cell for _, cells in found for cell in cells})
    file.found["decimal_mark"] = proven or (None if header.delimiter == ";" else ".")
    return found


def typed(column: Sequence[str], name: str, file: InputFile, reading: Reading) -> list[Any]:
    """A column's values, in the datatype that fits them all."""
    try:
        values = inferred(column, reading.options.date_order, file.found["decimal_mark"])
    except UnclearColumnError as error:
        reading.batch.warnings.append(f"{file.name}: the column '{name}' stays text, because {error}")
        values = {}
    return [values.get(cell, cell or None) for cell in column]


def _is_total(cells: list[str]) -> bool:
    label, *sums = filter(None, cells)
    is_called_so = label.casefold().rstrip(":") in ("total", "totals", "grand total", "sum")
    return is_called_so and bool(sums) and not any(map(str.isalpha, "".join(sums)))


def _next_row(reader: Iterator[list[str]], pending: list[str], header: Header, place: Place) -> list[str]:
    try:
        cells = [cell.strip() for cell in next(reader)]
    except csv.Error as error:
        if "end of data" in str(error) or "field limit" in str(error):
            cause = "a quote opens and never closes; the file may be cut off"
            raise place.file.error(cause, place.line) from None
        if len(pending) > 1:
            raise UnreadableError("a quote is out of place in this row or the next ones") from None
        # Text after a closing quote, as in `"Acme" Ltd`, is harmless while the row stays on its line.
        cells = split(pending[0], header.delimiter)
    if any(cells[len(header.cells) :]):
        raise UnreadableError(f"the row has {len(cells)} cells, and the header {len(header.cells)}")
    if any(cells) and not cells[0] and not any(map(str.isalnum, "".join(cells))):
        raise UnreadableError("the row holds only signs, such as units")
    return cells


def _lines(file: InputFile, header: Header, pending: list[str]) -> Iterator[str]:
    for number, line in islice(file.lines(), header.line, None):
        if not line.isascii() and _NOT_UTF8.search(line):
            raise file.not_utf8(number)
        pending.append(line)
        yield line.lstrip("\ufeff").rstrip("\x1a")
