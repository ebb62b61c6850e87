"""Warns of a literal that, by its datatype, no value of its property can match."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime

from ontokeep.converters.vocabulary import NAMESPACES, expand, local_name
from ontokeep.converters.write.turtle import XSD
from ontokeep.query.parameters import Given
from ontokeep.query.sparql.outline import Outline, Triple
from ontokeep.query.sparql.terms import Terms, written
from ontokeep.query.sparql.writing import split
from ontokeep.query.tokens import Token
from ontokeep.query.verdict import Code, Findings

_TAGGED = "text with a language"
_OWN = {
    expand(name): datatype
    for name, datatype in (
        ("rdfs:label", "string"), ("skos:altLabel", "string"), ("ok:source", "string"), ("ok:statedFrom", "string"),
        ("ok:statedTo", "string"), ("ok:validFrom", "dateTime"), ("ok:validTo", "dateTime"),
        ("ok:confidence", "double"), ("ok:disputed", "boolean"),
    )
}  # fmt: skip
"""What Ontokeep adds when it publishes. Datatypes here are the local names of XML Schema's."""
_NUMBER = re.compile(r"decimal|double|float|\w*([iI]nteger|[iI]nt|[lL]ong|[sS]hort|[bB]yte)")
_OF_VALUES = {
    bool: "boolean", int: "integer", float: "double", str: "string", date: "date", datetime: "dateTime",
}  # fmt: skip
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_BEFORE, _AFTER = ("(", "&&", "||", ","), (")", "&&", "||", ",")


def check(outline: Outline, terms: Terms, given: Given, found: Findings) -> None:
    _Literals(outline, terms, given, found).check()


class _Literals:
    def __init__(self, outline: Outline, terms: Terms, given: Given, found: Findings) -> None:
        self._outline, self._terms, self._given, self._found = outline, terms, given or {}, found
        self._ends = {token.end: token for token in outline.tokens}

    def check(self) -> None:
        held: dict[str, set[str | None]] = defaultdict(set)
        for triple in self._outline.root.all_triples():
            declared = self._declared(triple)
            if triple.object.kind == "variable":
                held[triple.object.text[1:]] |= declared
            self._judge(triple.object, declared, by_value=False)
        for variable, other in self._comparisons():
            self._judge(other, held.get(variable.text[1:], {None}), by_value=True)

    def _declared(self, triple: Triple) -> set[str | None]:
        """The datatypes that its object may have. None stands for any."""
        step, catalog = triple.steps[-1], self._terms.catalog
        iri = self._outline.iri(step.token) if triple.sequence and not (step.caret or step.repeat) else None
        if iri in self._terms.properties:
            name = self._terms.properties[iri]
            owned = (*catalog.node_properties(None).get(name, ()), *catalog.edge_properties(None).get(name, ()))
            return {XSD[own.datatype].partition(":")[2] if own.datatype in XSD else None for own in owned}
        return {_OWN.get(iri or "") if catalog.published else None}

    def _comparisons(self) -> Iterator[tuple[Token, Token]]:
        """Each variable that is compared with one term, as in `?born < '1990'` or `?age IN (1, 2)`."""
        terms = list(_joined(self._outline.tokens))
        for at in range(1, len(terms) - 3):
            before, left, sign, right, after = terms[at - 1 : at + 4]
            if before.key not in _BEFORE:
                continue
            if sign.key in _COMPARISONS and after.key in _AFTER:
                yield from (pair for pair in ((left, right), (right, left)) if pair[0].kind == "variable")
            elif sign.key == "IN" and left.kind == "variable":
                listed = split(next(split(terms[at + 2 :]))[1:-1], ",")
                yield from ((left, item[0]) for item in listed if len(item) == 1)

    def _judge(self, token: Token, declared: set[str | None], *, by_value: bool) -> None:
        """A pattern matches a literal as a term, so there a decimal is no double. A filter compares values."""
        datatype, wanted = self._datatype(token), sorted(filter(None, declared))
        if datatype is None or None in declared or not wanted or datatype in wanted:
            return
        exact = self._terms.catalog.published  # another graph may hold a narrower datatype, or tag its texts
        numbers = _NUMBER.fullmatch(datatype) and any(map(_NUMBER.fullmatch, wanted))
        if (numbers and (by_value or not exact)) or (datatype == _TAGGED and "string" in wanted and not exact):
            return
        message = f"By the ontology the values here are {' or '.join(wanted)}, and this is {datatype}, so none matches."
        cast = written(NAMESPACES["xsd"] + wanted[0], self._outline.prefixes)
        if token.kind == "variable":
            suggestion = f"FILTER(?value = {cast}({token.text}))"
        else:
            text = token.text if token.kind in ("string", "typed") else f'"{self._found.source(token)}"'
            suggestion = text if wanted[0] == "string" else f"{text}^^{cast}"
        self._found.warn(Code.SUSPECT_VALUE, message, token, [suggestion])

    def _datatype(self, token: Token) -> str | None:
        match token.kind:
            case "variable":
                return _OF_VALUES.get(type(self._given.get(token.text[1:])))
            case "string":
                return "string"
            case "number":
                return "double" if "e" in token.text.lower() else "decimal" if "." in token.text else "integer"
            case "typed":
                last = self._ends[token.end]
                iri = self._outline.iri(last) or ""
                return _TAGGED if last.kind == "language" else local_name(iri) if iri else None
        return "boolean" if token.key in ("TRUE", "FALSE") else None


def _joined(tokens: list[Token]) -> Iterator[Token]:
    """With each text and its language or datatype as one token."""
    at = 0
    while at < len(tokens):
        token, more = tokens[at], 0
        if token.kind == "string" and at + 2 < len(tokens):
            more = 1 if tokens[at + 1].kind == "language" else 2 if tokens[at + 1].key == "^^" else 0
        yield token._replace(kind="typed", end=tokens[at + more].end) if more else token
        at += more + 1
