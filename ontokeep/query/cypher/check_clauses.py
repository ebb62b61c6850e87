"""Follows the variables of a statement from clause to clause."""

from typing import Literal

from ontokeep.model.phrasing import one_line
from ontokeep.model.query_settings import QuerySettings
from ontokeep.query import parameters
from ontokeep.query.cypher import pattern_rules, tree
from ontokeep.query.cypher.check_projections import Projected, ProjectionChecker
from ontokeep.query.cypher.layout import Layout
from ontokeep.query.cypher.parse_clauses import parse
from ontokeep.query.cypher.scope import Scope, names_read
from ontokeep.query.cypher.values import BOOLEAN, Value, either, list_of, of
from ontokeep.query.verdict import Code, Findings

Role = Literal["statement", "call", "test", "collect"]
"""What a query is for: the answer, the input of further clauses, EXISTS or COUNT, or COLLECT."""


def check(text: str, layout: Layout, settings: QuerySettings, found: Findings, given: parameters.Given) -> None:
    statement = parse(text, settings.most_depth)
    checker = _Checker(statement, layout, settings, found)
    for what, place in statement.novelties:
        checker.novelty(what, place)
    checker.query(statement.query, Scope(), "statement")
    nodes = tree.walk(statement) if given is not None and "$" in text else ()
    needed = [(node.name, node) for node in nodes if isinstance(node, tree.Parameter)]
    parameters.check(needed, dict(needed), given, found)


class _Checker(ProjectionChecker):
    def query(self, query: tree.Query, scope: Scope, role: Role, outer: Scope | None = None) -> Projected | None:
        """The columns, or None without a RETURN. `outer` is what a leading WITH may import."""
        if isinstance(query, tree.Clauses):
            return self._clauses(query.clauses, self._importing(query, outer) if outer else scope.inner(), role)
        if query.operator == "NEXT":
            for part in query.parts[:-1]:
                passed = self.query(part, scope, "call", outer) or {}
                scope, outer = (
                    Scope({name: scope.variables[name] for name in scope.imported} | passed, scope.imported),
                    None,
                )
            return self.query(query.parts[-1], scope, role)
        for condition in query.conditions:
            self.condition(condition, scope)
        first, *others = results = [self.query(part, scope, role, outer) for part in query.parts]
        for part, columns in zip(query.parts[1:], others, strict=True):
            if set(columns or ()) != set(first or ()):
                message = (
                    f"Every part of a {query.operator} must return the same columns: {', '.join(first or ['none'])}."
                )
                self.found.error(Code.SYNTAX, message, part)
                return first
        return first and {name: either(columns[name] for columns in results if columns) for name in first}

    def subquery(self, subquery: tree.Subquery, scope: Scope) -> Value:
        before = self.aggregates
        with self.aggregating():
            role: Role = "collect" if subquery.form == "COLLECT" else "test"
            columns = self.query(subquery.query, scope.for_subquery(scope.variables), role)
        self.aggregates = before
        if role == "test":
            return BOOLEAN if subquery.form == "EXISTS" else of("INTEGER")
        if len(columns or ()) != 1:
            self.found.error(Code.SYNTAX, "COLLECT { } must return one column.", subquery)
        return list_of(either((columns or {}).values()))

    def _clauses(self, clauses: tuple[tree.Clause, ...], scope: Scope, role: Role) -> Projected | None:
        columns, last = None, clauses[-1]
        for clause in clauses:
            ends = isinstance(clause, tree.Finish) or (
                isinstance(clause, tree.Projection) and clause.keyword == "RETURN"
            )
            if ends and clause is not last:
                self.found.error(Code.SYNTAX, "No clause can follow this one. Use WITH to go on.", clause)
            match clause:
                case tree.Match():
                    self._match(clause, scope)
                case tree.Projection():
                    scope, found = self.projection(clause, scope, named=not ends or role == "call")
                    columns = found if ends else None
                case tree.Unwind():
                    source = self.value(clause.source, scope)
                    self.declare(clause.variable, source.each(), scope)
                case tree.CallSubquery():
                    ends = self._call_subquery(clause, scope) is None
                case tree.CallProcedure():
                    alone = len(clauses) == 1 and role == "statement"
                    self.procedure(clause, scope, alone=alone)
                    ends = alone or clause.yields is None
        if not ends and role != "test":
            self.found.error(Code.SYNTAX, "The query must end with a RETURN.", last)
        elif role == "statement" and columns and scope.unbounded:
            self.found.warn(Code.MISSING_LIMIT, "Nothing bounds the number of rows. Add a LIMIT.", last)
        return columns

    def _match(self, match: tree.Match, scope: Scope) -> None:
        if (len(match.paths) > 1 or scope.unbounded) and (stray := pattern_rules.stray_path(match, scope)):
            message = (
                "Nothing connects this pattern to the rest, so every row of one is paired with every row of the other."
            )
            self.found.warn(Code.CARTESIAN_PRODUCT, message, stray)
        before = dict(scope.variables) if match.optional else {}
        self.patterns(match.paths, scope)
        if match.search:
            for expression in (match.search.variable, *match.search.arguments):
                self.value(expression, scope)
            if match.search.score:
                self.declare(match.search.score, of("FLOAT"), scope)
        self.condition(match.where, scope)
        matched = {node for part in (*match.paths, match.where) if part and match.hints for node in tree.walk(part)}
        for hint in match.hints:
            if not matched.issuperset(tree.children(hint) if isinstance(hint, tree.HasLabels) else [hint]):
                self.found.error(Code.SYNTAX, "A hint must name a variable and a label of its own MATCH.", hint)
        scope.variables |= before  # what an optional pattern says of an earlier variable need not hold
        scope.unbounded = scope.unbounded or match.search is None

    def _call_subquery(self, call: tree.CallSubquery, scope: Scope) -> Projected | None:
        if call.imports is None:
            inner = scope.for_subquery({})
        elif call.imports == "*":
            inner = scope.for_subquery(scope.variables)
        else:
            inner = scope.for_subquery({variable.name: self.look_up(variable, scope) for variable in call.imports})
        columns = self.query(call.query, inner, "call", scope if call.imports is None else None)
        for name, value in (columns or {}).items():
            if name in scope.variables:
                message = f"The subquery returns `{one_line(name)}`, which the outer query has too. Rename it with AS."
                self.found.error(Code.VARIABLE_CONFLICT, message, call)
            scope.variables[name] = value
        return columns

    def _importing(self, query: tree.Clauses, outer: Scope) -> Scope:
        """Without a scope clause, a subquery sees the outer variables that its first WITH lists."""
        first, scope = query.clauses[0], outer.for_subquery({})
        if not isinstance(first, tree.Projection) or first.keyword != "WITH":
            return scope
        if not first.everything and not any(
            names_read(item.expression) & outer.variables.keys() for item in first.items
        ):
            return scope
        plain = all(isinstance(i.expression, tree.Variable) and i.alias in (None, i.expression) for i in first.items)
        if not plain or first.distinct or first.where or first.order_by or first.skip or first.limit:
            message = "A subquery's first WITH may only list outer variables. Put the rest in a second WITH."
            self.found.error(Code.SYNTAX, message, first)
        scope.variables |= outer.variables
        return scope
