"""Plain CSV and TSV tables, of nodes or of triples."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ontokeep.model.dates import parse_moment
from ontokeep.model.errors import did_you_mean
from ontokeep.readers import delimited
from ontokeep.readers.columns import date_order_of
from ontokeep.readers.delimited import Header
from ontokeep.readers.drafts import USUAL_FIELDS, Draft, Reading
from ontokeep.readers.extraction import Extraction
from ontokeep.readers.files import InputFile
from ontokeep.readers.options import ReadOptions
from ontokeep.readers.values import fold, is_code, without

_ENDS = (
    ("subject", "object"), ("head", "tail"), ("from", "to"), ("source", "target"), ("src", "dst"), ("src", "tgt"),
    ("source", "destination"), ("startnode", "endnode"), ("node1", "node2"), ("entity1", "entity2"), ("s", "o"),
)  # fmt: skip
_END_SUFFIXES = ("", "name", "entity", "node", "id")
_SHARED = {
    **USUAL_FIELDS,
    "source": ("source", "document", "doc", "document_id", "doc_id", "source_document"),
    "context": (*USUAL_FIELDS["context"], "sentence", "evidence"),
    "kind": ("kind",),
}
_NODE_TYPES = ("type", "types", "entity_type", "node_type", "labels", "class")
_RELATIONS = (
    "relation", "predicate", "relationship", "relation_type", "relationship_type", "rel_type", "edge_type", "rel",
    "edge", "p", "type", "label",
)  # fmt: skip
_RELATION_NAMES = (
    *(f"{stem}_{end}" for stem in ("relation", "predicate", "relationship") for end in ("label", "name")),
    *(name for name in _RELATIONS if name != "type"),
)
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")


def detect(file: InputFile, reading: Reading) -> bool:
    return _header(file, reading.options) is not None


def holds_nodes(file: InputFile, reading: Reading) -> bool:
    header = _header(file, reading.options)
    return header is not None and "from" not in roles_of(header.cells, reading.options)


def read(files: Sequence[InputFile], reading: Reading) -> None:
    """Tables of nodes and tables of edges make one graph. Tables of one kind have nothing to do with each other."""
    of_nodes = [file for file in files if holds_nodes(file, reading)]
    for group in [files] if 0 < len(of_nodes) < len(files) else [[file] for file in files]:
        extraction = Extraction(reading, next((file for file in group if file in of_nodes), group[0]).name)
        by_id = [_add_table(file, extraction) for file in group]
        extraction.finish(ends_are_names=False if any(by_id) and not of_nodes else None)


def _add_table(file: InputFile, extraction: Extraction) -> bool:
    """Add a table's rows, and say whether its header calls the ends of edges ids."""
    reading = extraction.reading
    header = _header(file, reading.options)
    if header is None:
        raise file.error("has no header that names nodes or triples", remedy=explain(file, reading.options))
    roles = roles_of(header.cells, reading.options)
    rows = delimited.rows(file, header, reading)
    names = _field_names(header.cells)
    columns = [[cells[at] for _, cells in rows] for at in range(len(names))]
    if set(columns[roles["kind"]] if "kind" in roles else "?") - {"node", "edge"}:
        roles.pop("kind", None)
    if "relation" in roles and "relation" not in reading.options.mapping:
        roles["relation"] = _column_in_words(roles, header.cells, columns)
    values = {
        name: delimited.typed(columns[at], name, file, reading)
        for at, name in enumerate(names)
        if at not in roles.values() and (header.cells[at] or not _is_row_count(columns[at]))
    }
    for role in ("valid_from", "valid_to"):
        if role in roles:
            dates = [cell for end in ("valid_from", "valid_to") if end in roles for cell in columns[roles[end]]]
            order = reading.options.date_order or date_order_of(dates)
            for _, cells in rows:
                with suppress(ValueError):  # the row is refused, with the cause, when it becomes a record
                    cells[roles[role]] = parse_moment(cells[roles[role]], order)
    for number, (place, cells) in enumerate(rows):
        given: dict[str, Any] = {role: cells[at] for role, at in roles.items()}
        fields = without({name: column[number] for name, column in values.items()})
        draft = Draft(place, fields, given, raw=dict(zip(names, cells, strict=True)), usual={"name": ()})
        if "from" in roles and given.get("kind") != "node":
            _add_edge(draft, extraction)
        else:
            given["type"] = _labels(given.get("type") or given.get("relation", ""))
            draft.fallback_name = given.get("id")
            extraction.node(draft)
    return "from" in roles and fold(header.cells[roles["from"]]).endswith("id")


