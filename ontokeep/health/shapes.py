"""Runs the user's own SHACL through pySHACL."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import pyoxigraph
import rdflib
from pyparsing import ParseBaseException
from rdflib import OWL, RDF, RDFS, SH, URIRef

from ontokeep.converters.vocabulary import local_name
from ontokeep.health.check import ShapeResult
from ontokeep.health.shape_data import Data
from ontokeep.model.errors import InputError


def read_shapes(files: Sequence[str]) -> rdflib.Graph:
    """It fetches nothing: neither `owl:imports` nor a JSON-LD context."""
    shapes = rdflib.Graph()
    for file in files:
        syntax = pyoxigraph.RdfFormat.from_extension(Path(file).suffix[1:]) or pyoxigraph.RdfFormat.TURTLE
        try:
            text = Path(file).read_text(encoding="utf-8-sig")
            quads = pyoxigraph.parse(text, syntax, base_iri=Path(file).resolve().as_uri(), rename_blank_nodes=True)
            shapes.parse(data="".join(f"{quad.triple} .\n" for quad in quads), format="nt")
        except (OSError, UnicodeDecodeError, SyntaxError) as error:
            cause = getattr(error, "strerror", None) or getattr(error, "msg", None) or str(error)
            raise InputError(f"its shapes cannot be read: {cause}", file=file) from None
        for prefix, namespace in quads.prefixes.items():
            shapes.bind(prefix, namespace)
    return shapes


def results(shapes: rdflib.Graph, data: Data, entities: Collection[int] | None) -> list[ShapeResult]:
    """With `entities`, only they are focus nodes."""
    import pyshacl
    from pyshacl.errors import ReportableRuntimeError

    logging.getLogger("pyshacl-validate").disabled = True  # it prints the errors that it also raises
    data.read(entities)
    for triple in shapes.triples((None, RDFS.subClassOf, None)):
        data.graph.add(triple)
    aimed = shapes if entities is None else _aimed_at(shapes, data, entities)
    try:
        _, report, _ = pyshacl.validate(
            data.graph, shacl_graph=aimed, inplace=True, advanced=(None, SH.target, None) in shapes
        )
        if not isinstance(report, rdflib.Graph):
            raise report
    except (ReportableRuntimeError, ParseBaseException) as error:
        raise InputError(f"gate.shapes: pySHACL refuses the shapes: {str(error).strip().splitlines()[0]}") from None
    found = set()
    for result in report.objects(None, SH.result):
        path = report.value(result, SH.resultPath)
        message = min(map(str, report.objects(result, SH.resultMessage)), default="")
        rule = local_name(str(report.value(result, SH.sourceConstraintComponent))).removesuffix("ConstraintComponent")
        rule = f"{local_name(path)} {rule}" if isinstance(path, URIRef) else rule
        fails = report.value(result, SH.resultSeverity) == SH.Violation
        found.add(ShapeResult(data.entity(report.value(result, SH.focusNode)) or 0, rule, message, fails))
    return sorted(found)


def target_classes(shapes: rdflib.Graph) -> list[tuple[Any, Any]]:
    """Each shape with its class. A shape that is a class targets itself."""
    implicit = {one for kind in (RDFS.Class, OWL.Class) for one in shapes.subjects(RDF.type, kind)}
    implicit &= {*shapes.subjects(RDF.type, SH.NodeShape), *shapes.subjects(SH.property)}
    return [*shapes.subject_objects(SH.targetClass), *((one, one) for one in implicit)]


def _aimed_at(shapes: rdflib.Graph, data: Data, entities: Collection[int]) -> rdflib.Graph:
    """The shapes with `sh:targetNode` in place of the targets that would read the whole graph."""
    aimed, graph, nodes = shapes + rdflib.Graph(), data.graph, [data.node(entity) for entity in entities]
    targets: list[tuple[Any, Any]] = []
    for shape, kind in target_classes(shapes):
        kinds = set(shapes.transitive_subjects(RDFS.subClassOf, kind))
        targets += [(shape, node) for node in nodes if not kinds.isdisjoint(graph.objects(node, RDF.type))]
    for shape, path in shapes.subject_objects(SH.targetSubjectsOf):
        targets += [(shape, node) for node in nodes if (node, path, None) in graph]
    for shape, path in shapes.subject_objects(SH.targetObjectsOf):
        targets += [(shape, value) for node in nodes for value in graph.objects(node, path)]
    for predicate in (SH.targetClass, SH.targetSubjectsOf, SH.targetObjectsOf):
        aimed.remove((None, predicate, None))
    for kind in (RDFS.Class, OWL.Class):
        aimed.remove((None, RDF.type, kind))
    for shape, node in targets:
        aimed.add((shape, SH.targetNode, node))
    return aimed
