"""Reads and writes a GraphRAG index as tables of rows: its parquet files and its LanceDB vectors."""

import io

from ontokeep.model.cleaning import Change, Ledger, Row, State
from ontokeep.readers.files import InputFile
from ontokeep.targets.cleaning.folder import Folder
from ontokeep.targets.cleaning.lance import Vectors
from ontokeep.targets.cleaning.rows import free_key
from ontokeep.targets.cleaning.target import Progress, differing

_FILES = {"communities": "communities", "text_units": "text_units", "covariates": "covariates", "levels": "nodes"}
"""Before 2.0 the table `nodes` has each entity once for each level of communities."""


class GraphRagFiles(Folder):
    def __init__(self, entities: InputFile, relationships: InputFile, inputs: tuple[str, ...]) -> None:
        prefix = entities.path.name.removesuffix("entities.parquet")
        files = {f"{prefix}{name}.parquet": (table,) for table, name in _FILES.items()}
        files |= {relationships.path.name: ("edges",), entities.path.name: ("nodes",)}
        super().__init__(entities.path.parent, files, inputs)
        self._vectors = Vectors(self.folder)

    def read(self, ledger: Ledger) -> State:
        return super().read(ledger) | {"vectors": self._vectors.read()}

    def fingerprint(self, state: State | None = None) -> dict[str, str]:
        return super().fingerprint(state) | self._vectors.fingerprint(state and state["vectors"])

    def change(self, before: State, after: State) -> Change:
        change = super().change(before, after)
        change.rows = {"vectors": differing(before["vectors"], after["vectors"])}
        return change

    def apply(self, change: Change, progress: Progress) -> None:
        """Vectors that go do so first, and those that come back last, so that no search finds a missing entity."""
        rows = change.rows.get("vectors", {})
        self.require_unchanged(change)
        self._vectors.delete([key for key, (old, _) in rows.items() if old])
        super().apply(change, progress)
        self._vectors.put([new for _, new in rows.values() if new])

    def _decoded(self, name: str, content: bytes) -> State:
        import pyarrow.parquet

        rows = pyarrow.parquet.read_table(pyarrow.BufferReader(content)).to_pylist()
        (table,) = self._files[name]
        keyed: dict[str, Row] = {}
        for row in rows:
            key = level_key(row) if table == "levels" else str(row["id"])
            # A text unit's id is a hash of its text, so a passage that is in two documents has two rows with one id.
            if key in keyed and table != "text_units":
                raise ValueError("two rows have one id")
            keyed[free_key(key, keyed)] = row
        return {table: keyed}

    def _encoded(self, name: str, content: bytes, state: State) -> bytes:
        import pyarrow.parquet

        schema, (table,) = pyarrow.parquet.read_schema(pyarrow.BufferReader(content)), self._files[name]
        rows = pyarrow.Table.from_pylist(list(state[table].values()), schema)
        pyarrow.parquet.write_table(rows, stream := io.BytesIO())
        return stream.getvalue()


def level_key(level: Row) -> str:
    return f"{level['id']} {level.get('level')}"