def _column_in_words(roles: dict[str, int], cells: Sequence[str], columns: list[list[str]]) -> int:
    """The relation's column. One of codes gives way to another that names relations."""
    free = {fold(cell): at for at, cell in enumerate(cells) if at not in roles.values()}
    for at in (roles["relation"], *(free[fold(name)] for name in _RELATION_NAMES if fold(name) in free)):
        if 2 * sum(bool(cell) and not is_code(cell) for cell in columns[at]) > len(columns[at]):
            return at
    return roles["relation"]


def _add_edge(draft: Draft, extraction: Extraction) -> None:
    given = draft.given
    direction = str(draft.fields.get("type") or given.get("relation")).casefold()
    if direction in ("directed", "undirected"):  # what Gephi means by a type
        draft.undirected = direction == "undirected"
        if draft.fields.pop("type", None) is None:
            given["relation"] = draft.fields.pop("label", None)
    with extraction.element(draft.place, draft.raw):
        for end in ("from", "to"):
            if given[end] and given.get(f"{end}_type"):
                said = {"name": given[end], "type": _labels(given[f"{end}_type"]), "source": given.get("source")}
                extraction.end(Draft(draft.place, {}, said))
        extraction.edge(draft)


def _labels(cell: str) -> list[str]:
    return [label.strip() for label in cell.split(";")]


def roles_of(cells: Sequence[str], options: ReadOptions) -> dict[str, int]:
    """The column of each role; none at all if the cells are no header."""
    free = {fold(cell): at for at, cell in reversed(list(enumerate(cells))) if cell}
    roles = {role: free[fold(name)] for role, name in options.mapping.items() if fold(name) in free}
    free = {name: at for name, at in free.items() if at not in roles.values()}

    def claim(role: str, names: Sequence[str]) -> None:
        name = next((fold(name) for name in names if fold(name) in free), None)
        if role not in roles and name:
            roles[role] = free.pop(name)

    for tail, head in ((tail + suffix, head + suffix) for suffix in _END_SUFFIXES for tail, head in _ENDS):
        if ("from" in roles or tail in free) and ("to" in roles or head in free):
            claim("from", [tail])
            claim("to", [head])
    if "from" in roles and "to" in roles:
        for end in ("from", "to"):
            spelled = fold(cells[roles[end]])
            stems = [spelled.removesuffix(suffix) for suffix in _END_SUFFIXES]
            claim(f"{end}_type", [stem + suffix for stem in stems for suffix in ("type", "label", "class")])
        claim("relation", _RELATIONS)
        if "kind" in free:  # a native batch saved as one table
            claim("id", ["id"])
            claim("name", ["name"])
    else:
        roles = {role: at for role, at in roles.items() if role not in ("from", "to", "relation")}
        claim("id", ("id", "node_id", "entity_id"))
        claim("name", (*options.name_keys, "entity", "node"))
        claim("type", (*_NODE_TYPES, "label"))
        if "name" not in roles and not ("id" in roles and "type" in roles):
            return {}
    for role, names in _SHARED.items():
        claim(role, names)
    return roles


def _header(file: InputFile, options: ReadOptions) -> Header | None:
    if "table_header" not in file.found:
        score = partial(_score, options=options, lone=file.path.suffix.lower() in _TABLE_SUFFIXES)
        is_markup = file.head().lstrip().startswith(("{", "[{", "[\n", "<"))
        file.found["table_header"] = None if is_markup else delimited.find_header(file, score)
    found: Header | None = file.found["table_header"]
    return found


def _score(cells: list[str], options: ReadOptions, lone: bool) -> int:
    """One known column makes a table only of a file that is called one."""
    known = len(roles_of(cells, options)) if any(0 < len(cell) < 100 for cell in cells) else 0
    return known if known > 1 or lone else 0


def explain(file: InputFile, options: ReadOptions) -> str:
    """What to do about a table whose columns say nothing; empty for a file that is no table."""
    header = delimited.find_header(file, lambda cells: sum(map(bool, cells)) if len(cells) > 1 else 0)
    if header is None or file.path.suffix.lower() not in _TABLE_SUFFIXES:
        return ""
    absent = [name for name in options.mapping.values() if fold(name) not in map(fold, header.cells)]
    wrong = f"It has no column '{absent[0]}'. {did_you_mean(absent[0], header.cells)} " if absent else ""
    return (
        f"{wrong}Its columns are {', '.join(cell[:30] for cell in header.cells[:12])}: name them with "
        "--map name=COLUMN, or with --map from=COLUMN --map relation=COLUMN --map to=COLUMN."
    )


def _field_names(cells: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(cells, 1):
        name = delimited.field_name(cell) or f"column_{number}"
        names.append(f"{name}_{number}" if name in names else name)
    return names


def _is_row_count(column: list[str]) -> bool:
    """The unnamed first column that pandas and R write."""
    return all(cell.isdigit() for cell in column)
