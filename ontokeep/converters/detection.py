"""Tells a schema's format from its content, with no format's library loaded."""

import re
from pathlib import PurePath
from typing import Any

from ontokeep.converters.source import DATA_SUFFIXES, RDF_SUFFIXES, Source
from ontokeep.model.errors import did_you_mean
from ontokeep.model.ontology import Ontology

_LEADING_COMMENTS = r"(?:\s++|#[^\n]*+)*+"
XML = re.compile(r"\s*<(\?xml|!|[\w:.-]+\s+[\w:.-]+\s*=)")
_TURTLE = re.compile(
    _LEADING_COMMENTS + r"(@prefix|@base|(?i:prefix)\s+[\w.-]*:\s*<|(?i:base)\s*<|(<[^\s>]*>|_:\S+|\[\s*\]?)\s*(<|a\s))"
)
_YAML = re.compile(
    r"""^["']?(openapi|swagger|\$schema|\$defs|definitions|properties|classes|slots|enums|imports|types|relations"""
    r"""|node_types|node_props)["']? *:""",
    re.MULTILINE,
)
_SCHEMA_KEY = re.compile(
    r"""["'](openapi|swagger|\$schema|\$defs|definitions|properties|classes|node_types|node_props|dataModel|nodes"""
    r"""|types|relations|@context|@graph|@id)["']\s*:"""
)
_BY_TEXT = {
    "graphql": re.compile(r"^[ \t]*(extend\s+)?(type|interface)\s+\w+\s*(\{|@|implements\b)", re.MULTILINE),
    "sql": re.compile(r"(?i)\bcreate\s+(\w+\s+){0,4}table\b|\balter\s+table\b"),
    "neo4j-text": re.compile(
        r"(?i)\bnode (labels and their )?properties\b|\brelevant node labels\b|\)\s*<?-\s*\[\s*\w*\s*:"
    ),
}
_BY_SUFFIX = {
    **dict.fromkeys(RDF_SUFFIXES, "rdf"),
    **dict.fromkeys((".sql", ".ddl"), "sql"),
    **dict.fromkeys((".graphql", ".graphqls", ".gql"), "graphql"),
}
SCHEMA_SUFFIXES = frozenset({*_BY_SUFFIX, *DATA_SUFFIXES, ".txt"})


def detect(source: Source) -> str | None:
    """The format's name. `rdf` stands for OWL, SKOS and SHACL, which only their triples tell apart."""
    text, suffix = source.text, PurePath(source.name).suffix.lower()
    if source.is_json:
        return _by_keys(source.data)
    if XML.match(text) or _TURTLE.match(text):
        return "rdf"
    if _YAML.search(text) and suffix not in _BY_SUFFIX and not re.search(r"(?im)^node properties", text):
        return _by_keys(source.data)
    if suffix in _BY_SUFFIX and (own := _BY_TEXT.get(_BY_SUFFIX[suffix])) and own.search(text):
        return _BY_SUFFIX[suffix]
    for name, pattern in _BY_TEXT.items():
        if pattern.search(text):
            return name
    # The suffix comes last. It lets the right parser name the line of a broken file.
    return _by_keys(source.data) if suffix in DATA_SUFFIXES else _BY_SUFFIX.get(suffix)


def may_be_schema(source: Source) -> bool:
    """For a file that does not parse: whether it could be a broken schema, which must not be passed over."""
    is_data = PurePath(source.name).suffix.lower() in (*DATA_SUFFIXES, ".txt")
    return not is_data or bool(_SCHEMA_KEY.search(source.text) or _YAML.search(source.text))


def only_resembles_com(data: Any) -> bool:
    """Whether a document has `types` or `relations` among keys of some other format. A misspelt key is not one."""
    if not isinstance(data, dict) or data.get("format") == 1:
        return False
    known = [*Ontology.model_fields, "$schema"]
    return any(key not in known and not did_you_mean(str(key), known) for key in data)


def unwrapped(data: Any) -> Any:
    """A query's result without the one row and column round it, as in `[{"value": ...}]`."""
    if isinstance(data, list) and len(data) == 1:
        data = data[0]
    if isinstance(data, dict) and data.keys() <= {"graph", "diagramName"} and "graph" in data:
        return data["graph"]  # as arrows.app stores a drawing
    if isinstance(data, dict) and len(data) == 1:
        key, inner = next(iter(data.items()))
        if key in ("value", "schema", "structured_schema") and isinstance(inner, dict) and "type" not in inner:
            return inner
    return data


def _by_keys(data: Any) -> str | None:
    if isinstance(data, list) and any(isinstance(item, dict) and "@id" in item for item in data):
        return "rdf"
    data = unwrapped(data)
    if not isinstance(data, dict):
        return None

    def has(kind: type, *keys: str) -> bool:
        return any(isinstance(data.get(key), kind) for key in keys)

    entries = [entry for entry in data.values() if isinstance(entry, dict)]
    signs = {
        "openapi": "openapi" in data or "swagger" in data,
        "rdf": "@context" in data or "@graph" in data or "@id" in data,
        "neo4j-json": has(dict, "node_props", "rel_props"),
        "data-importer": has(dict, "dataModel", "graphSchemaRepresentation", "graphSchema"),
        "graphrag": has(list, "node_types", "potential_schema"),
        "arrows": has(list, "nodes") and all(isinstance(node, dict) and "id" in node for node in data["nodes"]),
        "ontographia": has(list, "classes"),
        "apoc-meta-schema": any(entry.get("type") in ("node", "relationship") for entry in entries),
        "linkml": has(dict, "classes", "slots", "enums") or ("id" in data and has(list, "imports")),
        "com": has(list, "types", "relations") or data.get("format") == 1,
        "json-schema": "$schema" in data or has(dict, "$defs", "definitions", "properties", "items", "components"),
    }
    return next((name for name, found in signs.items() if found), None)
