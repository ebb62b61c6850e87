"""A graph for pySHACL that is read from the store only as far as the shapes look."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any

import pyoxigraph
import rdflib
from rdflib import RDF, RDFS, SH, XSD, Literal, URIRef
from rdflib.plugins.stores.memory import Memory

from ontokeep.converters.datatypes import datatype_named
from ontokeep.converters.vocabulary import NAMESPACES, local_name, split

Load = Callable[[Collection[int] | None], Iterable[pyoxigraph.Quad]]
"""The triples at some entities, or with None at all of them."""

_MOMENTS = (XSD.date, XSD.dateTime, XSD.time, XSD.duration)
"""A property with no declared datatype holds these as text."""


class Data(Memory):
    """`entities` is the namespace of the entities. `also` has, for a class or a predicate, its other IRIs.

    `named` has the entities that the shapes name by an IRI from their source. They appear under that IRI.
    """

    def __init__(
        self,
        load: Load,
        entities: str,
        named: Mapping[str, int],
        also: Mapping[str, Collection[str]],
        shapes: rdflib.Graph,
    ) -> None:
        super().__init__()
        self.graph = rdflib.Graph(self)
        self._load, self._entities, self._named, self._also = load, entities, named, also
        self._iris = {entity: iri for iri, entity in sorted(named.items())}
        self.shapes = shapes = self._with_one_iri_for_each_entity(shapes)
        self._loaded: set[int] | None = set()
        self._terms = set(shapes.all_nodes())
        self._queries = " ".join(
            str(text) for key in (SH.select, SH.ask, SH.namespace) for text in shapes.objects(None, key)
        )

    def entity(self, node: object) -> int | None:
        iri = str(node) if isinstance(node, URIRef) else ""
        number = iri.partition(self._entities)[2]
        return int(number) if number.isdecimal() else self._named.get(iri)

    def node(self, entity: int) -> URIRef:
        return URIRef(self._iris.get(entity) or f"{self._entities}{entity}")

    def triples(self, triple_pattern: Any, context: Any = None) -> Any:
        subject, predicate, value = triple_pattern
        if (end := self.entity(subject if predicate == RDF.type else subject or value)) is not None:
            self.read([end])
        elif subject is None and predicate != RDFS.subClassOf:
            self.read(None)
        return super().triples(triple_pattern, context)

    def read(self, entities: Collection[int] | None) -> None:
        if self._loaded is None or (missing := entities and set(entities) - self._loaded) in (set(), [], ()):
            return
        self._loaded = None if entities is None else self._loaded.union(entities)
        for quad in self._load(missing):
            for triple in self._as_the_shapes_have_it(quad):
                self.graph.add(triple)

    def _resource(self, iri: str) -> URIRef:
        return URIRef(iri) if (entity := self.entity(URIRef(iri))) is None else self.node(entity)

    def _with_one_iri_for_each_entity(self, shapes: rdflib.Graph) -> rdflib.Graph:
        """The shapes may name two things that have since been merged."""
        found = shapes + rdflib.Graph()
        for shape, predicate, value in shapes:
            if predicate in (SH.targetNode, SH.hasValue) and isinstance(value, URIRef):
                found.remove((shape, predicate, value)).add((shape, predicate, self._resource(value)))
        for head in shapes.objects(None, SH["in"]):
            for cell in shapes.transitive_objects(head, RDF.rest):
                if cell is not None and isinstance(member := shapes.value(cell, RDF.first), URIRef):
                    found.set((cell, RDF.first, self._resource(member)))
        return found

    def _as_the_shapes_have_it(self, quad: Any) -> Iterator[Any]:
        """Ontokeep's own statements and second IRIs are there only if the shapes ask, so that `sh:closed` works."""
        subject, predicate, value = self._resource(quad.subject.value), URIRef(quad.predicate.value), quad.object
        if predicate == RDF.type:
            yield from ((subject, predicate, URIRef(iri)) for iri in (value.value, *self._also.get(value.value, ())))
            return
        is_own = predicate == RDFS.label or str(predicate).startswith(
            (NAMESPACES["ok"], NAMESPACES["skos"] + "altLabel")
        )
        paths = [predicate, *map(URIRef, self._also.get(str(predicate), ()))]
        asked = [
            path for path in paths if path in self._terms or all(part in self._queries for part in split(str(path)))
        ]
        for path in asked or ([] if is_own else [predicate]):
            yield (
                subject,
                path,
                self._literal(value, path) if isinstance(value, pyoxigraph.Literal) else self._resource(value.value),
            )

    def _literal(self, value: pyoxigraph.Literal, path: URIRef) -> Literal | URIRef:
        """The COM has one datatype for a family, such as `float` for `xsd:decimal`, and the shape picks the member."""
        kind, shapes = URIRef(value.datatype.value), self.shapes
        for shape in shapes.subjects(SH.path, path):
            members = (one for head in shapes.objects(shape, SH["in"]) for one in shapes.items(head))
            as_iri = (shape, SH.nodeKind, SH.IRI) in shapes and kind == XSD.anyURI
            if as_iri or self._resource(value.value) in (*members, *shapes.objects(shape, SH.hasValue)):
                return self._resource(value.value)
            asked = shapes.value(shape, SH.datatype)
            if asked == RDF.langString and kind == XSD.string:
                return Literal(value.value, lang="und")
            if not isinstance(asked, URIRef):
                continue
            if datatype_named(local_name(asked)) == datatype_named(local_name(kind)):
                kind = asked
            elif kind == XSD.string and asked in _MOMENTS and not Literal(value.value, datatype=asked).ill_typed:
                return Literal(value.value, datatype=asked)
        return Literal(value.value, datatype=None if kind == XSD.string else kind)
