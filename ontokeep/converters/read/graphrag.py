"""neo4j-graphrag's `GraphSchema`, as JSON or YAML."""

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.detection import unwrapped
from ontokeep.converters.draft import Draft
from ontokeep.converters.source import Source, listed


def read(source: Source) -> Conversion:
    draft, data = Draft(source), unwrapped(source.data)
    for entries, add in (
        (data.get("node_types") or data.get("entities"), draft.add_type),
        (data.get("relationship_types") or data.get("relations"), draft.add_relation),
    ):
        for entry in entries.values() if isinstance(entries, dict) else listed(entries):
            fields = {"label": entry} if isinstance(entry, str) else entry
            owner = add(fields["label"], description=fields.get("description"))
            draft.lose_keys(owner["name"], fields, ("label", "description", "properties", "additional_properties"))
            for own in listed(fields.get("properties")):
                details = {"description": own.get("description"), "required": bool(own.get("required"))}
                draft.add_typed(owner, own["name"], own.get("type"), **details)
    for pattern in listed(data.get("patterns") or data.get("potential_schema")):
        is_named = isinstance(pattern, dict)
        start, name, end = (pattern["source"], pattern["relationship"], pattern["target"]) if is_named else pattern
        draft.add_relation(name, (start, end))
    for rule in listed(data.get("constraints")):
        owner = (
            draft.add_type(rule["node_type"])
            if rule.get("node_type")
            else draft.add_relation(rule["relationship_type"])
        )
        draft.add_constraint(owner, rule["type"], listed(rule.get("property_names") or rule["property_name"]))
    return draft.finish("graphrag")
