"""The allow-lists that steer LangChain's `LLMGraphTransformer` and neo4j-graphrag's extractor.

Neither has a hierarchy, so a type gets its inherited properties and a pattern is repeated for each subtype.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from ontokeep.converters.conversion import Loss, Written
from ontokeep.converters.write.com import json_text
from ontokeep.converters.write.losses import unsaid
from ontokeep.model.ontology import ROOT, Ontology, Owner, Property
from ontokeep.model.taxonomy import Taxonomy

MOST_PATTERNS = 5000
_NEO4J_TYPES = {
    "integer": "INTEGER", "float": "FLOAT", "boolean": "BOOLEAN", "date": "DATE", "datetime": "ZONED_DATETIME",
    "time": "LOCAL_TIME", "duration": "DURATION", "point": "POINT",
}  # fmt: skip


def write_langchain(ontology: Ontology) -> Written:
    lists = _Lists(ontology)
    lists.losses += unsaid(
        ontology,
        "LangChain",
        types="properties deprecated",
        relations="endpoints properties deprecated",
        properties="deprecated",
    )
    node_properties = {own.name: None for each in lists.types for own in lists.properties(each)}
    relation_properties = {own.name: None for each in lists.relations for own in each.properties if not own.deprecated}
    for properties in (node_properties, relation_properties):
        if "id" in properties:
            del properties["id"]
            lists.losses.append(Loss("id", "LangChain reserves this property's name"))
    relations: Sequence[object] = lists.patterns()
    data = {
        "allowed_nodes": list(lists.type_names.values()),
        "allowed_relationships": relations or list(lists.relation_names.values()),
        "node_properties": list(node_properties),
        "relationship_properties": list(relation_properties),
    }
    return Written(json_text(data), tuple(lists.losses))


def write_graphrag(ontology: Ontology) -> Written:
    lists = _Lists(ontology)
    lists.losses += unsaid(
        ontology,
        "neo4j-graphrag",
        types="description properties deprecated",
        relations="description endpoints properties deprecated",
        properties="description datatype many key deprecated",
    )
    nodes, constraints = [], []
    for entity_type in lists.types:
        label, properties = lists.type_names[entity_type.name], lists.properties(entity_type)
        if all(own.name != "name" for own in properties):
            properties.insert(0, Property(name="name"))  # it wants a property on every type, and names entities by this
        nodes.append(_graphrag_type(label, entity_type, properties))
        constraints += [
            {"type": "UNIQUENESS", "node_type": label, "property_name": own.name} for own in properties if own.key
        ]
    relations = []
    for relation in lists.relations:
        label, properties = (
            lists.relation_names[relation.name],
            [own for own in relation.properties if not own.deprecated],
        )
        relations.append(_graphrag_type(label, relation, properties))
        constraints += [
            {"type": "UNIQUENESS", "relationship_type": label, "property_name": own.name}
            for own in properties
            if own.key
        ]
    data = {
        "node_types": nodes,
        "relationship_types": relations,
        "patterns": lists.patterns(),
        "constraints": constraints,
        # What does not fit should reach quarantine, not be pruned unseen.
        **dict.fromkeys(("additional_node_types", "additional_relationship_types", "additional_patterns"), True),
    }
    return Written(json_text(data), tuple(lists.losses))


def _graphrag_type(label: str, owner: Owner, properties: Iterable[Property]) -> dict[str, Any]:
    fields = [
        {
            "name": own.name,
            "type": "LIST" if own.many else _NEO4J_TYPES.get(own.datatype, "STRING"),
            "description": own.description or "",
        }
        for own in properties
    ]
    return {"label": label, "description": owner.description or "", "properties": fields, "additional_properties": True}


class _Lists:
    """The elements that an extractor should use, under the names that it should use."""

    def __init__(self, ontology: Ontology) -> None:
        self.taxonomy = Taxonomy(ontology)
        self.losses: list[Loss] = []
        self.types = [each for each in ontology.types if each.name != ROOT and self._is_offered(each)]
        self.relations = [each for each in ontology.relations if self._is_offered(each)]
        self.type_names, self.relation_names = _readable_names(self.types), _readable_names(self.relations)

    def _is_offered(self, owner: Owner) -> bool:
        if owner.name.startswith("__") or owner.name.endswith("__"):
            self.losses.append(Loss(owner.name, "extractors keep names with `__` at an end for their own bookkeeping"))
            return False
        return not owner.deprecated

    def properties(self, entity_type: Owner) -> list[Property]:
        return [own for own in self.taxonomy.properties([entity_type.name]).values() if not own.deprecated]

    def patterns(self) -> list[tuple[str, str, str]]:
        def family(name: str) -> list[str]:
            return sorted(self.type_names[each] for each in self.taxonomy.subtree(name) if each in self.type_names)

        patterns: dict[tuple[str, str, str], None] = {}
        for relation in self.relations:
            pairs = relation.endpoints or ((ROOT, ROOT),)
            for start, end in (*pairs, *(pair[::-1] for pair in pairs if relation.symmetric)):
                name, heads = self.relation_names[relation.name], family(end)
                triples = ((tail, name, head) for tail in family(start) for head in heads)
                patterns.update(dict.fromkeys(islice(triples, MOST_PATTERNS + 1)))
                if len(patterns) > MOST_PATTERNS:
                    self.losses.append(
                        Loss(
                            "endpoints", f"over {MOST_PATTERNS:,} patterns fit no prompt, so relations go by name alone"
                        )
                    )
                    return []
        return list(patterns)


def _readable_names(owners: Iterable[Owner]) -> dict[str, str]:
    """An opaque id such as `BFO_0000015` tells a model nothing, so its label stands in, unless another has that too."""
    labels = {owner.name: owner.label for owner in owners}
    uses = Counter([*labels, *labels.values()])
    return {
        name: label if label and uses[label] == 1 and "__" not in label and sum(map(str.isdigit, name)) >= 4 else name
        for name, label in labels.items()
    }
