"""Microsoft GraphRAG's tables of entities and relationships, with the input's own names, columns and types."""

import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ontokeep.readers.files import InputFile
from ontokeep.readers.graphrag import table_of
from ontokeep.targets.like.cleaned import Cleaned, LikeReport, Moved, Row, Thing, Tie

_STALE = {
    "communities.parquet, community_reports.parquet": "the communities were found in the graph before its merges",
    "text_units.parquet": "its entity_ids and relationship_ids still name merged rows; id_map.csv translates them",
    "covariates.parquet": "a claim may name a title that was merged away",
    "the vector store": "merged entities have longer descriptions, and those merged away are still there",
    "create_final_nodes.parquet (before 2.0)": "it repeats the old entities, once for each level",
}


def own_files(files: Sequence[InputFile]) -> list[InputFile]:
    """The table of entities and the table of relationships; nothing unless both are there."""
    tables = [file for file in files if file.head().startswith("PAR1")]
    found = [[file for file in tables if table_of(file) == name] for name in ("entities", "relationships")]
    if several := next((same for same in found if len(same) > 1), None):
        raise several[1].error(f"{several[0].name} is such a table too", remedy="Name the folder of one index.")
    return [same[0] for same in found] if all(found) else []


def write(cleaned: Cleaned, files: Sequence[InputFile], folder: Path) -> tuple[LikeReport, list[Moved]]:
    import pyarrow.parquet

    tables = []
    for file in files:
        with file.path.open("rb") as stream:
            tables.append(pyarrow.parquet.read_table(stream))
    entities, relationships = (table.to_pylist() for table in tables)
    cleaned.adopt(files[0], [(_title(r), r) for r in entities], [(r["source"], r["target"], r) for r in relationships])

    folder.mkdir(parents=True, exist_ok=True)
    new_entities = [(thing, _entity(thing)) for thing in cleaned.things.values()]
    new_relationships = [(tie, _relationship(tie)) for tie in cleaned.ties.values()]
    _write_table(new_entities, tables[0], folder / files[0].path.name)
    _write_table(new_relationships, tables[1], folder / files[1].path.name)

    moved = []
    for row in entities:
        thing = cleaned.thing(_title(row))
        moved.append(Moved("entity", row.get("id", ""), *((_id(thing), thing.key) if thing else ("", ""))))
        moved.append(Moved("title", _title(row), *((thing.title, thing.key) if thing else ("", ""))))
    for row in relationships:
        tie = cleaned.tie(row["source"], row["target"])
        moved.append(Moved("relationship", row.get("id", ""), *((_id(tie), " ".join(tie.keys)) if tie else ("", ""))))
    return cleaned.report("GraphRAG", (folder / file.path.name for file in files), _STALE), moved


def _title(row: Row) -> str:
    return str(row.get("title") or row.get("name") or "")


def _id(part: Thing | Tie) -> str:
    key = part.key if isinstance(part, Thing) else part.keys[0]
    return str((part.old and part.old[0].get("id")) or uuid.uuid5(uuid.NAMESPACE_URL, f"urn:ontokeep:data#{key}"))


def _entity(thing: Thing) -> Row:
    chunks = thing.chunks()
    return {
        **dict.fromkeys(("title", "name"), thing.title),
        "type": thing.type,
        "description": "\n".join(thing.descriptions()),
        "text_unit_ids": chunks,
        **dict.fromkeys(("frequency", "node_frequency"), len(chunks)),
        "degree": thing.degree,
    }


def _relationship(tie: Tie) -> Row:
    return {
        "source": tie.source.title,
        "target": tie.target.title,
        "description": tie.description("\n"),
        "weight": tie.weight(),
        "text_unit_ids": tie.chunks(),
        "source_degree": tie.source.degree,
        "target_degree": tie.target.degree,
        **dict.fromkeys(("combined_degree", "rank"), tie.source.degree + tie.target.degree),
    }


def _write_table(parts: Sequence[tuple[Thing | Tie, Row]], old: Any, path: Path) -> None:
    """Reports cite rows by their short ids, so a row keeps its own, and a new one takes a number not yet used."""
    import pyarrow
    import pyarrow.parquet

    schema = pyarrow.schema(column for column in old.schema if not column.name.startswith("__index_level_"))
    short_ids = [name for name in ("human_readable_id", "short_id") if name in schema.names]
    used = [int(value) for name in short_ids for value in old[name].to_pylist() if str(value).isdecimal()]
    rows, number = [], max(used, default=-1)
    for part, said in parts:
        number += not part.old
        new = {name: str(number) if "string" in str(schema.field(name).type) else number for name in short_ids}
        rows.append((part.old[0] if part.old else new) | said | {"id": _id(part)})
    with path.open("wb") as stream:
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, schema), stream)
