"""The Intent's JSON Schema, listing the names that may be used."""

from collections.abc import Collection
from typing import Any

from ontokeep.model.json import Json
from ontokeep.query.intent.language import Intent

_NOTES = ("title", "description", "default", "exclusiveMinimum", "exclusiveMaximum")


def json_schema(types: Collection[str], relations: Collection[str], properties: Collection[str]) -> Json:
    """The one form that a model should write. `Intent` also reads nulls, and Ontographia's other forms."""
    schema: Json = _plain(Intent.model_json_schema())
    parts = schema["$defs"]
    schema["properties"]["optional"] = schema["properties"]["not_exists"]
    parts["Condition"] = schema["properties"]["filter"]["items"]
    condition = {"$ref": "#/$defs/Condition"}
    for fields in (schema["properties"], *(part.get("properties", {}) for part in parts.values())):
        for key in fields.keys() & {"filter", "having", "and", "or"}:
            fields[key]["items"] = condition
        if "not" in fields:
            fields["not"] = condition
        for key in sorted(fields.keys() & {"apply", "aggregate"}):
            parts[key], fields[key] = fields[key], {"$ref": f"#/$defs/{key}"}
        for key, names in (("class", types), ("relationship", relations), ("property", properties)):
            if key in fields and names:
                parts[key], fields[key] = {"type": "string", "enum": sorted(set(names))}, {"$ref": f"#/$defs/{key}"}
    parts["Node"]["required"] = ["class", "alias"]
    return schema


def _plain(part: Any) -> Any:
    """Without notes, nulls and `oneOf`, which cost tokens or which some decoders refuse."""
    if isinstance(part, list):
        return [_plain(one) for one in part if one != {"type": "null"}]
    if not isinstance(part, dict):
        return part
    kept = {"anyOf" if key == "oneOf" else key: _plain(one) for key, one in part.items() if key not in _NOTES}
    if {"type": "number"} in kept.get("anyOf", ()):
        kept["anyOf"].remove({"type": "integer"})
    return kept["anyOf"][0] if len(kept.get("anyOf", ())) == 1 else kept
