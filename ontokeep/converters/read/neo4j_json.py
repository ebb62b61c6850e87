"""The structured schema of LangChain's `Neo4jGraph` and of neo4j-graphrag's `get_structured_schema`."""

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.detection import unwrapped
from ontokeep.converters.draft import INDEX, SAMPLED_VALUES, Draft, Fields
from ontokeep.converters.source import Source, listed


def read(source: Source) -> Conversion:
    draft, data = Draft(source), unwrapped(source.data)
    draft.lose_keys("the schema", data, ("node_props", "rel_props", "relationships", "metadata"))
    for key, add in (("node_props", draft.add_type), ("rel_props", draft.add_relation)):
        for name, properties in (data.get(key) or {}).items():
            owner = add(name)
            for own in listed(properties):
                fields: Fields = {"property": own} if isinstance(own, str) else own
                draft.add_typed(owner, fields["property"], fields.get("type") or fields.get("datatype"))
                if 0 < fields.get("distinct_count", 0) <= len(fields.get("values") or ()):
                    draft.lose(f"{name}.{fields['property']}", SAMPLED_VALUES)
    for pattern in listed(data.get("relationships")):
        draft.add_relation(pattern["type"], (pattern["start"], pattern["end"]))
    metadata = data.get("metadata") or {}
    for constraint in listed(metadata.get("constraint")):
        owners = draft.relations if constraint.get("entityType") == "RELATIONSHIP" else draft.types
        names = listed(constraint.get("properties"))
        for label in listed(constraint.get("labelsOrTypes")):
            # A constraint outlives its data, so it is no evidence that a label or a property is in use.
            if owners.get(label, {}).get("properties", {}).keys() >= set(names) and label in owners:
                draft.add_constraint(owners[label], constraint["type"], names)
            else:
                draft.lose(
                    f"{label}({', '.join(names)})", "the constraint is on something that the schema does not list"
                )
    for index in listed(metadata.get("index")):
        draft.lose(f"{index.get('label')}({', '.join(listed(index.get('properties')))})", INDEX)
    return draft.finish("neo4j-json")
