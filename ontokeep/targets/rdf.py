"""The graph as RDF, under the IRIs of the exported OWL and SHACL.

A fact that holds is a plain triple, and one more for each relation that it implies. Every fact, past ones too, is also
an `rdf:Statement` with its window and sources.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime
from functools import cache
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad

from ontokeep.converters.vocabulary import MINTED, NAMESPACES, expand
from ontokeep.converters.write.turtle import XSD, Iris
from ontokeep.graph import EntityDetails, FactDetails, Graph, Parallel
from ontokeep.model import ids
from ontokeep.model import projection as layout
from ontokeep.model.claims import Fact
from ontokeep.model.ontology import ROOT, Property
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.targets.elements import as_datetime, iso, json_text
from ontokeep.targets.quarantined import quarantined_elements
from ontokeep.timeline import holds_at
from ontokeep.timeline.windows import end_of

DATA = "urn:ontokeep:data#"
"""The namespace of entities, facts and waiting records: `urn:ontokeep:data#e12`."""
PREFIXES = {"": MINTED, "data": DATA} | {name: NAMESPACES[name] for name in ("rdf", "rdfs", "owl", "xsd", "skos", "ok")}

_ANNOTATIONS = {
    layout.TYPE: "ok:type", layout.NAME: "rdfs:label", layout.REASON: "ok:reason", layout.SOURCES: "ok:source",
    layout.CONTEXT: "rdfs:comment", layout.STATED_FROM: "ok:statedFrom", layout.STATED_TO: "ok:statedTo",
}  # fmt: skip

Said = Iterator[tuple[str, NamedNode | Literal]]


@cache
def term(name: str) -> NamedNode:
    return NamedNode(expand(name))


def quads(graph: Graph, now: str, *, at: str | None = None, quarantined: bool = False) -> Iterator[Quad]:
    """The default graph as it is `now`; or with `at`, with the facts and the values that held at that moment."""
    writer = _Writer(graph.taxonomy)
    for entity in graph.every_entity(at, now):
        yield from _about(entity.id, writer.entity(entity))
    for link in graph.every_link():
        if holds_at(link.fact, at or now):
            yield from writer.triples(link.fact)
        for parallel in link.parallels:
            yield from _about(parallel.id, writer.fact(link, parallel))
    if quarantined:
        vertices, links = quarantined_elements(graph)
        for vertex in vertices:
            yield from _about(vertex.id, _waiting(vertex.properties))
        for edge in links:
            ends: Said = iter([("rdf:subject", _thing(edge.start)), ("rdf:object", _thing(edge.end))])
            for said in (_waiting(edge.properties), ends):
                yield from _about(edge.properties[layout.ID], said)


def triples_at(graph: Graph, now: str, entities: Collection[int] | None) -> Iterator[Quad]:
    """The plain triples that have one of the entities at either end; with None, all plain triples."""
    writer = _Writer(graph.taxonomy)
    for chunk in graph.entities.scan() if entities is None else [graph.entities.by_id(entities)]:
        for entity in graph.entity_details(chunk, now=now):
            yield from _about(entity.id, writer.entity(entity))
        for fact in graph.facts.at([entity.id for entity in chunk]):
            if fact.object and holds_at(fact, now):
                yield from writer.triples(fact)


def hierarchy(taxonomy: Taxonomy) -> Iterator[Quad]:
    """Each type with its parents. An export leaves this to the ontology's own file."""
    iris = Iris(taxonomy.ontology)
    for name in sorted(taxonomy.types.keys() - {ROOT}):
        for parent in taxonomy.parents(name) or [ROOT]:
            yield Quad(term(iris.type(name)), term("rdfs:subClassOf"), term(iris.type(parent)))


def _thing(key: str) -> NamedNode:
    return NamedNode(DATA + key)


def _about(key: str, said: Said) -> Iterator[Quad]:
    subject = _thing(key)
    return (Quad(subject, term(predicate), value) for predicate, value in said)


def _waiting(properties: Mapping[str, Any]) -> Said:
    yield "rdf:type", term("ok:Quarantined")
    for name, predicate in _ANNOTATIONS.items():
        value = properties.get(name, [])
        yield from ((predicate, _literal(one)) for one in (value if isinstance(value, list) else [value]))


