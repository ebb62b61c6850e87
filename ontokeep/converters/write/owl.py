"""OWL 2 in Turtle. What OWL can say is said in OWL, and annotations hold the rest, so that nothing is lost."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable

from ontokeep.converters.conversion import Written
from ontokeep.converters.exact import Dump, difference
from ontokeep.converters.read import rdf
from ontokeep.converters.source import Source
from ontokeep.converters.vocabulary import FACETS, MINTED, RESERVED, Text, compact
from ontokeep.converters.write import turtle
from ontokeep.converters.write.turtle import ONE, TRUE, XSD, Iris, Said, Value
from ontokeep.model.ontology import RELATED_TO, ROOT, Element, EntityType, Ontology, Owner, Property, Relation
from ontokeep.model.taxonomy import Taxonomy

_PREFIXES = ("owl", "rdf", "rdfs", "skos", "xsd", "ok")
_TRAITS = {
    "single_valued": "Functional",
    "symmetric": "Symmetric",
    "transitive": "Transitive",
    "irreflexive": "Irreflexive",
}
_ANNOTATIONS = {
    "ok:acyclic": "No chain of this relation's facts returns to where it began.",
    "ok:exact": "The fields of the Ontokeep element that OWL does not give back as they were.",
    "ok:name": "The element's name, where its IRI does not end in it.",
    "ok:position": "The element's place in the ontology's list.",
    "ok:qualifies": "The relation whose facts carry this property.",
    "ok:undefined": "The ontology uses this name without defining it.",
}


def write(ontology: Ontology) -> Written:
    writer = _Writer(ontology)
    writer.add_notes(rdf.read(Source("<owl>", writer.text()), "owl", exact=False).ontology)
    return Written(writer.text())


class _Writer:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.iris, self.taxonomy = ontology, Iris(ontology), Taxonomy(ontology)
        header = compact(ontology.iri) if ontology.iri and turtle.is_iri(ontology.iri) else MINTED
        self.header = MINTED if header.startswith(RESERVED) else header
        self.said: dict[str, Said] = defaultdict(list)
        self.said[self.header] = [
            ("rdf:type", "owl:Ontology"),
            *turtle.texts("rdfs:label", ontology.name, {}),
            *turtle.texts("rdfs:comment", ontology.description, {}),
            ("ok:exact", Text("{}")),
        ]
        for entity_type in ontology.types:
            self._add_class(entity_type)
        for relation in ontology.relations:
            self._add_relation(relation)
        uses: dict[str, list[tuple[Owner, Property]]] = defaultdict(list)
        for owner in (*ontology.types, *ontology.relations):
            for own in owner.properties:
                uses[own.name].append((owner, own))
        for name, each in uses.items():
            self._add_property(self.iris.properties[name], each)
        for terms, defined in (
            (self.iris.types, self.taxonomy),
            (self.iris.relations, {r.name for r in ontology.relations}),
        ):
            for name, term in terms.items():
                if name not in defined:
                    self.said[term] += [("ok:undefined", TRUE), *turtle.named(term, name)]

    def text(self) -> str:
        used = {predicate for said in self.said.values() for predicate, _ in said}
        declarations: list[tuple[str, Said]] = [
            (term, [("rdf:type", "owl:AnnotationProperty"), ("rdfs:comment", Text(meaning))])
            for term, meaning in _ANNOTATIONS.items()
            if term in used
        ]
        return turtle.document([*self.said.items(), *declarations], _PREFIXES)

    def add_notes(self, read: Ontology) -> None:
        """Notes how the ontology differs from `read`, which is what its OWL alone gives."""
        lists = {"types", "relations"}
        self.said[self.header][-1] = _note(
            difference(read.model_dump(exclude=lists), self.ontology.model_dump(exclude=lists))
        )
        for terms, meant, found in (
            (self.iris.types, self.ontology.types, (EntityType(name=ROOT), *read.types)),
            (self.iris.relations, self.ontology.relations, read.relations),
        ):
            known: dict[str, Owner] = {element.name: element for element in found}
            names = [element.name for element in meant]
            in_order = names == sorted(names)
            for position, element in enumerate(meant):
                said = self.said[terms[element.name]]
                if not in_order:
                    said.append(("ok:position", Text(str(position), "", "xsd:integer")))
                note = difference(known[element.name].model_dump(), element.model_dump())
                if note or terms[element.name] == "owl:Thing":
                    said.append(_note(note))

    def _describe(self, term: str, kind: str, element: Element) -> Said:
        said = self.said[term]
        said += [
            ("rdf:type", kind),
            *turtle.named(term, element.name),
            *turtle.texts("rdfs:label", element.label, element.labels),
            *turtle.texts("rdfs:comment", element.description, element.descriptions),
            *(("skos:altLabel", Text(alias)) for alias in element.aliases),
        ]
        predicate = "owl:equivalentClass" if kind == "owl:Class" else "owl:equivalentProperty"
        known = self.iris.types if kind == "owl:Class" else self.iris.relations if isinstance(element, Relation) else {}
        for other in element.equivalent_to:
            if turtle.is_iri(other) or other in known:
                said.append((predicate, known.get(other) or compact(other)))
        said += [("oio:hasRelatedSynonym", Text(name)) for name in element.related_names]
        if element.deprecated:
            said.append(("owl:deprecated", TRUE))
        return said

    def _add_class(self, entity_type: EntityType) -> None:
        said = self._describe(self.iris.type(entity_type.name), "owl:Class", entity_type)
        if entity_type.parents != (ROOT,):
            said += [("rdfs:subClassOf", self.iris.type(parent)) for parent in entity_type.parents if parent]
        said += [("owl:disjointWith", self.iris.type(other)) for other in entity_type.disjoint_with if other]
        owns = self.taxonomy.properties([entity_type.name]) if entity_type.keys else {}
        renamed = {alias: name for name, own in owns.items() for alias in own.aliases if alias not in owns}
        for key in ([renamed.get(name, name) for name in names] for names in entity_type.keys):
            if len(key) > 1 and self.iris.properties.keys() >= set(key):
                said.append(("owl:hasKey", tuple(self.iris.properties[name] for name in key)))

    def _add_relation(self, relation: Relation) -> None:
        term = self.iris.relation(relation.name)
        said = self._describe(term, "owl:ObjectProperty", relation)
        for field, trait in _TRAITS.items():
            if getattr(relation, field):
                said.insert(1, ("rdf:type", f"owl:{trait}Property"))
        if relation.acyclic:
            said.append(("ok:acyclic", TRUE))
        defined = [name for name in relation.subproperty_of if name in self.taxonomy.relations and name != RELATED_TO]
        said += [("rdfs:subPropertyOf", self.iris.relation(name)) for name in defined]
        for one in relation.cardinalities:
            kind = "Cardinality" if one.to == ROOT else "QualifiedCardinality"
            for end, count in (("min", one.min or None), ("max", one.max)):
                if count is not None and one.type in self.taxonomy.types and one.to in self.taxonomy:
                    to: Said = [] if one.to == ROOT else [("owl:onClass", self.iris.type(one.to))]
                    self._restrict(one.type, term, f"owl:{end}{kind}", turtle.number(count), *to)
        if inverse := relation.inverse:
            inverse = inverse if inverse in self.iris.relations else self.taxonomy.inverses.get(relation.name, inverse)
            said.append(("owl:inverseOf", self.iris.relation(inverse)))
        if pairs := [pair for pair in relation.endpoints if all(pair)]:
            ends = sorted({end for _, end in pairs})
            said += [("rdfs:domain", self._union(start for start, _ in pairs)), ("rdfs:range", self._union(ends))]
            # A domain and a range allow every pairing, so each start is held to its own ends.
            for start, reached in turtle.ends_by_start(self.taxonomy, pairs).items():
                if reached != ends and start != ROOT and ROOT not in reached and start in self.taxonomy:
                    self._restrict(start, term, "owl:allValuesFrom", self._union(reached))

    def _add_property(self, term: str, uses: list[tuple[Owner, Property]]) -> None:
        """One OWL property stands for all those of one name. Where their owners differ, each has a restriction."""
        first = uses[0][1]
        alike = all((own.label, own.description) == (first.label, first.description) for _, own in uses)
        said = self._describe(term, "owl:DatatypeProperty", first if alike else Property(name=first.name))
        is_single = not any(own.many for _, own in uses)
        if is_single:
            said.insert(1, ("rdf:type", "owl:FunctionalProperty"))
        if owners := [owner.name for owner, _ in uses if isinstance(owner, EntityType)]:
            said.append(("rdfs:domain", self._union(owners)))
        one_range = all(_range(own) == _range(first) for _, own in uses)
        said.append(("rdfs:range", _range(first) if one_range else "rdfs:Literal"))
        for owner, own in uses:
            if isinstance(owner, Relation):
                said.append(("ok:qualifies", self.iris.relation(owner.name)))
                continue
            if not one_range and _range(own) != "rdfs:Literal":
                self._restrict(owner.name, term, "owl:allValuesFrom", _range(own))
            if own.required:
                self._restrict(owner.name, term, "owl:minCardinality", turtle.number(own.min_count or 1))
            if own.many and own.max_count is not None:
                self._restrict(owner.name, term, "owl:maxCardinality", turtle.number(own.max_count))
            if not own.many and not is_single:
                self._restrict(owner.name, term, "owl:maxCardinality", ONE)
            if own.key:
                self.said[self.iris.type(owner.name)].append(("owl:hasKey", (term,)))

    def _restrict(self, name: str, term: str, predicate: str, value: Value, *more: tuple[str, Value]) -> None:
        restriction: Said = [("rdf:type", "owl:Restriction"), ("owl:onProperty", term), (predicate, value), *more]
        self.said[self.iris.type(name)].append(("rdfs:subClassOf", restriction))

    def _union(self, names: Iterable[str]) -> Value:
        terms = tuple(map(self.iris.type, dict.fromkeys(names)))
        return terms[0] if len(terms) == 1 else [("rdf:type", "owl:Class"), ("owl:unionOf", terms)]


def _range(own: Property) -> Value:
    if own.values:
        return [("rdf:type", "rdfs:Datatype"), ("owl:oneOf", tuple(turtle.literal(each, own) for each in own.values))]
    facets: list[Said] = [
        [(f"xsd:{FACETS[limit]}", Text(_whole_pattern(value)) if limit == "pattern" else turtle.literal(value, own))]
        for limit, value in own.limits.items()
        if limit in FACETS and (limit != "pattern" or _whole_pattern(value))
    ]
    if facets and own.datatype in XSD:
        return [
            ("rdf:type", "rdfs:Datatype"),
            ("owl:onDatatype", XSD[own.datatype]),
            ("owl:withRestrictions", tuple(facets)),
        ]
    return XSD.get(own.datatype, "rdfs:Literal")


def _whole_pattern(pattern: str) -> str:
    """In XML Schema a pattern matches the whole value, and has no anchors or flags. Empty if it cannot be put so."""
    anchored = re.fullmatch(r"\^\(\?:([^()]*)\)\$|\^([^|]*)\$", pattern)
    whole = anchored[1] or anchored[2] or "" if anchored else f".*({pattern}).*"
    return "" if re.search(r"(?<!\[)\^|\$|\(\?", whole) else whole


def _note(note: Dump) -> tuple[str, Value]:
    return "ok:exact", Text(json.dumps(note, ensure_ascii=False))
