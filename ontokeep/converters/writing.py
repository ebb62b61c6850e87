"""Writes a COM with the writer of a format."""

from importlib import import_module
from pathlib import PurePath

from ontokeep.converters.conversion import Written
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.ontology import Ontology

_WRITERS = {
    "com": "com:write_json",
    "com-yaml": "com:write_yaml",
    "com-schema": "com:write_com_schema",
    "owl": "owl:write",
    "shacl": "shacl:write",
    "json-schema": "json_schema:write",
    "neo4j-constraints": "neo4j_constraints:write",
    "mermaid": "mermaid:write",
    "langchain": "allow_lists:write_langchain",
    "graphrag": "allow_lists:write_graphrag",
}
WRITE_FORMATS = tuple(_WRITERS)
FORMAT_ALIASES = {"json": "com", "yaml": "com-yaml", "cypher": "neo4j-constraints"}
_BY_SUFFIX = {
    ".ttl": "owl",
    ".owl": "owl",
    ".shacl": "shacl",
    ".yaml": "com-yaml",
    ".yml": "com-yaml",
    ".cypher": "neo4j-constraints",
    ".cql": "neo4j-constraints",
    ".mmd": "mermaid",
    ".mermaid": "mermaid",
}
_RDF_WORDS = ("ttl", "turtle", "rdf", "rdfs")


def format_for(output: PurePath | None) -> str:
    """The format that an output file's suffix names, or else the COM."""
    return _BY_SUFFIX.get(output.suffix.lower(), "com") if output else "com"


def write_schema(ontology: Ontology, format: str) -> Written:
    """The ontology as text in one of `WRITE_FORMATS`, with what that format cannot say."""
    format = FORMAT_ALIASES.get(format, format)
    if format not in _WRITERS:
        remedy = did_you_mean(format, WRITE_FORMATS) or f"The formats are {', '.join(WRITE_FORMATS)}."
        if format.lower().lstrip(".") in _RDF_WORDS:
            remedy = "Use 'owl' for an ontology in Turtle, or 'shacl' for shapes."
        raise InputError(f"'{format}' is not a format that can be written", remedy=remedy)
    module, function = _WRITERS[format].split(":")
    written: Written = getattr(import_module(f"ontokeep.converters.write.{module}"), function)(ontology)
    return written
