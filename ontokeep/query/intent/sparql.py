"""Writes a plan as SPARQL, with every value an escaped literal."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ontokeep.query.intent.compiled import Probe
from ontokeep.query.intent.plan import Compare, Junction, Match, Negation, Plan, Term, Test, Variables, variables_in
from ontokeep.query.intent.sparql_links import Links
from ontokeep.query.intent.sparql_values import Values, literal
from ontokeep.query.sparql.terms import PREFIXES, Terms

_OPERATORS = {
    "eq": "{} = {}", "neq": "{} != {}", "lt": "{} < {}", "lte": "{} <= {}", "gt": "{} > {}", "gte": "{} >= {}",
    "in": "{} IN ({})", "contains": "CONTAINS({}, {})", "starts_with": "STRSTARTS({}, {})",
    "ends_with": "STRENDS({}, {})",
}  # fmt: skip


class SparqlWriter:
    """One for each plan. `columns` holds the query's names for the table's columns, and then for the evidence."""

    def __init__(self, terms: Terms, plan: Plan) -> None:
        self._plan = plan
        self._values = Values(terms, Variables(plan.variables))
        self._links = Links(terms, self._values, plan.at)
        self._after_grouping = False
        self.columns: list[str] = []
        self._pattern: list[str] = []
        self.text = _with_prefixes(self._table())
        self.probe = Probe(_with_prefixes(_select(["*"], self._pattern)), {})

    def _table(self) -> Iterator[str]:
        """The matching is written last, when all that it must fetch is known."""
        table, values = self._plan.table, self._values
        shown = {name: values.shown(term) for name, term in table.columns.items()}
        lists = [f'COALESCE({values.variable(term)}, "")' for term in self._plan.evidence]
        evidence = f"CONCAT({', '.join(lists)})"
        order = [self._order(term, descending) for term, descending in table.order]
        if table.grouped is None:
            body = self._matching()
        else:
            terms = [*table.grouped, *filter(None, map(values.name_of, table.columns.values()))]
            keys = list(dict.fromkeys(values.variable(term) for term in terms if not term.aggregate))
            made = [f"({values.aggregate(term)} AS {values.variable(term)})" for term in terms if term.aggregate]
            if lists:
                gathered, evidence = f'GROUP_CONCAT(DISTINCT {evidence}; separator="")', values.new("gathered")
                made.append(f"({gathered} AS {evidence})")
            groups = [*_select([*keys, *made], self._matching()), *[f"GROUP BY {' '.join(keys)}"] * bool(keys)]
            self._after_grouping = True
            body = [*_block("{", groups), *self._filters(table.having)]
        items = []
        for name, text in [*shown.items(), *[("sources", evidence)] * bool(lists)]:
            as_it_is = not name.isidentifier() and text[0] == "?" and text[1:] not in self.columns
            variable = text if as_it_is else values.new(name)
            self.columns.append(variable[1:])
            items.append(text if as_it_is else f"({text} AS {variable})")
        yield from _select(items, body)
        if order:
            yield f"ORDER BY {' '.join(order)}"
        if table.skip:
            yield f"OFFSET {table.skip}"
        if table.limit is not None:
            yield f"LIMIT {table.limit}"

    def _order(self, term: Term, descending: bool) -> str:
        variable = self._values.variable(term)
        return f"IF(BOUND({variable}), 0, 1) {f'DESC({variable})' if descending else variable}"

    def _matching(self) -> list[str]:
        plan, values, required = self._plan, self._values, self._plan.required
        anchors = {at: anchor for at, test in enumerate(required.tests) if (anchor := self._anchor(test))}
        joined: list[str] = []
        filters = self._filters(
            [*(test for at, test in enumerate(required.tests) if at not in anchors), *plan.late], joined
        )
        optional = [_block("OPTIONAL {", self._match(part)) for part in reversed(plan.optional)]
        # An anchor follows its own type, so that a diagnosis offers that type's values in its place.
        anchored = {variable for at in anchors for variable in variables_in(required.tests[at])}
        first = [pair for pair in required.types if pair[0] in anchored]
        rest = replace(required, types=[pair for pair in required.types if pair not in first], tests=[])
        lines = [*self._links.lines(Match(first)), *anchors.values(), *self._match(rest)]
        lines += [*(line for part in reversed(optional) for line in part), *joined, *filters]
        self._pattern = lines
        if joined or any(map(self._links.repeat, plan.matches)) or any(line[0] != "?" for line in anchors.values()):
            kept = [variable for match in plan.matches for variable in self._links.variables(match)]
            fetched = {term: variable for term, variable in values.held.items() if not (term.math or term.aggregate)}
            kept += [variable for term, variable in fetched.items() if f"?{term.variable}" in kept]
            lines = _block("{", _select(["DISTINCT", *kept], lines))
        return [*lines, *values.calculations]

    def _anchor(self, test: Test) -> str | None:
        """A test for a text as a triple, so that the search starts from there and does not end in a filter."""
        match test:
            case Compare(term, "eq", str(text)) if _is_text(term, text):
                return f"?{term.variable} {self._values.predicate(term)} {literal(text, 'string')} ."
            case Junction("or", (Compare(one, "in", tuple(texts)), Compare(other, "in", same))) if (
                texts == same and one.owner == other.owner and _is_text(one, texts) and _is_text(other, texts)
            ):
                name, either = self._values.new("name"), "|".join(map(self._values.predicate, (one, other)))
                listed = " ".join(literal(text, "string") for text in texts)
                return f"VALUES {name} {{ {listed} }} ?{one.variable} {either} {name} ."
        return None

    def _match(self, match: Match) -> list[str]:
        lines, filters = self._links.lines(match), self._filters(match.tests)
        return [*lines, *(line for variable in match.variables for line in self._values.lookups[variable]), *filters]

    def _filters(self, tests: Iterable[Test], joined: list[str] | None = None) -> list[str]:
        return [f"FILTER({self._test(test, joined)})" for test in tests]

    def _test(self, test: Test, joined: list[str] | None) -> str:
        """Given `joined`, a pattern is joined once, since Oxigraph scans the graph for each row's EXISTS."""
        match test:
            case Junction(op, parts):
                return f"({(' && ' if op == 'and' else ' || ').join(self._test(part, joined) for part in parts)})"
            case Negation(part):
                return f"!COALESCE({self._test(part, joined)}, false)"
            case Match() if joined is not None:
                found = self._values.new("found")
                joined += _block("OPTIONAL {", [*self._match(test), f"BIND(true AS {found})"])
                return f"BOUND({found})"
            case Match():
                return f"EXISTS {{ {' '.join(self._match(test))} }}"
        term, values = test.term, self._values
        if not term.many:
            return self._compare(self._tested(term), test)
        owner, element = values.variable(term.owner), values.new("x")
        text = f"STR({element})" if term.kind == "string" and test.op != "not_null" else element
        found = f"{owner} {values.predicate(term)} {element} FILTER({self._compare(text, test)})"
        return f"(BOUND({owner}) && EXISTS {{ {found} }})"

    def _tested(self, term: Term) -> str:
        return self._values.variable(term) if self._after_grouping else self._values.tested(term)

    def _compare(self, left: str, test: Compare) -> str:
        if test.right is None:
            return f"BOUND({left})" if left[0] == "?" else f"COALESCE(isLiteral({left}), false)"
        if isinstance(test.right, Term):
            return _OPERATORS[test.op].format(left, self._tested(test.right))
        given = test.right if isinstance(test.right, tuple) else (test.right,)
        return _OPERATORS[test.op].format(left, ", ".join(literal(one, test.term.datatype) for one in given))


def _is_text(term: Term, texts: object) -> bool:
    """Whether RDF holds the term as a plain literal, and the texts can be written as such."""
    plain = term.definition is not None and term.definition.datatype == "string" and not term.apply
    return plain and "\\" not in str(texts) and term.of_node


def _with_prefixes(lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    used = [name for name in PREFIXES if re.search(rf"(?<![\w:]){name}:\w", body)]
    return "".join(f"PREFIX {name}: <{PREFIXES[name]}>\n" for name in used) + body


def _select(items: Iterable[str], body: Iterable[str]) -> list[str]:
    return [f"SELECT {' '.join(items)}", *_block("WHERE {", body)]


def _block(opening: str, lines: Iterable[str]) -> list[str]:
    return [opening, *(f"  {line}" for line in lines), "}"]
