"""OWL, RDFS, schema.org, SKOS and SHACL, in Turtle, N-Triples, RDF/XML and JSON-LD."""

from dataclasses import replace

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.draft import Draft
from ontokeep.converters.read.rdf import owl, shacl, skos
from ontokeep.converters.read.rdf.imports import load
from ontokeep.converters.read.rdf.notes import apply_notes
from ontokeep.converters.read.rdf.terms import Terms
from ontokeep.converters.source import Source


def read(source: Source, format: str | None = None, *, exact: bool = True) -> Conversion:
    """Reads every language that the graph uses, and names the conversion after the main one."""
    draft = Draft(source)
    graph = load(source, draft)
    terms = Terms(graph, draft)
    shapes = shacl.node_shapes(graph) if format in (None, "shacl") else []
    concepts = skos.concepts(graph) if format in (None, "skos") else []
    if format is None:
        # A few concepts in an ontology are its code lists, not its taxonomy.
        concepts = concepts if len(concepts) > len(terms.classes) else []
        format = "shacl" if shapes else "skos" if concepts else "owl"
        tried = format if shapes or concepts or terms.classes else "owl, skos and shacl"
    else:
        tried = format
    terms.name_types([*concepts, *(target for shape in shapes for target in shacl.targets(graph, shape))])
    terms.describe_ontology()
    owl.add(terms)
    skos.add(terms, concepts)
    shacl.add(terms, shapes)
    terms.report_unread()
    found = draft.finish(tried, sort=True, may_be_empty=bool(graph.subjects("ok:exact")))
    conversion = replace(found, format=format)
    return apply_notes(conversion, terms) if exact else conversion


def read_owl(source: Source) -> Conversion:
    return read(source, "owl")


def read_skos(source: Source) -> Conversion:
    return read(source, "skos")


def read_shacl(source: Source) -> Conversion:
    return read(source, "shacl")
