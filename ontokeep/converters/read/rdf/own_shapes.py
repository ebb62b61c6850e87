"""The shapes that Ontokeep writes. Each repeats a type's subtypes, and its IRI says which type it is about."""

from urllib.parse import unquote

from ontokeep.converters.read.rdf.graph import Triples
from ontokeep.converters.read.rdf.terms import Terms, own_name
from ontokeep.converters.vocabulary import SHAPES


def role(shape: str) -> str:
    """`type`, `instance`, `key` or `relation`; empty for anyone else's shape."""
    return shape.removeprefix(SHAPES).partition("/")[0] if shape.startswith(SHAPES) else ""


def subject(graph: Triples, shape: str) -> str | None:
    """The class that a shape is about, of all those that it lists."""
    if role(shape) not in ("type", "instance"):
        return None
    name = unquote(shape.partition("/")[2].partition("/")[0])
    return next((term for term in _listed(graph, shape) if own_name(graph, term) == name), None)


def add_hierarchy(terms: Terms, shapes: list[str]) -> None:
    """A type's parents are the nearest of the types whose shapes list it."""
    above: dict[str, set[str]] = {}
    for shape in shapes:
        if top := subject(terms.graph, shape):
            for term in _listed(terms.graph, shape):
                above.setdefault(term, set()).update({top} - {term})
    for term in sorted(above):
        nearest = above[term].difference(*(above[each] for each in above[term]))
        terms.draft.add_type(terms.add_type(term), parents=list(map(terms.add_type, sorted(nearest - {"owl:Thing"}))))


def _listed(graph: Triples, shape: str) -> list[str]:
    if role(shape) == "type":
        return graph.peek(shape, "sh:targetClass")
    return [term for option in graph.member_nodes(shape, "sh:or") for term in graph.nodes(option, "sh:class")]
