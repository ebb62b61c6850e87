"""SKOS: concepts are types, and `broader` and `narrower` give their parents."""

from ontokeep.converters.read.rdf.graph import Triples, is_blank
from ontokeep.converters.read.rdf.terms import Terms


def concepts(graph: Triples) -> list[str]:
    kinds = [
        kind for kind in graph.subjects("rdfs:subClassOf") if "skos:Concept" in graph.peek(kind, "rdfs:subClassOf")
    ]
    found = graph.instances("skos:Concept", *kinds) + graph.subjects(
        "skos:broader", "skos:narrower", "skos:topConceptOf"
    )
    return sorted({concept for concept in found if not is_blank(concept)})


def add(terms: Terms, found: list[str]) -> None:
    graph, draft = terms.graph, terms.draft
    if found and len(graph.instances("skos:ConceptScheme")) < 2:
        graph.take_everywhere("skos:inScheme")  # the one scheme is the ontology
    if found:
        graph.take_everywhere("skos:topConceptOf", "skos:hasTopConcept")  # a top concept is one with no parent
    for concept in found:
        name = terms.add_type(concept)
        draft.add_type(name, aliases=[text.value for text in graph.texts(concept, "skos:notation")])
        for predicate in ("skos:broader", "skos:narrower"):
            for other in graph.take(concept, predicate):
                if not isinstance(other, str) or is_blank(other):
                    draft.lose(name, f"{predicate} names something that has no IRI")
                elif predicate == "skos:broader":
                    draft.add_type(name, parents=[terms.add_type(other)])
                else:
                    draft.add_type(terms.add_type(other), parents=[name])
