"""Checks calls of functions and procedures."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase

from ontokeep.model.phrasing import one_line
from ontokeep.query.cypher import functions, tree
from ontokeep.query.cypher.check_patterns import PatternChecker
from ontokeep.query.cypher.functions import FUNCTIONS_5, FUNCTIONS_25, Signature
from ontokeep.query.cypher.scope import Scope
from ontokeep.query.cypher.values import ANY, BOOLEAN, Value, either, kinds, list_of, of
from ontokeep.query.spelling import guess
from ontokeep.query.verdict import Code, Edit

_NOT_HERE = "An aggregate belongs in the items of a WITH or a RETURN. Compute it there, and use its alias."
_NESTED = "An aggregate cannot hold another. Compute the inner one in a WITH first."


class CallChecker(PatternChecker):
    no_aggregates: str | None = _NOT_HERE
    """Why an aggregate may not stand in the expression at hand."""
    aggregates = 0
    """How many have been met."""

    @contextmanager
    def aggregating(self, why_not: str | None = _NOT_HERE) -> Iterator[None]:
        before, self.no_aggregates = self.no_aggregates, why_not
        yield
        self.no_aggregates = before

    def call(self, call: tree.Call, scope: Scope) -> Value:
        name = call.function.text
        if len(call.arguments) == 1 and (special := self._of_pattern(call, call.arguments[0], scope)):
            return special
        if functions.is_aggregate(name):
            self.aggregates += 1
            if self.no_aggregates:
                self.found.error(Code.INVALID_AGGREGATION, self.no_aggregates, call)
            with self.aggregating(_NESTED):
                arguments = [self.value(argument, scope) for argument in call.arguments]
        else:
            arguments = [self.value(argument, scope) for argument in call.arguments]
            if name == "rand" and self.no_aggregates is _NESTED:
                self.found.error(Code.INVALID_AGGREGATION, "An aggregate cannot hold rand().", call)
            if call.distinct and name in FUNCTIONS_25:
                self.found.error(Code.INVALID_AGGREGATION, "Only an aggregate takes DISTINCT.", call)
        signature = self._signature(call, arguments)
        if signature is None:
            return ANY
        if not signature.takes(len(arguments)):
            counts = " to ".join(str(n) for n in dict.fromkeys((signature.least, signature.most or signature.least)))
            message = f"{signature.name}() takes {counts} argument{'s' * (counts != '1')}, not {len(arguments)}."
            self.found.error(Code.TYPE_MISMATCH, message, call)
            return ANY
        fitting = [
            self.require(given, signature.parameter(at), f"{signature.name}()", call.arguments[at])
            for at, given in enumerate(arguments)
            if not self._misnamed_measure(call, given)
        ]
        return _result(signature, arguments) if all(fitting) else ANY

    def procedure(self, call: tree.CallProcedure, scope: Scope, *, alone: bool) -> None:
        name = call.procedure.text
        if not is_allowed(name, self.settings.procedures):
            message = f"The procedure {one_line(name)} is not among those that query.procedures allows."
            self.found.error(Code.WRITE_FORBIDDEN, message, call.procedure)
        elif call.arguments is None and not alone:
            self.found.error(Code.SYNTAX, "A procedure's name needs brackets after it here.", call.procedure)
        for argument in call.arguments or ():
            self.value(argument, scope)
        columns = functions.PROCEDURE_COLUMNS.get(name.lower())
        if not alone and (call.yields == "*" or (columns and call.yields is None)):
            self.found.error(Code.SYNTAX, "Name the procedure's columns with YIELD.", call, columns or ())
        for column, variable in call.yields if isinstance(call.yields, tuple) else ():
            if columns and column.text not in columns:
                message = f"{name} has no column '{one_line(column.text)}'."
                self.found.error(Code.UNDEFINED_VARIABLE, message, column, columns)
            self.declare(variable, of((columns or {}).get(column.text, "ANY")), scope)
        if alone and call.where:
            self.found.error(Code.SYNTAX, "A procedure call with a WHERE needs a RETURN after it.", call.where)
        self.condition(call.where, scope)

    def _of_pattern(self, call: tree.Call, argument: tree.Expression, scope: Scope) -> Value | None:
        """`exists()`, and the `size()` of a pattern, whose older uses Neo4j 5 removed."""
        name, is_pattern = call.function.text, isinstance(argument, tree.PatternTest) and not argument.path.selector
        if name == "exists" and not is_pattern:
            self.value(argument, scope)
            if isinstance(argument, tree.Property | tree.Index):
                test = f"{self.found.source(argument)} IS NOT NULL"
                edits = [Edit(call.start, argument.start, "("), Edit(argument.end, call.end, " IS NOT NULL)")]
                self.found.error(Code.SYNTAX, "exists() no longer tests a property.", call, [test], edits)
            elif not isinstance(argument, tree.PatternComprehension):
                self.found.error(Code.TYPE_MISMATCH, "exists() needs a pattern.", argument)
            return BOOLEAN
        if name not in ("exists", "size") or not is_pattern:
            return None
        assert isinstance(argument, tree.PatternTest)
        self.pattern_test(argument, scope)
        if name == "exists":
            return BOOLEAN
        count = f"COUNT {{ {self.found.source(argument)} }}"
        edits = [Edit(call.start, argument.start, "COUNT { "), Edit(argument.end, call.end, " }")]
        self.found.error(Code.TYPE_MISMATCH, "size() no longer counts a pattern's matches.", call, [count], edits)
        return of("INTEGER")

    def _misnamed_measure(self, call: tree.Call, given: Value) -> bool:
        """Reports `length()` of a string or a list, and `size()` of a path, each of which means the other."""
        name = call.function
        if name.text == "length" and "PATH" not in given.kinds and given.expected & kinds("STRING|LIST"):
            message, right = "length() measures a path. size() measures a string or a list.", "size"
        elif name.text == "size" and given.kinds == kinds("PATH"):
            message, right = "size() measures a string or a list. length() measures a path.", "length"
        else:
            return False
        self.found.error(Code.TYPE_MISMATCH, message, name, [right], [Edit(name.start, name.end, right)])
        return True

    def _signature(self, call: tree.Call, arguments: list[Value]) -> Signature | None:
        name = call.function
        older, newer = FUNCTIONS_5.get(name.text), FUNCTIONS_25.get(name.text)
        if newer is None:
            self._foreign_function(name)
        elif newer is not older:
            given = [argument.kinds for argument in arguments]
            if older and (self.version == 5 or older.accepts(given) or not newer.accepts(given)):
                return older
            self.novelty(f"This use of {newer.name}()" if older else f"{newer.name}()", name)
        return newer

    def _foreign_function(self, name: tree.Name) -> None:
        written, (namespace, dot, _) = one_line(self.found.source(name)), name.text.partition(".")
        if is_allowed(name.text, self.settings.functions) or self.found.full:
            return
        if dot and namespace not in functions.NAMESPACES:
            message = f"The function {written} is not among those that query.functions allows."
            self.found.error(Code.WRITE_FORBIDDEN, message, name)
            return
        renamed = functions.RENAMED.get(name.text)
        instead = renamed or functions.INSTEAD.get(name.text)
        known = [signature.name for signature in FUNCTIONS_5.values()]
        suggestions = [instead] if instead else guess(name.text, known).suggestions
        edits = [Edit(name.start, name.end, renamed)] if renamed else []
        self.found.error(Code.UNKNOWN_FUNCTION, f"Cypher has no function {written}().", name, suggestions, edits)


def is_allowed(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)


def _result(signature: Signature, arguments: list[Value]) -> Value:
    match signature.result:
        case "SAME":
            return arguments[0]
        case "ITEM":
            return arguments[0].each()
        case "ITEMS":
            return list_of(arguments[0])
        case "EITHER":
            return either(arguments)
    return of(signature.result)
