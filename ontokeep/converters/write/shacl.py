"""SHACL Core in Turtle. Shapes name every subtype, so that the data needs no hierarchy of its own."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote

from ontokeep.converters.conversion import Loss, Written
from ontokeep.converters.vocabulary import FACETS, SHAPES, Text
from ontokeep.converters.write import turtle
from ontokeep.converters.write.losses import unsaid
from ontokeep.converters.write.turtle import ONE, XSD, Iris, Said, Value
from ontokeep.model.limits import LIMITS
from ontokeep.model.ontology import ROOT, Element, EntityType, Ontology, Property, Relation
from ontokeep.model.taxonomy import Taxonomy

_TEXTS = "label labels description descriptions iri"
_ALSO_ACCEPTED: dict[str, list[tuple[str, Value]]] = {
    "string": [("sh:datatype", "rdf:langString")],
    "float": [("sh:datatype", name) for name in ("xsd:decimal", "xsd:float", "xsd:integer")],
    "integer": [("sh:datatype", name) for name in ("xsd:int", "xsd:long")],
    "uri": [("sh:nodeKind", "sh:IRI")],
}


def write(ontology: Ontology) -> Written:
    writer = _Writer(ontology)
    for entity_type in ontology.types:
        writer.add_type(entity_type)
    for relation in ontology.relations:
        writer.add_relation(relation)
    losses = unsaid(
        ontology,
        "SHACL",
        types=f"{_TEXTS} parents disjoint_with properties",
        relations=f"{_TEXTS} endpoints single_valued irreflexive cardinalities",
        properties=f"{_TEXTS} datatype many required key values {' '.join(LIMITS)}",
    )
    optional = (
        f"{t.name}.{own.name}" for t in ontology.types for own in t.properties if own.min_count and not own.required
    )
    losses += [Loss(place, "SHACL has no least count for a list that may be missing") for place in optional]
    names = writer.names()
    prefixes = ("sh", "rdf", "rdfs", "xsd", *(["ok"] if names else []))
    return Written(turtle.document([*writer.shapes.items(), *names], prefixes), tuple(losses))


def _texts(element: Element) -> Said:
    names = turtle.texts("sh:name", element.label, element.labels)
    return names + turtle.texts("sh:description", element.description, element.descriptions)


class _Writer:
    def __init__(self, ontology: Ontology) -> None:
        self.taxonomy, self.iris = Taxonomy(ontology), Iris(ontology)
        self.shapes: dict[str, Said] = {}

    def names(self) -> list[tuple[str, Said]]:
        """The names that their terms do not spell, as when a type and a property share one."""
        terms = (*self.iris.types.items(), *self.iris.relations.items(), *self.iris.properties.items())
        return [(term, said) for name, term in terms if (said := turtle.named(term, name))]

    def _shape(self, role: str, *names: str, targets: Said) -> Said:
        term = SHAPES + "/".join((role, *(quote(name, safe="") for name in names)))
        return self.shapes.setdefault(term, [("rdf:type", "sh:NodeShape"), *targets])

    def _targets(self, names: Iterable[str]) -> Said:
        return [("sh:targetClass", self.iris.type(name)) for name in sorted(names)]

    def _type_shape(self, name: str) -> Said:
        return self._shape("type", name, targets=self._targets(self.taxonomy.subtree(name)))

    def _instance_of(self, names: Iterable[str]) -> Said:
        """The constraint that a node has one of the types, or a subtype of one."""
        options: list[Said] = []
        for name in sorted(set(names)):
            if name == ROOT:
                return [("sh:nodeKind", "sh:BlankNodeOrIRI")]
            if not self.taxonomy.children.get(name):
                options.append([("sh:class", self.iris.type(name))])
                continue
            term = f"{SHAPES}instance/{quote(name, safe='')}"
            if term not in self.shapes:
                classes: list[Said] = [
                    [("sh:class", self.iris.type(each))] for each in sorted(self.taxonomy.subtree(name))
                ]
                self.shapes[term] = [("rdf:type", "sh:NodeShape"), ("sh:or", tuple(classes))]
            options.append([("sh:node", term)])
        return options[0] if len(options) == 1 else [("sh:or", tuple(options))]

    def add_type(self, entity_type: EntityType) -> None:
        name, subtree = entity_type.name, self.taxonomy.subtree(entity_type.name)
        shape = self._type_shape(name)
        shape += turtle.texts("rdfs:label", entity_type.label, entity_type.labels)
        shape += turtle.texts("rdfs:comment", entity_type.description, entity_type.descriptions)
        shape += [("sh:not", self._instance_of([other])) for other in entity_type.disjoint_with]
        redefiners: dict[str, set[str]] = defaultdict(set)
        for subtype in (subtree - {name}) & self.taxonomy.types.keys():
            for own in self.taxonomy.types[subtype].properties:
                redefiners[own.name] |= self.taxonomy.subtree(subtype)
        for own in entity_type.properties:
            # A subtype's own definition of a property stands in place of this one.
            skipped = redefiners.get(own.name)
            holder = self._shape("type", name, own.name, targets=self._targets(subtree - skipped)) if skipped else shape
            holder.append(("sh:property", self._property_shape(own)))
            if own.key:
                path = self.iris.properties[own.name]
                holders: Said = [
                    ("sh:path", [("sh:inversePath", path)]),
                    ("sh:qualifiedValueShape", self._instance_of([name])),
                    ("sh:qualifiedMaxCount", ONE),
                    ("sh:message", Text(f"More than one {name} has this {own.name}.")),
                ]
                self._shape("key", name, own.name, targets=[("sh:targetObjectsOf", path)]).append(
                    ("sh:property", holders)
                )

    def _property_shape(self, own: Property) -> Said:
        said: Said = [("sh:path", self.iris.properties[own.name]), *_texts(own)]
        if own.values:
            said.append(("sh:in", tuple(turtle.literal(value, own) for value in own.values)))
        elif own.datatype in XSD:
            options = [("sh:datatype", XSD[own.datatype]), *_ALSO_ACCEPTED.get(own.datatype, ())]
            said.append(options[0] if len(options) == 1 else ("sh:or", tuple([option] for option in options)))
        for limit, value in own.limits.items():
            if limit == "pattern":
                flags = re.match(r"\(\?([imsx]+)\)", value)
                said.append(("sh:pattern", Text(value[flags.end() :] if flags else value)))
                said += [("sh:flags", Text(flags[1]))] if flags else []
            elif limit in FACETS:
                said.append((f"sh:{FACETS[limit]}", turtle.literal(value, own)))
        if own.required:
            said.append(("sh:minCount", turtle.number(own.min_count or 1)))
        if (most := own.max_count if own.many else 1) is not None:
            said.append(("sh:maxCount", turtle.number(most)))
        return said

    def add_relation(self, relation: Relation) -> None:
        path = self.iris.relation(relation.name)
        pairs = [*relation.endpoints, *((end, start) for start, end in relation.endpoints if relation.symmetric)]
        by_start = turtle.ends_by_start(self.taxonomy, pairs)
        for start, ends in by_start.items():
            self._type_shape(start).append(
                ("sh:property", [("sh:path", path), *_texts(relation), *self._instance_of(ends)])
            )
        for one in relation.cardinalities:
            counts = [("Min", one.min)] * bool(one.min) + [("Max", one.max or 0)] * (one.max is not None)
            said: Said = [("sh:path", path), ("sh:nodeKind", "sh:BlankNodeOrIRI")]
            if one.to == ROOT:
                said += [(f"sh:{end.lower()}Count", turtle.number(count)) for end, count in counts]
            else:
                said += [(f"sh:qualified{end}Count", turtle.number(count)) for end, count in counts]
                said.append(("sh:qualifiedValueShape", self._instance_of([one.to])))
            self._type_shape(one.type).append(("sh:property", said))
        subjects = self._shape("relation", relation.name, targets=[("sh:targetSubjectsOf", path)])
        subjects += self._instance_of(by_start or [ROOT])
        if relation.irreflexive:
            subjects.append(("sh:disjoint", path))
        if relation.single_valued:
            subjects.append(("sh:property", [("sh:path", path), ("sh:maxCount", ONE)]))
