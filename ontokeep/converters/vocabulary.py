"""The RDF namespaces that the readers and writers share. A term is written `prefix:name` where it has a prefix here."""

from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

MINTED = "urn:ontokeep:ontology#"
"""The namespace of elements that have no IRI of their own."""
SHAPES = "urn:ontokeep:shapes#"
"""The namespace of the shapes that Ontokeep writes."""

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "sh": "http://www.w3.org/ns/shacl#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dct": "http://purl.org/dc/terms/",
    "schema": "https://schema.org/",
    "sdo": "http://schema.org/",
    "obo": "http://purl.obolibrary.org/obo/",
    "oio": "http://www.geneontology.org/formats/oboInOwl#",
    "ok": "urn:ontokeep:annotation#",
}
RESERVED = ("rdf:", "rdfs:", "owl:", "xsd:", "sh:", "ok:")
"""The languages' own terms, which are never a schema's types."""
SCHEMA_ORG_DATATYPES = frozenset(
    f"{prefix}:{name}"
    for prefix in ("schema", "sdo")
    for name in ("Text", "URL", "Number", "Integer", "Float", "Boolean", "Date", "DateTime", "Time", "DataType")
)

FACETS = {
    "pattern": "pattern", "minimum": "minInclusive", "maximum": "maxInclusive", "exclusive_minimum": "minExclusive",
    "exclusive_maximum": "maxExclusive", "min_length": "minLength", "max_length": "maxLength",
}  # fmt: skip
"""The name of each limit in both XML Schema and SHACL."""
JSON_LIMITS = {
    "pattern": "pattern", "minimum": "minimum", "maximum": "maximum", "exclusive_minimum": "exclusiveMinimum",
    "exclusive_maximum": "exclusiveMaximum", "min_length": "minLength", "max_length": "maxLength",
    "min_count": "minItems", "max_count": "maxItems",
}  # fmt: skip

_PREFIXES = {namespace: prefix for prefix, namespace in NAMESPACES.items()}


class Text(NamedTuple):
    """A literal."""

    value: str
    language: str = ""
    datatype: str = ""


def split(iri: str) -> tuple[str, str]:
    """An IRI's namespace and local name."""
    body = iri.rstrip("#/") or iri
    cut = max(body.rfind("#"), body.rfind("/")) + 1 or body.rfind(":") + 1
    return (body[:cut], body[cut:]) if body[cut:] else ("", iri)


def local_name(term: str) -> str:
    name = split(term)[1]
    return unquote(name) if term.startswith(MINTED) else name


@lru_cache(maxsize=4096)
def compact(iri: str) -> str:
    cut = max(iri.rfind("#"), iri.rfind("/")) + 1
    prefix = _PREFIXES.get(iri[:cut])
    return f"{prefix}:{iri[cut:]}" if prefix else iri


def expand(term: str) -> str:
    prefix, _, name = term.partition(":")
    return NAMESPACES[prefix] + name if prefix in NAMESPACES else term
