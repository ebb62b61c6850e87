"""The ontology's names as RDF spells them."""

import re
from collections.abc import Mapping

from ontokeep.converters.vocabulary import MINTED, NAMESPACES, expand
from ontokeep.converters.write.turtle import Iris
from ontokeep.model.ontology import ROOT
from ontokeep.query.catalog import Catalog

PREFIXES = {"": MINTED, **NAMESPACES, "data": "urn:ontokeep:data#", "prov": "http://www.w3.org/ns/prov#"}
"""What a prefix means where a query forgot to declare it."""

_CLOSED = {
    NAMESPACES["rdf"]: "type first rest nil value subject predicate object reifies Property Statement List",
    NAMESPACES["rdfs"]: "label comment subClassOf subPropertyOf domain range seeAlso isDefinedBy member Class Resource "
    "Literal Datatype",
}
STANDARD = {namespace + name: name for namespace, names in _CLOSED.items() for name in names.split()}
_OPEN = (PREFIXES["owl"], PREFIXES["skos"], PREFIXES["prov"], "urn:ontokeep:")
_LOCAL = re.compile(r"\w(?:[\w-]|%[0-9A-F]{2})*")


class Terms:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        iris = Iris(catalog.ontology)
        self.class_iris = {name: expand(iris.type(name)) for name in sorted(catalog.types | {ROOT})}
        self.relation_iris = {name: expand(iris.relation(name)) for name in catalog.relations}
        self.property_iris = {name: expand(term) for name, term in iris.properties.items()}
        self.classes, self.relations, self.properties = (
            {iri: name for name, iri in found.items()}
            for found in (self.class_iris, self.relation_iris, self.property_iris)
        )

    def is_standard(self, iri: str) -> bool:
        """Whether a term belongs to RDF, RDFS, OWL, SKOS, PROV or Ontokeep itself, which any graph may use."""
        return iri in STANDARD or (iri.startswith(_OPEN) and not iri.startswith(MINTED))


def written(iri: str, prefixes: Mapping[str, str]) -> str:
    """An IRI as a query with these prefixes writes it."""
    for prefix, namespace in prefixes.items():
        if iri.startswith(namespace) and _LOCAL.fullmatch(iri, len(namespace)):
            return f"{prefix}:{iri[len(namespace) :]}"
    return f"<{iri}>"
