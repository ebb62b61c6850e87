"""Checks WITH and RETURN: what they keep in scope, and how they group."""

from ontokeep.model.phrasing import one_line
from ontokeep.query.cypher import tree
from ontokeep.query.cypher.check_expressions import ExpressionChecker
from ontokeep.query.cypher.scope import Scope, name_read, reads
from ontokeep.query.cypher.values import Value, kinds
from ontokeep.query.verdict import Code

Projected = dict[str, Value]

_NOT_PROJECTED = "ORDER BY and WHERE can use an aggregate only if the WITH or RETURN before them computes the same one."


class ProjectionChecker(ExpressionChecker):
    def projection(self, clause: tree.Projection, scope: Scope, *, named: bool) -> tuple[Scope, Projected]:
        """The scope after the clause, and its columns. With `named`, an expression needs an alias."""
        columns: Projected = {}
        if clause.everything:
            columns = {name: value for name, value in scope.variables.items() if name not in scope.imported}
            if clause.keyword == "RETURN" and not scope.variables:
                self.found.error(Code.SYNTAX, "RETURN * has no variable to return.", clause)
        projected: dict[tree.Expression, Value] = {}
        keys: list[tree.Expression] = []
        aggregating: list[tree.Expression] = []
        written = set()
        for item in clause.items:
            before = self.aggregates
            with self.aggregating("LET cannot aggregate. Use WITH." if clause.keyword == "LET" else None):
                projected[item.expression] = self.value(item.expression, scope)
            (aggregating if self.aggregates > before else keys).append(item.expression)
            name = self._column(item, scope, named=named)
            if name in written or (clause.keyword == "LET" and name in scope.variables):
                self.found.error(
                    Code.VARIABLE_CONFLICT, f"Two columns are named `{one_line(name)}`.", item.alias or item
                )
            written.add(name)
            columns[name] = projected[item.expression]
        kept = {name: scope.variables[name] for name in scope.imported} | columns
        after = Scope(kept, scope.imported, scope.dropped.union(scope.variables), unbounded=scope.unbounded)
        if clause.group_by is not None:
            for key in clause.group_by:
                projected[key] = self.value(key, Scope(scope.variables | columns))
        if aggregating and not clause.everything:
            self._grouping(aggregating, {*keys, *(clause.group_by or ())}, scope)
        narrowed = bool(aggregating) or clause.distinct or clause.group_by is not None
        self._after_items(clause, _sorting_scope(after, projected) if narrowed else _both(scope, after))
        if clause.limit or (aggregating and not keys and not clause.everything):
            after.unbounded = False
        return after, columns

    def _column(self, item: tree.Item, scope: Scope, *, named: bool) -> str:
        expression = item.expression
        own = expression.subject if isinstance(expression, tree.MapProjection) else expression
        variable = item.alias or (own if isinstance(own, tree.Variable) else None)
        if variable is None:
            if named:
                self.found.error(Code.SYNTAX, "This expression needs a name. Add AS and one.", item)
            return self.found.source(item)
        if variable.name in scope.imported and variable != expression:
            message = f"`{one_line(variable.name)}` is a variable of the outer query. Choose another name."
            self.found.error(Code.VARIABLE_CONFLICT, message, variable)
        return variable.name

    def _grouping(self, aggregating: list[tree.Expression], keys: set[tree.Expression], scope: Scope) -> None:
        """Beside an aggregate, an expression may read only what the rows are grouped by."""
        for expression in aggregating:
            for read in reads(expression):
                name = name_read(read)
                grouped = read in keys or tree.Variable(0, 0, name) in keys
                if name in scope.variables and name not in scope.imported and not grouped:
                    source = one_line(self.found.source(read))
                    message = f"{source} stands beside an aggregate, so it must also be an item of its own."
                    self.found.error(Code.INVALID_AGGREGATION, message, read)

    def _after_items(self, clause: tree.Projection, scope: Scope) -> None:
        with self.aggregating(_NOT_PROJECTED):
            for key, _ in clause.order_by:
                self.value(key, scope)
            self.condition(clause.where, scope)
        for word, count in (("SKIP", clause.skip), ("LIMIT", clause.limit)):
            if count is None:
                continue
            if any(name_read(read) in scope.variables for read in reads(count)):
                self.found.error(Code.SYNTAX, f"{word} cannot read a variable. Slice a collected list instead.", count)
            elif isinstance(count, tree.Unary) and count.operator == "-" and isinstance(count.operand, tree.Literal):
                self.found.error(Code.TYPE_MISMATCH, f"{word} cannot be negative.", count)
            else:
                self.require(self.value(count, Scope()), kinds("INTEGER"), word, count)


def _both(before: Scope, after: Scope) -> Scope:
    return Scope(before.variables | after.variables, before.imported, before.dropped)


def _sorting_scope(after: Scope, projected: dict[tree.Expression, Value]) -> Scope:
    """After DISTINCT or an aggregation, only the columns are left, by their names or their expressions."""
    sorting = after.inner()
    for expression, value in projected.items():
        if isinstance(expression, tree.Variable):
            sorting.variables.setdefault(expression.name, value)
    sorting.projected = {e: value for e, value in projected.items() if not isinstance(e, tree.Variable)}
    return sorting
