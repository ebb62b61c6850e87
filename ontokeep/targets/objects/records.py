"""Dicts. Any that a JSON file may hold can be ingested; those of the batch format can be given back."""

from collections.abc import Sequence
from typing import Any

from ontokeep.targets.objects.kind import Governed, Kind, save_json


def are_records(items: Sequence[Any]) -> bool:
    return all(item.get("kind") in ("node", "edge") for item in items)


def _rebuilt(records: Sequence[dict[str, Any]], governed: Governed) -> list[dict[str, Any]]:
    """A node keeps its id, so that the edges still find it."""
    nodes = [one for one in records if one["kind"] == "node"]
    by_id = {(source, one.get("id", one.get("name"))): one for one in nodes for source in (None, one.get("source"))}

    def rebuilt(record: dict[str, Any]) -> dict[str, Any] | None:
        if record["kind"] == "node":
            if not (named := governed.node(record.get("name"), record.get("type"), record.get("id"))):
                return None
            own = {"id": record.get("id", record.get("name")), "name": named.name, "type": named.type}
            return (
                {name: value for name, value in record.items() if name not in named.held}
                | own
                | {"properties": named.marked(record.get("properties"))}
            )
        keys = record.get("from"), record.get("to")
        tail, head = (by_id.get((record.get("source"), key)) or by_id.get((None, key), {"name": key}) for key in keys)
        link = governed.edge(tail.get("name"), record.get("type"), head.get("name"), keys)
        return link and record | dict(zip(("from", "type", "to"), link, strict=True))

    return [governed.blanked(one) for one in map(rebuilt, records) if one]


KIND = Kind("dicts", (("builtins", "dict"),), lambda items, folder: save_json(items, folder / "dicts"), _rebuilt)
