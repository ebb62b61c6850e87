"""The vectors of GraphRAG's entities, in the LanceDB folder of its index."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from ontokeep.model.chunking import batched
from ontokeep.model.cleaning import Row
from ontokeep.model.errors import InputError

_TABLE = re.compile(r".*entity.description.*\.lance")
_IDS_AT_ONCE = 1000


class Vectors:
    """An index that has no such table has no rows here. A vector is kept as its bytes."""

    def __init__(self, index: Path) -> None:
        self._path = next((path for path in sorted(index.glob("*/*.lance")) if _TABLE.fullmatch(path.name)), None)

    def read(self) -> dict[str, Row]:
        if self._path is None:
            return {}
        table = self._table().to_arrow()
        vectors = (vector.values.to_numpy().tobytes() for vector in table["vector"])
        rows = zip(table.drop_columns("vector").to_pylist(), vectors, strict=True)
        return {row["id"]: row | {"vector": vector} for row, vector in rows}

    def fingerprint(self, rows: dict[str, Row] | None) -> dict[str, str]:
        if self._path is None:
            return {}
        rows = self.read() if rows is None else rows
        return {
            self._path.name: xxh3_128_hexdigest(b"".join(key.encode() + rows[key]["vector"] for key in sorted(rows)))
        }

    def delete(self, ids: Collection[str]) -> None:
        quoted = ["'" + one.replace("'", "''") + "'" for one in ids]
        for some in batched(quoted, _IDS_AT_ONCE):
            self._table().delete(f"id IN ({', '.join(some)})")

    def put(self, rows: Sequence[Row]) -> None:
        if rows:
            import numpy
            import pyarrow

            table = self._table()
            kind = table.schema.field("vector").type.value_type.to_pandas_dtype()
            whole = [row | {"vector": numpy.frombuffer(row["vector"], kind).tolist()} for row in rows]
            table.merge_insert("id").when_not_matched_insert_all().execute(
                pyarrow.Table.from_pylist(whole, table.schema)
            )

    def _table(self) -> Any:
        assert self._path
        try:
            import lancedb
        except ImportError:
            remedy = "Install ontokeep's `lancedb` extra, so that the vectors are cleaned with the tables."
            raise InputError("this index keeps its vectors in LanceDB", file=self._path, remedy=remedy) from None
        return lancedb.connect(self._path.parent).open_table(self._path.stem)
