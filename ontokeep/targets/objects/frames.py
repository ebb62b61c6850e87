"""pandas data frames of nodes or of triples, with the columns that a CSV file would have."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ontokeep.readers import ReadOptions
from ontokeep.readers.tables import roles_of
from ontokeep.targets.objects.kind import Governed, Kind


def _save(frames: Sequence[Any], folder: Path) -> list[Path]:
    paths = [folder / f"frame{f' {n + 1}' * bool(n)}.csv" for n in range(len(frames))]
    for frame, path in zip(frames, paths, strict=True):
        frame.convert_dtypes().to_csv(path, index=False)
    return paths


def _rebuilt(frames: Sequence[Any], governed: Governed) -> list[Any]:
    tables = [_rows(frame, governed) for frame in frames]
    names = {row["id"]: row["name"] for _, rows in tables for row in rows if {"id", "name"} <= row.keys()}

    def rebuilt(row: dict[str, Any]) -> dict[str, Any] | None:
        if "from" not in row:
            named = governed.node(row.get("name", row.get("id")), row.get("type"), row.get("id"))
            return named and {"name": named.name, "type": named.type, "held": named.held}
        ends = [(row[end], row.get(f"{end}_type")) for end in ("from", "to")]
        # An end that is the id of a row in a frame of nodes stays that id.
        tail, head = ((key, kind) if key in names else governed.node(key, kind) for key, kind in ends)
        said = [names.get(key, key) for key, _ in ends]
        link = governed.edge(said[0], row["relation"], said[1], (tail, head))
        if link is None:
            return None
        start, relation, end = link
        return {"from": start[0], "from_type": start[1], "relation": relation, "to": end[0], "to_type": end[1]}

    found = []
    for frame, (columns, rows) in zip(frames, tables, strict=True):
        kept = {at: new for at, row in enumerate(rows) if (new := rebuilt({"relation": None, **row}))}
        found.append(copy := frame.iloc[list(kept)].copy())
        for name in copy.select_dtypes(["object", "string"]):
            copy[name] = copy[name].map(governed.blanked).astype(frame[name].dtype)
        for name in {name for new in kept.values() for name in new.get("held", ())} & set(copy.columns):
            copy[name] = copy[name].mask([name in new["held"] for new in kept.values()])
        for role in columns.keys() & next(iter(kept.values()), {}).keys():
            copy[columns[role]] = [new[role] for new in kept.values()]
    return found


def _rows(frame: Any, governed: Governed) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The column of each role, and each row by role."""
    roles = roles_of([str(name) for name in frame.columns], ReadOptions(name_keys=tuple(governed.name_keys)))
    cells = frame.convert_dtypes().astype(object).where(frame.notna(), None).to_numpy().tolist()
    return {role: frame.columns[at] for role, at in roles.items()}, [
        {r: row[at] for r, at in roles.items()} for row in cells
    ]


KIND = Kind("a pandas DataFrame", (("pandas", "DataFrame"),), _save, _rebuilt, lambda frame: frame.empty)
