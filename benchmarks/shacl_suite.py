"""Whether the user's shapes find the same faults in a governed graph as pySHACL finds in the file that it came from.

    python -m benchmarks.shacl_suite FOLDER

FOLDER is `core` of the W3C's SHACL test suite, https://github.com/w3c/data-shapes (W3C Software and Document License).
Each case's data is ingested under an ontology of its own terms. Two verdicts agree if they name as many nodes under
each rule.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import pyshacl
import rdflib
from rdflib import OWL, RDF, RDFS, SH, Literal, URIRef

from ontokeep import OntokeepError
from ontokeep.converters.vocabulary import local_name
from ontokeep.engine.shapes import shape_results
from ontokeep.graph import reading
from tests.support import Keep

TEST = rdflib.Namespace("http://www.w3.org/ns/shacl-test#")
MANIFEST = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"


def instances(graph):
    """Without the shapes and the manifest, which the suite keeps in the same file."""
    others = {one for one, predicate, _ in graph if str(predicate).startswith((str(SH), str(TEST), MANIFEST))}
    rest = graph - sum((graph.cbd(one) for one in others), rdflib.Graph())
    for one in others - set(graph.subjects(RDF.type, RDFS.Class)):
        rest.remove((one, None, None))
    return rest


def terms(data):
    """An ontology that declares what the data uses, and constrains nothing."""
    ontology = rdflib.Graph().add((TEST.Unused, RDF.type, OWL.Class))
    for one, predicate, value in data:
        if (
            predicate == RDF.type
            and isinstance(value, URIRef)
            and not value.startswith((str(RDFS), str(OWL), str(RDF)))
        ):
            ontology.add((value, RDF.type, OWL.Class))
        elif predicate == RDFS.subClassOf:
            ontology.add((one, predicate, value))
        elif predicate not in (RDF.type, RDFS.label):
            ontology.add(
                (predicate, RDF.type, OWL.DatatypeProperty if isinstance(value, Literal) else OWL.ObjectProperty)
            )
    return ontology


def by_pyshacl(data, shapes):
    report, found = pyshacl.validate(data, shacl_graph=shapes)[1], set()
    for result in report.objects(None, SH.result):
        rule = local_name(report.value(result, SH.sourceConstraintComponent)).removesuffix("ConstraintComponent")
        path = report.value(result, SH.resultPath)
        found.add(
            (report.value(result, SH.focusNode), f"{local_name(path)} {rule}" if isinstance(path, URIRef) else rule)
        )
    return Counter(rule for _, rule in found)


def by_ontokeep(data, shapes):
    with tempfile.TemporaryDirectory() as folder:
        keep = Keep(Path(folder), ontology=None)
        keep.init(keep.file(terms(data).serialize(), "ontology.ttl"))
        keep.ingest(keep.file(data.serialize() + f"<{TEST.unused}> a <{TEST.Unused}> .", "data.ttl"))
        with reading(keep._store) as graph:
            found = shape_results([str(keep.file(shapes.serialize(), "shapes.ttl"))], graph)()
    faults = {
        (one.entity or one.message, one.rule) for one in found if not one.message.startswith(("no type", "not checked"))
    }
    return Counter(rule for _, rule in faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    outcomes = Counter()
    for file in sorted(parser.parse_args().folder.resolve().rglob("*.ttl")):
        case = rdflib.Graph().parse(file)
        for action, data in case.subject_objects(TEST.dataGraph):
            data, shapes = (rdflib.Graph().parse(iri) for iri in (data, case.value(action, TEST.shapesGraph)))
            data = instances(data)
            theirs = by_pyshacl(data, shapes)
            try:
                ours = by_ontokeep(data, shapes)
            except OntokeepError as error:
                ours = error.cause
            outcomes["agree" if ours == theirs else "differ"] += 1
            if ours != theirs:
                print(f"{file.parent.name}/{file.stem}: pySHACL {dict(theirs)}; Ontokeep {ours}")
    print(dict(outcomes))


if __name__ == "__main__":
    main()
