"""Dicts. Any that a JSON file may hold can be ingested; those of the batch format can be given back."""

from collections.abc import Sequence
from typing import Any

from ontokeep.readers.values import UnreadableError, as_name, as_object, as_texts
from ontokeep.targets.objects.kind import Governed, Kind, save_json


def are_records(items: Sequence[Any]) -> bool:
    return all(item.get("kind") in ("node", "edge") for item in items)


def _is_readable(record: dict[str, Any]) -> bool:
    """One that is not waits in quarantine."""
    try:
        for key in ("id", "name", "from", "to", "source"):
            as_name(record.get(key))
        as_texts(record.get("type", record.get("types")), "type")
        as_object(record.get("properties"), "properties")
    except UnreadableError:
        return False
    return record["kind"] == "node" or not isinstance(record.get("type"), list | tuple)


def _rebuilt(given: Sequence[dict[str, Any]], governed: Governed) -> list[dict[str, Any]]:
    """A node keeps its id, so that the edges still find it."""

    def name_of(node: dict[str, Any]) -> Any:
        said = (node.get("properties") or {}) | node
        spellings = map(said.get, governed.name_keys)
        return next((one for one in spellings if isinstance(one, str | int | float) and as_name(one)), None)

    def id_of(node: dict[str, Any]) -> Any:
        return node["id"] if as_name(node.get("id")) else name_of(node)

    records = list(filter(_is_readable, given))
    nodes = (one for one in records if one["kind"] == "node")
    names = {(source, as_name(id_of(one))): name_of(one) for one in nodes for source in (None, one.get("source"))}

    def rebuilt(record: dict[str, Any]) -> dict[str, Any] | None:
        if record["kind"] == "node":
            field = "types" if "types" in record and "type" not in record else "type"
            if not (named := governed.node(name_of(record), record.get(field), record.get("id"))):
                return None
            own = {"id": id_of(record), "name": named.name, field: named.type}
            return (
                {name: value for name, value in record.items() if name not in named.held}
                | own
                | {"properties": named.marked(record.get("properties"))}
            )
        keys = record.get("from"), record.get("to")
        tail, head = (
            names.get((record.get("source"), key)) or names.get((None, key), key) for key in map(as_name, keys)
        )
        link = governed.edge(tail, record.get("type"), head, keys)
        return link and record | dict(zip(("from", "type", "to"), link, strict=True))

    return [governed.blanked(one) for one in map(rebuilt, records) if one]


KIND = Kind("dicts", (("builtins", "dict"),), lambda items, folder: save_json(items, folder / "dicts"), _rebuilt)
