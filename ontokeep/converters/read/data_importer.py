"""A model saved by Neo4j's Data Importer, in its first layout or as a graph schema."""

from collections.abc import Iterable

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.draft import INDEX, Draft, Fields
from ontokeep.converters.source import Source, listed
from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT


def read(source: Source) -> Conversion:
    draft = Draft(source)
    model = source.data.get("dataModel", source.data)
    if "graphModel" in model:
        _read_graph_model(draft, model["graphModel"])
    else:
        _read_graph_schema(draft, model)
    if model.get("mappingModel") or model.get("graphMappingRepresentation"):
        draft.lose("the model", "the mapping from files to the graph has no place in the COM")
    return draft.finish("data-importer")


def _add_relation(draft: Draft, name: str, starts: Iterable[str], ends: list[str]) -> list[Fields]:
    if not name:
        draft.lose("a relationship", "a relationship with no type is no relation")
        return []
    return [draft.add_relation(name, *((start, end) for start in starts or [ROOT] for end in ends or [ROOT]))]


def _add_node(draft: Draft, labels: Iterable[str]) -> list[str]:
    named = list(filter(None, labels))
    if not named:
        draft.lose("a node", "a node with no label is no type")
    draft.add_labels(named)
    return named


def _read_graph_model(draft: Draft, model: Json) -> None:
    labels_of = {}
    for node_id, node in model["nodeSchemas"].items():
        labels_of[node_id] = _add_node(draft, [node["label"], *listed(node.get("additionLabels"))])
        key = listed((node.get("key") or {}).get("properties"))
        for owner in map(draft.add_type, labels_of[node_id][:1]):
            for own in node["properties"]:
                draft.add_typed(owner, own["property"], own.get("type"))
            draft.add_key(owner, [own["property"] for own in node["properties"] if own.get("identifier") in key])
    for link in model["relationshipSchemas"].values():
        starts, ends = labels_of[link["sourceNodeSchema"]], labels_of[link["targetNodeSchema"]]
        for owner in _add_relation(draft, link["type"], starts, ends):
            for own in link["properties"]:
                draft.add_typed(owner, own["property"], own.get("type"))


def _read_graph_schema(draft: Draft, model: Json) -> None:
    schema = model.get("graphSchemaRepresentation", model)["graphSchema"]
    tokens = [*listed(schema.get("nodeLabels")), *listed(schema.get("relationshipTypes"))]
    nodes, links = listed(schema.get("nodeObjectTypes")), listed(schema.get("relationshipObjectTypes"))
    parts = tokens + nodes + links
    by_id = {each.get("$id"): each for part in parts for each in (part, *listed(part.get("properties")))}

    def target(reference: Json) -> Json:
        found: Json = by_id[reference["$ref"].removeprefix("#")]
        return found

    def labels(node: Json) -> list[str]:
        return [token for label in node["labels"] if (token := target(label)["token"])]

    # Properties sit on the labels and types in some versions, and on the object types in others.
    for key, add in (("nodeLabels", draft.add_type), ("relationshipTypes", draft.add_relation)):
        for token in listed(schema.get(key)):
            if token["token"]:
                _add_properties(draft, add(token["token"]), token)
    for node in nodes:
        for label in _add_node(draft, labels(node)):
            _add_properties(draft, draft.add_type(label), node)
    for link in links:
        name = target(link["type"])["token"]
        for owner in _add_relation(draft, name, labels(target(link["from"])), labels(target(link["to"]))):
            _add_properties(draft, owner, link)
    for key in listed((model.get("graphSchemaExtensionsRepresentation") or {}).get("nodeKeyProperties")):
        names = [target(each)["token"] for each in listed(key.get("keyProperties") or key.get("keyProperty"))]
        for label in labels(target(key["node"]))[:1]:
            draft.add_key(draft.add_type(label), names)
    constraints = listed(schema.get("constraints"))
    for rule in constraints + listed(schema.get("indexes")):
        name = target(rule.get("nodeLabel") or rule["relationshipType"])["token"]
        names = [target(each)["token"] for each in rule["properties"]]
        if "constraintType" in rule and name:
            add = draft.add_type if rule.get("nodeLabel") else draft.add_relation
            draft.add_constraint(add(name), rule["constraintType"], names)
        elif all(rule.get("name") != constraint.get("name") for constraint in constraints):
            draft.lose(f"{name}({', '.join(names)})", INDEX)


def _add_properties(draft: Draft, owner: Fields, part: Json) -> None:
    for own in listed(part.get("properties")):
        kinds = listed(own.get("type"))
        kind = kinds[0] if len(kinds) == 1 else {}
        many = kind.get("type") in ("array", "vector")
        spelled = (kind.get("items") or {} if many else kind).get("type")
        draft.add_typed(owner, own["token"], spelled, many=many, required=own.get("nullable") is False)
