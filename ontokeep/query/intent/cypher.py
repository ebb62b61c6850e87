"""Writes a plan as Cypher, with every value a parameter."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ontokeep.model import projection
from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT
from ontokeep.query.cypher import Layout
from ontokeep.query.cypher.lexer import quoted
from ontokeep.query.intent.compiled import Probe
from ontokeep.query.intent.plan import (
    SIGNS,
    Compare,
    Junction,
    Link,
    Match,
    Negation,
    Period,
    Plan,
    Term,
    Test,
    Variables,
)
from ontokeep.query.intent.terms import MOMENTS

_OPERATORS = {
    "eq": "=", "neq": "<>", "lt": "<", "lte": "<=", "gt": ">", "gte": ">=", "in": "IN", "contains": "CONTAINS",
    "starts_with": "STARTS WITH", "ends_with": "ENDS WITH",
}  # fmt: skip
_FUNCTIONS = {"number": "toFloat({})", "size": "size({})", "lower": "toLower({})", "year": "{}.year"}
_KEYWORDS = frozenset({
    "all", "and", "any", "as", "asc", "by", "call", "case", "contains", "count", "desc", "distinct", "else", "end",
    "exists", "false", "in", "inf", "infinity", "is", "limit", "match", "nan", "none", "not", "null", "optional", "or",
    "order", "return", "single", "skip", "then", "true", "union", "when", "where", "with", "xor",
})  # fmt: skip


class CypherWriter:
    """One for each plan. `columns` holds the query's names for the table's columns."""

    def __init__(self, layout: Layout, plan: Plan) -> None:
        self._layout, self._plan = layout, plan
        self._published = layout.catalog.published
        self._variables = Variables({*plan.variables, *plan.table.columns})
        self._element = self._variables.new("x")
        self._carried: dict[Term, str] = {}
        self.parameters: Json = {}
        self.columns = list(plan.table.columns)
        matching = list(self._matching())
        self.probe = Probe("\n".join([*matching, "RETURN 1 AS one"]), dict(self.parameters))
        self.text = "\n".join([*matching, *self._table()])

    def _matching(self) -> Iterator[str]:
        plan = self._plan
        yield from self._match(plan.required)
        for part in plan.optional:
            clauses = self._match(part)
            if sum(clause.startswith("MATCH") for clause in clauses) == 1:
                yield "OPTIONAL " + "\n".join(clauses)
            else:
                yield f"OPTIONAL CALL (*) {{ {' '.join(clauses)} RETURN {', '.join(map(_variable, part.variables))} }}"
        chained = any(not link.single for match in plan.matches for link in match.links)
        if chained or plan.late:
            kept = ", ".join(_variable(variable) for match in plan.matches for variable in match.variables)
            yield f"WITH {'DISTINCT ' * chained}{kept}"
            yield from _where([self._test(test) for test in plan.late])

    def _match(self, match: Match) -> list[str]:
        labels = list(match.types)

        def node(variable: str) -> str:
            first = next((pair for pair in labels if pair[0] == variable), None)
            if first:
                labels.remove(first)
            return f"({_variable(variable)}{self._labels(first[1]) if first else ''})"

        # Within one MATCH no relationship is used twice. That holds among single steps, and not for a chain.
        uses = Counter(link.relation for link in match.links)
        apart = [[link] for link in match.links if not link.single and uses[link.relation] > 1]
        groups = [[link for link in match.links if [link] not in apart], *apart]
        paths = [[f"{node(link.tail)}{self._arrow(link)}{node(link.head)}" for link in group] for group in groups]
        while labels:
            paths[0].append(node(labels[0][0]))
        tests = [
            *(self._held(link, self._plan.at) for link in match.links if self._plan.at),
            *map(self._test, match.tests),
        ]
        return [*(f"MATCH {', '.join(group)}" for group in paths if group), *_where(tests)]

    def _labels(self, name: str) -> str:
        """A published node has its ancestors' labels too. In any other graph it may have only its own."""
        if self._published:
            return f":{_name(self._layout.spelt(name, 'label'))}"
        below = sorted(self._layout.catalog.taxonomy.subtree(name) - {name})
        return "" if name == ROOT else f":{'|'.join(map(_name, [name, *below]))}"

    def _arrow(self, link: Link) -> str:
        types = _name(self._layout.spelt(link.relation, "relationship"))
        if not self._published:  # a published fact has a relationship for each relation that it implies
            types += "".join(f"|{_name(name)}" for name in link.subrelations)
        types += f"|{projection.HISTORY}" if self._plan.at else ""
        length = "" if link.single else f"*{link.least}..{link.most or ''}"
        variable = _variable(link.variable) if link.single or self._plan.at else ""
        return f"-[{variable}:{types}{length}]-{'>' * link.directed}"

    def _held(self, link: Link, period: Period) -> str:
        fact = _variable(link.variable) if link.single else self._element
        names = [link.relation, *link.subrelations]
        among = f"IN {self._param(names)}" if link.subrelations else f"= {self._param(link.relation)}"
        test = f"{fact}.{projection.TYPE} {among} AND {fact}.{projection.KNOWN_TO} IS NULL"
        if period.end:
            test += f" AND coalesce({fact}.{projection.VALID_FROM} < datetime({self._param(period.end)}), true)"
        if period.start:
            test += f" AND coalesce(datetime({self._param(period.start)}) < {fact}.{projection.VALID_TO}, true)"
        return test if link.single else f"all({fact} IN {_variable(link.variable)} WHERE {test})"

    def _test(self, test: Test) -> str:
        match test:
            case Junction(op, parts):
                joined = f" {op.upper()} ".join(map(self._test, parts))
                return f"({joined})" if len(parts) > 1 else joined
            case Negation(Compare(term, "not_null")) if not term.many:
                return f"{self._term(term)} IS NULL"
            case Negation(part):
                return (
                    f"NOT {self._test(part)}" if isinstance(part, Match) else f"NOT coalesce({self._test(part)}, false)"
                )
            case Match():
                return f"EXISTS {{ {' '.join(self._match(test))} }}"
        left = self._element if test.term.many else self._term(test.term)
        if test.op == "not_null":
            return f"size({self._term(test.term)}) > 0" if test.term.many else f"{left} IS NOT NULL"
        if isinstance(test.right, Term):
            right = self._term(test.right)
        elif isinstance(test.right, tuple):
            right = self._param(list(test.right))
        else:
            right = self._param(test.right)
            right = f"{test.term.datatype}({right})" if test.term.datatype in MOMENTS else right
        text = f"{left} {_OPERATORS[test.op]} {right}"
        return f"any({left} IN {self._term(test.term)} WHERE {text})" if test.term.many else text

    def _param(self, value: object) -> str:
        name = next(
            (name for name, known in self.parameters.items() if repr(known) == repr(value)), f"p{len(self.parameters)}"
        )
        self.parameters[name] = value
        return f"${name}"

    def _term(self, term: Term) -> str:
        if term in self._carried:
            return self._carried[term]
        if term.aggregate:
            argument = (self._shown if term.many else self._term)(term.argument)
            return f"{term.aggregate}({'DISTINCT ' * term.distinct}{argument})"
        if term.math:
            op, other = term.math
            left, right = (
                self._term(term.operands[0]),
                self._term(other) if isinstance(other, Term) else self._param(other),
            )
            quotient = f"CASE WHEN {right} <> 0 THEN toFloat({left}) / {right} END"
            return quotient if op == "over" else f"({left} {SIGNS[op]} {right})"
        text = _variable(term.variable)
        if own := term.definition:
            text += f".{_name(own.name if term.built_in else self._layout.key(own, of_node=term.of_node))}"
        if term.apply == "size" and term.stored_list:
            size = f"coalesce(size({text}), 0)"
            unsure = any(term.variable in part.variables for part in self._plan.optional)
            return f"CASE WHEN {_variable(term.variable)} IS NOT NULL THEN {size} END" if unsure else size
        return _FUNCTIONS[term.apply].format(text) if term.apply else text

    def _shown(self, term: Term) -> str:
        text = self._term(term)
        whole = self._published and term.datatype == "entity" and not term.many
        return f"{text} {{id: {text}.{projection.ID}, .{projection.NAME}}}" if whole else text

    def _table(self) -> Iterator[str]:
        table = self._plan.table
        if table.grouped is not None:
            names = {t: _variable(self._variables.new(t.wish) if t != t.owner else t.variable) for t in table.grouped}
            items = [_as(self._term(term), name) for term, name in names.items()]
            self._carried = names
            yield f"WITH {'DISTINCT ' * (not any(term.aggregate for term in names))}{', '.join(items)}"
            yield from _where([self._test(test) for test in table.having])
        yield f"RETURN {', '.join(_as(self._shown(term), _variable(name)) for name, term in table.columns.items())}"
        if table.order:
            yield f"ORDER BY {', '.join(self._order(term, descending) for term, descending in table.order)}"
        if table.skip:
            yield f"SKIP {table.skip}"
        if table.limit is not None:
            yield f"LIMIT {table.limit}"

    def _order(self, term: Term, descending: bool) -> str:
        text = self._term(term)
        if self._published and term.datatype in ("entity", "fact"):
            text += f".{projection.ID}"
        nulls_last = "" if term.aggregate in ("count", "sum") else f"{text} IS NULL, "
        return f"{nulls_last}{text} DESC" if descending else text


def _where(tests: Sequence[str]) -> list[str]:
    return [f"WHERE {' AND '.join(tests)}"] if tests else []


def _as(text: str, name: str) -> str:
    return text if name in (text, f"`{text}`") else f"{text} AS {name}"


def _variable(name: str) -> str:
    return quoted(name, always=name.lower() in _KEYWORDS)


def _name(name: str) -> str:
    """Neo4j reads `\\u0060` as a backtick even between backticks."""
    return quoted(name).replace("\\", "\\u005C") if "\\u" in name else quoted(name)