class _Writer:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy, self.iris = taxonomy, Iris(taxonomy.ontology)
        self._definitions = cache(taxonomy.properties)

    def entity(self, details: EntityDetails) -> Said:
        entity = details.entity
        for name in sorted({ROOT}.union(*map(self._taxonomy.lineage, entity.types))):
            yield "rdf:type", term(self.iris.type(name))
        yield "rdfs:label", Literal(entity.name)
        yield from (
            ("skos:altLabel", Literal(name)) for name in sorted({s.name for s in entity.spellings} - {entity.name})
        )
        yield from (("ok:source", Literal(source)) for source in details.sources)
        definitions = self._definitions(entity.types)
        # The name of a node is taken out of its properties, so a shape that requires one would miss it.
        is_named = layout.NAME in definitions and definitions[layout.NAME].datatype in ("string", "any")
        yield from self._values(({layout.NAME: entity.name} if is_named else {}) | details.properties, definitions)

    def triples(self, fact: Fact) -> Iterator[Quad]:
        relations, (tail, head) = (
            self._taxonomy.relations,
            (_thing(f"{ids.ENTITY}{end}") for end in (fact.subject, fact.object)),
        )
        for name in self._taxonomy.implied_relations(fact.predicate):
            relation = term(self.iris.relation(name))
            yield Quad(tail, relation, head)
            if (relations[name].symmetric or relations[fact.predicate].symmetric) and tail != head:
                yield Quad(head, relation, tail)
            if inverse := self._taxonomy.inverses.get(name):
                for back in self._taxonomy.implied_relations(inverse):
                    yield Quad(head, term(self.iris.relation(back)), tail)

    def fact(self, link: FactDetails, parallel: Parallel) -> Said:
        fact = link.fact
        yield "rdf:type", term("rdf:Statement")
        yield "rdf:subject", _thing(link.ends[0])
        yield "rdf:predicate", term(self.iris.relation(fact.predicate))
        yield "rdf:object", _thing(link.ends[1])
        said = {
            "ok:validFrom": fact.valid_from and as_datetime(fact.valid_from),
            "ok:validTo": fact.valid_to and as_datetime(end_of(fact)),
            "ok:statedFrom": fact.valid_from,
            "ok:statedTo": fact.valid_to,
            "ok:confidence": parallel.confidence,
            "ok:disputed": fact.disputed or None,
        }
        yield from ((predicate, _literal(value)) for predicate, value in said.items() if value is not None)
        yield from (("ok:source", Literal(source)) for source in parallel.sources)
        yield from (("rdfs:comment", Literal(context)) for context in parallel.descriptions)
        relation = self._taxonomy.relations[fact.predicate]
        yield from self._values(parallel.properties, self._taxonomy.fact_properties(relation))

    def _values(self, values: Mapping[str, Any], definitions: Mapping[str, Property]) -> Said:
        for name, value in values.items():
            own = definitions[name]
            for one in value if own.many and isinstance(value, list) else [value]:
                if one is not None:
                    yield self.iris.properties[name], _typed(one, own)


def _typed(value: Any, own: Property) -> Literal:
    """A literal of the datatype that the property's shape asks for."""
    if isinstance(value, str) and own.datatype in ("date", "datetime") and (time := as_datetime(value)):
        return _literal(time.date() if own.datatype == "date" else time)
    if isinstance(value, str) and own.datatype in ("time", "duration", "uri"):
        return Literal(value, datatype=term(XSD[own.datatype]))
    return _literal(value)


def _literal(value: Any) -> Literal:
    if isinstance(value, date):
        datatype = "xsd:dateTime" if isinstance(value, datetime) else "xsd:date"
        return Literal(iso(value), datatype=term(datatype))
    if isinstance(value, int) and not isinstance(value, bool):
        return Literal(str(value), datatype=term("xsd:integer"))
    if isinstance(value, str | bool) or (isinstance(value, float) and math.isfinite(value)):
        return Literal(value)
    return Literal(json_text(value), datatype=term("rdf:JSON"))
