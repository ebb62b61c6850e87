"""Runs the user's own SHACL through pySHACL."""

import logging
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyoxigraph
import rdflib
from pyparsing import ParseBaseException
from rdflib import OWL, RDF, RDFS, SH, Literal, URIRef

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


def drop_language_rules(shapes: rdflib.Graph) -> list[ShapeResult]:
    """The graph keeps no language tags, so every text would break these. It gives a warning for each."""
    found = set()
    for rule in (SH.languageIn, SH.uniqueLang):
        for shape in list(shapes.subjects(rule)):
            shapes.remove((shape, rule, None))
            where = f"{local_name(path)} " if isinstance(path := shapes.value(shape, SH.path), URIRef) else ""
            found.add(ShapeResult(0, where + local_name(rule), "not checked: the graph keeps no language tags", False))
    return sorted(found)


def iris_in(shapes: rdflib.Graph) -> set[str]:
    """Those in their SPARQL too."""
    from rdflib.plugins.sparql import algebra, prepareQuery

    terms: list[object] = list(shapes.objects())
    declared = {str(name): str(shapes.value(one, SH.namespace)) for one, name in shapes.subject_objects(SH.prefix)}
    for text in shapes.objects(None, SH.select | SH.ask):
        with suppress(Exception):  # rdflib has no narrower class for a bad query, which pySHACL will report
            algebra.traverse(prepareQuery(str(text), initNs=declared).algebra, terms.append)
    return {str(term) for term in terms if isinstance(term, URIRef)}


def results(data: Data, entities: Collection[int] | None) -> list[ShapeResult]:
    """With `entities`, only they are focus nodes."""
    import pyshacl
    from pyshacl.errors import ReportableRuntimeError

    logging.getLogger("pyshacl-validate").disabled = True  # it prints the errors that it also raises
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)  # it prints a traceback for a value of another datatype
    shapes = data.shapes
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
        focus = report.value(result, SH.focusNode)
        message = f"'{focus}': {message}" if isinstance(focus, Literal) else message
        found.add(ShapeResult(data.entity(focus) or 0, rule, message, fails))
    return sorted(found)


def target_classes(shapes: rdflib.Graph) -> list[tuple[Any, Any]]:
    """Each shape with its class. A shape that is a class targets itself."""
    implicit = {one for kind in (RDFS.Class, OWL.Class) for one in shapes.subjects(RDF.type, kind)}
    implicit &= {*shapes.subjects(RDF.type, SH.NodeShape), *shapes.subjects(SH.property)}
    return [*shapes.subject_objects(SH.targetClass), *((one, one) for one in implicit)]


def _aimed_at(shapes: rdflib.Graph, data: Data, entities: Collection[int]) -> rdflib.Graph:
    """The shapes with `sh:targetNode` in place of the targets that would read the whole graph."""
    aimed, graph, nodes = shapes + rdflib.Graph(), data.graph, [data.node(entity) for entity in entities]
    targets: list[tuple[Any, Any]] = [pair for pair in shapes.subject_objects(SH.targetNode) if pair[1] in nodes]
    for shape, kind in target_classes(shapes):
        kinds = set(shapes.transitive_subjects(RDFS.subClassOf, kind))
        targets += [(shape, node) for node in nodes if not kinds.isdisjoint(graph.objects(node, RDF.type))]
    for shape, path in shapes.subject_objects(SH.targetSubjectsOf):
        targets += [(shape, node) for node in nodes if (node, path, None) in graph]
    for shape, path in shapes.subject_objects(SH.targetObjectsOf):
        targets += [(shape, value) for node in nodes for value in graph.objects(node, path)]
    for predicate in (SH.targetNode, SH.targetClass, SH.targetSubjectsOf, SH.targetObjectsOf):
        aimed.remove((None, predicate, None))
    for kind in (RDFS.Class, OWL.Class):
        aimed.remove((None, RDF.type, kind))
    for shape, node in targets:
        aimed.add((shape, SH.targetNode, node))
    return aimed
