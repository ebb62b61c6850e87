"""How a schema is written for each language."""

from collections.abc import Sequence
from typing import Protocol

from ontokeep.converters.vocabulary import split
from ontokeep.converters.write.turtle import XSD
from ontokeep.model import projection
from ontokeep.model.ontology import ROOT, Property, Relation
from ontokeep.query.catalog import Catalog
from ontokeep.query.cypher import Layout
from ontokeep.query.cypher.lexer import quoted
from ontokeep.query.sparql.terms import PREFIXES, Terms, written

_MOST_VALUES = 10
_RDF_LAYOUT = (
    "An entity's name is its rdfs:label. Each fact is also an rdf:Statement, which has the relation's properties, "
    "ok:validFrom, ok:validTo and ok:source."
)
_EVERYONE_HAS = (
    f"Every entity has {projection.NAME}, {projection.ALIASES} and {projection.SOURCES}. Every fact has "
    f"{projection.VALID_FROM}, {projection.VALID_TO}, {projection.CONFIDENCE} and {projection.SOURCES}."
)


class Style(Protocol):
    def type(self, name: str) -> str: ...

    def properties(self, properties: Sequence[Property], *, of_node: bool) -> str: ...

    def hop(self, relation: Relation, tails: Sequence[str], heads: Sequence[str], properties: str) -> str: ...

    def preface(self, body: str) -> list[str]: ...


class CypherStyle:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def type(self, name: str) -> str:
        return quoted(self._layout.spelt(name, "label"))

    def properties(self, properties: Sequence[Property], *, of_node: bool) -> str:
        layout = self._layout
        return _braced([(quoted(layout.key(own, of_node=of_node)), layout.type_of(own), own) for own in properties])

    def hop(self, relation: Relation, tails: Sequence[str], heads: Sequence[str], properties: str) -> str:
        known = self._layout.catalog.types
        tail, head = (f":{'|'.join(map(self.type, ends))}" if known.issuperset(ends) else "" for ends in (tails, heads))
        name = quoted(self._layout.spelt(relation.name, "relationship"))
        return f"({tail})-[:{name}{properties}]-{'' if relation.symmetric else '>'}({head})"

    def preface(self, body: str) -> list[str]:
        if not self._layout.catalog.published:
            return []
        return [
            f"Every node has {projection.NAME}, {projection.ALIASES}, {projection.SOURCES} and its parents' labels. "
            f"Relationships have {projection.VALID_FROM} and {projection.SOURCES}.",
            f"Label each node (:{ROOT} for any) and type each relationship, or past facts and internal nodes match.",
        ]


class IntentStyle(CypherStyle):
    """As for Cypher, in the ontology's own names, since an Intent does not know how the graph is laid out."""

    def __init__(self, catalog: Catalog) -> None:
        unpublished = Catalog(catalog.ontology.model_copy(update={"version": 0}))
        super().__init__(Layout(unpublished))
        self._published = catalog.published

    def preface(self, body: str) -> list[str]:
        return [_EVERYONE_HAS] if self._published else []


class SparqlStyle:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        iris = (*terms.classes, *terms.relations, *terms.properties)
        others = sorted({split(iri)[0] for iri in iris} - {*PREFIXES.values(), ""})
        self._prefixes = PREFIXES | {f"ns{at}": namespace for at, namespace in enumerate(others, 1)}

    def type(self, name: str) -> str:
        return written(self._terms.class_iris[name], self._prefixes)

    def properties(self, properties: Sequence[Property], *, of_node: bool) -> str:
        iris = self._terms.property_iris
        return _braced(
            [(written(iris[own.name], self._prefixes), XSD.get(own.datatype, "ANY"), own) for own in properties], " "
        )

    def hop(self, relation: Relation, tails: Sequence[str], heads: Sequence[str], properties: str) -> str:
        tail, head = ("|".join(map(self.type, ends)) for ends in (tails, heads))
        name = written(self._terms.relation_iris[relation.name], self._prefixes)
        return f"{tail} {name} {head}{properties}{' (both ways)' if relation.symmetric else ''}"

    def preface(self, body: str) -> list[str]:
        notes = [_RDF_LAYOUT] if self._terms.catalog.published else []
        words = " ".join([body, *notes]).translate(str.maketrans("{|", "  ")).split()
        used = {word.partition(":")[0] for word in words if ":" in word}
        return [*(f"PREFIX {prefix}: <{iri}>" for prefix, iri in self._prefixes.items() if prefix in used), *notes]


def _braced(properties: Sequence[tuple[str, str, Property]], joint: str = ": ") -> str:
    def entry(name: str, kind: str, own: Property) -> str:
        if 0 < len(own.values) <= _MOST_VALUES:
            kind = "|".join(map(repr, own.values))
        return name if kind == "ANY" else f"{name}{joint}{kind}"

    return f" {{{', '.join(entry(*found) for found in properties)}}}" if properties else ""
