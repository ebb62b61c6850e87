"""A plan's values in SPARQL: literals, the variables that hold properties, and aggregates that skip what is missing.

SPARQL has no list and no map. A list is text, with each element percent-encoded and followed by a comma, and a
published entity is its id, a space and its name. `compiled` reads both back.
"""

import re
from collections import defaultdict

from ontokeep.model import projection
from ontokeep.model.ontology import Scalar
from ontokeep.query.intent.plan import SIGNS, Term, Variables, refusal
from ontokeep.query.intent.terms import built_in
from ontokeep.query.sparql.terms import PREFIXES, Terms, written

_BUILT_IN = {
    projection.NAME: "rdfs:label", projection.ALIASES: "skos:altLabel", projection.SOURCES: "ok:source",
    projection.VALID_FROM: "ok:validFrom", projection.VALID_TO: "ok:validTo", projection.CONFIDENCE: "ok:confidence",
}  # fmt: skip
_FUNCTIONS = {"number": "xsd:double", "size": "STRLEN", "lower": "LCASE", "year": "YEAR"}
_MOMENTS = {"date": "xsd:date", "datetime": "xsd:dateTime"}
_GREATEST = {
    "integer": '"INF"^^xsd:double', "float": '"INF"^^xsd:double', "date": '"99999-01-01"^^xsd:date',
    "datetime": '"99999-01-01T00:00:00Z"^^xsd:dateTime', "string": r'"\U0010FFFF"',
}  # fmt: skip
"""What stands in for a missing value, which would otherwise make the least of all values an error."""


def literal(value: Scalar, datatype: str) -> str:
    from pyoxigraph import Literal

    if not isinstance(value, str):
        return f'"{value}"^^xsd:double' if isinstance(value, float) else str(value).lower()
    if datatype in _MOMENTS:
        return f"{Literal(value)}^^{_MOMENTS[datatype]}"
    # Some parsers read `\u0022` before they read quotes, even after an escaped backslash.
    pieces = [str(Literal(piece)) for piece in re.split(r"(?<=\\)(?=[uU])", value)]
    return pieces[0] if len(pieces) == 1 else f"CONCAT({', '.join(pieces)})"


class Values:
    def __init__(self, terms: Terms, variables: Variables) -> None:
        self._terms, self._variables = terms, variables
        self.held: dict[Term, str] = {}
        self.lookups: dict[str, list[str]] = defaultdict(list)
        """For each entity or fact, what fetches its values. That must stand where the owner is surely bound."""
        self.calculations: list[str] = []

    def new(self, wish: str) -> str:
        return f"?{self._variables.new(wish)}"

    def predicate(self, term: Term) -> str:
        key = term.key or ""
        return _BUILT_IN[key] if term.built_in else written(self._terms.property_iris[key], PREFIXES)

    def variable(self, term: Term) -> str:
        if not term.of_node and not self._terms.catalog.published:
            raise refusal(term.variable, "in plain RDF a fact is one triple, which has no alias and no properties")
        if term == term.owner:
            return f"?{term.variable}"
        if term not in self.held:
            self.held[term] = self.new(term.wish)
            if term.math and not term.aggregate:
                self.calculations.append(f"BIND({self._calculated(term)} AS {self.held[term]})")
            elif not term.aggregate:
                self.lookups[term.variable].append(self._lookup(term, self.held[term]))
        return self.held[term]

    def tested(self, term: Term) -> str:
        """A calculation has a variable only after the matching."""
        return self._calculated(term) if term.math and not term.aggregate else self.variable(term)

    def shown(self, term: Term) -> str:
        if name := self.name_of(term):
            return f'CONCAT(STRAFTER(STR({self.variable(term)}), "#"), " ", {self.variable(name)})'
        return self.variable(term)

    def name_of(self, term: Term) -> Term | None:
        whole = self._terms.catalog.published and term.datatype == "entity" and not term.many
        return built_in(term, projection.NAME) if whole else None

    def aggregate(self, term: Term) -> str:
        distinct = "DISTINCT " * term.distinct
        if term.aggregate == "collect":
            return f'GROUP_CONCAT({distinct}COALESCE({_element(self.shown(term.argument))}, ""); separator="")'
        value = self.variable(term.argument)
        count, total = f"COUNT({distinct}{value})", f"SUM({distinct}COALESCE({value}, 0))"
        if term.aggregate in ("count", "sum"):
            return count if term.aggregate == "count" else total
        found = {
            "avg": f"xsd:double({total}) / {count}",
            "min": f"MIN(COALESCE({value}, {_GREATEST.get(term.kind, _GREATEST['string'])}))",
            "max": f"MAX(COALESCE({value}, rdf:nil))",  # an IRI sorts below every literal
        }[term.aggregate or ""]
        return f"IF({count} > 0, {found}, 1 / 0)"  # an error leaves it unbound

    def _calculated(self, term: Term) -> str:
        assert term.math
        op, other = term.math
        left = self.variable(term.operands[0])
        right = self.tested(other) if isinstance(other, Term) else literal(other, "float")
        return (
            f"IF({right} != 0, xsd:double({left}) / {right}, 1 / 0)"
            if op == "over"
            else f"({left} {SIGNS[op]} {right})"
        )

    def _lookup(self, term: Term, variable: str) -> str:
        owner, predicate = f"?{term.variable}", self.predicate(term)
        typed_text = term.kind == "string" and term.definition and term.definition.datatype != "string"
        if not (term.stored_list or term.apply or typed_text):
            return f"OPTIONAL {{ {owner} {predicate} {variable} }}"
        stored = self.new("stored")
        found = f"{owner} {predicate} {stored}"
        if not term.stored_list:
            text = (
                f"STR({stored})"
                if term.definition and term.definition.datatype in ("uri", "time", "duration")
                else stored
            )
            return f"OPTIONAL {{ {found} BIND({_FUNCTIONS[term.apply] if term.apply else ''}({text}) AS {variable}) }}"
        gathered = self.new("size") if term.apply else variable
        gather = f"COUNT({stored})" if term.apply else f'GROUP_CONCAT({_element(stored)}; separator="")'
        lookup = f"OPTIONAL {{ SELECT {owner} ({gather} AS {gathered}) WHERE {{ {found} }} GROUP BY {owner} }}"
        return f"{lookup} BIND(COALESCE({gathered}, 0) AS {variable})" if term.apply else lookup


def _element(value: str) -> str:
    return f'CONCAT(ENCODE_FOR_URI(STR({value})), ",")'
