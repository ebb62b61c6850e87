"""Microsoft GraphRAG's parquet tables, in the layouts before and since 2.0."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ontokeep.readers.drafts import USUAL_FIELDS, Draft, Place, Reading
from ontokeep.readers.extraction import Extraction
from ontokeep.readers.files import ForeignFileError, InputFile
from ontokeep.readers.values import as_texts, without

_NOISE = (
    "id", "human_readable_id", "short_id", "degree", "combined_degree", "source_degree", "target_degree", "rank",
    "frequency", "node_frequency", "x", "y", "created_at", "__index_level_0__",
)  # fmt: skip
_USUAL = {**USUAL_FIELDS, "type": ("type",), "relation": ("relation", "type")}


def detect(file: InputFile, reading: Reading) -> bool:
    return file.head().startswith("PAR1") and bool(table_of(file))


def read(files: Sequence[InputFile], reading: Reading) -> None:
    tables: dict[str, list[InputFile]] = defaultdict(list)
    for file in files:
        tables[table_of(file)].append(file)
    graph = tables["entities"] + tables["relationships"]
    if not graph:
        raise ForeignFileError("is no table of entities or relationships", file=files[0].path)
    for missing in ("entities", "relationships"):
        if not tables[missing]:
            reading.batch.warnings.append(f"{graph[0].name}: no table of {missing} came with it")
    documents = _documents_by_unit(tables["text_units"], tables["documents"])
    extraction = Extraction(reading, graph[0].name)
    for file in graph:
        for number, row in enumerate(_rows(file), 1):
            place = Place(file, inside=f"row {number}")
            with extraction.element(place, row):
                chunks = as_texts(row.get("text_unit_ids"), "text_unit_ids")
                fields = without(row, (*_NOISE, "text_unit_ids", "title", "name", "source", "target"))
                draft = Draft(place, fields, raw=row, usual=_USUAL, chunks=chunks, native_key=str(row.get("id") or ""))
                draft.documents = [document for chunk in chunks for document in documents.get(chunk, ())]
                if table_of(file) == "entities":
                    draft.key = row.get("title") or row.get("name")
                    draft.given = {"id": draft.key, "name": draft.key}
                    extraction.node(draft)
                else:
                    draft.given = {"from": row["source"], "to": row["target"]}
                    draft.undirected = not (row.get("relation") or row.get("type"))
                    extraction.edge(draft)
    extraction.finish(ends_are_names=True)


def table_of(file: InputFile) -> str:
    """Which table a file is, by its columns; empty for those that hold nothing of use, such as communities."""
    if "table" not in file.found:
        with _opened(file) as parquet:
            columns = set(parquet.schema_arrow.names)
        if "level" in columns or (file.path.name.startswith("create_base_") and not file.named):
            table = ""  # `nodes` repeats each entity once per level, and the base tables are steps to the final ones
        elif {"source", "target"} <= columns:
            table = "relationships"
        elif "type" in columns and columns & {"title", "name"}:
            table = "entities"
        elif "id" in columns and columns & {"document_id", "document_ids"}:
            table = "text_units"
        else:
            table = "documents" if {"id", "title", "text_unit_ids"} <= columns else ""
        file.found["table"] = table
    return str(file.found["table"])


def _documents_by_unit(units: Sequence[InputFile], documents: Sequence[InputFile]) -> dict[str, set[str]]:
    titles: dict[str, str] = {}
    found: dict[str, set[str]] = defaultdict(set)
    for file in documents:
        for row in _rows(file, ["id", "title", "text_unit_ids"]):
            titles[row["id"]] = str(row["title"] or row["id"])
            for unit in row["text_unit_ids"] or ():
                found[unit].add(titles[row["id"]])
    for file in units:
        for row in _rows(file, ["id", "document_id", "document_ids"]):
            for id_ in filter(None, row.get("document_ids") or [row.get("document_id")]):
                found[row["id"]].add(titles.get(id_, str(id_)))
    return found


def _rows(file: InputFile, wanted: Sequence[str] = ()) -> Iterator[dict[str, Any]]:
    with _opened(file) as parquet:
        names = parquet.schema_arrow.names
        columns = [name for name in names if (name in wanted if wanted else not name.endswith("embedding"))]
        for rows in parquet.iter_batches(batch_size=4096, columns=columns):
            yield from rows.to_pylist()


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    import pyarrow
    import pyarrow.parquet

    with file.reporting(), file.path.open("rb") as stream:
        try:
            yield pyarrow.parquet.ParquetFile(stream)
        except (pyarrow.ArrowException, OSError):
            raise file.error("not a whole parquet file", remedy="If it was cut off, write or copy it again.") from None
