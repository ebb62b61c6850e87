"""Grows a SPARQL query one triple or filter at a time."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ontokeep.converters.vocabulary import NAMESPACES
from ontokeep.query.probes import Probe, Wanted
from ontokeep.query.sparql.outline import Outline, Triple
from ontokeep.query.sparql.terms import written
from ontokeep.query.sparql.writing import Writer, split
from ontokeep.query.tokens import Token
from ontokeep.query.verdict import Span

_RDF, _LABEL, _OTHER_LABEL = NAMESPACES["rdf"], NAMESPACES["rdfs"] + "label", NAMESPACES["skos"] + "altLabel"
_VALUE = "?__value"
_HOPS = f"""{{{{ {{node}} ?__verb [] }}}} UNION {{{{ [] ?__verb {{node}} BIND("^" AS ?__way) }}}} UNION {{{{
  ?__fact <{_RDF}subject> {{node}} ; <{_RDF}predicate> ?__verb ; <{_RDF}object> ?__end .
  FILTER NOT EXISTS {{{{ {{node}} ?__verb ?__end }}}} BIND(" (not current)" AS ?__when) }}}}
FILTER(!STRSTARTS(STR(?__verb), "http://www.w3.org/") && !STRSTARTS(STR(?__verb), "urn:ontokeep:annotation#"))
BIND(CONCAT(COALESCE(?__way, ""), "<", STR(?__verb), ">", COALESCE(?__when, "")) AS {_VALUE})"""


def probes(text: str, outline: Outline, parameters: Mapping[str, Any]) -> list[Probe]:
    grower = _Grower(text, outline, parameters)
    found = list(grower.steps())
    modifiers = text[outline.root.span.end :].strip()
    return (
        found if found and not modifiers else [*found, Probe(modifiers if found else text[outline.form.start :], text)]
    )


class _Grower(Writer):
    def __init__(self, text: str, outline: Outline, parameters: Mapping[str, Any]) -> None:
        super().__init__(text, outline)
        self._parameters, self._pattern = parameters, ""

    def steps(self) -> Iterator[Probe]:
        """In the order written, but with the filters last, as they are applied."""
        root, parts = self.outline.root, list[Span]()
        for key, span in root.parts:
            if key == "UNION":
                parts[-1] = Span(parts[-1].start, span.end)
            elif key != "FILTER":
                parts.append(span)
        ordered: list[tuple[int, Span | Triple]] = [(span.start, span) for span in parts]
        ordered += [(triple.object.start, triple) for triple in root.triples]
        for _, part in sorted(ordered, key=lambda placed: placed[0]):
            yield from self._triple(part) if isinstance(part, Triple) else [self._add(self.source(part))]
        for key, span in root.parts:
            if key == "FILTER":
                yield from self._filter(self.within(span)[1:])

    def _triple(self, triple: Triple) -> Iterator[Probe]:
        ends = [self.term(triple.subject), self.term(triple.object)]
        shown = f"{self._shown(triple.subject)} {self.source(triple.verb)} {self._shown(triple.object)}"
        offer: str | None
        if wanted := self._wanted(triple.object, equal=True):
            offer = self._offer(_VALUE, self.triple(triple, _VALUE))
        else:
            there = [end for end in ends if end.startswith("?") and end in self._pattern.split()]
            is_hop = there and self.outline.iri(triple.steps[0].token) != f"{_RDF}type"
            offer = self._select(f"DISTINCT ({_VALUE} AS ?value)", _HOPS.format(node=there[0])) if is_hop else None
        yield self._add(self.triple(triple), shown, offer, wanted)

    def _filter(self, tokens: list[Token]) -> Iterator[Probe]:
        tokens = tokens[1:-1] if tokens[0].key == "(" else tokens
        for test in split(tokens, "&&") if len(list(split(tokens, "||"))) == 1 else [tokens]:
            equal = len(test) == 3 and test[1].key == "="
            wanted = next(filter(None, (self._wanted(token, equal=equal) for token in test)), None)
            read = {self.term(t) for t in test if t.kind == "variable" and t.text[1:] not in self._parameters}
            offer = self._offer(read.pop()) if wanted and len(read) == 1 else None
            said = self.source(Span(test[0].start, test[-1].end))
            yield self._add(f"FILTER({said})", said, offer, wanted)

    def _add(self, part: str, shown: str = "", offer: str | None = None, wanted: Wanted | None = None) -> Probe:
        self._pattern += f"{part}\n"
        return Probe(shown or part, self._select("(1 AS ?__one)"), offer, wanted, self._prefixed)

    def _prefixed(self, hop: str) -> str:
        return re.sub(r"<(.*)>", lambda iri: written(iri[1], self.outline.prefixes), hop)

    def _offer(self, variable: str, more: str = "") -> str:
        """A subquery keeps the query's own names apart from these two."""
        spelt = f"OPTIONAL {{ ?__named <{_LABEL}> {variable} ; <{_OTHER_LABEL}> ?__spelt }}"
        inner = f"SELECT DISTINCT ({variable} AS ?__offered) ?__spelt WHERE {{\n{self._pattern}{more} {spelt} }}"
        return f"{self.prologue}SELECT (?__offered AS ?value) (?__spelt AS ?spellings) WHERE {{ {inner} }}"

    def _select(self, columns: str, more: str = "") -> str:
        return f"{self.prologue}SELECT {columns} WHERE {{\n{self._pattern}{more} }}"

    def _shown(self, token: Token) -> str:
        return "[]" if token.kind == "anonymous" else self.source(token)

    def _wanted(self, token: Token, *, equal: bool) -> Wanted | None:
        from pyoxigraph import RdfFormat, parse

        if token.kind == "variable" and token.text[1:] in self._parameters:
            return Wanted(self._parameters[token.text[1:]])
        if token.kind == "number":
            return Wanted(float(self.source(token).replace(" ", "")))
        if token.kind not in ("string", "typed"):
            return None
        # Turtle's strings are SPARQL's.
        (said,) = parse(f"[] a {token.text} .", RdfFormat.TURTLE)
        return Wanted(getattr(said.object, "value", None), Span(token.start, token.end) if equal else None)
