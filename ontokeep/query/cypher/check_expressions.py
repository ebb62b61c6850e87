"""Infers what each expression's value can be, and reports what cannot work."""

from abc import abstractmethod

from ontokeep.query.cypher import pattern_rules, tree
from ontokeep.query.cypher.check_calls import CallChecker
from ontokeep.query.cypher.scope import Scope
from ontokeep.query.cypher.values import ANY, BOOLEAN, Value, arithmetic, either, kinds, list_of, of, said
from ontokeep.query.verdict import Code, Edit

_HAS_KEYS = kinds("ENTITY|MAP|POINT|DURATION|INSTANT")
_COMPARISONS = ("=", "<>", "!=", "<", ">", "<=", ">=")
_LONGEST_START = 16
_IN_A_LOOP = "An aggregate cannot stand inside a comprehension. Compute it in a WITH first."


class ExpressionChecker(CallChecker):
    @abstractmethod
    def subquery(self, subquery: tree.Subquery, scope: Scope) -> Value: ...

    def value(self, expression: tree.Expression, scope: Scope) -> Value:
        if scope.projected and expression in scope.projected:
            return scope.projected[expression]
        match expression:
            case tree.Variable():
                return self.look_up(expression, scope)
            case tree.Property():
                return self._property(expression, scope)
            case tree.Literal():
                return ANY if expression.kind == "NULL" else of(expression.kind)
            case tree.Operation():
                return self._operation(expression, scope)
            case tree.Call():
                return self.call(expression, scope)
            case tree.Unary():
                return self._unary(expression, scope)
            case tree.ListOf():
                return list_of(either([self.value(item, scope) for item in expression.items]))
            case tree.MapOf() | tree.MapProjection():
                return self._map(expression, scope)
            case tree.Index() | tree.Slice():
                return self._subscript(expression, scope)
            case tree.HasLabels():
                return self._has_labels(expression, scope)
            case tree.Case():
                return self._case(expression, scope)
            case tree.Iteration():
                return self._iteration(expression, scope)
            case tree.PatternTest() | tree.PatternComprehension():
                return self._pattern(expression, scope)
            case tree.Subquery():
                return self.subquery(expression, scope)
        return ANY

    def _property(self, read: tree.Property, scope: Scope) -> Value:
        owner = self.value(read.subject, scope)
        if owner.entity:
            return self.stored(owner, read.key, read.subject)
        self.require(owner, _HAS_KEYS, "Reading a property", read.subject)
        return ANY

    def _operation(self, operation: tree.Operation, scope: Scope) -> Value:
        first = operation.operators[0].text
        if first in ("AND", "OR", "XOR"):
            for operand in operation.operands:
                self.condition(operand, scope)
            return BOOLEAN
        operation = _with_projected_start(operation, scope)
        left, *others = (self.value(operand, scope) for operand in operation.operands)
        for operator, right, operand in zip(operation.operators, others, operation.operands[1:], strict=True):
            if operator.text == "!=":
                edit = Edit(operator.start, operator.end, "<>")
                self.found.error(Code.SYNTAX, "Cypher writes inequality as <>.", operator, ["<>"], [edit])
            if first in _COMPARISONS:
                self.compare(left, right, operand, exact=operator.text == "=")
                left = right
            elif first == "IN":
                self.require(right, kinds("LIST"), "IN", operand)
                for item in operand.items if isinstance(operand, tree.ListOf) else ():
                    if isinstance(item, tree.Literal) and item.kind != "NULL":
                        self.compare(left, of(item.kind), item, exact=True)
            elif first == "=~":
                self.require(left, kinds("STRING"), "=~", operation.operands[0])
                self.require(right, kinds("STRING"), "=~", operand)
            elif first[0].isalpha():
                self.compare(left, of("STRING"), operand, exact=False)
            else:
                left = self._arithmetic(operator, left, right)
        return BOOLEAN if first in (*_COMPARISONS, "=~") or first[0].isalpha() else left

    def _arithmetic(self, operator: tree.Name, left: Value, right: Value) -> Value:
        result = arithmetic(operator.text, left.kinds, right.kinds)
        expected = arithmetic(operator.text, left.expected, right.expected) if left.declared or right.declared else None
        if not result or expected == frozenset():
            message = f"{operator.text} does not take {said(left.expected)} and {said(right.expected)}."
            instead = ["duration.between"] if operator.text == "-" and right.expected <= kinds("INSTANT") else []
            if not result:
                self.found.error(Code.TYPE_MISMATCH, message, operator, instead)
                return ANY
            self.found.warn(Code.SUSPECT_VALUE, message, operator, instead)
        if result == kinds("MAP"):
            self.novelty("Adding maps", operator)
        if left.kinds == right.kinds == kinds("LIST"):
            return either([left, right])
        return Value(result, declared=expected or None)

    def _unary(self, unary: tree.Unary, scope: Scope) -> Value:
        if unary.operator == "NOT":
            self.condition(unary.operand, scope)
            return BOOLEAN
        operand = self.value(unary.operand, scope)
        if unary.operator not in ("+", "-"):
            return BOOLEAN
        signed = kinds("NUMBER|DURATION")
        return Value(operand.kinds & signed) if self.require(operand, signed, "A sign", unary.operand) else ANY

    def _map(self, written: tree.MapOf | tree.MapProjection, scope: Scope) -> Value:
        if isinstance(written, tree.MapProjection):
            self.require(self.value(written.subject, scope), kinds("ENTITY|MAP"), "A map projection", written.subject)
        for _, entry in written.entries:
            self.value(entry, scope)
        return of("MAP")

    def _subscript(self, read: tree.Index | tree.Slice, scope: Scope) -> Value:
        subject = self.value(read.subject, scope)
        if isinstance(read, tree.Slice):
            for bound in filter(None, (read.lower, read.upper)):
                self.require(self.value(bound, scope), kinds("INTEGER"), "A slice", bound)
            fits = self.require(subject, kinds("LIST"), "A slice", read.subject)
            return list_of(subject.each()) if fits else ANY
        index = self.value(read.index, scope)
        if subject.kinds <= kinds("ENTITY|MAP"):
            self.require(index, kinds("STRING"), "A key", read.index)
        elif subject.kinds == kinds("LIST"):
            self.require(index, kinds("INTEGER"), "A list's index", read.index)
            return subject.each()
        elif "STRING" not in index.kinds:
            self.require(subject, kinds("LIST"), "An index", read.subject)
        return ANY

    def _has_labels(self, test: tree.HasLabels, scope: Scope) -> Value:
        subject = self.value(test.subject, scope)
        if self.require(subject, kinds("ENTITY"), "A label test", test.subject):
            of_node = "NODE" in subject.kinds
            if of_node and "RELATIONSHIP" in subject.kinds:
                written = {part.text for part in tree.walk(test.labels) if isinstance(part, tree.Name)}
                of_node = written.isdisjoint(self.layout.relationships)
            self.entity(test.labels, scope, of_node=of_node)
        for message, place in pattern_rules.label_faults([test.labels]):
            self.found.error(Code.SYNTAX, message, place)
        return BOOLEAN

    def _case(self, case: tree.Case, scope: Scope) -> Value:
        check = self.condition if case.subject is None else self.value
        if case.subject:
            self.value(case.subject, scope)
        results = []
        for conditions, result in case.branches:
            for condition in conditions:
                check(condition, scope)
            results.append(self.value(result, scope))
        return either([*results, self.value(case.otherwise, scope)] if case.otherwise else results)

    def _iteration(self, loop: tree.Iteration, scope: Scope) -> Value:
        source, inner = self.value(loop.source, scope), scope.inner()
        if loop.form != "map":
            self.require(source, kinds("LIST"), "IN", loop.source)
        for variable in loop.variables:
            inner.variables[variable.name] = ANY if loop.form == "map" else source.each()
        total = self.value(loop.accumulator[1], scope) if loop.accumulator else ANY
        if loop.accumulator:
            total = Value(total.kinds | kinds("NUMBER") if total.kinds & kinds("NUMBER") else total.kinds)
            inner.variables[loop.accumulator[0].name] = total
        with self.aggregating(_IN_A_LOOP):
            self.condition(loop.where, inner)
            results = [self.value(result, inner) for result in loop.results]
        if loop.accumulator:
            self.require(Value(results[0].kinds), total.kinds, "The accumulator", loop.results[0])
        if loop.form == "list":
            return list_of(results[0] if results else source.each())
        return total if loop.form == "reduce" else of("MAP") if loop.form == "map" else BOOLEAN

    def _pattern(self, pattern: tree.PatternTest | tree.PatternComprehension, scope: Scope) -> Value:
        with self.aggregating(_IN_A_LOOP):
            if isinstance(pattern, tree.PatternComprehension):
                inner = scope.inner()
                if pattern.path.variable:
                    inner.variables.pop(pattern.path.variable.name, None)
                self.patterns([pattern.path], inner)
                self.condition(pattern.where, inner)
                return list_of(self.value(pattern.result, inner))
            self.pattern_test(pattern, scope)
        if pattern.path.selector is None:
            source = self.found.source(pattern)
            message = (
                "A bare pattern is only a condition. As a value it needs EXISTS { }, COUNT { } or a comprehension."
            )
            self.found.error(Code.TYPE_MISMATCH, message, pattern, [f"EXISTS {{ {source} }}", f"COUNT {{ {source} }}"])
            return ANY
        if any(isinstance(part, tree.NodePattern) and part.variable is None for part in pattern.path.parts):
            self.found.error(Code.SYNTAX, "Outside MATCH, both ends of a shortest path must be variables.", pattern)
        return of("PATH" if pattern.path.selector == "shortestpath" else "LIST<PATH>")


def _with_projected_start(operation: tree.Operation, scope: Scope) -> tree.Operation:
    """`a + b + 1` begins with `a + b`, which may be a column that ORDER BY repeats."""
    operators, operands = operation.operators, operation.operands
    for count in range(min(len(operators) - 1, _LONGEST_START), 0, -1) if scope.projected else ():
        column = tree.Operation(operation.start, operands[count].end, operators[:count], operands[: count + 1])
        if column in scope.projected:
            return tree.Operation(operation.start, operation.end, operators[count:], (column, *operands[count + 1 :]))
    return operation
