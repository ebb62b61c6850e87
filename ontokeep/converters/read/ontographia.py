"""Ontographia's native ontology YAML."""

from typing import Any

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.draft import Draft
from ontokeep.converters.source import Source, listed
from ontokeep.model.ontology import ROOT

_COMMON = ("name", "description", "iri")


def read(source: Source) -> Conversion:
    draft, data = Draft(source), source.data
    draft.lose_keys("the schema", data, ("classes", "relationships", "properties", "constraints", "namespaces"))

    def common(entry: dict[str, Any], *others: str) -> dict[str, Any]:
        draft.lose_keys(entry["name"], entry, (*_COMMON, *others))
        prefix, _, local = (entry.get("iri") or "").partition(":")
        namespace = (data.get("namespaces") or {}).get(prefix)
        return {"description": entry.get("description"), "iri": namespace + local if namespace else entry.get("iri")}

    for each in data["classes"]:
        entry = {"name": each} if isinstance(each, str) else each
        draft.add_type(entry["name"], parents=listed(entry.get("super_classes")), **common(entry, "super_classes"))
    for entry in listed(data.get("relationships")):
        pair = (entry.get("from_class") or ROOT, entry.get("to_class") or ROOT)
        direction = str(entry.get("direction") or "out").lower()
        fields = common(entry, "from_class", "to_class", "direction")
        draft.add_relation(
            entry["name"], pair[::-1] if direction == "in" else pair, symmetric=direction == "both", **fields
        )
    for entry in listed(data.get("properties")):
        name = entry.get("owner_class") or ROOT
        owner = draft.relations[name] if name in draft.relations and name not in draft.types else draft.add_type(name)
        fields = common(entry, "owner_class", "datatype", "required", "unique")
        flags = {"required": entry.get("required") is True, "key": entry.get("unique") is True}
        draft.add_typed(owner, entry["name"], entry.get("datatype"), **flags, **fields)
    for position, _ in enumerate(listed(data.get("constraints"))):
        draft.lose(f"constraints[{position}]", "a free-standing constraint has no place in the COM")
    return draft.finish("ontographia")
