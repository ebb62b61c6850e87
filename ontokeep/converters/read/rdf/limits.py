"""The limits on values, as OWL's facets and SHACL's constraints spell them."""

from collections.abc import Iterable

from ontokeep.converters.constraints import Fields, add_limit
from ontokeep.converters.read.rdf.terms import Terms
from ontokeep.converters.vocabulary import FACETS

_IMPLIED = {
    "xsd:nonNegativeInteger": ("minimum", 0),
    "xsd:positiveInteger": ("minimum", 1),
    "xsd:nonPositiveInteger": ("maximum", 0),
    "xsd:negativeInteger": ("maximum", -1),
}


def of_datatype(terms: Terms, datatype: str, place: str) -> Fields:
    """The facets of a datatype, and of those that it is defined by."""
    graph, found, definitions = terms.graph, Fields(), [datatype]
    for each in definitions:
        if each in _IMPLIED:
            add_limit(found, *_IMPLIED[each])
        definitions += [d for d in graph.nodes(each, "owl:equivalentClass", "owl:onDatatype") if d not in definitions]
        for facet in graph.member_nodes(each, "owl:withRestrictions"):
            _add(terms, found, facet, "xsd", place)
            if length := graph.number(facet, "xsd:length"):
                found |= {"min_length": length, "max_length": length}
            terms.places.setdefault(facet, place)
    return found


def of_shapes(terms: Terms, shapes: Iterable[str], place: str) -> Fields:
    """The limits that every value must meet. Those of a shape that only warns, or of one alternative, are left."""
    graph, found, binding = terms.graph, Fields(), list(shapes)
    for shape in binding:
        if set(graph.peek(shape, "sh:severity")) <= {"sh:Violation"}:
            _add(terms, found, shape, "sh", place)
            inner = graph.peek(shape, "sh:node") + graph.member_nodes(shape, "sh:and")
            binding += [each for each in inner if each not in binding]
            for datatype in _IMPLIED.keys() & graph.peek(shape, "sh:datatype"):
                add_limit(found, *_IMPLIED[datatype])
    return found


def _add(terms: Terms, found: Fields, node: str, prefix: str, place: str) -> None:
    for limit, facet in FACETS.items():
        for text in terms.graph.texts(node, f"{prefix}:{facet}"):
            value = int(text.value) if limit.endswith("length") and text.value.isdecimal() else terms.scalar(text)
            if limit == "pattern" and prefix == "xsd":
                value = f"^(?:{text.value})$"  # in XML Schema a pattern must match the whole value
            elif limit == "pattern":
                flags = "".join(flag.value for flag in terms.graph.texts(node, "sh:flags"))
                value = f"(?{flags}){text.value}" if flags else text.value
            if reason := add_limit(found, limit, value):
                terms.draft.lose(place, reason)
