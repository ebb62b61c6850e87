"""Reads the expressions that have no operator: literals, calls, lists, maps, CASE and subqueries."""

import math
import re
from abc import abstractmethod

from ontokeep.query.cypher import tree
from ontokeep.query.cypher.lexer import string_of
from ontokeep.query.cypher.parse_base import NAMES
from ontokeep.query.cypher.parse_patterns import SHORTEST, PatternParser
from ontokeep.query.verdict import Code, Refusal

_DIGITS = r"[0-9](?:_?[0-9])*"
_INTEGER = re.compile(r"0|[1-9](?:_?[0-9]){0,30}|0x(?:_?[0-9a-fA-F]){1,30}|0o(?:_?[0-7]){1,30}")
_FLOAT = re.compile(rf"(?:{_DIGITS})?\.{_DIGITS}(?:[eE][+-]?{_DIGITS})?|{_DIGITS}[eE][+-]?{_DIGITS}")
_CONSTANTS = {"TRUE": True, "FALSE": False, "INF": math.inf, "INFINITY": math.inf, "NAN": math.nan}
_QUANTIFIERS = ("ALL", "ANY", "NONE", "SINGLE")
_KEYWORD_ARGUMENT = {"normalize": 1, "vector": 2, "vector_distance": 2, "vector_norm": 1, "property_exists": 1}
"""The place of the argument that is a bare word, such as NFC or COSINE."""


