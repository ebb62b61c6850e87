"""Tells a tally the parts of a SPARQL query. What is optional, and MINUS and EXISTS, are not counted."""

from collections.abc import Collection
from itertools import pairwise

from ontokeep.converters.vocabulary import NAMESPACES
from ontokeep.query.sparql.outline import AGGREGATES, RDF_TYPE, Group, Outline, Triple
from ontokeep.query.sparql.terms import Terms
from ontokeep.query.sparql.writing import Writer
from ontokeep.query.tally import KEPT_BY_A_FILTER, Tally
from ontokeep.query.tokens import Token
from ontokeep.query.verdict import Span

_LABEL = NAMESPACES["rdfs"] + "label"
_OPEN = ("variable", "blank", "anonymous")


def count(text: str, outline: Outline, terms: Terms, parameters: Collection[str], tally: Tally) -> None:
    writer, root = Writer(text, outline), outline.root

    def is_given(token: Token) -> bool:
        return token.kind not in _OPEN or token.text[1:] in parameters

    def node(name: str) -> str:
        tally.node(name, frozenset(types[name]) if name in types else None, named=name in named or name[0] != "?")
        return name

    triples, filters = _required(root), sum(key == "FILTER" for key, _ in root.parts)
    types: dict[str, set[str]] = {}
    named, hops = set[str](), []
    for triple in triples:
        path = [writer.term(triple.subject), *(f"?{step.token.start}" for step in triple.steps[1:])]
        for step, near, far in zip(triple.steps, path, [*path[1:], writer.term(triple.object)], strict=True):
            iri, given = outline.iri(step.token), step is triple.steps[-1] and is_given(triple.object)
            if iri in terms.relations or step.token.kind == "variable":
                relations = frozenset([terms.relations[iri]]) if iri else None
                most = None if step.repeat and step.repeat.key != "?" else 1
                hops.append((far, relations, near, most) if step.caret else (near, relations, far, most))
            elif iri == RDF_TYPE and (name := terms.classes.get(outline.iri(triple.object) or "")):
                types.setdefault(near, set()).add(name)
            elif given and iri == _LABEL:
                named.add(near)
            else:
                filters += given
    for tail, relations, head, most in hops:
        symmetric = any(terms.catalog.relations[name].symmetric for name in relations or ())
        tally.hop(node(tail), relations, node(head), both_ways=symmetric, most=most)
    for triple in triples:
        node(writer.term(triple.subject))
    tally.scale(KEPT_BY_A_FILTER**filters)

    after = writer.within(Span(root.span.end, len(text)))
    if any(token.key == "GROUP" for token in after):
        tally.rows **= 0.5
    elif outline.form.key == "ASK" or any(t.key in AGGREGATES for t in writer.within(Span(0, root.span.start))):
        tally.rows = 1
    for word, number in pairwise(after):
        if word.key == "LIMIT":
            tally.cap(float(number.text))


def _required(group: Group) -> list[Triple]:
    """Of a UNION, only the first branch is counted."""
    inner = (triple for own in group.groups if own.keyword in ("", "SELECT") for triple in _required(own))
    return [*group.triples, *inner]