class AtomParser(PatternParser):
    @abstractmethod
    def case_condition(self, subject: tree.Expression) -> tree.Expression: ...

    def atom(self) -> tree.Expression:
        token = self.token
        if token.kind in NAMES:
            return self._named()
        if token.kind == "string":
            return tree.Literal(token.start, token.end, "STRING", string_of(self.take()))
        if token.kind == "number":
            return self._number()
        if token.key == "(":
            if self.pattern_at(self.at):
                path = self.simple_path()
                return tree.PatternTest(path.start, path.end, path)
            self.take()
            inner = self.expression()
            self.expect(")")
            return inner
        if token.key == "[":
            return self._list()
        if token.key == "{":
            return self._map_comprehension() if self._map_comprehension_ahead() else self.map()
        return self.parameter() if token.key == "$" else self.fail("an expression")

    def map(self) -> tree.MapOf:
        start = self.expect("{").start
        entries = () if self.token.key == "}" else self.several(self._entry)
        return tree.MapOf(start, self.expect("}").end, entries)

    def _entry(self) -> tuple[tree.Name, tree.Expression]:
        key = self.name("a key")
        self.expect(":")
        return key, self.expression()

    def _number(self) -> tree.Literal:
        token = self.take()
        if _INTEGER.fullmatch(token.text):
            negative = self.at > 1 and self.tokens[self.at - 2].key == "-"
            if (whole := int(token.text, 0)) < 2**63 + negative:
                return tree.Literal(token.start, token.end, "INTEGER", whole)
        elif _FLOAT.fullmatch(token.text) and math.isfinite(real := float(token.text)):
            return tree.Literal(token.start, token.end, "FLOAT", real)
        raise Refusal(Code.SYNTAX, "This number is malformed, or too large for 64 bits.", token)

    def _named(self) -> tree.Expression:
        token, follows = self.token, self.peek()
        key = token.key
        if key == "NULL":
            return tree.Literal(token.start, self.take().end, "NULL", None)
        if key in _CONSTANTS:
            value = _CONSTANTS[key]
            return tree.Literal(token.start, self.take().end, "BOOLEAN" if isinstance(value, bool) else "FLOAT", value)
        if key == "CASE" and follows.key not in (".", ",", ")", "]", "}", "AS") and follows.kind != "end":
            return self._case()
        if follows.key == "{":
            if key not in ("EXISTS", "COUNT", "COLLECT"):
                return self._map_projection()
            self.take()
            query = self.subquery(bare_pattern=key != "COLLECT")
            return tree.Subquery(token.start, self.done, key, query)
        if follows.key == "(":
            if key in SHORTEST:
                path = self.shortest_path(token.start, None)
                return tree.PatternTest(path.start, path.end, path)
            if key in ("REDUCE", "ALLREDUCE"):
                return self._reduce()
            if key in _QUANTIFIERS:
                return self._quantified()
        ahead = 1
        while self.peek(ahead).key == "." and self.peek(ahead + 1).kind in NAMES:
            ahead += 2
        return self._call() if self.peek(ahead).key == "(" else self.variable()

    def _call(self) -> tree.Call:
        written = self.dotted_name()
        name = tree.Name(written.start, written.end, written.text.lower())
        self.expect("(")
        if name.text == "count" and self.accept("*", ")"):
            return tree.Call(name.start, self.done, tree.Name(name.start, name.end, "count(*)"), ())
        distinct = self.peek().key not in (")", ",", ".") and self.accept("DISTINCT")
        if self.token.key == "ALL" and self.peek().kind in NAMES and not distinct:
            self.take()
        arguments = self._trim_arguments() if name.text == "trim" else []
        while self.token.key != ")":
            if arguments and not self.accept(","):
                self.fail("',' or ')'")
            if _KEYWORD_ARGUMENT.get(name.text) == len(arguments):
                word = self.name()
                self.accept("NOT", "NULL")
                arguments.append(tree.Literal(word.start, word.end, "STRING", word.text))
            else:
                arguments.append(self.expression())
        return tree.Call(name.start, self.take().end, name, tuple(arguments), distinct)

    def _trim_arguments(self) -> list[tree.Expression]:
        """`trim(LEADING 'x' FROM text)` has the arguments `text` and `'x'`."""
        if not any(t.key == "FROM" and self.key_at(at - 1) not in (".", "(") for at, t in self.inside(self.at - 1)):
            return []
        if self.token.key in ("BOTH", "LEADING", "TRAILING"):
            self.take()
        characters = [] if self.token.key == "FROM" else [self.expression()]
        self.expect("FROM")
        return [self.expression(), *characters]

    def _case(self) -> tree.Case:
        start = self.take().start
        subject = None if self.token.key == "WHEN" else self.expression()
        branches: list[tuple[tuple[tree.Expression, ...], tree.Expression]] = []
        while not branches or self.token.key == "WHEN":
            self.expect("WHEN")
            conditions = self.several(lambda: self.case_condition(subject)) if subject else (self.expression(),)
            self.expect("THEN")
            branches.append((conditions, self.expression()))
        otherwise = self.expression() if self.accept("ELSE") else None
        return tree.Case(start, self.expect("END").end, subject, tuple(branches), otherwise)

    def _map_projection(self) -> tree.MapProjection:
        subject = self.variable()
        self.take()

        def entry() -> tuple[tree.Name, tree.Expression] | None:
            start = self.token.start
            if self.accept(".", "*"):
                return None
            if self.accept("."):
                key = self.name("a property")
                return key, tree.Property(start, key.end, subject, key)
            if self.token.key == "(":
                message = "Only COUNT, EXISTS and COLLECT take a pattern in braces."
                raise Refusal(Code.SYNTAX, message, subject, ["COUNT"])
            if self.peek().key == ":":
                return self._entry()
            variable = self.variable()
            return tree.Name(start, variable.end, variable.name), variable

        entries = () if self.token.key == "}" else self.several(entry)
        named = tuple(found for found in entries if found)
        return tree.MapProjection(subject.start, self.expect("}").end, subject, named, None in entries)

    def _list(self) -> tree.Expression:
        opener, start = self.at, self.take().start
        marks = {token.key: at for at, token in self.inside(opener) if token.key in ("|", ",", "CASE")}
        if self.token.kind in NAMES and self.peek().key == "IN" and ("," not in marks or "|" in marks):
            variable = self.variable()
            self.take()
            source, where = self._before_bar(opener)
            results = (self.expression(),) if self.accept("|") else ()
            return tree.Iteration(start, self.expect("]").end, "list", (variable,), source, where, results)
        if "|" in marks and self.pattern_at(self.at + 2 * (self.peek().key == "=")):
            path, outer = self.simple_path(), self.bar
            self.bar = marks["|"]
            where, self.bar = self.where(), outer
            self.expect("|")
            result = self.expression()
            return tree.PatternComprehension(start, self.expect("]").end, path, where, result)
        items = () if self.token.key == "]" else self.several(self.expression)
        return tree.ListOf(start, self.expect("]").end, items)

    def _before_bar(self, opener: int) -> tuple[tree.Expression, tree.Expression | None]:
        outer = self.bar
        self.bar = max((at for at, token in self.inside(opener) if token.key == "|"), default=-1)
        source, where = self.expression(), self.where()
        self.bar = outer
        return source, where

    def _quantified(self) -> tree.Iteration:
        word = self.take()
        self.take()
        variable = self.variable()
        self.expect("IN")
        source = self.expression()
        self.expect("WHERE")
        where = self.expression()
        return tree.Iteration(word.start, self.expect(")").end, word.key.lower(), (variable,), source, where)

    def _reduce(self) -> tree.Iteration:
        word, opener = self.take(), self.at
        self.take()
        total = self.variable()
        self.expect("=")
        accumulator = total, self.expression()
        self.expect(",")
        variable = self.variable()
        self.expect("IN")
        source, where = self._before_bar(opener)
        if where:
            raise Refusal(Code.SYNTAX, "reduce() takes no WHERE. Filter its list with a comprehension.", where)
        self.expect("|")
        step = self.expression()
        if word.key == "ALLREDUCE":
            self.novelty("allReduce()", word)
            self.expect(",")
            where = self.expression()
        end = self.expect(")").end
        return tree.Iteration(word.start, end, word.key.lower(), (variable,), source, where, (step,), accumulator)

    def _map_comprehension_ahead(self) -> bool:
        """`{k: v IN list}` is a map of one test, and `{k: v IN map | k: v}` a comprehension."""
        if self.peek(2).key != ":" or self.peek(4).key != "IN":
            return False
        return any(token.key == "|" for _, token in self.inside(self.at))

    def _map_comprehension(self) -> tree.Iteration:
        opener, brace = self.at, self.take()
        self.novelty("A map comprehension", brace)
        variables = self.several(self.variable, ":")
        self.expect("IN")
        source, where = self._before_bar(opener)
        self.expect("|")
        key = self.atom() if self.peek().key == ":" else self.expression()
        self.expect(":")
        results = key, self.expression()
        return tree.Iteration(brace.start, self.expect("}").end, "map", variables, source, where, results)
